"""Mem0's own clients, with only `host` changed."""

import subprocess

import pytest

from cortex_testing.model import Gate, Say
from cortex_testing.server import CORTEX, clean_environment


@pytest.fixture
def connect(maya, monkeypatch, tmp_path):
    monkeypatch.setenv("MEM0_TELEMETRY", "false")
    monkeypatch.setenv("MEM0_DIR", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    from mem0 import MemoryClient

    clients = []

    def connect(pool, key):
        clients.append(MemoryClient(api_key=key, host=f"{maya.server.url}/mem0/{pool}"))
        return clients[-1]

    yield connect
    for client in clients:
        client.client.close()


@pytest.fixture
async def pool(maya):
    return (await maya.post("/api/pools", name="Customers"))["id"]


@pytest.fixture
async def mem0(maya, pool, connect):
    return connect(pool, (await maya.post("/api/keys", name="Mem0", pool_id=pool))["key"])


@pytest.fixture
def filled(mem0):
    mem0.add("Ravi keeps bees.", user_id="ravi", infer=False, metadata={"plan": "pro", "seats": 5})
    mem0.add("Ravi owns a canoe.", user_id="ravi", run_id="r1", infer=False, timestamp=1.7e9)
    mem0.add("Noor keeps goats.", user_id="noor", infer=False, metadata={"plan": "free"})
    mem0.add("The bot is polite.", agent_id="bot", infer=False)
    return mem0


def texts(answer):
    return sorted(it["memory"] for it in answer["results"])


async def test_a_memory_from_its_message_to_its_deletion(mem0, maya, pool):
    said = [{"role": "user", "content": "I keep bees."}, {"role": "assistant", "content": "Nice!"}]
    added = mem0.add(said, user_id="ravi", metadata={"channel": "mail"})
    await maya.learned(pool)

    (found,) = mem0.search("beekeeping", filters={"user_id": "ravi"})["results"]
    event = mem0.client.get(f"/v1/event/{added['event_id']}/").json()
    mem0.update(found["id"], text="Ravi keeps wasps.")
    changes = [
        (it["event"], it["old_memory"], it["new_memory"]) for it in mem0.history(found["id"])
    ]

    assert (found["memory"], found["user_id"]) == ("Ravi keeps bees.", "ravi")
    assert 0 < found["score"] <= 1
    assert (event["status"], texts(event)) == ("SUCCEEDED", ["Ravi keeps bees."])
    assert mem0.get(found["id"])["metadata"] == {"channel": "mail"}
    assert changes == [
        ("ADD", None, "Ravi keeps bees."),
        ("UPDATE", "Ravi keeps bees.", "Ravi keeps wasps."),
    ]
    mem0.delete(found["id"])
    with pytest.raises(Exception, match="does not exist") as gone:
        mem0.get(found["id"])
    assert gone.typename == "MemoryNotFoundError"


async def test_filters_and_pages(filled, maya, pool):
    ravi, anyone = {"user_id": "ravi"}, {"user_id": "*"}
    expected = [
        (ravi, "bees canoe"),
        ({"AND": [ravi, {"run_id": "r1"}]}, "canoe"),
        ({"OR": [{"user_id": "noor"}, {"agent_id": "bot"}]}, "goats polite"),
        ({"user_id": {"in": ["noor", "kim"]}}, "goats"),
        ({"AND": [anyone, {"metadata": {"plan": "pro"}}]}, "bees"),
        ({"AND": [anyone, {"metadata": {"seats": {"gt": 5}}}]}, ""),
        ({"AND": [anyone, {"NOT": [ravi]}]}, "goats"),
        ({"AND": [ravi, {"created_at": {"lt": "2024-01-01"}}]}, "canoe"),
        ({"user_id": "nobody"}, ""),
    ]

    for filters, words in expected:
        found = texts(filled.get_all(filters=filters))
        assert [it.split()[-1].rstrip(".") for it in found] == words.split(), filters
    pages = [filled.get_all(filters=anyone, page=n, page_size=2) for n in (1, 2)]
    assert [(it["count"], len(it["results"]), bool(it["next"])) for it in pages] == [
        (3, 2, True),
        (3, 1, False),
    ]
    assert texts(filled.search("who keeps animals?", filters=ravi, top_k=1)) == ["Ravi keeps bees."]
    assert {it["name"] for it in filled.users()["results"]} == {"ravi", "noor", "bot", "r1"}
    assert await maya.recall(pool, "Is the bot polite?") == []


async def test_an_absent_or_unknown_filter_never_means_everything(filled, maya, pool):
    unclear = [None, {}, {"AND": []}, {"OR": [{}]}, {"userId": "ravi"}, {"user_id": None}]
    unclear += [{"user_id": ""}, {"user_id": {"ne": "kim"}}, {"NOT": [{"user_id": "kim"}]}]
    unclear += [{"OR": [{"user_id": "kim"}, {"categories": "general"}]}, {"user_id": {"like": "r"}}]

    for filters in unclear:
        for call in (filled.get_all, filled.delete_all, lambda **it: filled.search("bees", **it)):
            with pytest.raises(Exception, match=r"(?i)filter") as refused:
                call(filters=filters)
            assert refused.typename == "ValidationError", filters

    assert len(await maya.memories(pool)) == 4


async def test_deleting_a_user_takes_their_words_too(filled, maya, pool):
    filled.add("I sail a dinghy.", user_id="ravi")

    filled.delete_all(filters={"user_id": "ravi"})
    filled.delete_users(agent_id="bot")
    await maya.learned(pool)

    assert await maya.memories(pool) == ["Noor keeps goats."]
    assert await maya.messages(pool) == []


@pytest.mark.parametrize("infer", [True, False])
async def test_the_same_words_in_another_run_are_that_runs_own(mem0, maya, pool, model, infer):
    model.memory.relation = lambda a, b: "same"
    for run in ("monday", "friday", "friday"):
        mem0.add("Ravi keeps bees.", user_id="ravi", run_id=run, infer=infer)
        await maya.learned(pool)
    assert mem0.get_all(filters={"user_id": "ravi"})["count"] == 2
    assert texts(mem0.search("bees", filters={"user_id": "ravi"})) == ["Ravi keeps bees."]

    mem0.delete_all(run_id="monday")

    assert texts(mem0.get_all(filters={"run_id": "friday"})) == ["Ravi keeps bees."]


async def test_a_deleted_run_gives_no_facts_afterwards(mem0, maya, pool, model):
    learning = Gate()
    model.memory.stated = lambda case, usual=model.memory.stated: Say("", learning, usual(case))
    mem0.add("I keep a diary.", user_id="ravi", run_id="monday")
    mem0.add("I sail a dinghy.", user_id="ravi", run_id="friday")
    await learning.reached()

    mem0.delete_all(run_id="monday")
    mem0.delete_all(filters={"run_id": "friday", "categories": {"ne": "general"}})
    learning.open()
    await maya.learned(pool)

    assert await maya.memories(pool) == ["Ravi sails a dinghy."]
    assert [it["text"] for it in await maya.messages(pool)] == ["I sail a dinghy."]


async def test_pull_copies_a_project_and_adds_nothing_the_second_time(mem0, maya, pool, connect):
    """Cortex's own dialect stands in for the hosted service."""
    items = [{"text": f"Parcel {n} left.", "subject": f"u{n % 2}"} for n in range(230)]
    items[0] |= {
        "metadata": {"agent_id": "bot", "plan": "pro"},
        "created_at": "2024-03-01T09:00:00Z",
    }
    await maya.post("/api/memory/import", pool_id=pool, items=items)
    copy = (await maya.post("/api/pools", name="Copy"))["id"]

    def pull(key):
        given = {"CORTEX_URL": maya.server.url, "CORTEX_API_KEY": maya.token, "MEM0_API_KEY": key}
        command = [CORTEX, "memories", "pull", copy, "--host", mem0.host]
        return subprocess.run(
            command, env=clean_environment(**given), capture_output=True, text=True
        )

    first, second, refused = pull(mem0.api_key), pull(mem0.api_key), pull("wrong")

    (kept,) = connect(copy, maya.token).get_all(filters={"agent_id": "bot"})["results"]
    assert first.stdout.startswith("230 added, 0 already"), first.stderr
    assert second.stdout.startswith("0 added, 230 already")
    assert (kept["user_id"], kept["metadata"]) == ("u0", {"plan": "pro"})
    assert kept["created_at"].startswith("2024-03-01T09:00")
    assert (refused.returncode != 0, "rejected the key" in refused.stderr) == (True, True)
