import asyncio
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from cortex_core.providers.errors import MalformedReply, ModelUnreachable, RateLimited
from cortex_memory.models import MemoryVersion
from cortex_testing.memory import PATIENCE, Pool, added, new_scope, repeated, texts

MONDAY = "Marisol's delivery day is Monday."
THURSDAY = "Marisol's delivery day is now Thursday."
SATURDAY = "Marisol's delivery day is now Saturday."


def outcome(learned):
    return learned.conflicts, learned.checks_pending


async def test_a_runs_contradiction_opens_a_conflict(pool, memory, models):
    models.judge_with("contradiction")
    await pool.seed(MONDAY, "Anouk keeps bees.")

    run = await pool.run(models, THURSDAY, wait=False)
    verdicts = await memory.learned(run, PATIENCE)

    [conflict] = verdicts.conflicts
    assert (conflict.a.text, conflict.b.text, verdicts.checks_pending) == (MONDAY, THURSDAY, 0)
    assert conflict.a.disputed
    assert 0.45 < conflict.similarity < 1
    assert await pool.conflicts() == [conflict]
    assert (await memory.wording([], [conflict.id])).reasons == {conflict.id: "So says the script."}


async def test_a_run_with_nothing_pending_does_not_wait(memory):
    async with asyncio.timeout(PATIENCE):
        assert outcome(await memory.learned(uuid4(), 3600)) == ([], 0)


async def test_a_slow_judge_holds_up_neither_writer_nor_run(pool, memory, models):
    judge = models.hold("judge")
    await pool.seed(MONDAY)

    run = await pool.run(models, THURSDAY, wait=False)
    await judge.reached.wait()
    await pool.seed("Anouk keeps bees.")

    assert outcome(await memory.learned(run, 0.01)) == ([], 1)


async def test_updates_leave_the_latest_fact_alone_current(pool, models, sql):
    models.judge_with("update")
    for fact in (MONDAY, THURSDAY, SATURDAY):
        await pool.add(fact)

    assert texts(await pool.recall("Marisol's day")) == [SATURDAY]
    assert texts(await pool.listed(status="superseded")) == [THURSDAY, MONDAY]
    assert await pool.conflicts() == []
    recorded = sql("SELECT kind, resolution FROM cortex.memory_conflicts").fetchall()
    assert recorded == [("update", "superseded")] * 2


async def test_newer_means_the_facts_date_not_its_arrival(pool, models):
    models.judge_with("update")
    await pool.add(THURSDAY)
    await pool.add(MONDAY, created_at=datetime(2020, 1, 1, tzinfo=UTC))

    assert texts(await pool.listed()) == [THURSDAY]


async def test_a_fact_stated_again_since_is_not_superseded(pool, memory, models):
    models.judge_with("update")
    judge = models.hold("judge")
    await pool.seed(MONDAY)
    run = await pool.run(models, THURSDAY, wait=False)
    await pool.run(models, MONDAY, wait=False)

    judge.open.set()

    assert len((await memory.learned(run, PATIENCE)).conflicts) == 1
    assert await pool.count() == 2


@pytest.mark.parametrize(("relation", "conflicts"), [("update", 1), ("same", 0)])
async def test_a_subjects_fact_never_replaces_a_general_one(pool, models, relation, conflicts):
    models.judge_with(relation)
    await pool.seed("Refunds take five days.")

    result = await pool.add("Refunds now take ten days.", subject="priya")

    assert len(result.conflicts) == conflicts
    assert await pool.count() == 2


async def test_two_wordings_fold_into_one_memory_and_both_still_resolve(pool, memory, models, sql):
    models.judge_with("same")
    kept = (await pool.add("Noor is allergic to peanuts.")).memory
    judge = models.hold("judge")
    run = await pool.run(models, "Noor has a peanut allergy.", wait=False)
    [copy] = added(await memory.learned(run, 0))
    judge.open.set()
    await pool.judged()

    assert [(m.id, m.text) for m in await pool.listed()] == [(kept.id, kept.text)]
    sources = sql("SELECT kind FROM cortex.memory_sources WHERE memory_id = %s", [kept.id])
    assert sorted(sources) == [("agent",), ("person",)]
    wording = await memory.wording([MemoryVersion(id=m.id, version=1) for m in (kept, copy)], [])
    assert wording.memories == {kept.id: {1: kept.text}, copy.id: {1: copy.text}}
    assert texts(await pool.facts("peanut allergy")) == [kept.text]
    assert [m.id for m in repeated(await pool.remember(copy.text))] == [kept.id]


