"""Filters, facets, health and the network."""

from datetime import UTC, datetime

import pytest

from cortex_core.errors import NotFound
from cortex_memory.models import Listing
from cortex_testing.memory import Pool, texts

OLD = "Ravi lives in Tartu."
BEES = "Anouk keeps bees."
MORE_BEES = "Anouk keeps bees in the garden."
NINE = "The shop opens at nine."
TEN = "The shop opens at ten."
CANOE = "Priya owns a canoe."
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
async def pool(memory, models):
    pool = Pool(memory)
    models.judge_with(lambda a, b: "contradiction" if (a, b) == (NINE, TEN) else "compatible")
    await pool.add(OLD, created_at=LONG_AGO, category="home")
    for fact in (NINE, TEN, BEES, MORE_BEES):
        await pool.add(fact, category="shop")
    private = pool.scope.model_copy(update={"agent_id": "clerk"})
    await pool.run(models, CANOE, subject="priya", scopes=[pool.scope, private])
    await pool.edit((await pool.add("Noor likes figs.", category="food")).memory, status="retired")
    return pool


async def test_each_filter_narrows_the_list_and_the_search_alike(pool):
    after = datetime(2020, 1, 2, tzinfo=UTC)
    matches_all = " ".join([OLD, NINE, BEES, CANOE, "figs"])
    for filters, expected in [
        ({"agent": "clerk"}, {CANOE}),
        ({"subject": "priya"}, {CANOE}),
        ({"category": "food"}, set()),
        ({"category": "food", "status": "any"}, {"Noor likes figs."}),
        ({"since": LONG_AGO, "until": after}, {OLD}),
        ({"until": LONG_AGO}, set()),
        ({"flag": "disputed", "since": after}, {NINE, TEN}),
    ]:
        page = await pool.memory.list_memories(Listing(scope=pool.scope, **filters))
        assert (set(texts(page.items)), page.matching) == (expected, len(expected))
        assert set(texts(await pool.listed(query=matches_all, **filters))) == expected


async def test_facets_count_what_their_filter_lists(pool):
    facets = await pool.memory.facets(pool.scope)

    found = {name: [(f.value, f.label, f.count) for f in values] for name, values in facets}
    assert found["subjects"] == [("priya", "priya", 1)]
    assert found["agents"] == found["private"] == [("clerk", "Clerk", 1)]
    assert found["categories"][0] == ("shop", "shop", 4)
    assert found["categories"][-1] == ("food", "food", 0)


async def test_health_opens_into_the_memories_behind_it_and_recovers(pool, memory):
    health = await memory.health(pool.scope)

    flagged = {part.flag: await pool.listed(flag=part.flag) for part in health.parts}
    assert {flag: texts(listed) for flag, listed in flagged.items()} == {
        "disputed": [TEN, NINE],
        "repetitive": [BEES],
        "stale": [OLD],
        "unconfirmed": [CANOE],
    }
    assert flagged["repetitive"][0].twin.text == MORE_BEES
    parts = [(part.count, part.lost) for part in health.parts]
    assert (health.score, parts) == (38, [(2, 50), (1, 6.67), (1, 2.5), (1, 2.5)])

    await pool.resolve((await pool.conflicts())[0], "keep_b")
    await pool.edit(flagged["repetitive"][0], status="retired")
    await pool.add(OLD)
    await pool.add(CANOE, subject="priya")
    assert (await memory.health(pool.scope)).score == 100
    assert (await memory.health(Pool(memory).scope)).score is None


async def test_shared_words_alone_make_no_memory_repetitive(memory, models):
    pool = Pool(memory)
    models.judge_with("compatible")
    models.follows = "no"
    for fact in ("is allergic to peanuts", "'s son is allergic to peanuts", "likes tea towels"):
        await pool.add(f"Nora {fact}.".replace(" '", "'"))
    await pool.add("Nora likes tea.")

    assert await pool.listed(flag="repetitive") == []
    assert len(models.cases("follows")) == 1


async def test_the_network_shows_conflicts_first_and_links_what_is_alike(pool, memory):
    async def network(limit, around=None, scope=pool.scope, **filters):
        return await memory.network(Listing(scope=scope, limit=limit, **filters), around)

    whole, few = await network(50), await network(3)

    text = {shown.id: shown.text for shown in whole.memories}
    links = {frozenset((text[k.source], text[k.target])): k.conflict_id for k in whole.links}
    assert links[frozenset((NINE, TEN))] == (await pool.conflicts())[0].id
    assert links[frozenset((BEES, MORE_BEES))] is None
    assert frozenset((OLD, NINE)) not in links
    assert (texts(few.memories), few.matching) == ([NINE, TEN, CANOE], 6)
    [bees] = await pool.listed(flag="repetitive")
    assert texts((await network(2, around=bees.id)).memories) == [BEES, MORE_BEES]
    assert texts((await network(1, query="Tartu")).memories) == [OLD]
    with pytest.raises(NotFound):
        await network(2, around=bees.id, scope=Pool(memory).scope)
