"""Providers that nodes name, their fallbacks, and what it all costs."""

import pytest

from cortex_testing.graphs import graph
from cortex_testing.model import Refuse, Use
from cortex_testing.vendors.brain import KEY, THOUGHT


def one_agent(**config):
    drawing = graph("start agent out")
    drawing["nodes"][1]["config"] |= config
    return drawing


def remembering():
    drawing = one_agent()
    drawing["nodes"].append({"id": "pool", "kind": "memory"})
    drawing["edges"].append({"kind": "memory", "source": "agent", "target": "pool"})
    return drawing


async def test_an_orgs_provider_serves_that_org_alone(maya, noor, ravi, vendors, server):
    org = await maya.create_org(editor=ravi)
    claude = vendors.choice("anthropic", name="Claude", org_id=org)
    assert (await ravi.http.post("/api/providers", json=claude)).status_code == 403
    added = await maya.post("/api/providers", **claude)
    assert (await maya.http.post("/api/providers", json=claude)).json()["code"] == "name_taken"

    canvas = await ravi.create_canvas(one_agent(provider="claude"), org_id=org)
    run = await ravi.run(canvas, "Count.")
    step = (await ravi.get(f"/api/execution/{run.id}/steps"))["items"][0]
    assert (step["text"], step["reasoning"]) == ("One, two, three.", THOUGHT)
    assert (step["provider"], step["usage"]["cost_usd"]) == ("Claude", pytest.approx(0.003))

    listed = (await ravi.get("/api/providers", org_id=org))["items"]
    assert (listed[-1]["name"], listed[-1]["base_url"]) == ("Claude", None)
    exported = await maya.get(f"/api/canvases/{canvas}/export")
    assert KEY not in f"{added} {listed} {exported} {server.sql('TABLE cortex.providers')}"

    copy = await noor.create_canvas(exported["graph"])
    found = await noor.post(f"/api/canvases/{copy}/check", graph=exported["graph"])
    assert "“claude”, which is not set up here" in found["problems"][0]["message"]
    assert await noor.status_of("POST", "/api/execution/start", json={"canvas_id": copy}) == 422


async def test_an_orgs_provider_cannot_reach_a_private_address(maya, vendors):
    private = vendors.origin.replace("localhost", "127.0.0.1") + "/compatible/v1"
    choice = vendors.choice(
        "compatible", name="x", org_id=await maya.create_org(), base_url=private
    )

    for route in ("/api/providers", "/api/providers/test"):
        assert "private address" in (await maya.http.post(route, json=choice)).json()["message"]

    assert not vendors.bodies


async def test_the_trial_says_which_features_work(maya, model):
    address = model.base_url.replace("127.0.0.1", "localhost")
    choice = {
        "name": "x",
        "kind": "compatible",
        "base_url": address,
        "vision_model": "scripted-small",
    }

    checked = await maya.post("/api/providers/test", **choice, org_id=await maya.create_org())

    works = {it["feature"]: it["works"] for it in checked["trials"]}
    assert works == {
        "streaming": True,
        "structured_output": False,
        "tool_call": False,
        "image": False,
    }


async def test_a_fallback_answers_and_says_so(maya, model, vendors):
    org = await maya.create_org()
    await maya.post("/api/providers", **vendors.choice("compatible", name="spare", org_id=org))
    model.script(agent=Refuse(429, headers={"retry-after": "60"}))
    canvas = await maya.create_canvas(one_agent(fallback={"provider": "spare"}), org_id=org)

    run = await maya.run(canvas, "Count.")

    assert run.events[-1]["output"] == "One, two, three."
    assert "keeps limiting" in run.of("NODE_NOTICE")[0]["message"]


async def test_s5_thoughts_are_neither_branched_on_nor_remembered(maya, model):
    model.script(agent="Noor owns a yacht. I could approve.</think>reject")
    drawing = remembering()
    drawing["nodes"][1]["config"]["model"] = "scripted-small"
    cases = [{"label": "yes", "when": {"op": "contains", "value": "approve"}}]
    drawing["nodes"].append({"id": "gate", "kind": "branch", "config": {"cases": cases}})
    drawing["edges"].append({"kind": "message", "source": "agent", "target": "gate"})
    drawing["edges"].append({"kind": "message", "source": "gate", "target": "out", "case": "yes"})
    canvas = await maya.create_canvas(drawing)

    run = await maya.run(canvas, "Well?")

    assert (run.events[-1]["output"], run.of("BRANCH_TAKEN")[0]["case"]) == ("reject", "else")
    assert "yacht" not in str(await maya.get("/api/memory/messages", pool_id=canvas))


async def test_p6_tool_results_share_the_context_with_the_task(maya, model):
    for number in range(20):
        await maya.post("/api/tasks", title=f"{number} " + "word " * 90)
    model.script(agent=[Use("task_list")] * 14 + ["Done."])
    canvas = await maya.create_canvas(one_agent(tools=["task_list"], max_steps=20))

    await maya.run(canvas, "List them all.")

    sent = [message["content"] for message in model.asked("agent")[-1].body["messages"]]
    assert "List them all." in sent[1]
    assert sum(map(len, sent)) / 4 < 32_000 * 0.7


async def test_money_is_counted_with_memory_work_and_a_budget_warns_then_refuses(
    launch, sign_up, model, vendors
):
    server = launch()
    admin, other = await sign_up(server), await sign_up(server)
    price = {"model": "scripted-large", "input_usd": 100_000, "output_usd": 100_000}
    assert (await admin.http.put("/api/prices", json=price)).is_success  # A dollar a call.
    model.script(agent="Noted.")
    canvas = await admin.create_canvas(remembering())

    run = await admin.run(canvas, "I keep bees.", subject="noor")

    summary = (await admin.get(f"/api/execution/{run.id}"))["summary"]
    calls = 1 + len(model.memory.asked)
    assert (summary["tokens"], summary["memory_tokens"]) == (10, 10 * (calls - 1))
    assert summary["cost_usd"] == pytest.approx(calls)
    for group, key in (("canvas", canvas), ("subject", "noor"), ("model", "scripted-large")):
        [row] = (await admin.get("/api/usage", group_by=group))["items"]
        assert (row["key"], row["cost_usd"]) == (key, pytest.approx(calls))
    assert (await other.get("/api/usage"))["items"] == []

    await admin.http.put(f"/api/canvases/{canvas}/budget", json={"monthly_usd": calls + 0.5})
    assert (await admin.run(canvas, "Hi")).of("NODE_NOTICE")[0]["code"] == "budget"
    refused = await admin.http.post("/api/execution/start", json={"canvas_id": canvas})
    assert (refused.status_code, refused.json()["code"]) == (402, "budget_spent")

    await admin.http.delete("/api/subjects", params={"subject": "noor"})
    by_subject = await admin.get("/api/usage", group_by="subject")
    assert [row["key"] for row in by_subject["items"]] == [None]
    assert by_subject["total"]["cost_usd"] > calls

    # Memory work and the assistant can each go elsewhere.
    await admin.post("/api/providers", **vendors.choice("compatible", name="deep"))
    for role in ("memory", "assistant"):
        await admin.http.put(f"/api/model-roles/{role}", json={"provider": "deep"})
    assert (await admin.http.delete("/api/providers/deep")).json()["code"] == "provider_in_use"
    vendors.reset()
    await other.run(await other.create_canvas(remembering()), "I own a canoe.")
    assert "canoe" in str(vendors.bodies)
    said = await other.post("/v1/agent/threads/a/chat", text="Write a poem about rain")
    assert said["reply"].endswith("One, two, three.")
