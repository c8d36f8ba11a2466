import asyncio
import json

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from cortex_testing.graphs import graph

from .axe import assert_accessible
from .shell import in_bash, snippet

INPUT = "-It's \"$HOME\", `date` and $(id)!\n'''C:\\new\\u0041 {x} 🙂"
SUBJECT = 'O\'Neil\t& "$sons" \\'


async def over_mcp(config, call):
    server = json.loads(config)["mcpServers"]["cortex"]
    async with (
        httpx2.AsyncClient(headers=server["headers"], trust_env=False, timeout=60) as http,
        Client(streamable_http_client(server["url"], http_client=http)) as client,
    ):
        return (await client.call_tool(**json.loads(call))).structured_content


async def test_every_snippet_runs_the_canvas_with_its_input_as_typed(screen, maya, tmp_path):
    drawing = graph("start out", config={"start": {"input": INPUT, "subject": SUBJECT}})
    canvas, page = await maya.create_canvas(drawing), screen.page
    await screen.open(maya, canvas)
    await screen.button("Use from code").click()
    await screen.button("Create a key").click()
    export = await screen.field("New API key").input_value()
    curl = await snippet(page, "Bash or zsh")
    await assert_accessible(page)
    await screen.button("Python").click()
    python = await snippet(page, "Python")
    await screen.button("Command line").click()
    command = await snippet(page, "Bash or zsh")
    await screen.button("OpenAI").click()
    openai = await snippet(page, "Python")
    await screen.button("Mem0").click()
    mem0 = await snippet(page, "Python")
    await screen.button("MCP").click()
    bridge = json.loads(await snippet(page, "For Claude Desktop, with Node"))["mcpServers"][
        "cortex"
    ]
    assert f"{maya.server.url}/mcp" in bridge["args"]
    assert bridge["env"]["AUTH"].removeprefix("Bearer ") in export

    by_curl, by_python, by_openai, by_mem0, by_command, by_mcp = await asyncio.gather(
        in_bash(f"{export}\n{curl}"),
        in_bash(f'{export}\npython -c "$1"', python),
        in_bash(f'{export}\npython -c "$1"', openai),
        in_bash(f'{export}\npython -c "$1"', mem0, MEM0_TELEMETRY="false", MEM0_DIR=str(tmp_path)),
        in_bash(f"{export}\n{command}"),
        over_mcp(await snippet(page, "Client configuration"), await snippet(page, "Tool call")),
    )

    assert json.loads(by_curl)["output"] == by_mcp["output"] == INPUT
    assert by_python == by_openai == by_command == f"{INPUT}\n"
    assert "Prefers email to calls." in by_mem0
    runs = (await maya.get("/api/execution", canvas_id=canvas))["items"]
    assert [run["subject"] for run in runs] == [SUBJECT] * 5
