"""`cortex backup` and `cortex restore`."""

import asyncio
import json
import random
import subprocess
from uuid import uuid4
from zipfile import ZipFile

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from cortex_cli.admin import existing_database
from cortex_cli.backup import archive, tables
from cortex_cli.backup import restore as restoring
from cortex_cli.backup.save import back_up
from cortex_core.db import migrate as migrating
from cortex_core.db.migrate import Migration, migrate, migrations
from cortex_core.errors import CortexError, InvalidRequest
from cortex_core.settings import Settings
from cortex_testing.google.server import Fault
from cortex_testing.graphs import calling, clerk, graph
from cortex_testing.memory_model import statements
from cortex_testing.model import Gate, Refuse, Say
from cortex_testing.postgres import new_database
from cortex_testing.server import CORTEX, clean_environment

NEW_USER = "INSERT INTO cortex.users (email, is_admin) VALUES (gen_random_uuid(), false)"
AWKWARD = """
CREATE TABLE cortex."Hens" (
    id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, egg int NOT NULL, "order" text, raw bytea,
    weight float8, age interval, twice int GENERATED ALWAYS AS (2 * id) STORED);
CREATE TABLE cortex.eggs (id int PRIMARY KEY, hen int NOT NULL REFERENCES cortex."Hens", laid int);
ALTER TABLE cortex."Hens" ADD FOREIGN KEY (egg) REFERENCES cortex.eggs;
CREATE FUNCTION cortex.lay() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN NEW.laid = NEW.laid + 1; RETURN NEW; END';
CREATE TRIGGER lay BEFORE INSERT ON cortex.eggs FOR EACH ROW EXECUTE FUNCTION cortex.lay();
"""
HEN_AND_EGG = r"""
WITH hen AS (
    INSERT INTO cortex."Hens" (egg, "order", raw, weight, age)
    VALUES (%(egg)s, E'a\tb\r\n\\.\n\\N 🐔', '\x00ff0a', 0.1::float8 + 0.2, '-1 day +2 hours')
    RETURNING id)
INSERT INTO cortex.eggs SELECT %(egg)s, id, 0 FROM hen
"""


def sql(url, statement, **values):
    with psycopg.connect(url, autocommit=True) as conn:
        cursor = conn.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None


def everything(url):
    with psycopg.connect(url) as conn:
        conn.execute("SET timezone = UTC")
        names = conn.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'cortex'")
        return {
            name: sorted(conn.execute(f'SELECT it::text FROM cortex."{name}" it'))
            for (name,) in names.fetchall()
        }


