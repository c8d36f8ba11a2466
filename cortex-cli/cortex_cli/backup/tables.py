"""Copying the `cortex` schema's data out and in. The catalog says what there is to copy."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from zipfile import ZipFile

from cortex_cli.backup.archive import Manifest, Table, open_table
from cortex_core.db.connection import Connection
from cortex_core.errors import InvalidRequest

# Values must read back the same on any server, and a policy must fail rather than hide rows.
SETTINGS = """
SET LOCAL datestyle = ISO; SET LOCAL intervalstyle = postgres; SET LOCAL extra_float_digits = 3;
SET LOCAL row_security = off; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0;
SET LOCAL idle_in_transaction_session_timeout = 0;
"""


async def copy_out(conn: Connection, archive: ZipFile) -> dict[str, Table]:
    tables = {}
    for name, columns in (await _columns(conn)).items():
        with open_table(archive, name, "w") as rows:
            status = await conn.copy_from_table(
                name, schema_name="cortex", columns=columns, output=rows
            )
        tables[name] = Table(columns=columns, rows=int(status.split()[-1]))
    return tables


async def sequences(conn: Connection) -> dict[str, int]:
    rows = await conn.fetch(
        """
        SELECT sequencename, last_value FROM pg_sequences
        WHERE schemaname = 'cortex' AND last_value IS NOT NULL
        """
    )
    return {row[0]: row[1] for row in rows}


async def copy_in(conn: Connection, archive: ZipFile, manifest: Manifest) -> None:
    """The schema must be as the backup's migrations leave it."""
    present = await _columns(conn)
    for name in sorted(present.keys() | manifest.tables.keys()):
        saved = manifest.tables.get(name)
        if saved is None or set(saved.columns) != set(present.get(name, [])):
            raise InvalidRequest(
                f"The backup's table {name} is not as Cortex makes it, so nothing was changed; "
                "undo what was altered by hand in the first database, and back it up again."
            )
    async with _unconstrained(conn):
        for name, table in manifest.tables.items():
            await conn.execute(f"TRUNCATE cortex.{_quoted(name)}")  # A migration may add rows.
            with open_table(archive, name) as rows:
                await conn.copy_to_table(
                    name, schema_name="cortex", columns=table.columns, source=rows
                )
            await conn.execute(f"ANALYZE cortex.{_quoted(name)}")
    for name, value in manifest.sequences.items():
        await conn.execute("SELECT setval(format('cortex.%I', $1::text), $2)", name, value)


async def _columns(conn: Connection) -> dict[str, list[str]]:
    """Unlogged tables are left out: they hold only what a crash may lose as well."""
    rows = await conn.fetch(
        """
        SELECT relname, array_agg(attname::text ORDER BY attnum)
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace = 'cortex'::regnamespace AND relkind = 'r' AND relpersistence = 'p'
            AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
        GROUP BY relname ORDER BY relname
        """
    )
    return {row[0]: row[1] for row in rows}


@asynccontextmanager
async def _unconstrained(conn: Connection) -> AsyncIterator[None]:
    """Lets tables load in any order, without a superuser. References are checked at the end."""
    switches = await conn.fetch(
        """
        SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
            format('ALTER TABLE %s ADD CONSTRAINT %I %s',
                conrelid::regclass, conname, pg_get_constraintdef(oid))
        FROM pg_constraint
        WHERE connamespace = 'cortex'::regnamespace AND contype = 'f' AND conparentid = 0
        UNION ALL
        SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname),
            format('ALTER TABLE %s ENABLE TRIGGER %I', tgrelid::regclass, tgname)
        FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
        WHERE relnamespace = 'cortex'::regnamespace AND NOT tgisinternal
        """
    )
    for off, _ in switches:
        await conn.execute(off)
    yield
    for _, on in switches:
        await conn.execute(on)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
