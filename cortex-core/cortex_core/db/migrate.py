"""Bringing a database up to date, and writing the same schema as one SQL file."""

from dataclasses import dataclass
from importlib.resources import files

import asyncpg

from cortex_core.db.connection import Connection, connect
from cortex_core.errors import SetupError

LOCK = "SELECT pg_advisory_xact_lock(hashtextextended('cortex.migrations', 0))"
PREAMBLE = """\
CREATE SCHEMA IF NOT EXISTS cortex;
CREATE EXTENSION IF NOT EXISTS vector;

-- Hosts differ in where they install pgvector.
SELECT set_config('search_path', extnamespace::regnamespace::text, true)
FROM pg_extension WHERE extname = 'vector';

CREATE TABLE IF NOT EXISTS cortex.migrations (
    name text PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
);
"""


@dataclass(frozen=True)
class Migration:
    name: str
    sql: str

    @property
    def script(self) -> str:
        return f"{self.sql}\nINSERT INTO cortex.migrations (name) VALUES ('{self.name}');\n"


def migrations() -> list[Migration]:
    found = files("cortex_core.db").joinpath("migrations").iterdir()
    return [
        Migration(file.name.removesuffix(".sql"), file.read_text(encoding="utf-8"))
        for file in sorted(found, key=lambda file: file.name)
        if file.name.endswith(".sql")
    ]


async def migrate(url: str) -> None:
    """Apply what is missing, all or nothing. Processes that start together take turns."""
    conn = await connect(url)
    try:
        async with conn.transaction():
            await conn.execute(LOCK)
            if pending := await _pending(conn):
                await _prepare(conn)
            for migration in pending:
                await conn.execute(migration.script)
    finally:
        await conn.close()


def whole_schema() -> str:
    """The text of supabase_schema.sql."""
    header = "-- Generated from the migrations by scripts/generate. Do not edit.\n\nBEGIN;\n"
    steps = [f"-- {migration.name}\n\n{migration.script}" for migration in migrations()]
    return "\n".join([header, PREAMBLE, *steps, "COMMIT;\n"])


async def _pending(conn: Connection) -> list[Migration]:
    known = migrations()
    if await conn.fetchval("SELECT to_regclass('cortex.migrations')") is None:
        return known
    applied = {row["name"] for row in await conn.fetch("SELECT name FROM cortex.migrations")}
    if applied - {migration.name for migration in known}:
        raise SetupError("This database was written by a newer Cortex; upgrade Cortex to open it.")
    return [migration for migration in known if migration.name not in applied]


async def _prepare(conn: Connection) -> None:
    if not await conn.fetchval("SELECT true FROM pg_available_extensions WHERE name = 'vector'"):
        raise SetupError(
            "This Postgres has no pgvector; install that extension on the server, "
            "or unset DATABASE_URL to use the embedded database."
        )
    try:
        await conn.execute(PREAMBLE)
    except asyncpg.InsufficientPrivilegeError as error:
        raise SetupError(
            "The user in DATABASE_URL may not set up this database; as its administrator, run "
            "CREATE EXTENSION vector there and grant that user CREATE on the database."
        ) from error
