"""The official MCP client, talking to Cortex."""

from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from cortex_testing.graphs import graph


@asynccontextmanager
async def agent_of(person, mode="auto"):
    key = await person.post("/api/keys", name="Agent")
    headers = {"Authorization": f"Bearer {key['key']}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(
            streamable_http_client(f"{person.server.url}/mcp", http_client=http), mode=mode
        ) as client,
    ):

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        yield call


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_agent_shares_a_pool_and_runs_a_canvas(maya, mode):
    canvas = await maya.create_canvas(graph("start out"))
    async with agent_of(maya, mode) as call:
        (pool,) = (await call("list_pools"))["pools"]
        await call("add_memory", pool_id=pool["id"], text="Kenji wants paper invoices.")
        added = await call("add_memory", pool_id=canvas, text="Kenji does not want paper invoices.")
        found = await call("search_memories", pool_id=canvas, query="invoices")
        conflicts = await call("list_conflicts", pool_id=canvas)
        run = await call("run_canvas", canvas_id=canvas, input="Hello")

    assert added["conflicts"] == conflicts["conflicts"] != []
    assert [memory["disputed"] for memory in found["memories"]] == [True, True]
    assert (run["status"], run["output"]) == ("completed", "Hello")


async def test_an_agent_stores_messages_and_holds_a_conversation(maya, model):
    model.script(bot="Ok")
    canvas = await maya.create_canvas(graph("start bot out"))
    said = [{"role": "user", "content": "My boat is called Heron"}]
    async with agent_of(maya) as call:
        await call("add_messages", pool_id=canvas, messages=said, subject="ravi")
        found = [
            await call("recall", pool_id=canvas, query="boat", subject=it) for it in ("ravi", "kim")
        ]
        for text in ("First", "Second"):
            await call("run_canvas", canvas_id=canvas, input=text, conversation_id="c")

    assert [[it["text"] for it in each["items"]] for each in found] == [[said[0]["content"]], []]
    assert model.asked("bot")[-1].body["messages"][1]["content"] == "First"


async def test_a_key_has_exactly_its_owners_access(maya, noor, ravi):
    org = await maya.create_org(viewer=noor)
    canvas = await maya.create_canvas(graph("start out"), org_id=org)
    await maya.post("/api/memory", pool_id=canvas, text="Anouk keeps bees.")
    run = await maya.run(canvas, "Hello")
    calls = {
        "search_memories": {"pool_id": canvas, "query": "bees"},
        "list_conflicts": {"pool_id": canvas},
        "get_run": {"execution_id": run.id},
        "add_memory": {"pool_id": canvas, "text": "Anouk keeps wasps."},
        "run_canvas": {"canvas_id": canvas},
    }

    async with agent_of(noor) as viewer, agent_of(ravi) as stranger:
        refused = [
            tool for tool, given in calls.items() if isinstance(await viewer(tool, **given), str)
        ]
        for tool, given in calls.items():
            assert "does not exist" in await stranger(tool, **given)
        assert (await stranger("list_canvases"))["canvases"] == []

    assert refused == ["add_memory", "run_canvas"]
    assert await maya.memories(canvas) == ["Anouk keeps bees."]


async def test_without_a_key_there_is_no_answer(visitor):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}

    for headers in ({}, {"Authorization": "Bearer forged"}):
        assert (await visitor.post("/mcp", json=listing, headers=headers)).status_code == 401
    assert (await visitor.get("/mcp")).status_code == 405


async def test_a_page_of_another_origin_is_refused_even_with_a_token(maya):
    async def status_from(origin):
        headers = {"Origin": origin, "Accept": "application/json, text/event-stream"}
        listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        return (await maya.http.post("/mcp", json=listing, headers=headers)).status_code

    origins = (maya.server.url, f"http://rebound.example:{maya.server.port}", "null")
    assert [await status_from(origin) for origin in origins] == [200, 403, 403]
