"""The routes for what was said, and for recall."""

import json

import pytest

from cortex_testing.model import Refuse

BEES = {"role": "user", "content": "I keep bees."}


@pytest.fixture
async def pool(maya):
    return (await maya.post("/api/pools", name="Customers"))["id"]


async def test_a_thousand_messages_are_stored_in_one_call_and_listed_in_pages(maya, pool):
    lines = [f"P{n}" for n in range(1_000)]

    stored = await maya.tell(pool, *lines, learn=False)

    assert await maya.recall(pool, "P617", limit=1) == ["P617"]
    listed, more = [], {}
    while more is not None:
        page = await maya.get("/api/memory/messages", pool_id=pool, limit=200, **more)
        listed += [message["id"] for message in page["items"]]
        more = page["next_cursor"] and {"cursor": page["next_cursor"]}
    assert listed == stored["ids"][::-1]


async def test_recall_gives_facts_and_words_with_speaker_and_time(maya, pool):
    await maya.status_of("PUT", "/v1/agent/profile/time_zone", value="Asia/Tokyo")
    stored = await maya.tell(pool, BEES | {"at": "2026-03-01T09:00"}, subject="anouk")
    await maya.learned(pool)

    found = await maya.post("/api/memory/recall", pool_id=pool, query="bees", subject="anouk")

    assert {(it["kind"], it["text"], it["speaker"], it["at"]) for it in found["items"]} == {
        ("fact", "Anouk keeps bees.", "Anouk", "2026-03-01T00:00:00Z"),
        ("message", "I keep bees.", "Anouk", "2026-03-01T00:00:00Z"),
    }
    assert stored["ids"][0] in [it["id"] for it in found["items"]]
    assert await maya.recall(pool, "bees", subject="bram") == await maya.recall(pool, "bees") == []
    earlier = "2026-02-28T00:00:00Z"
    assert await maya.recall(pool, "bees", subject="anouk", as_of=earlier) == []
    assert (
        await maya.messages(pool, as_of=earlier) == await maya.memories(pool, as_of=earlier) == []
    )


@pytest.mark.parametrize(
    "wrong",
    [
        {"messages": []},
        {"messages": [BEES] * 2_001},
        {"messages": [BEES, BEES | {"role": "tool"}]},
        {"messages": [BEES, BEES | {"content": " "}]},
        {"messages": [BEES | {"at": "tomorrow"}]},
        {"messages": [BEES | {"at": "0001-01-01T00:00:00+14:00"}]},
        {"time_zone": "../etc"},
        {"conversation_id": "a\0b"},
    ],
)
async def test_bad_input_is_refused_and_stores_nothing(maya, pool, wrong):
    body = {"pool_id": pool, "messages": [BEES]} | wrong

    assert await maya.status_of("POST", "/api/memory/messages", **body) == 422
    assert await maya.messages(pool) == []


async def test_adding_a_fact_says_when_its_check_is_unfinished(maya, pool, model):
    await maya.post("/api/memory", pool_id=pool, text="Kenji wants paper invoices.")
    model.memory.judge = Refuse(400, message="Out of order.")

    added = await maya.post("/api/memory", pool_id=pool, text="Kenji does not want paper invoices.")

    assert (added["conflicts"], added["checks_pending"]) == ([], 1)
    assert "Out of order" in added["check_error"]
    del model.memory.judge
    await maya.post(f"/api/pools/{pool}/retry-learning")
    assert (await maya.learned(pool))["open_conflicts"] == 1


async def test_an_export_takes_the_lists_filters(maya, pool):
    await maya.tell(pool, BEES | {"at": "2026-03-01T09:00Z"}, "Is it late?", subject="anouk")
    await maya.tell(pool, "I own a canoe.", subject="ravi")
    await maya.learned(pool)

    async def exported(**filters):
        answer = await maya.http.get("/api/memory/export", params={"pool_id": pool, **filters})
        return [json.loads(line)["text"] for line in answer.text.splitlines()]

    bees = ["Anouk keeps bees.", "I keep bees."]
    assert len(await exported()) == 5
    assert await exported(subject="anouk") == [*bees, "Is it late?"]
    assert await exported(as_of="2026-03-02T00:00:00Z") == bees
    assert await exported(subject="anouk", status="retired") == []
