"""The group commit, against Postgres."""

import asyncio
from uuid import uuid4

import pytest

from cortex_core.db.connection import open_database
from cortex_core.tasks import in_background
from cortex_engine.events import AgentSkipped, ExecutionError, ExecutionStarted
from cortex_engine.executions.append import Entry, append
from cortex_engine.executions.checkpoints import Checkpoint, summarize
from cortex_engine.worker.journal import Fenced, Journal, JournalWriter


@pytest.fixture
async def db(database_url):
    async with open_database(database_url) as db:
        yield db


async def new_run(db):
    return await db.fetchval(
        """
        WITH person AS (
            INSERT INTO cortex.users (email, password_hash, is_admin)
            VALUES (gen_random_uuid(), '', false) RETURNING id
        ), canvas AS (
            INSERT INTO cortex.canvases (owner_id, name, graph)
            SELECT id, '', '{}' FROM person RETURNING id, owner_id
        )
        INSERT INTO cortex.executions
            (id, canvas_id, user_id, graph, input, shared_memory, workflow_id, attempt, status)
        SELECT gen_random_uuid(), id, owner_id, '{}', '', true, '', 1, 'running' FROM canvas
        RETURNING id
        """
    )


async def stored(db, run_id):
    rows = await db.fetch(
        "SELECT body FROM cortex.events WHERE execution_id = $1 ORDER BY seq", run_id
    )
    return [row["body"].get("text", row["body"]["type"]) for row in rows]


async def test_a_batch_sent_twice_is_stored_once(db):
    run_id, batch_id = await new_run(db), uuid4()
    entry = Entry(run_id, 1, [ExecutionStarted()], [Checkpoint(path="a", kind="agent")])

    assert await append(db, batch_id, [entry]) == [True]
    assert await append(db, batch_id, [entry]) == [True]

    assert await stored(db, run_id) == ["EXECUTION_STARTED"]


async def test_nothing_follows_the_last_event(db):
    run_id = await new_run(db)
    last = ExecutionError(code="cancelled", message="", summary=summarize([], None, 0))
    await append(db, uuid4(), [Entry(run_id, 1, [last])])

    assert await append(db, uuid4(), [Entry(run_id, 1, [ExecutionStarted()])]) == [False]

    assert await stored(db, run_id) == ["EXECUTION_ERROR"]


async def test_only_the_current_attempt_of_a_run_is_stored(db):
    run_id = await new_run(db)
    entries = [Entry(run_id, attempt, [ExecutionStarted()]) for attempt in (0, 1)]

    assert await append(db, uuid4(), entries) == [False, True]


async def test_tokens_are_joined_and_keep_their_place_among_events(db):
    writer = JournalWriter(db)
    journal = Journal(writer, run_id := await new_run(db), 1)

    async with in_background(writer.run()):
        for token in ("Re", "funds"):
            journal.add_text("a", token)
        journal.add(ExecutionStarted())
        journal.add_text("a", "!")
        await journal.commit()

    assert await stored(db, run_id) == ["Refunds", "EXECUTION_STARTED", "!"]


async def test_one_runs_unstorable_write_fails_only_that_run(db):
    writer = JournalWriter(db)
    good_id = await new_run(db)
    good, bad = Journal(writer, good_id, 1), Journal(writer, await new_run(db), 1)
    good.add(ExecutionStarted())
    bad.add(AgentSkipped(node_id="a", path="a", reason="\0"))

    async with in_background(writer.run()):
        results = await asyncio.gather(good.commit(), bad.commit(), return_exceptions=True)

    assert results[0] is None
    assert isinstance(results[1], Fenced)
    assert await stored(db, good_id) == ["EXECUTION_STARTED"]
