import asyncio
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from cortex_core.gateway.errors import MalformedReply, ModelUnreachable, RateLimited
from cortex_memory.conflicts import checker
from cortex_memory.models import MemoryVersion, Verdicts
from cortex_testing.memory import PATIENCE, Pool, agent, new_scope, texts

MONDAY = "Marisol's delivery day is Monday."
THURSDAY = "Marisol's delivery day is now Thursday."
SATURDAY = "Marisol's delivery day is now Saturday."


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(checker, "FIRST_RETRY_SECONDS", 0.01)


async def test_a_runs_contradiction_opens_a_conflict(pool, memory, models):
    models.judge_with("contradiction")
    await pool.seed(MONDAY, "Anouk keeps bees.")

    run = await pool.run(models, THURSDAY, wait=False)
    verdicts = await memory.verdicts(run, PATIENCE)

    [conflict] = verdicts.conflicts
    assert (conflict.a.text, conflict.b.text, verdicts.pending) == (MONDAY, THURSDAY, 0)
    assert conflict.a.disputed
    assert 0.45 < conflict.similarity < 1
    assert await pool.conflicts() == [conflict]
    assert (await memory.wording([], [conflict.id])).reasons == {conflict.id: "So says the script."}


async def test_a_run_with_nothing_pending_does_not_wait(memory):
    async with asyncio.timeout(PATIENCE):
        assert await memory.verdicts(uuid4(), 3600) == Verdicts(conflicts=[], pending=0)


async def test_a_slow_judge_holds_up_neither_writer_nor_run(pool, memory, models):
    models.judge_may_answer.clear()
    await pool.seed(MONDAY)

    run = await pool.run(models, THURSDAY, wait=False)
    await models.judge_asked.wait()
    await pool.seed("Anouk keeps bees.")

    assert await memory.verdicts(run, 0.01) == Verdicts(conflicts=[], pending=1)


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
    models.judge_may_answer.clear()
    await pool.seed(MONDAY)
    run = await pool.run(models, THURSDAY, wait=False)
    await pool.run(models, MONDAY, wait=False)

    models.judge_may_answer.set()

    assert len((await memory.verdicts(run, PATIENCE)).conflicts) == 1
    assert await pool.count() == 2


@pytest.mark.parametrize(("relation", "conflicts"), [("update", 1), ("same", 0)])
async def test_a_subjects_fact_never_replaces_a_general_one(pool, models, relation, conflicts):
    models.judge_with(relation)
    await pool.seed("Refunds take five days.")

    added = await pool.add("Refunds now take ten days.", subject="priya")

    assert len(added.conflicts) == conflicts
    assert await pool.count() == 2


async def test_two_wordings_fold_into_one_memory_and_both_still_resolve(pool, memory, models, sql):
    models.judge_with("same")
    kept = (await pool.add("Noor is allergic to peanuts.")).memory
    models.extract("Noor has a peanut allergy.")
    writer = agent()
    [copy] = (await pool.remember("Noor has a peanut allergy.", writer=writer)).added
    await memory.verdicts(writer.execution_id, PATIENCE)

    assert await pool.listed() == [kept]
    sources = sql("SELECT kind FROM cortex.memory_sources WHERE memory_id = %s", [kept.id])
    assert sorted(sources) == [("agent",), ("person",)]
    wording = await memory.wording([MemoryVersion(id=m.id, version=1) for m in (kept, copy)], [])
    assert wording.memories == {kept.id: {1: kept.text}, copy.id: {1: copy.text}}
    assert texts(await pool.recall("peanut allergy", first=[copy.id])) == [kept.text]
    assert (await pool.remember(copy.text)).repeated == [kept]


async def test_a_verdict_on_a_memory_that_has_changed_is_dropped(pool, memory, models, sql):
    models.judge_with("update")
    models.judge_may_answer.clear()
    await pool.seed(MONDAY)
    run = await pool.run(models, THURSDAY, wait=False)
    await models.judge_asked.wait()

    sql("UPDATE cortex.memories SET version = 2 WHERE text = %s", [MONDAY])
    models.judge_may_answer.set()

    assert await memory.verdicts(run, PATIENCE) == Verdicts(conflicts=[], pending=0)
    assert await pool.count() == 2


async def test_a_judge_that_is_down_delays_the_check_and_keeps_it(pool, models):
    models.judge_with("contradiction")
    models.judge_errors = [ModelUnreachable("Down."), RateLimited("Slow down.", 0.01), KeyError()]
    await pool.seed(MONDAY)

    assert len((await pool.add(THURSDAY)).conflicts) == 1
    assert len(models.batches) == 4


async def test_pairs_that_the_llm_keeps_garbling_go_to_the_local_judge(pool, memory, models):
    models.judge_with(None)
    models.judge_errors = [MalformedReply("Not JSON.")]
    await pool.seed(MONDAY)

    run = await pool.run(models, THURSDAY, wait=False)

    [conflict] = (await memory.verdicts(run, PATIENCE)).conflicts
    assert "local judge" in conflict.reason


async def test_checks_resume_after_a_restart(start, models):
    models.judge_with("contradiction")
    models.judge_may_answer.clear()
    async with start() as memory:
        pool = Pool(memory)
        await pool.seed(MONDAY)
        run = await pool.run(models, THURSDAY, wait=False)
        await models.judge_asked.wait()

    models.judge_may_answer.set()
    async with start() as memory:
        assert len((await memory.verdicts(run, PATIENCE)).conflicts) == 1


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


async def test_without_an_llm_agents_get_every_side_newest_first(pool, memory):
    for fact in (MONDAY, THURSDAY, SATURDAY):
        writer = agent()
        await pool.remember(fact, writer=writer)
        await memory.verdicts(writer.execution_id, PATIENCE)

    recalled = await pool.recall("Is Marisol's delivery day Monday?", limit=1)

    assert texts(recalled) == [SATURDAY, THURSDAY, MONDAY]
    assert all(memory.disputed for memory in recalled)


async def test_a_dead_judges_pairs_are_taken_over_when_its_claim_runs_out(start, models, sql):
    models.judge_with("contradiction")
    models.judge_may_answer.clear()
    async with start() as frozen:
        pool = Pool(frozen)
        await pool.seed(MONDAY)
        run = await pool.run(models, THURSDAY, wait=False)
        await models.judge_asked.wait()
        stuck, models.judge_may_answer = models.judge_may_answer, asyncio.Event()
        models.judge_may_answer.set()

        sql("UPDATE cortex.memory_checks SET due_at = now()")
        async with start():
            verdicts = await frozen.verdicts(run, PATIENCE)

        assert (len(verdicts.conflicts), verdicts.pending, stuck.is_set()) == (1, 0, False)
