"""The group commit and the group read, against Postgres."""

import asyncio
from unittest.mock import Mock
from uuid import uuid4

import pytest

from cortex_core.db.connection import open_database
from cortex_core.errors import Away, NotFound
from cortex_core.tasks import in_background
from cortex_engine.events import AgentSkipped, ExecutionError, ExecutionStarted
from cortex_engine.executions import tail as tails
from cortex_engine.executions.append import RunUpdate, append
from cortex_engine.executions.checkpoints import Checkpoint, summarize
from cortex_engine.executions.tail import READ_BYTES, READ_SIZE, Tail
from cortex_engine.worker.attempt import journal as journals
from cortex_engine.worker.attempt.journal import Fenced, Journal, JournalWriter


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
    entry = RunUpdate(run_id, 1, [ExecutionStarted()], [Checkpoint(path="a", kind="agent")])

    assert await append(db, batch_id, [entry]) == [True]
    assert await append(db, batch_id, [entry]) == [True]

    assert await stored(db, run_id) == ["EXECUTION_STARTED"]


async def test_nothing_follows_the_last_event(db):
    run_id = await new_run(db)
    last = ExecutionError(code="cancelled", message="", summary=summarize([], None, 0))
    await append(db, uuid4(), [RunUpdate(run_id, 1, [last])])

    assert await append(db, uuid4(), [RunUpdate(run_id, 1, [ExecutionStarted()])]) == [False]

    assert await stored(db, run_id) == ["EXECUTION_ERROR"]


async def test_only_the_current_attempt_of_a_run_is_stored(db):
    run_id = await new_run(db)
    entries = [RunUpdate(run_id, attempt, [ExecutionStarted()]) for attempt in (0, 1)]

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


async def test_a_quiet_commit_is_stored_at_once_and_announced_later(db, monkeypatch):
    now = 100.0
    monkeypatch.setattr(journals, "monotonic", lambda: now)
    writer = JournalWriter(db)
    journal = Journal(writer, run_id := await new_run(db), 1)
    heard = asyncio.Queue()

    def hear(*notice):
        heard.put_nowait(notice[-1])

    async with db.acquire() as listener, in_background(writer.run()):
        await listener.add_listener("cortex", hear)
        for text in ("First", "Second"):
            journal.add_text("a", text)
            await journal.commit(quietly=True)
        await db.execute("NOTIFY cortex, 'both are stored'")

        assert await stored(db, run_id) == ["First", "Second"]
        assert str(run_id) in await heard.get()
        assert await heard.get() == "both are stored"
        now += 1
        assert str(run_id) in await heard.get()
        await listener.remove_listener("cortex", hear)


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


async def test_a_checkpoint_neither_waits_for_other_runs_tokens_nor_hurries_them(db, monkeypatch):
    monkeypatch.setattr(journals, "COALESCE_SECONDS", 1000)
    monkeypatch.setattr(journals, "LONGEST_COALESCE_SECONDS", 1000)
    writer = JournalWriter(db)
    talking_id, ending_id = await new_run(db), await new_run(db)
    talking, ending = Journal(writer, talking_id, 1), Journal(writer, ending_id, 1)

    async with in_background(writer.run()):
        talking.add_text("a", "Refunds")
        ending.add(ExecutionStarted())
        await ending.commit()
        assert await stored(db, ending_id) == ["EXECUTION_STARTED"]
        assert await stored(db, talking_id) == []

        monkeypatch.undo()
        await ending.commit()
        async with asyncio.timeout(30):
            while not await stored(db, talking_id):  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    assert await stored(db, talking_id) == ["Refunds"]


async def run_with(db, events):
    await append(db, uuid4(), [RunUpdate(run_id := await new_run(db), 1, events)])
    return run_id


async def test_readers_of_one_moment_each_get_their_own_stretch(db):
    last = ExecutionError(code="cancelled", message="", summary=summarize([], None, 0))
    big = AgentSkipped(node_id="a", path="a", reason="x" * (READ_BYTES // 2))
    ended = await run_with(db, [ExecutionStarted(), last])
    long = await run_with(db, [ExecutionStarted()] * (READ_SIZE + 1))
    heavy = await run_with(db, [big] * 3)
    tail = Tail(db)
    places = [(ended, 0), (ended, 1), (ended, 2), (long, 0), (long, READ_SIZE), (heavy, 0)]
    asked = [asyncio.create_task(tail.after(*it)) for it in [(long, 0), (uuid4(), 0), *places]]
    await asyncio.sleep(0)
    asked[0].cancel()

    left, gone, *stretches = await asyncio.gather(*asked, return_exceptions=True)

    assert isinstance(left, asyncio.CancelledError)
    assert isinstance(gone, NotFound)
    assert [(list(it.bodies), it.more, it.over) for it in stretches] == [
        ([1, 2], False, False),
        ([2], False, False),
        ([], False, True),
        (list(range(1, READ_SIZE + 1)), True, False),
        ([READ_SIZE + 1], False, False),
        ([1, 2], True, False),
    ]


async def test_a_failed_read_reaches_all_its_readers_and_the_next_one_works(db):
    run_id, tail = await run_with(db, [ExecutionStarted()]), Tail(db)
    await db.execute("ALTER TABLE cortex.events RENAME TO hidden")

    failures = await asyncio.gather(
        *(tail.after(run_id, 0) for _ in range(5)), return_exceptions=True
    )
    await db.execute("ALTER TABLE cortex.hidden RENAME TO events")

    assert {type(failure).__name__ for failure in failures} == {"UndefinedTableError"}
    assert list((await tail.after(run_id, 0)).bodies) == [1]


async def test_frozen_connections_do_not_strand_the_readers(db, monkeypatch):
    frozen = []

    async def fetch(*statement):
        if len(frozen) < tails.MOST_STATEMENTS:
            frozen.append(statement)
            await asyncio.Event().wait()
        return await db.fetch(*statement)

    monkeypatch.setattr(tails, "FROZEN_SECONDS", 0.01)
    run_id, tail, asked = await run_with(db, [ExecutionStarted()]), Tail(Mock(fetch=fetch)), []
    for _ in range(tails.MOST_STATEMENTS + 1):
        asked.append(asyncio.create_task(tail.after(run_id, 0)))
        await asyncio.sleep(0)
        await asyncio.sleep(0)

    async with asyncio.timeout(10):
        failures = await asyncio.gather(*asked, return_exceptions=True)
    monkeypatch.undo()

    assert len(frozen) == tails.MOST_STATEMENTS
    assert all(isinstance(failure, Away) for failure in failures)
    assert list((await tail.after(run_id, 0)).bodies) == [1]
