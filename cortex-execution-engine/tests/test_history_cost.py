"""Listing past runs reads each at most once, however they are spread over canvases."""

import pytest

from cortex_core.db.connection import open_database
from cortex_engine.executions import repository
from cortex_engine.executions.models import Search

RUNS = 3_000


@pytest.mark.parametrize(("words", "found"), [(None, 10), ("absent", 0)])
async def test_a_busy_canvas_is_not_read_again_for_each_quiet_one(database_url, words, found):
    async with open_database(database_url) as db, db.acquire() as conn:
        person = await conn.fetchval(
            "INSERT INTO cortex.users (email, is_admin) VALUES ('a@example.com', true) RETURNING id"
        )
        await conn.execute(
            """
            WITH canvas AS (
                INSERT INTO cortex.canvases (owner_id, name, graph)
                SELECT $1, '', '{}' FROM generate_series(1, 50) RETURNING id)
            INSERT INTO cortex.executions
                (id, canvas_id, user_id, graph, input, shared_memory, status, ended_at, created_at)
            SELECT gen_random_uuid(), (SELECT id FROM canvas LIMIT 1), $1, '{}', '', true,
                'completed', now(), now() - age * interval '1 second'
            FROM generate_series(1, $2) AS age
            """,
            person,
            RUNS,
        )
        await conn.execute("ANALYZE")

        async with conn.transaction():
            before = await rows_read(conn)
            page = await repository.search(conn, person, Search(query=words), (None, None), 10)
            read = await rows_read(conn) - before

    assert len(page) == found
    assert read < 2 * RUNS


async def rows_read(conn):
    return await conn.fetchval(
        """
        SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables
        WHERE relname = 'executions'
        """
    )
