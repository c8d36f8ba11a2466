import asyncio
from datetime import UTC, datetime

import pytest

from cortex_core.errors import InvalidRequest
from cortex_memory.embedder import Embedder
from cortex_memory.message_models import Answer
from cortex_memory.models import MAX_MEMORY_CHARS
from cortex_testing.memory import PERSON, Pool, added, agent, repeated, texts

RAVI = "Ravi lives in Tartu. He owns a canoe. He is allergic to sesame."


async def test_an_added_memory_is_stored_as_written(pool):
    when = datetime(2024, 3, 1, tzinfo=UTC)
    result = await pool.add("**Kenji** wants it?", subject="kenji", category="odd", created_at=when)

    [stored] = await pool.listed()
    assert stored == result.memory
    assert (stored.text, stored.category, stored.created_at) == ("**Kenji** wants it?", "odd", when)
    assert (stored.source, stored.pool_id) == (PERSON, pool.scope.pool_id)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n", "blank"), ("x" * (MAX_MEMORY_CHARS + 1), "4,001 characters"), ("a\0b", "NUL")],
    ids=["blank", "long", "nul"],
)
async def test_unusable_text_is_refused_with_the_cause(pool, text, cause):
    with pytest.raises(InvalidRequest, match=cause):
        await pool.add(text)
    with pytest.raises(InvalidRequest, match=cause):
        await pool.seed("Anouk keeps bees.", text)
    assert await pool.listed() == []


async def test_a_write_that_fails_midway_leaves_no_fact_and_is_made_again(pool, memory, sql):
    sql("ALTER TABLE cortex.memory_sources ADD CONSTRAINT broken CHECK (name <> 'Clerk')")
    try:
        assert (await pool.remember(RAVI)).error
        for table in ("memories", "memory_history", "memory_quotes", "memory_checks"):
            assert sql(f"SELECT count(*) FROM cortex.{table}").fetchone() == (0,)
    finally:
        sql("ALTER TABLE cortex.memory_sources DROP CONSTRAINT broken")

    await memory.retry_stuck(pool.scope)
    await pool.judged()
    assert await pool.count() == 3


async def test_writers_racing_on_two_replicas_make_one_memory_with_every_source(pool, start, sql):
    async with start() as replica:
        pools = [pool, Pool(replica, pool.scope)] * 4
        results = await asyncio.gather(*(each.remember("Anouk keeps bees.") for each in pools))

    assert sum(len(added(result)) for result in results) == 1
    assert sum(len(repeated(result)) for result in results) == 7
    assert sql("SELECT count(*) FROM cortex.memory_sources").fetchone() == (8,)


async def test_a_repeat_keeps_the_first_writer_and_wording(pool):
    await pool.remember("Anouk keeps bees.", writer=agent("first"))
    [again] = repeated(await pool.remember("anouk  keeps BEES.", writer=agent("second")))

    assert (again.text, again.source.node_id) == ("Anouk keeps bees.", "first")


async def test_a_replay_reports_the_first_call_and_stores_nothing(pool, models):
    writer = agent()
    first = await pool.remember("Anouk keeps bees.", writer=writer)
    models.extract("Anouk has bees.")

    assert await pool.remember("Anouk keeps bees.", writer=writer) == first
    assert texts(await pool.listed()) == texts(await pool.messages()) == ["Anouk keeps bees."]


async def test_racing_replays_all_report_the_same(pool):
    writer = agent()
    replays = (pool.remember("Anouk keeps bees.", writer=writer) for _ in range(4))

    results = await asyncio.gather(*replays)

    assert [texts(added(result)) for result in results] == [["Anouk keeps bees."]] * 4
    assert len(await pool.messages()) == 1


@pytest.mark.parametrize(
    "echo",
    [
        "Priya was charged $49 twice on 3 November for order A-1042.",
        "You were charged $49 twice for order A-1042.",
        "Order A-1042 was billed to Priya twice, at $49 each time, on 3 November.",
        "Refunds need a manager's approval.",
    ],
)
async def test_what_an_agent_was_told_is_not_stored_again(pool, echo):
    await pool.seed("Priya was charged $49 twice on 3 November for order A-1042.", subject="priya")
    recalled = [memory.id for memory in await pool.listed()]
    prompt = "You are a clerk. Refunds need a manager's approval."

    answer = Answer(recalled=recalled, prompt=prompt)
    result = await pool.remember("", echo, subject="priya", answer=answer)

    assert result.facts == []


@pytest.mark.parametrize(
    "claim",
    ["Kenji wants digital invoices.", "Kenji does not want paper invoices.", "Kenji is in Osaka."],
)
async def test_an_agent_that_departs_from_what_it_recalled_is_heard(pool, claim):
    told = await pool.add("Kenji wants paper invoices.")

    result = await pool.remember("", claim, answer=Answer(recalled=[told.memory.id]))

    assert texts(added(result)) == [claim]


async def test_a_talkative_agent_is_capped(pool):
    output = " ".join(f"Shelf {n} holds {n + 20} jars." for n in range(1, 30))

    assert len(added(await pool.remember("", output))) == 5


async def test_a_fact_that_cannot_be_embedded_is_reported_and_retried(pool, memory, monkeypatch):
    embed = Embedder.embed

    async def failing(self, batch):
        if "He is allergic to sesame." in batch:
            raise RuntimeError
        return await embed(self, batch)

    monkeypatch.setattr(Embedder, "embed", failing)
    result = await pool.remember(RAVI)
    assert (result.facts, result.learning_pending, bool(result.error)) == ([], 1, True)

    monkeypatch.undo()
    await memory.retry_stuck(pool.scope)
    await pool.judged()
    assert await pool.count() == 3


async def test_a_fact_is_stored_as_the_model_wrote_it_with_a_category(pool, models):
    models.extract("Priya lives in Leeds.")

    [fact] = added(await pool.remember("I live in Leeds, ok?", subject="priya"))

    assert (fact.text, fact.category) == ("Priya lives in Leeds.", "profile")


async def test_citing_the_date_of_a_recalled_fact_does_not_make_it_new(pool):
    policy = "Duplicate charges are refunded in full within 5 business days."
    told = await pool.add(policy, created_at=datetime(2026, 6, 8, tzinfo=UTC))
    echo = "The 2026-06-08 policy is to refund duplicate charges in full within 5 business days."

    assert (await pool.remember("", echo, answer=Answer(recalled=[told.memory.id]))).facts == []
