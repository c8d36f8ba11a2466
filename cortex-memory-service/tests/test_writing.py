import asyncio
from datetime import UTC, datetime

import pytest

from cortex_core.errors import InvalidRequest
from cortex_core.gateway.errors import ModelUnreachable
from cortex_memory.embedding import Embedder
from cortex_memory.errors import MemoryUnavailable
from cortex_memory.models import MAX_MEMORY_CHARS
from cortex_testing.memory import PERSON, Pool, agent, texts

RAVI = "Ravi lives in Tartu. He owns a canoe. He is allergic to sesame."


async def test_an_added_memory_is_stored_as_written(pool):
    when = datetime(2024, 3, 1, tzinfo=UTC)
    added = await pool.add("**Kenji** wants it?", subject="kenji", category="odd", created_at=when)

    [stored] = await pool.listed()
    assert stored == added.memory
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


async def test_a_write_that_fails_midway_leaves_nothing(pool, sql):
    sql("ALTER TABLE cortex.memory_sources ADD CONSTRAINT broken CHECK (name <> 'Clerk')")
    try:
        with pytest.raises(MemoryUnavailable):
            await pool.remember(RAVI)
    finally:
        sql("ALTER TABLE cortex.memory_sources DROP CONSTRAINT broken")

    for table in ("memories", "memory_history", "memory_receipts", "memory_checks"):
        assert sql(f"SELECT count(*) FROM cortex.{table}").fetchone() == (0,)


async def test_writers_racing_on_two_replicas_make_one_memory_with_every_source(pool, start, sql):
    async with start() as replica:
        pools = [pool, Pool(replica, pool.scope)] * 4
        results = await asyncio.gather(*(each.remember("Anouk keeps bees.") for each in pools))

    assert sum(len(result.added) for result in results) == 1
    assert sum(len(result.repeated) for result in results) == 7
    assert sql("SELECT count(*) FROM cortex.memory_sources").fetchone() == (8,)


async def test_a_repeat_keeps_the_first_writer_and_wording(pool):
    await pool.remember("Anouk keeps bees.", writer=agent("first"))
    [repeated] = (await pool.remember("anouk  keeps BEES", writer=agent("second"))).repeated

    assert (repeated.text, repeated.source.node_id) == ("Anouk keeps bees.", "first")


async def test_a_replay_reports_the_first_call_and_stores_nothing(pool, models):
    first = await pool.remember("Anouk keeps bees.", key="run/clerk")
    models.extract("Anouk has bees.", quote="keeps bees")

    assert await pool.remember("Anouk keeps bees.", key="run/clerk") == first
    assert texts(await pool.listed()) == ["Anouk keeps bees."]


async def test_racing_replays_all_report_the_same(pool):
    results = await asyncio.gather(*(pool.remember("Anouk keeps bees.", key="k") for _ in range(4)))

    assert [texts(result.added) for result in results] == [["Anouk keeps bees."]] * 4


async def test_pleasantries_leave_the_pool_as_it_was(pool, sql):
    await pool.seed("Anouk keeps bees.")
    recalled = [memory.id for memory in await pool.recall("thanks!")]
    for _ in range(5):
        await pool.remember(
            "thanks!", "Glad to help, and good luck with the bees.", recalled=recalled
        )

    assert texts(await pool.listed()) == ["Anouk keeps bees."]
    assert sql("SELECT version FROM cortex.memory_scopes").fetchall() == [(1,)]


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

    result = await pool.remember("", echo, subject="priya", recalled=recalled, prompt=prompt)

    assert result.added == result.repeated == []


@pytest.mark.parametrize(
    "claim",
    ["Kenji wants digital invoices.", "Kenji does not want paper invoices.", "Kenji is in Osaka."],
)
async def test_an_agent_that_departs_from_what_it_recalled_is_heard(pool, claim):
    told = await pool.add("Kenji wants paper invoices.")

    assert texts((await pool.remember("", claim, recalled=[told.memory.id])).added) == [claim]


async def test_a_talkative_agent_is_capped(pool):
    output = " ".join(f"Shelf {n} holds {n + 20} jars." for n in range(1, 30))

    assert len((await pool.remember("", output)).added) == 5


@pytest.mark.parametrize(("outages", "stored"), [(1, 3), (99, 2)])
async def test_a_fact_that_cannot_be_embedded_is_retried_or_named(
    pool, monkeypatch, outages, stored
):
    embed = Embedder.embed
    remaining = iter(range(outages))

    async def failing(self, batch):
        if any("sesame" in text for text in batch) and next(remaining, None) is not None:
            raise RuntimeError
        return await embed(self, batch)

    monkeypatch.setattr(Embedder, "embed", failing)

    result = await pool.remember(RAVI)

    assert len(result.added) == await pool.count() == stored
    assert all(text.startswith("Ravi ") for text in texts(result.added))
    assert ["Ravi is allergic to sesame." in f for f in result.failures] == [True] * (3 - stored)


async def test_the_llms_facts_are_stored_with_their_category(pool, models):
    models.extract("Priya moved to Leeds on 24 December 2026.", quote="moved to Leeds yesterday")

    [fact] = (await pool.remember("I moved to Leeds yesterday, ok?", subject="priya")).added

    assert (fact.text, fact.category) == ("Priya moved to Leeds on 24 December 2026.", "profile")


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Ravi owns a yacht.", "He has a big yacht"),
        ("Ravi owns 3 canoes.", "He owns a canoe"),
        ("Ravi owns canoe 4418.", "He owns a canoe"),
        ("Ravi lives in Paris.", "Ravi lives in Tartu"),
        ("Ravi doesn't live in Tartu.", "Ravi lives in Tartu"),
    ],
)
async def test_a_fact_that_the_llm_invents_is_refused_and_reported(pool, models, text, quote):
    models.extract(text, quote=quote)

    result = await pool.remember(RAVI)

    assert result.added == []
    assert "did not match" in result.failures[0]


async def test_a_secret_that_the_llm_extracts_is_not_stored(pool, models):
    models.extract("The password is hunter2.")

    result = await pool.remember("The password is hunter2.")

    assert result.added == result.failures == []


async def test_the_local_extractor_stands_in_for_a_failing_llm(pool, models):
    models.model, models.facts = "scripted", ModelUnreachable("Start the model server.")

    assert texts((await pool.remember("Anouk keeps bees.")).added) == ["Anouk keeps bees."]
    [failure] = (await pool.remember("Can you ship to 5 Elm Street?")).failures
    assert "Start the model server." in failure


async def test_citing_the_date_of_a_recalled_fact_does_not_make_it_new(pool):
    policy = "Duplicate charges are refunded in full within 5 business days."
    told = await pool.add(policy, created_at=datetime(2026, 6, 8, tzinfo=UTC))
    echo = "The 2026-06-08 policy is to refund duplicate charges in full within 5 business days."

    assert (await pool.remember("", echo, recalled=[told.memory.id])).added == []
