import asyncio
import json
import socket
import sys
from contextlib import ExitStack
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import pytest
import uvicorn
from starlette.responses import Response

from cortex_core.db.connection import open_database
from cortex_core.keys import Keys
from cortex_core.settings import Settings
from cortex_testing.graphs import calling, graph
from cortex_testing.model import Use
from cortex_testing.server import SECRET, launch_in
from cortex_tools.mcp.servers import McpServers

CRM = Path(__file__).with_name("crm_server.py")
KEY = {"Authorization": "Bearer crm-key"}


@pytest.fixture(scope="module")
def site(postgres_url, model_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cortex")
    command = {"command": sys.executable, "args": [str(CRM)], "env": {"PLAN": "Local"}}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"local": command}}), "utf-8-sig")
    with ExitStack() as stack:
        settings = {"CORTEX_MCP_FILE": folder / "mcp.json"}
        yield launch_in(stack, folder, postgres_url, model_server, settings)


@pytest.fixture
async def admin(site, sign_up, model):
    person = await sign_up(site, quickly=True)
    site.sql("UPDATE cortex.users SET is_admin = true WHERE id = %s", person.id)
    site.sql("DELETE FROM cortex.mcp_servers WHERE url IS NOT NULL")
    return person


@pytest.fixture
async def crm():
    notes, requests = [], []
    app = run_path(str(CRM))["crm"](notes).streamable_http_app()

    async def guarded(scope, receive, send):
        requests.append(scope["type"])
        known = scope["type"] != "http" or (b"authorization", b"Bearer crm-key") in scope["headers"]
        await (app if known else Response(status_code=401))(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(guarded, log_config=None))
        serving = asyncio.create_task(server.serve([listener]))
        url = f"http://localhost:{listener.getsockname()[1]}/mcp"
        yield SimpleNamespace(url=url, notes=notes, requests=requests)
        server.should_exit = True
        await serving


def node(tool, **arguments):
    return graph("start tool out", config={"tool": calling(tool, **arguments)})


async def test_a_tool_needs_approval_until_an_admin_marks_it_read_only(admin, crm, site):
    registered = await admin.post("/api/mcp/servers", name="crm", url=crm.url, headers=KEY)
    canvas = await admin.create_canvas(node("crm__plan_of", customer="{{input}}"))

    assert (await admin.asked(await admin.start(canvas, "417")))["arguments"] == {"customer": 417}
    await admin.http.patch("/api/mcp/servers/crm", json={"read_only": ["plan_of"]})
    found, absent, wrong = [await admin.run(canvas, text) for text in ("417", "5", "Kenji")]

    assert "Gold" in found.last["output"]
    assert "No such customer." in absent.last["message"]
    assert "customer: 'Kenji' is not of type 'integer'" in wrong.last["message"]
    assert (
        "crm-key" not in f"{registered} {site.sql('SELECT * FROM cortex.mcp_servers')} {site.log}"
    )


async def test_an_agent_calls_a_tool_once_it_is_approved(admin, crm, model):
    await admin.post("/api/mcp/servers", name="crm", url=crm.url, headers=KEY)
    tools = (await admin.get("/api/tools"))["items"]
    (name,) = (tool["name"] for tool in tools if tool["title"] == "crm: notes.add")
    model.script(a=[Use(name, {"text": "Called."}), "Done."])
    canvas = await admin.create_canvas(graph("start a out", config={"a": {"tools": [name]}}))
    run_id = await admin.start(canvas, "Go")

    approval = await admin.asked(run_id)
    assert crm.notes == []
    await admin.decide(approval)
    await admin.watch(run_id)

    assert crm.notes == ["Called."]
    assert "Added." in model.requests[-1].user


async def test_a_server_is_refused_if_it_is_private_a_command_or_will_not_answer(admin, crm):
    async def refusal(**given):
        return (await admin.http.post("/api/mcp/servers", json={"name": "crm", **given})).json()

    private = await refusal(url=crm.url.replace("localhost", "127.0.0.1"), headers=KEY)
    command = await refusal(url=crm.url, headers=KEY, command="true")
    assert "http" not in crm.requests
    keyless = await refusal(url=crm.url)

    assert (private["code"], command["code"]) == ("address_refused", "invalid_request")
    assert "401" in keyless["message"]
    assert [it["name"] for it in (await admin.get("/api/mcp/servers"))["items"]] == ["local"]


async def test_the_operators_command_gets_its_own_environment_and_not_cortexs(admin):
    await admin.http.patch("/api/mcp/servers/local", json={"read_only": ["plan_of"]})

    run = await admin.run(await admin.create_canvas(node("local__plan_of", customer=417)), "Go")

    assert run.of("TOOL_RESULT")[0]["details"] == "```\nLocal\n```"
    assert await admin.status_of("DELETE", "/api/mcp/servers/local") == 422


async def test_an_optional_number_is_read_from_text_and_an_echoed_key_is_hidden(admin, crm, site):
    await admin.post("/api/mcp/servers", name="crm", url=f"{crm.url}?key=in-query", headers=KEY)
    await admin.http.patch("/api/mcp/servers/crm", json={"read_only": ["repeat"]})
    drawing = node("crm__repeat", text="crm-key in-query;", times="{{input}}")

    run = await admin.run(await admin.create_canvas(drawing), "2")

    assert run.of("TOOL_RESULT")[0]["details"] == f"```\n{'[secret] [secret];' * 2}\n```"
    assert "in-query" not in site.log


async def test_a_command_that_hangs_holds_up_only_those_who_want_its_tools(site, tmp_path):
    hanging = 'until [ -e "$0" ]; do sleep 0.05; done'
    silent = {"command": "/bin/sh", "args": ["-c", hanging, str(tmp_path / "end")]}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"silent": silent}}))
    async with open_database(site.settings["DATABASE_URL"]) as db:
        servers = McpServers(db, Settings(mcp_file=tmp_path / "mcp.json"), Keys(SECRET))
        waiting = asyncio.create_task(servers.tools(["silent__anything"]))

        await servers.tools(["http_get"])

        assert not waiting.done()
        (tmp_path / "end").touch()  # Cancelled as it starts, the SDK can leave work behind.
        assert not [tool for tool in await waiting if tool.name.startswith("silent")]