def cortex(*arguments, **settings):
    ended = subprocess.run(
        [CORTEX, *arguments],
        cwd=arguments[1].parent,
        env=clean_environment(**settings),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    return ended.returncode, ended.stdout + ended.stderr


class Site:
    """An installation that is not serving."""

    def __init__(self, home, url, secret=None):
        self.home, self.url = home, url
        self.settings = Settings(home=home, database_url=url, secret=secret, _env_file=None)

    async def back_up(self, file, with_secret=True, overwrite=False):
        return await back_up(self.settings, file, with_secret, overwrite)

    async def restore(self, file, overwrite=False):
        return await restoring.restore(self.settings, file, overwrite, lambda _: None)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "cortex.backup"


@pytest.fixture
def source(database_url, tmp_path):
    sql(database_url, NEW_USER)
    (tmp_path / "source").mkdir()
    (tmp_path / "source/secret").write_text("the first secret")
    return Site(tmp_path / "source", database_url)


@pytest.fixture
def target(postgres_url, tmp_path):
    with new_database(postgres_url) as url:
        yield Site(tmp_path / "target", url)


def use_migrations(monkeypatch, steps):
    for module in (migrating, archive, restoring):
        monkeypatch.setattr(module, "migrations", lambda: steps)


async def test_a_serving_embedded_cortex_moves_to_another_database_and_its_runs_go_on(
    target, launch, sign_up, model, google, file
):
    old = launch(DATABASE_URL=None, CORTEX_SECRET=None, CORTEX_WORKER_RUNS=2)
    maya = await sign_up(old)
    model.key = "a key that only the database has"
    choice = {"kind": "compatible", "base_url": model.base_url}
    assert await maya.status_of("PUT", "/api/provider", **choice, api_key=model.key) == 200
    pool = await maya.create_canvas(clerk())
    await maya.post("/api/memory", pool_id=pool, text="Odile keeps bees.")
    await maya.tell(pool, "Does Odile keep\tgoats?", learn=False)
    model.memory.stated = Refuse(404, "model_not_found")
    await maya.tell(pool, "Ravi owns a canoe.")
    note = await maya.upload("note.txt", "Kenji\twants\npaper invoices.")
    waiting = await maya.start(await maya.create_canvas(graph("start gate out")), "Approved")
    await maya.until_status(waiting, "waiting")
    account = await google.connect(maya)
    account.fail("drafts.create", Fault(gate=(drafting := Gate())))
    mail = calling("gmail_send", to=["noor@example.com"], subject="Oven", body="It is fixed.")
    mailing = await maya.create_canvas(graph("start tool out", config={"tool": mail}))
    sending, approved = [await maya.start(mailing, "Go") for _ in range(2)]
    await maya.until_status(approved, "waiting")
    await maya.decide(await maya.asked(sending))
    await drafting.reached()
    model.script(first="One.", second=[Say(gate=(gate := Gate())), "Two."])
    running = await maya.start(await maya.create_canvas(graph("start first second out")), "Go")
    await gate.reached()
    await maya.decide(await maya.asked(approved))
    hook = model.origin.replace("127.0.0.1", "localhost")
    await maya.post("/api/http/preapprovals", method="POST", origin=hook)
    posting = graph("start tool out", config={"tool": calling("http_request", url=hook)})
    preapproved = await maya.start(await maya.create_canvas(posting), "Go")
    queued = await maya.start(pool, "What does Odile keep?", attachment_ids=[note])
    assert (await maya.get(f"/api/execution/{queued}"))["status"] == "queued"

    saved = cortex("backup", file, CORTEX_HOME=old.folder / "home")
    drafting.open()
    for run_id in (sending, approved):
        await maya.watch(run_id)
    old.stop()
    model.memory.stated = statements
    there = {"CORTEX_HOME": target.home, "DATABASE_URL": target.url}
    restored = cortex("restore", file, **there)
    maya.server = launch(**there, CORTEX_SECRET=None, CORTEX_LLM_BASE_URL=None)
    maya.http.base_url = maya.server.url
    await maya.decide(await maya.asked(waiting))
    runs = [await maya.watch(run_id) for run_id in (waiting, running, queued)]

    assert (saved[0], restored[0]) == (0, 0), (saved, restored)
    assert "includes the secret" in saved[1]
    assert (target.home / "secret").read_text() not in saved[1] + restored[1]
    assert file.stat().st_mode & 0o777 == (target.home / "secret").stat().st_mode & 0o777 == 0o600
    assert [run.last["type"] for run in runs] == ["EXECUTION_COMPLETE"] * 3
    assert (runs[1].last["output"], len(model.asked("first"))) == ("Two.", 1)
    assert "Odile keeps bees." in runs[2].recalled("clerk")
    assert "Does Odile keep\tgoats?" in runs[2].heard("clerk")
    await maya.learned(pool)
    assert "Ravi owns a canoe." in await maya.memories(pool)
    assert "Kenji\twants\npaper invoices." in runs[2].last["output"]

    # Both mails went out after the backup.
    assert (await maya.watch(sending)).of("TOOL_RESULT")[0]["status"] == "unknown"
    for run_id in (preapproved, approved):
        await maya.until_status(run_id, "waiting", "completed", "failed")
        (again,) = (await maya.get("/api/approvals", execution_id=run_id))["items"]
        assert "restored from a backup" in again["assumptions"][0]
    assert len(account.mail.sent) == 2
    await maya.decide(again)
    assert (await maya.watch(approved)).last["output"].startswith("Sent “Oven”")
    with pytest.raises(InvalidRequest, match="Cortex is running on this database"):
        await Site(file.parent / "third", target.url).restore(file, overwrite=True)


async def test_any_table_comes_back_exactly_in_an_empty_home(source, file, tmp_path, monkeypatch):
    use_migrations(monkeypatch, [*migrations(), Migration("9000_awkward", AWKWARD)])
    await migrate(source.url)
    sql(source.url, HEN_AND_EGG, egg=1)
    await source.back_up(file)
    home = Site(tmp_path / "new/home", None)

    await home.restore(file)

    async with existing_database(home.settings) as url:
        assert everything(url) == everything(source.url)
        for database in (url, source.url):
            sql(database, HEN_AND_EGG, egg=2)
        assert everything(url) == everything(source.url)
        with pytest.raises(psycopg.errors.ForeignKeyViolation):
            sql(url, "DELETE FROM cortex.eggs")


async def test_a_backup_is_of_one_moment_and_holds_up_no_start(source, target, file, monkeypatch):
    before, copy_out = everything(source.url), tables.copy_out

    async def copy_while_others_work(conn, zip_file):
        sql(source.url, NEW_USER)
        await asyncio.wait_for(migrate(source.url), 60)
        return await copy_out(conn, zip_file)

    monkeypatch.setattr(tables, "copy_out", copy_while_others_work)
    await source.back_up(file)
    await target.restore(file)

    assert everything(target.url) == before != everything(source.url)


async def test_neither_command_needs_a_superuser(source, target, file):
    role, database = f"plain_{uuid4().hex}", conninfo_to_dict(target.url)["dbname"]
    sql(target.url, f"CREATE EXTENSION vector; CREATE ROLE {role}")
    sql(target.url, f"GRANT CREATE ON DATABASE {database} TO {role}")
    plain = Site(
        target.home, f"{target.url}{'&' if '?' in target.url else '?'}options=-crole={role}"
    )
    await source.back_up(file)

    await plain.restore(file)
    await plain.back_up(file, overwrite=True)
    await plain.restore(file, overwrite=True)

    assert everything(target.url) == everything(source.url)
    assert sql(target.url, "SELECT tableowner FROM pg_tables WHERE tablename = 'users'") == [
        (role,)
    ]
    sql(target.url, f"DROP OWNED BY {role}; DROP ROLE {role}")


async def test_an_older_backup_is_migrated(empty_database_url, target, file, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        use_migrations(earlier, migrations()[:4])
        await migrate(empty_database_url)
    sql(empty_database_url, NEW_USER)
    old = everything(empty_database_url)

    await Site(tmp_path / "old", empty_database_url).back_up(file)
    await target.restore(file)

    emails = "SELECT id, email FROM cortex.users"
    assert everything(empty_database_url) == old
    assert sql(target.url, emails) == sql(empty_database_url, emails)
    assert len(everything(target.url)["migrations"]) == len(migrations())


async def test_nothing_is_overwritten_unasked_and_a_newer_database_never(source, file):
    await source.back_up(file)
    saved = everything(source.url)
    sql(source.url, NEW_USER)
    later = everything(source.url)

    with pytest.raises(InvalidRequest, match="--overwrite"):
        await source.back_up(file)
    with pytest.raises(InvalidRequest, match="--overwrite"):
        await source.restore(file)
    assert everything(source.url) == later

    await source.restore(file, overwrite=True)
    assert everything(source.url) == saved

    sql(source.url, "INSERT INTO cortex.migrations (name) VALUES ('9999_future')")
    newer, content = everything(source.url), file.read_bytes()
    for command in (source.restore, source.back_up):
        with pytest.raises(CortexError, match="newer Cortex"):
            await command(file, overwrite=True)
    assert (everything(source.url), file.read_bytes()) == (newer, content)
    assert sorted(path.name for path in file.parent.iterdir()) == [file.name, "source"]


def rewritten(file, member, change):
    copy = file.with_name("rewritten")
    with ZipFile(file) as old, ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return copy


async def test_a_damaged_foreign_or_newer_file_is_refused_before_anything_is_made(source, file):
    await source.back_up(file)
    whole, nowhere = file.read_bytes(), Site(file.parent / "never", None)
    with ZipFile(file) as zip_file:
        users = zip_file.getinfo("tables/users.tsv")
    flipped = bytearray(whole)
    flipped[users.header_offset + 66 + users.compress_size // 2] ^= 0xFF
    cuts = [whole[:size] for size in (0, 100, len(whole) // 2, len(whole) - 1)]
    shorter = rewritten(file, users.filename, lambda _: b"").read_bytes()
    foreign = [random.Random(1).randbytes(5000), b"PK\x05\x06" + bytes(18), b"DROP TABLE users;"]

    for newer in ({"format": 2, "tables": "moved"}, {"migrations": ["9999_future"]}):
        copy = rewritten(file, archive.MANIFEST, lambda it, n=newer: json.dumps(json.loads(it) | n))
        with pytest.raises(InvalidRequest, match="newer Cortex"):
            await nowhere.restore(copy)
    for content in (*cuts, flipped, shorter, *foreign):
        file.write_bytes(content)
        with pytest.raises(InvalidRequest, match="not a whole backup"):
            await nowhere.restore(file)
    assert not nowhere.home.exists()


async def test_a_restore_that_fails_midway_changes_nothing(source, file):
    await source.back_up(file)
    sql(source.url, NEW_USER)
    before = everything(source.url)
    broken = rewritten(file, "tables/users.tsv", lambda rows: b"x" + rows)

    with pytest.raises(CortexError, match="Nothing was restored"):
        await source.restore(broken, overwrite=True)

    assert everything(source.url) == before


async def test_the_secret_travels_only_when_cortex_made_it(source, target, file):
    given = Site(source.home, source.url, secret="from a vault")
    for site, with_secret, keep in ((given, True, "CORTEX_SECRET"), (source, False, "source")):
        said = await site.back_up(file, with_secret, overwrite=True)
        assert keep in said.partition("The secret is not in it.")[2]
        with ZipFile(file) as zip_file:
            assert json.loads(zip_file.read(archive.MANIFEST))["secret"] is None
    assert "does not hold its secret" in await target.restore(file)
    knowing = Site(target.home, target.url, secret="the first secret")
    assert "is the one that the backup was made with" in await knowing.restore(file, True)

    await source.back_up(file, overwrite=True)
    (target.home / "secret").write_text("another secret")
    said = await Site(target.home, target.url, secret="a third").restore(file, overwrite=True)

    assert "CORTEX_SECRET differs" in said
    kept = [path.read_text() for path in sorted(target.home.glob("secret*"))]
    assert kept == ["the first secret", "another secret"]
