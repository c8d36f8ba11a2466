"""`cortex backup`."""

from datetime import UTC, datetime
from pathlib import Path

from cortex_cli.admin import existing_database
from cortex_cli.backup import tables
from cortex_cli.backup.archive import FORMAT, MANIFEST, Manifest, writing
from cortex_cli.home import COMMAND_LINE, kept_secret
from cortex_core.db.connection import connected, plain_errors
from cortex_core.db.migrate import applied, hold_off_migrations
from cortex_core.db.pooler import require_sessions
from cortex_core.errors import InvalidRequest
from cortex_core.keys import Keys
from cortex_core.settings import Settings

SEALED = "the provider's key, connected accounts, webhooks and sign-ins"


async def back_up(settings: Settings, file: Path, with_secret: bool, overwrite: bool) -> str:
    """Returns what to tell the operator."""
    given = settings.secret.get_secret_value() if settings.secret else None
    secret = given or kept_secret(settings.home)
    # One that was set is already kept somewhere else, and stays there.
    carried = secret if with_secret and not given else None
    async with existing_database(settings) as url, connected(url) as conn:
        await require_sessions(url)  # A pooler's connection would keep the lock below for ever.
        with writing(file, overwrite) as archive, plain_errors("No backup was made"):
            await hold_off_migrations(conn)
            async with conn.transaction(isolation="repeatable_read", readonly=True):
                await conn.execute(tables.SETTINGS)
                if not (names := await applied(conn)):
                    raise InvalidRequest("This database holds no Cortex; check DATABASE_URL.")
                manifest = Manifest(
                    kind="cortex-backup",
                    format=FORMAT,
                    migrations=sorted(names),
                    made_at=datetime.now(UTC),
                    tables=await tables.copy_out(conn, archive),
                    sequences=await tables.sequences(conn),
                    secret=carried,
                    sealed_sample=Keys(secret).seal("cortex") if secret else None,
                )
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    saved = f"Saved {contents(manifest)} to {file}."
    if (apart := settings.home / COMMAND_LINE).is_dir():
        saved += f"\nThe command line's own memories need a backup with CORTEX_HOME={apart}."
    if carried:
        return f"{saved}\nIt includes the secret that unlocks {SEALED}; keep it private."
    keep = settings.home / "secret" if secret and not given else "CORTEX_SECRET"
    return f"{saved}\nThe secret is not in it. Keep {keep} too: {SEALED} need it."


def contents(manifest: Manifest) -> str:
    labels = {"users": "accounts", "canvases": "canvases", "executions": "runs"}
    counts = [
        f"{label}: {manifest.tables[name].rows:,}"
        for name, label in (labels | {"memories": "memories"}).items()
        if name in manifest.tables
    ]
    return f"everything ({', '.join(counts)})"
