import asyncio
import os
import runpy
import shutil
import signal
import stat
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import asyncpg
import psutil
import psycopg
import pytest
import sqlalchemy

from cortex_cli.embedded import cluster
from cortex_cli.embedded.postgres import POSTGRES, embedded_postgres
from cortex_core.errors import SetupError
from cortex_core.settings import default_cache

only_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs to act as another user")

CORTEX = """
import asyncio, concurrent.futures.thread, os, pwd, signal, sys
from cortex_cli.embedded.postgres import embedded_postgres
from cortex_core.settings import Settings

async def main():
    home, cache, *user = sys.argv[1:]
    settings = Settings(home=home, cache=cache)
    if user:  # After the imports: root's Python may be out of this user's reach.
        entry = pwd.getpwnam(*user)
        os.setgid(entry.pw_gid)
        os.setuid(entry.pw_uid)
    signal.signal(signal.SIGINT, lambda *_: print("interrupted"))
    async with embedded_postgres(settings, lambda _: None) as url:
        print(url)
        sys.stdin.readline()

asyncio.run(main())
"""


def postgres(settings):
    return embedded_postgres(settings, lambda _: None)


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as conn:
        cursor = conn.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def write_note(url):
    sql(url, "CREATE TABLE notes AS SELECT 'kept' AS note")


def read_note(url):
    with suppress(psycopg.OperationalError):
        return sql(url, "SELECT note FROM notes")


def pid_file(settings):
    return settings.home / "postgres/data/postmaster.pid"


def server_of(settings):
    return psutil.Process(int(pid_file(settings).read_text().split()[0]))


def sockets_of(url):
    return Path(parse_qs(urlsplit(url).query)["host"][0])


