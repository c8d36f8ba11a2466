"""Checks of Postgres. None of them writes to it."""

from collections.abc import AsyncIterator

from cortex_cli.doctor.findings import Finding
from cortex_core.db.address import place_of
from cortex_core.db.connection import Connection
from cortex_core.db.migrate import applied, pending, require_pgvector
from cortex_core.db.pooler import require_sessions
from cortex_core.keys import Keys

ONE_PROCESS = 22  # The connections that `cortex serve` opens at most.
MEMORY_QUEUES = ("memory_learning", "memory_rechecks", "memory_checks", "memory_claim_checks")


async def check_database(conn: Connection, url: str, keys: Keys) -> AsyncIterator[Finding]:
    """Raises what would stop a start."""
    await require_sessions(url)
    await require_pgvector(conn)
    version = await conn.fetchval("SELECT split_part(current_setting('server_version'), ' ', 1)")
    yield Finding("ok", "Database", f"Postgres {version} answers at {place_of(url)}.")
    yield await _room(conn)
    if not await applied(conn):
        yield Finding("ok", "Schema", "The first start will create it.")
    elif missing := await pending(conn):
        text = f"The next start applies {len(missing)} migrations; run `cortex backup` first."
        yield Finding("warn", "Schema", text)
    else:
        yield Finding("ok", "Schema", "It is up to date.")
        yield await _privacy(conn)
        yield await _workers(conn)
        yield await _learning(conn)
        if sealed := await conn.fetchval("SELECT sealed_key FROM cortex.provider"):
            yield _seal(sealed, keys)


async def _room(conn: Connection) -> Finding:
    free = await conn.fetchval(
        """
        SELECT current_setting('max_connections')::int
            - current_setting('superuser_reserved_connections')::int - sum(numbackends)
        FROM pg_stat_database
        """
    )
    if free < ONE_PROCESS:
        cure = f"and one more Cortex needs up to {ONE_PROCESS}; raise max_connections"
        return Finding("warn", "Connections", f"{free} are free, {cure}.")
    return Finding("ok", "Connections", f"{free} are free.")


async def _privacy(conn: Connection) -> Finding:
    exposure = await conn.fetchrow(
        """
        SELECT nspname, rolname FROM pg_namespace, pg_roles
        WHERE nspname IN ('cortex', 'dbos') AND rolname IN ('anon', 'anonymous', 'authenticated')
            AND has_schema_privilege(pg_roles.oid, pg_namespace.oid, 'USAGE')
        """
    )
    if exposure is None:
        return Finding("ok", "Privacy", "No role of a data API can reach Cortex's tables.")
    schema, role = exposure
    cure = f"REVOKE ALL ON SCHEMA {schema} FROM PUBLIC, {role}"
    return Finding("FAIL", "Privacy", f"The role {role} may use the schema {schema}; run {cure}.")


async def _workers(conn: Connection) -> Finding:
    alive = await conn.fetchval(
        "SELECT count(*) FROM cortex.workers WHERE seen_at > now() - interval '1 minute'"
    )
    due = await conn.fetchval(
        "SELECT count(*) FROM cortex.executions WHERE ended_at IS NULL AND status <> 'waiting'"
    )
    if due and not alive:
        text = f"{due} runs have no worker; start `cortex serve` or `cortex worker`."
        return Finding("warn", "Workers", text)
    return Finding("ok", "Workers", f"{alive} alive, and {due} runs queued or running.")


async def _learning(conn: Connection) -> Finding:
    queued = " UNION ALL ".join(f"SELECT error FROM cortex.{table}" for table in MEMORY_QUEUES)
    [(waiting, stuck, error)] = await conn.fetch(
        f"SELECT count(*), count(error), mode() WITHIN GROUP (ORDER BY error) FROM ({queued}) work"
    )
    if stuck:
        text = f"The memory model failed on {stuck:,} of {waiting:,} waiting items. {error}"
        return Finding("warn", "Learning", text)
    return Finding("ok", "Learning", f"{waiting:,} items wait for the memory model.")


def _seal(sealed: str, keys: Keys) -> Finding:
    if keys.unseal(sealed):
        return Finding("ok", "Secret", "It unlocks the provider's key.")
    cure = "set CORTEX_SECRET to the earlier one, or enter the key again in Settings"
    return Finding("FAIL", "Secret", f"It does not unlock the provider's key; {cure}.")
