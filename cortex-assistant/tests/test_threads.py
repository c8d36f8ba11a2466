import json

from cortex_assistant.specialists.chat import CHAT
from cortex_testing.model import Gate, Say
from cortex_testing.people import PASSWORD

SUMMARIZER = "Bring the summary"


async def test_a_thread_is_its_owners_alone_whatever_its_id(maya, noor):
    mine = await maya.chat("Add a task to call Bram", "shared")
    path = "/v1/agent/threads/shared"

    asked = [("GET", ""), ("PATCH", ""), ("DELETE", ""), ("GET", "/turns")]
    asked.append(("POST", f"/turns/{mine['turn']['id']}/canvas"))
    for method, rest in asked:
        assert await noor.status_of(method, path + rest, title="Mine") == 404
    await noor.chat("List my tasks", "shared")

    assert await noor.status_of("POST", path + asked[-1][1]) == 404
    assert await noor.status_of("GET", f"/api/execution/{mine['execution_id']}") == 404
    assert [turn["reply"] for turn in await noor.turns("shared")] == ["You have no open tasks."]


async def test_the_assistants_canvas_is_in_no_list_and_cannot_be_opened(maya):
    answer = await maya.chat("List my tasks")
    run = await maya.get(f"/api/execution/{answer['execution_id']}")

    assert run["thread_id"] == "main"
    assert await maya.status_of("DELETE", f"/api/canvases/{run['canvas_id']}") == 404
    assert (await maya.get("/api/canvases"))["items"] == []
    assert [pool["name"] for pool in (await maya.get("/api/pools"))["items"]] == ["Assistant"]


async def test_a_turn_streams_and_is_stored_though_nobody_waited_for_it(maya, model):
    gate = Gate()
    model.script({CHAT: Say("Good ", gate, "morning.")})

    turn = await maya.post("/v1/agent/threads/main/turns", text="Hello")
    seen = await maya.watch(turn["execution_id"], until=lambda event: "text" in event)
    assert (turn["reply"], seen.last["node_id"]) == (None, turn["steps"][0]["id"])
    gate.open()
    await maya.watch(turn["execution_id"])

    assert [(it["text"], it["reply"]) for it in await maya.turns()] == [("Hello", "Good morning.")]


async def test_a_long_thread_is_summarised_so_that_it_fits(maya, model, hears):
    summary = json.dumps({"summary": "The user began with the word marzipan."})
    model.script({CHAT: "So be it. " * 590, SUMMARIZER: summary})

    for number in range(6):
        await maya.chat(hears(f"Write about marzipan, part {number}", "write"))

    last = model.asked(CHAT)[-1]
    assert "part 0" in model.asked(SUMMARIZER)[0].user
    assert "began with the word marzipan" in last.system
    assert "part 0" not in str(last.body)
    assert "part 4" in str(last.body)
    assert len(await maya.turns()) == 6


async def test_deleting_a_thread_withdraws_what_it_was_about_to_do(maya, google, hears):
    await google.connect(maya)
    request = hears("Vet tomorrow at 9", "calendar book", title="Vet", when="tomorrow at 9")
    (approval,) = (await maya.chat(request))["approvals"]

    await maya.http.delete("/v1/agent/threads/main")

    assert (
        await maya.status_of("POST", f"/api/approvals/{approval['id']}", decision="approve") == 404
    )
    assert (await maya.get("/v1/agent/threads"))["items"] == []


async def test_a_deleted_pool_is_made_again_and_a_deleted_account_leaves_nothing(
    maya, server, model, hears
):
    await maya.chat("Remember that I am vegan")
    await maya.http.delete(f"/api/pools/{(await maya.get('/v1/agent'))['pool_id']}")
    model.memory.stated = "The user keeps bees."
    await maya.chat("Remember that I keep bees", time_zone="Europe/Oslo")
    await maya.chat(hears("For Bees, call Bram", "task add", title="call Bram", project="Bees"))
    assert await maya.remembered() == ["The user keeps bees."]

    await maya.post("/api/auth/delete-account", password=PASSWORD, email=maya.email)

    for table in (
        "conversations",
        "tasks",
        "projects",
        "profile_entries",
        "tool_calls",
        "assistants",
    ):
        assert server.sql(f"SELECT 1 FROM cortex.{table} WHERE user_id = %s", maya.id) == []


async def test_the_profile_can_be_seen_and_edited(maya, model, hears):
    await maya.chat(hears("Call me Maya", "memory update", setting="name", value="Maya"))
    await maya.http.put("/v1/agent/profile/Home town", json={"value": "Tartu", "confidence": 0.5})
    refused = await maya.http.put("/v1/agent/profile/timezone", json={"value": "Mars/Olympus"})
    await maya.chat("Hello")

    entries = (await maya.get("/v1/agent/profile"))["items"]
    assert [(it["key"], it["value"], it["confidence"]) for it in entries] == [
        ("home_town", "Tartu", 0.5),
        ("name", "Maya", 1),
    ]
    assert "Mars/Olympus" in refused.json()["message"]
    assert "home_town: Tartu; name: Maya" in model.asked(CHAT)[0].system
