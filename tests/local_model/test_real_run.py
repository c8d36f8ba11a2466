"""The demo on llama.cpp and a real model, with no provider set."""

import asyncio

import pytest

# Too small to answer well, so the test checks the path and not the wording.
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.timeout(900)  # The first run downloads the model.
async def test_the_demo_runs_on_the_embedded_model(launch, sign_up, model):
    server = launch(
        CORTEX_LLM_BASE_URL=None, CORTEX_MEMORY_MODEL=None, CORTEX_LOCAL_MODEL=SMALL_MODEL
    )
    maya = await sign_up(server)
    canvas = await maya.get(f"/api/canvases/{await maya.use_demo()}")
    for node in canvas["graph"]["nodes"]:
        if node["kind"] == "agent":
            node["config"] |= {"max_tokens": 24, "temperature": 0}
    await maya.http.put(f"/api/canvases/{canvas['id']}", json=canvas)

    run = await maya.run(canvas["id"])

    assert run.last["type"] == "EXECUTION_COMPLETE", run.last
    assert {event["reason"] for event in run.of("AGENT_WAITING")} == {"download"}
    assert sorted(run.nodes("AGENT_COMPLETE")) == ["knowledge", "resolution", "triage"]
    for done in run.of("AGENT_COMPLETE"):
        streamed = "".join(event["text"] for event in run.of("AGENT_THINKING", done["node_id"]))
        assert streamed == done["output"] != ""
        assert done["model"] == "SmolLM2-135M-Instruct"
        assert 0 < done["usage"]["completion_tokens"] <= 24
    assert any("58213" in text for text in run.recalled("resolution"))
    assert (await maya.get("/api/provider"))["local"]["state"] == "running"
    assert not model.requests

    # Memory work gives way to the agents, and then reaches the same model.
    said = await maya.get("/api/memory/messages", pool_id=canvas["id"])
    assert "I was charged twice." in [message["text"] for message in said["items"]]
    path = f"/api/pools/{canvas['id']}"
    waiting = (await maya.get(path))["learning_pending"]
    # One message is enough: all of them would take minutes on two cores.
    while waiting and (pool := await maya.get(path))["learning_pending"] >= waiting:
        assert pool["learning_error"] is None
        await asyncio.sleep(0.5)
    learned = await maya.get(f"/api/execution/{run.id}/memory")
    for fact in learned["added"]:
        assert (await maya.get(f"/api/memory/{fact['id']}/lineage"))["quotes"]
