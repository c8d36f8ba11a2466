"""Postgres is made to answer as it does on a full disk."""

from types import SimpleNamespace

import asyncpg
import pytest

from cortex_core.db.connection import open_database
from cortex_core.disk import Disk, DiskFull

REFUSE = """
    CREATE FUNCTION public.refuse() RETURNS {} LANGUAGE plpgsql
    AS $$ BEGIN RAISE disk_full; END $$
"""
STRAW = "The last straw"


@pytest.fixture
def full_disk(server):
    server.sql(REFUSE.format("trigger"))
    for table, column in (("canvases", "name"), ("memories", "text")):
        server.sql(
            f"CREATE TRIGGER full_disk BEFORE INSERT ON cortex.{table} FOR EACH ROW "
            f"WHEN (NEW.{column} = '{STRAW}') EXECUTE FUNCTION public.refuse()"
        )
    yield
    server.sql("DROP FUNCTION public.refuse CASCADE")


async def test_a_write_that_finds_no_room_says_so(maya, full_disk):
    pool = await maya.create_canvas({})

    answers = [
        await maya.http.post("/api/canvases", json={"name": STRAW, "graph": {}}),
        await maya.http.post("/api/memory", json={"pool_id": pool, "text": STRAW}),
    ]

    assert [(it.status_code, it.json()["code"]) for it in answers] == [(503, "disk_full")] * 2


async def test_health_fails_from_a_refused_write_until_one_succeeds(database_url):
    async with open_database(database_url) as db:
        disk = Disk(db, None)
        await db.execute(REFUSE.format("event_trigger"))
        await db.execute("CREATE EVENT TRIGGER t ON ddl_command_start EXECUTE FUNCTION refuse()")

        assert disk.explains(asyncpg.DiskFullError())
        with pytest.raises(DiskFull):
            await disk.check()
        await db.execute("DROP EVENT TRIGGER t")
        await disk.check()


async def test_an_embedded_database_that_is_away_is_blamed_on_its_full_disk(tmp_path, monkeypatch):
    disk = Disk(db=None, home=tmp_path)
    assert not disk.explains(ConnectionRefusedError())

    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=4_096))

    assert disk.explains(ConnectionRefusedError())
    with pytest.raises(DiskFull):
        await disk.check()