def kill(*processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def tether_of(server):
    """The shell that stops Postgres when Cortex dies."""
    for process in psutil.process_iter():
        with suppress(ProcessLookupError):
            if process != server and os.getpgid(process.pid) == server.pid:
                return process
    raise AssertionError("Postgres has no tether")


async def test_it_is_a_durable_postgres_with_pgvector_for_every_driver(settings, monkeypatch):
    monkeypatch.setenv("PGPORT", "1")
    async with postgres(settings) as url:
        conn = await asyncpg.connect(url)
        await conn.execute("CREATE EXTENSION vector")
        assert await conn.fetchval("SELECT '[0,3]'::vector <-> '[4,0]'") == 5
        assert conn.get_server_version().major == 18
        await conn.close()
        with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect() as other:
            assert other.exec_driver_sql("SELECT upper('élan')").scalar() == "ÉLAN"
        for setting in ("fsync", "synchronous_commit", "full_page_writes"):
            assert sql(url, f"SHOW {setting}") == "on"
        assert sql(url, "SELECT timestamptz '2026-01-01' AT TIME ZONE 'Asia/Tokyo'").hour == 9


async def test_it_stops_on_exit_and_keeps_its_data_in_a_very_long_path(settings):
    deep = settings.home.joinpath(*["a long näme, with 'quotes'" * 4] * 4)
    settings = settings.model_copy(update={"home": deep})
    async with postgres(settings) as url:
        write_note(url)
        server = server_of(settings)
    assert not server.is_running()
    assert not sockets_of(url).exists()

    async with postgres(settings) as url:
        assert read_note(url) == "kept"


async def test_it_is_closed_to_other_users_and_loosens_nothing(settings):
    async with postgres(settings) as url:
        assert sql(url, "SHOW listen_addresses") == ""
        assert server_of(settings).uids().real != 0
        for folder in (sockets_of(url), settings.home, settings.home / "postgres"):
            assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        password = urlsplit(url).password
        with pytest.raises(asyncpg.InvalidPasswordError):
            await asyncpg.connect(url.replace(password, "guess"))
        with pytest.raises(psycopg.Error):
            sql(url, "SELECT 1 / 0, 'a private memory'")
        shown = " ".join(server_of(settings).cmdline())
    log = (settings.home / "postgres/server.log").read_text()
    assert "division by zero" in log
    assert "a private memory" not in log
    assert password not in log + shown


async def test_a_copy_of_a_running_home_leaves_the_original_alone(settings, tmp_path):
    async with postgres(settings) as url:
        write_note(url)
        server = server_of(settings)
        copy = shutil.copytree(settings.home, tmp_path / "copy")
        async with postgres(settings.model_copy(update={"home": copy})) as other:
            assert read_note(other) == "kept"
        assert server_of(settings) == server
        assert read_note(url) == "kept"


async def test_ctrl_c_leaves_postgres_up_until_cortex_has_shut_down(settings, run_python):
    cortex = run_python(CORTEX, settings.home, settings.cache)
    url = cortex.stdout.readline().strip()
    server = server_of(settings)

    os.killpg(cortex.pid, signal.SIGINT)

    assert cortex.stdout.readline() == "interrupted\n"
    assert sql(url, "SELECT 1") == 1
    print(file=cortex.stdin, flush=True)
    assert cortex.wait() == 0
    assert not server.is_running()


async def test_postgres_shuts_down_when_cortex_is_killed(settings, run_python, ended):
    cortex = run_python(CORTEX, settings.home, settings.cache)
    first = cortex.stdout.readline().strip()
    write_note(first)
    server = server_of(settings)

    cortex.kill()

    await ended(server)
    async with postgres(settings) as url:
        assert read_note(url) == "kept"
        assert not sockets_of(first).exists()


async def test_an_orphaned_postgres_is_replaced(settings, run_python, ended):
    cortex = run_python(CORTEX, settings.home, settings.cache)
    first = cortex.stdout.readline().strip()
    orphan = server_of(settings)
    kill(tether_of(orphan), cortex)
    cortex.wait()
    write_note(first)

    async with postgres(settings) as url:
        assert read_note(url) == "kept"
        await ended(orphan)


async def test_a_reused_pid_neither_blocks_the_start_nor_is_signalled(settings, run_python, ended):
    cortex = run_python(CORTEX, settings.home, settings.cache)
    write_note(cortex.stdout.readline().strip())
    server = server_of(settings)
    everything = [tether_of(server), psutil.Process(cortex.pid), server, *server.children()]
    as_postgres = {"user": server.uids().real} if os.geteuid() == 0 else {}
    kill(*everything)
    await ended(*everything)

    bystander = await asyncio.to_thread(subprocess.Popen, ["sleep", "120"], **as_postgres)
    try:
        stale = pid_file(settings).read_text()
        pid_file(settings).write_text(stale.replace(str(server.pid), str(bystander.pid), 1))
        async with postgres(settings) as url:
            assert read_note(url) == "kept"
        assert bystander.poll() is None
    finally:
        bystander.kill()
        bystander.wait()


async def test_a_killed_postgres_comes_back_at_the_same_address(settings, ended, eventually):
    async with postgres(settings) as url:
        write_note(url)
        first = server_of(settings)
        first.kill()
        await ended(first)

        await eventually(lambda: read_note(url) == "kept")
        second = server_of(settings)
    assert not second.is_running()


async def test_a_first_start_that_was_interrupted_is_done_again(settings, eventually):
    async def start():
        async with postgres(settings):
            await asyncio.Event().wait()

    first = asyncio.create_task(start())
    await eventually((settings.home / "postgres/data.partial/PG_VERSION").exists)
    first.cancel()
    await asyncio.wait([first])

    async with postgres(settings) as url:
        assert sql(url, "SELECT 1") == 1


async def test_damage_is_explained(settings):
    async with postgres(settings):
        data = settings.home / "postgres/data"

    (data / "global/pg_control").write_bytes(bytes(8192))
    with pytest.raises(SetupError, match=r"could not start \(.*FATAL.*server\.log"):
        await postgres(settings).__aenter__()

    (data / "PG_VERSION").write_text("17\n")
    with pytest.raises(SetupError, match="written by Postgres 17"):
        await postgres(settings).__aenter__()


@only_root
async def test_an_ordinary_user_runs_it_as_themselves(run_python):
    await POSTGRES.install(default_cache(), lambda _: None)
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        shutil.chown(home, "daemon")
        cortex = run_python(CORTEX, home, default_cache(), "daemon")

        assert sql(cortex.stdout.readline().strip(), "SELECT 1") == 1
        assert Path(home, "postgres/data").owner() == "daemon"  # noqa: ASYNC240
        print(file=cortex.stdin, flush=True)
        assert cortex.wait() == 0


@only_root
async def test_root_may_choose_a_cache_that_postgres_cannot_enter(settings):
    async with postgres(settings.model_copy(update={"cache": settings.home / "cache"})) as url:
        assert sql(url, "SELECT 1") == 1
        assert server_of(settings).username() in ("cortex", "nobody")
    assert stat.S_IMODE(settings.home.stat().st_mode) == 0o700


def test_on_macos_postgres_flushes_through_the_drives_cache(monkeypatch):
    monkeypatch.setattr(psutil, "MACOS", True)

    settings = runpy.run_path(cluster.__file__)["SERVER_SETTINGS"]

    assert (settings["fsync"], settings["wal_sync_method"]) == ("on", "fsync_writethrough")
