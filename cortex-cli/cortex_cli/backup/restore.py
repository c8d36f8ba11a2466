"""`cortex restore`."""

from contextlib import AsyncExitStack
from pathlib import Path
from zipfile import ZipFile

from cortex_cli.backup import tables
from cortex_cli.backup.archive import Manifest, reading
from cortex_cli.backup.save import SEALED, contents
from cortex_cli.embedded.postgres import embedded_postgres
from cortex_cli.home import adopt_secret, kept_secret, locked
from cortex_core.db.connection import Connection, connected, plain_errors
from cortex_core.db.migrate import applied, apply, lock_migrations, migrations, pending
from cortex_core.db.notifications import is_in_use
from cortex_core.errors import InvalidRequest
from cortex_core.keys import Keys
from cortex_core.progress import OnProgress
from cortex_core.settings import Settings
from cortex_engine.executions.from_backup import release_unfinished

# All else that people make belongs to an account.
HOLDS_DATA = "SELECT EXISTS (SELECT FROM cortex.users) OR EXISTS (SELECT FROM cortex.memories)"


async def restore(settings: Settings, file: Path, overwrite: bool, on_progress: OnProgress) -> str:
    """Returns what to tell the operator."""
    async with AsyncExitStack() as stack:
        archive, manifest = stack.enter_context(reading(file))
        stack.enter_context(locked(settings.home))
        if settings.database_url:
            url = settings.database_url.get_secret_value()
        else:
            url = await stack.enter_async_context(embedded_postgres(settings, on_progress))
        conn = await stack.enter_async_context(connected(url))
        with plain_errors("Nothing was restored"):
            async with conn.transaction():
                await conn.execute(tables.SETTINGS)
                await lock_migrations(conn)
                await _make_room(conn, overwrite)
                await _load(conn, archive, manifest)
                # Before the commit, so that the data is never there without its secret.
                about_secret = _settle_secret(settings, manifest)
    made = f"{manifest.made_at:%Y-%m-%d %H:%M} UTC"
    return f"Restored {contents(manifest)} as of {made}.\n{about_secret}"


async def _make_room(conn: Connection, overwrite: bool) -> None:
    is_ours = bool(await applied(conn))
    if await is_in_use(conn):
        raise InvalidRequest("Cortex is running on this database; stop every service first.")
    if is_ours:
        if not overwrite and await conn.fetchval(HOLDS_DATA):
            raise InvalidRequest(
                "This Cortex already holds data, so nothing was changed; restore into a new "
                "CORTEX_HOME or database, or add --overwrite to replace all of it."
            )
        await conn.execute("DROP SCHEMA cortex CASCADE")
    elif await conn.fetchval("SELECT count(*) FROM pg_tables WHERE schemaname = 'cortex'"):
        raise InvalidRequest("Something else uses this database's cortex schema; choose another.")


async def _load(conn: Connection, archive: ZipFile, manifest: Manifest) -> None:
    """Rebuild the schema as it was, fill it, and upgrade it as a start would."""
    await apply(conn, [it for it in migrations() if it.name in manifest.migrations])
    await tables.copy_in(conn, archive, manifest)
    await apply(conn, await pending(conn))
    await release_unfinished(conn)


def _settle_secret(settings: Settings, manifest: Manifest) -> str:
    given = settings.secret.get_secret_value() if settings.secret else None
    current, sample = given or kept_secret(settings.home), manifest.sealed_sample
    if current and sample and Keys(current).unseal(sample):
        return "The secret here is the one that the backup was made with."
    if manifest.secret is None:
        return (
            "The backup does not hold its secret. Start Cortex with the CORTEX_SECRET that it "
            f"had, or else {SEALED} must be set up again."
        )
    former = adopt_secret(settings.home, manifest.secret)
    said = f"The backup's secret is now in {settings.home / 'secret'}."
    if former:
        said += f" The one that was there is in {former}."
    if given:
        return f"{said} CORTEX_SECRET differs: set it to that, or {SEALED} must be set up again."
    return f"{said} Services with other homes need it as CORTEX_SECRET."
