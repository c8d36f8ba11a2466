"""Bringing a database up to date, and writing the same schema as one SQL file."""

from dataclasses import dataclass
from importlib.resources import files

import asyncpg

from cortex_core.db.connection import Connection, connected, plain_errors
from cortex_core.db.pooler import require_sessions
from cortex_core.errors import SetupError

LOCK = "hashtextextended('cortex.migrations', 0)"
PREAMBLE = """\
-- Supabase has a schema for extensions, and serves whatever is in `public` over HTTP.
SELECT set_config('search_path', 'extensions, public, cortex', true);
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
    await require_sessions(url)
    async with connected(url) as conn:
        with plain_errors("Cortex cannot start"):
            # A start with nothing to apply must not wait for a backup, which holds the lock.
            if await pending(conn):
                async with conn.transaction():
                    await lock_migrations(conn)
                    await apply(conn, await pending(conn))


async def lock_migrations(conn: Connection) -> None:
    """Until the transaction ends."""
    await conn.execute(f"SELECT pg_advisory_xact_lock({LOCK})")


async def hold_off_migrations(conn: Connection) -> None:
    """Until the connection closes."""
    await conn.execute(f"SELECT pg_advisory_lock_shared({LOCK})")


async def applied(conn: Connection) -> set[str]:
    """Refuses a database that has migrations of which this Cortex knows nothing."""
    # Not to_regclass, whose cache can still say no after another process's migration.
    exists = "SELECT true FROM pg_tables WHERE schemaname = 'cortex' AND tablename = 'migrations'"
    if not await conn.fetchval(exists):
        return set()
    names = {row["name"] for row in await conn.fetch("SELECT name FROM cortex.migrations")}
    if names - {migration.name for migration in migrations()}:
        raise SetupError("This database was written by a newer Cortex; upgrade Cortex to open it.")
    return names


async def pending(conn: Connection) -> list[Migration]:
    done = await applied(conn)
    return [migration for migration in migrations() if migration.name not in done]


async def apply(conn: Connection, steps: list[Migration]) -> None:
    """Call this in a transaction that has locked the migrations."""
    if steps:
        await _prepare(conn)
    for migration in steps:
        await conn.execute(migration.script)


async def require_pgvector(conn: Connection) -> None:
    if not await conn.fetchval("SELECT true FROM pg_available_extensions WHERE name = 'vector'"):
        raise SetupError(
            "This Postgres has no pgvector; install that extension on the server, "
            "or unset DATABASE_URL to use the embedded database."
        )


def whole_schema() -> str:
    """The text of supabase_schema.sql."""
    header = "-- Generated from the migrations by scripts/generate. Do not edit.\n\nBEGIN;\n"
    steps = [f"-- {migration.name}\n\n{migration.script}" for migration in migrations()]
    return "\n".join([header, PREAMBLE, *steps, "COMMIT;\n"])


async def _prepare(conn: Connection) -> None:
    await require_pgvector(conn)
    try:
        await conn.execute(PREAMBLE)
    except asyncpg.InsufficientPrivilegeError as error:
        raise SetupError(
            "The user in DATABASE_URL may not set up this database; as its administrator, run "
            "CREATE EXTENSION vector there and grant that user CREATE on the database."
        ) from error
