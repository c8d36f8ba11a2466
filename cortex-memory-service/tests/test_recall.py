import numpy as np
import pytest

from cortex_core.errors import InvalidRequest
from cortex_memory.message_models import Answer
from cortex_memory.models import Listing
from cortex_memory.recall import cache, passage_index
from cortex_testing.memory import PERSON, Pool, agent, texts

CHORES = [
    "The office plants are watered on Fridays.",
    "The car park closes at midnight.",
    "Visitors sign in at reception.",
    "The printer on floor two is out of toner.",
    "Lunch is served from noon.",
    "The fire drill is held each spring.",
]


async def test_an_ordinary_complaint_recalls_the_history_and_the_policy(pool):
    history = "Priya paid $49 on 3 November and again on 4 November for order A-1042."
    policy = "Duplicate payments are refunded within five business days."
    await pool.seed(policy, *CHORES)
    await pool.seed(history, subject="priya")

    recalled = await pool.recall("I was charged twice this month", subject="priya", limit=2)

    assert set(texts(recalled)) == {history, policy}
    assert 1 >= recalled[0].score >= recalled[1].score > 0


async def test_an_id_is_found_among_near_twins(pool):
    await pool.seed(*(f"Invoice INV-{20300 + n} was sent by post." for n in range(100)))

    [found] = await pool.recall("what happened to inv-20391?", limit=1)

    assert "INV-20391" in found.text


async def test_words_are_found_in_any_script(pool):
    facts = {
        "大阪": "田中さんは大阪に住んでいます。",
        "猫": "王芳养了一只猫。",
        "配達": "鈴木さんは金曜日に配達を希望しています。",
        "मूंगफली": "प्रिया को मूंगफली से एलर्जी है।",
        "กาแฟ": "สมชายชอบดื่มกาแฟทุกเช้า",
        "दिल्ली": "अनीता दिल्ली में रहती है।",
        "сергей": "Сергей играет в шахматы.",
        "서울": "민수는 서울에서 일한다.",
        "zoe": "Zoë restores clocks.",
    }
    await pool.seed(*facts.values(), "佐藤さんは東京に住んでいます。", "มาลีชอบดื่มชา", *CHORES)

    assert {word: (await pool.recall(word))[0].text for word in facts} == facts


async def test_the_question_at_the_end_of_a_huge_query_is_heard(pool):
    await pool.seed("Anouk keeps bees.", *CHORES)
    query = "Quarterly revenue rose while costs fell.\0 " * 30_000 + "Does Anouk still keep bees?"

    assert texts(await pool.recall(query, limit=1)) == ["Anouk keeps bees."]


async def test_an_agent_with_no_query_still_gets_what_lasts_about_its_subject(pool):
    await pool.seed("Anouk is allergic to sesame.", subject="anouk", category="profile")

    recalled = await pool.recall("  ", subject="anouk", background=True)

    assert texts(recalled) == ["Anouk is allergic to sesame."]


async def test_earlier_questions_give_way_to_what_lasts_about_the_subject(pool):
    lasting, told = "Anouk is allergic to sesame.", "We had dinner at the harbour."
    await pool.seed(lasting, subject="anouk", category="profile")
    await pool.tell(told, "Any dinner ideas?", "Where is dinner?", subject="anouk", learn=False)

    recalled = await pool.recall("When is dinner?", subject="anouk", background=True, limit=2)

    assert texts(recalled) == [told, lasting]


async def test_what_is_irrelevant_is_left_out(pool):
    await pool.seed("Anouk keeps bees.")
    await pool.tell("The printer is out of toner.", learn=False)

    assert await pool.recall("Quarterly tax deadline") == []


async def test_chatter_crowds_out_neither_facts_nor_general_knowledge(pool):
    policy, own = "Refunds take five days.", "Priya asked for a refund of order 7."
    await pool.seed(policy)
    await pool.seed(own, subject="priya")
    chatter = [f"Where is my refund? Day {n}" for n in range(30)]
    await pool.tell(*chatter, subject="priya", learn=False)

    recalled = await pool.recall("Where is my refund?", subject="priya", limit=4)

    assert len(recalled) == 4
    assert {policy, own} < set(texts(recalled))


async def test_a_replica_never_answers_from_stale_rows(pool, start, models):
    models.judge_with("update")
    await pool.seed("Marisol's day is Monday.")
    async with start() as service:
        replica = Pool(service, pool.scope)
        assert texts(await replica.recall("day")) == ["Marisol's day is Monday."]

        await pool.add("Marisol's day is now Thursday.")
        assert texts(await replica.recall("Monday", limit=1)) == ["Marisol's day is now Thursday."]

        await pool.memory.erase_pool(pool.scope.owner_id, pool.scope.pool_id)
        await pool.seed("Anouk keeps bees.")
        assert texts(await replica.recall("Thursday bees")) == ["Anouk keeps bees."]


