"""Starting, downloading, and living with a database that comes and goes."""

import asyncio
import json
import os
import sys
from urllib.parse import urlsplit

import psycopg
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from cortex_core.db.migrate import migrate
from cortex_core.settings import Settings
from cortex_memory.errors import MemoryUnavailable
from cortex_memory.service import open_memory
from cortex_testing.memory import Pool, added, texts

# These run in a process of their own, since the libraries read their settings once, on import.
USE_MEMORY = """
import asyncio, json, sys

reached = []
WATCHED = {"socket.connect", "socket.getaddrinfo", "sqlite3.connect"}
sys.addaudithook(lambda event, args: event in WATCHED and reached.append([event, str(args[0])]))

from cortex_core.settings import Settings
from cortex_memory.service import open_memory
from cortex_testing.memory import Pool, ScriptedMemoryModels, texts

async def main():
    async with open_memory(sys.argv[1], Settings(), ScriptedMemoryModels(), print) as memory:
        at_start = sorted({"mem0", "onnxruntime", "huggingface_hub"} & set(sys.modules))
        pool = Pool(memory)
        await pool.remember("Anouk keeps bees.")
        recalled = texts(await pool.facts("bees"))
    print(json.dumps({"at_start": at_start, "recalled": recalled, "reached": reached}))

asyncio.run(main())
"""
DOWNLOAD = """
import asyncio, json, pathlib, sys
from cortex_core.errors import DownloadFailed
from cortex_memory.model_hub import HubModel, fetch

model = HubModel("maker/tiny", "a" * 40, ("one.bin", "deep/two.bin"), size=10)
seen = []
try:
    result = (asyncio.run(fetch(model, pathlib.Path(sys.argv[1]), seen.append)) / "deep/two.bin")
    result = result.read_text()
except DownloadFailed as error:
    result = str(error)
print(json.dumps({"result": result, "progress": [[p.done, p.finished] for p in seen]}))
"""


async def run_python(script, argument, user_home, **variables):
    user_home.mkdir(exist_ok=True)
    usual = {"HOME": str(user_home), "PYTHONPATH": os.pathsep.join(sys.path)}
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-c",
        script,
        argument,
        env=usual | variables,
        stdout=asyncio.subprocess.PIPE,
    )
    output, _ = await process.communicate()
    return json.loads(output)


@pytest.fixture
async def hub():
    async def serve(request):
        if server.refusing:
            raise web.HTTPForbidden
        name = request.path.encode().hex()[-16:]
        return web.Response(text="12345", headers={"ETag": name, "X-Repo-Commit": "a" * 40})

    app = web.Application()
    app.router.add_get("/maker/tiny/resolve/{rest:.*}", serve)
    async with TestServer(app) as server:
        server.refusing = False
        yield server


async def test_a_warm_start_loads_little_calls_nobody_and_writes_only_at_home(
    memory, memory_database, tmp_path
):
    folders = {"CORTEX_HOME": str(tmp_path / "home"), "CORTEX_CACHE": str(Settings().cache)}

    report = await run_python(USE_MEMORY, memory_database, tmp_path / "user", **folders)

    assert report["at_start"] == []
    assert report["recalled"] == ["Anouk keeps bees."]
    database = ["socket.getaddrinfo", urlsplit(memory_database).hostname]
    assert [call for call in report["reached"] if call != database] == []
    assert list((tmp_path / "user").iterdir()) == []


async def test_a_model_is_downloaded_with_progress_and_only_once(hub, tmp_path):
    arguments = DOWNLOAD, str(tmp_path / "cache"), tmp_path / "user"
    endpoint = str(hub.make_url("")).rstrip("/")

    first = await run_python(*arguments, HF_ENDPOINT=endpoint)
    hub.refusing = True
    second = await run_python(*arguments, HF_ENDPOINT=endpoint)

    assert first["result"] == "12345"
    assert [5, False] in first["progress"]
    assert first["progress"][-1] == [10, True]
    assert second == {"result": "12345", "progress": []}
    assert list((tmp_path / "user").iterdir()) == []


async def test_a_failed_download_names_the_cure(hub, tmp_path):
    hub.refusing = True
    endpoint = str(hub.make_url("")).rstrip("/")

    report = await run_python(DOWNLOAD, str(tmp_path), tmp_path / "user", HF_ENDPOINT=endpoint)

    assert report["result"].startswith("Cannot download tiny from the model hub; check")


async def test_memory_is_unavailable_during_an_outage_and_recovers(
    pool, postgres_url, memory_database
):
    await pool.seed("Anouk keeps bees.")
    name = urlsplit(memory_database).path.lstrip("/")
    disconnect = """
        SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
        WHERE datname = %s AND application_name = 'cortex-memory'
    """
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(disconnect, [name])
        assert texts(await pool.recall("bees")) == ["Anouk keeps bees."]

        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        try:
            admin.execute(disconnect, [name])
            with pytest.raises(MemoryUnavailable, match="Postgres"):
                await pool.recall("bees")
        finally:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")

    assert texts(added(await pool.remember("Ravi owns a canoe."))) == ["Ravi owns a canoe."]


async def test_pgvector_may_live_outside_the_search_path(empty_database_url, models, tmp_path):
    with psycopg.connect(empty_database_url) as conn:
        conn.execute("CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions")
    await migrate(empty_database_url)
    models.judge_with("contradiction")

    async with open_memory(
        empty_database_url, Settings(home=tmp_path), models, lambda _: None
    ) as memory:
        pool = Pool(memory)
        await pool.seed("The shop opens at nine.")

        assert len((await pool.add("The shop opens at ten.")).conflicts) == 1
        assert len(await pool.recall("opening time")) == 2