async def test_a_verdict_on_a_memory_that_has_changed_is_dropped(pool, memory, models, sql):
    models.judge_with("update")
    judge = models.hold("judge")
    await pool.seed(MONDAY)
    run = await pool.run(models, THURSDAY, wait=False)
    await judge.reached.wait()

    sql("UPDATE cortex.memories SET version = 2 WHERE text = %s", [MONDAY])
    judge.open.set()

    assert outcome(await memory.learned(run, PATIENCE)) == ([], 0)
    assert await pool.count() == 2


@pytest.mark.parametrize(
    "error",
    [
        ModelUnreachable("Down."),
        RateLimited("Slow down.", 30),
        MalformedReply("Not JSON."),
        KeyError(),
    ],
)
async def test_a_judge_that_fails_delays_the_check_and_keeps_it(pool, memory, models, error):
    def fail(a, b):
        raise error

    models.judge_with(fail)
    await pool.seed(MONDAY)

    result = await pool.add(THURSDAY)
    assert (result.conflicts, result.checks_pending, bool(result.check_error)) == ([], 1, True)

    models.judge_with("contradiction")
    await memory.retry_stuck(pool.scope)
    await pool.judged()
    assert len(await pool.conflicts()) == 1


async def test_checks_resume_after_a_restart(start, models):
    models.judge_with("contradiction")
    judge = models.hold("judge")
    async with start() as memory:
        pool = Pool(memory)
        await pool.seed(MONDAY)
        run = await pool.run(models, THURSDAY, wait=False)
        await judge.reached.wait()

    judge.open.set()
    async with start() as memory:
        assert len((await memory.learned(run, PATIENCE)).conflicts) == 1


async def test_racing_writers_on_two_replicas_have_each_pair_judged_once(memory, start, models):
    models.judge_with("contradiction")
    scopes = [new_scope() for _ in range(10)]
    async with start() as replica:
        await asyncio.gather(
            *(Pool(memory, scope).add(MONDAY) for scope in scopes),
            *(Pool(replica, scope).add(THURSDAY) for scope in scopes),
        )

    assert [len(await Pool(memory, scope).conflicts()) for scope in scopes] == [1] * 10
    assert len(models.batches) == 10


async def test_a_write_takes_only_its_nearest_neighbours_to_the_judge_in_one_call(pool, models):
    models.judge_with("compatible")
    await pool.seed(*(f"Shelf {n} holds jam." for n in range(20)), "Anouk keeps bees.")

    await pool.add("Shelf 99 holds jam.")

    [batch] = models.batches
    assert [pair["a"].startswith("Shelf") for pair in batch] == [True] * 5


async def test_conflicts_are_paged_newest_first(pool, memory, models):
    models.judge_with("contradiction")
    for fact in (MONDAY, THURSDAY, SATURDAY):
        await pool.add(fact)

    first = await memory.list_conflicts(pool.scope, 2, None)
    rest = await memory.list_conflicts(pool.scope, 2, first.next_cursor)

    assert [c.b.text for c in first.items + rest.items] == [SATURDAY, SATURDAY, THURSDAY]


async def test_agents_get_every_side_newest_first(pool, models):
    models.judge_with("contradiction")
    for fact in (MONDAY, THURSDAY, SATURDAY):
        await pool.remember(fact)

    recalled = await pool.facts("Is Marisol's delivery day Monday?", limit=1)

    assert texts(recalled) == [SATURDAY, THURSDAY, MONDAY]
    assert all(memory.disputed for memory in recalled)


async def test_a_dead_judges_pairs_are_taken_over_when_its_claim_runs_out(start, models, sql):
    models.judge_with("contradiction")
    judge = models.hold("judge")
    async with start() as frozen:
        pool = Pool(frozen)
        await pool.seed(MONDAY)
        run = await pool.run(models, THURSDAY, wait=False)
        await judge.reached.wait()
        models.hold("judge").open.set()  # The first call stays held.

        sql("UPDATE cortex.memory_checks SET due_at = now()")
        async with start():
            verdicts = await frozen.learned(run, PATIENCE)

        assert (len(verdicts.conflicts), verdicts.checks_pending) == (1, 0)