async def test_the_cache_is_bounded_and_reloads_what_it_dropped(memory, monkeypatch):
    monkeypatch.setattr(cache, "MAX_MEMORIES", len(CHORES))
    pools = [Pool(memory), Pool(memory), Pool(memory)]
    for pool in pools:
        await pool.seed(*CHORES)
    await pools[0].seed("Anouk keeps bees.")

    for pool in pools * 2:
        assert texts(await pool.recall("lunch", limit=1)) == ["Lunch is served from noon."]
    assert list(memory.cache._scopes) == [pools[0].scope.key, pools[-1].scope.key]


async def test_only_the_subjects_asked_about_are_held_and_a_refiled_fact_moves(pool, monkeypatch):
    monkeypatch.setattr(cache, "MAX_OF_SUBJECTS", 2)
    await pool.seed(*CHORES)
    for name in ("Ada", "Bo", "Cy"):
        await pool.seed(f"{name} keeps bees.", subject=name)

    for name in ("Ada", "Bo", "Cy", "Ada"):
        found = await pool.recall("bees", subject=name)
        assert texts(found) == [f"{name} keeps bees."]
        assert len(pool.memory.cache._scopes[pool.scope.key]) == len(CHORES) + 1

    await pool.edit(found[0], subject="Bo")
    assert await pool.recall("bees", subject="Ada") == []
    assert len(await pool.recall("bees", subject="Bo")) == 2


def test_many_passages_are_searched_by_their_signs_and_their_keywords(monkeypatch):
    vectors = np.random.default_rng(1).normal(size=(3_000, 100)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    index, visible = passage_index.PassageIndex(), np.arange(3_000) != 5
    for half in (range(1_500), range(1_500, 3_000)):
        index.add([f"part E{n}x" for n in half], vectors[half.start : half.stop])
    asked = vectors[[5]] + vectors[[2_000]]
    exact, _ = index.scores("E77x", asked, visible)
    for name, value in {"MOST_SCORED": 1_000, "LIKELY_BY_SIGNS": 50}.items():
        monkeypatch.setattr(passage_index, name, value)

    scores, is_relevant = index.scores("E77x", asked, visible)

    assert np.allclose(scores[[77, 2_000]], exact[[77, 2_000]])
    assert (is_relevant[[5, 77, 2_000]].tolist(), np.count_nonzero(scores) < 60) == (
        [False, True, True],
        True,
    )


async def test_messages_named_first_come_on_top_of_the_best_matches(pool):
    await pool.seed(*CHORES)
    fresh = await pool.tell("Anouk keeps bees.", learn=False)

    recalled = await pool.recall("When is lunch?", limit=1, first=fresh.ids)

    assert texts(recalled) == ["Anouk keeps bees.", "Lunch is served from noon."]


async def test_what_came_from_a_pool_can_be_left_out_until_someone_else_says_it(pool):
    bees, refunds, query = "Anouk keeps bees.", "Refunds take five days.", "bees and refunds"
    await pool.remember(bees, refunds, answer=Answer(saw_pool=True))
    assert set(texts(await pool.recall(query, pool_derived=False))) == {bees}

    await pool.remember(refunds)
    assert set(texts(await pool.facts(query, pool_derived=False))) == {bees, refunds}


async def test_only_an_agents_recall_is_recorded_as_a_read(pool, sql):
    fact = (await pool.add("Anouk keeps bees.")).memory
    reader = agent("triage")

    for source in (reader, reader, PERSON):
        await pool.recall("bees", reader=source)
    await pool.listed(query="bees")

    reads = sql("SELECT memory_id, execution_id, node_id FROM cortex.memory_reads").fetchall()
    assert reads == [(fact.id, reader.execution_id, "triage")]


async def test_a_search_finds_only_what_has_its_words_or_its_meaning(pool):
    car, allergy = "Noor drives a Toyota.", "Noor is allergic to peanuts."
    await pool.seed(*CHORES, car, allergy)

    assert await pool.listed(query="xyzzyq") == []
    assert texts(await pool.listed(query="vehicle")) == [car]
    assert texts(await pool.listed(query="pean")) == [allergy]


@pytest.mark.parametrize("query", [None, " ".join(CHORES)], ids=["listed", "searched"])
async def test_pages_give_each_memory_once(pool, query):
    await pool.seed(*CHORES)

    first = await pool.memory.list_memories(Listing(scope=pool.scope, query=query, limit=4))
    rest = await pool.memory.list_memories(
        Listing(scope=pool.scope, query=query, limit=4, cursor=first.next_cursor)
    )

    if query:
        scores = [memory.score for memory in first.items + rest.items]
        assert scores == sorted(scores, reverse=True)
    else:
        assert first.items[0].text == CHORES[-1]
    assert sorted(texts(first.items + rest.items)) == sorted(CHORES)
    assert rest.next_cursor is None
    with pytest.raises(InvalidRequest, match="cursor"):
        await pool.listed(query=query, cursor="nonsense")


async def test_recall_fits_its_token_budget_without_cutting_a_memory(pool):
    essay = "Anouk keeps bees. " * 40 + "They swarm in May."
    await pool.seed(essay, "Anouk sells honey.", "Ravi owns a canoe.")

    assert essay in texts(await pool.recall("Anouk keeps bees"))
    assert texts(await pool.recall("Anouk keeps bees", token_budget=8)) == ["Anouk sells honey."]
