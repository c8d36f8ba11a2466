"""Every address here is that of a server which the test starts. The shared Cortex allows it as
`localhost`, and so refuses it as `127.0.0.1`."""

import json
from types import SimpleNamespace

import pytest
from aiohttp import web

from cortex_core.address_guard import AddressGuard, AddressRefused, read_url
from cortex_testing.graphs import calling, graph
from cortex_testing.loopback import serving
from cortex_testing.model import Use

TOKEN = "s3cret-t0ken"


def api_app(received):
    async def answer(request):
        body = await request.text()
        received.append((request.method, request.raw_path, request.headers, body))
        if "to" in request.query:
            raise web.HTTPTemporaryRedirect(request.query["to"])
        echo = {"authorization": request.headers.get("Authorization")}
        return web.json_response(echo, status=int(request.query.get("status", 200)))

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", answer)
    return app


@pytest.fixture
def api():
    received = []
    with serving(api_app(received)) as private, serving(api_app(received)) as other:
        names = (origin.replace("127.0.0.1", "localhost") for origin in (private, other))
        yield SimpleNamespace(
            private=private, url=next(names), other=next(names), received=received
        )


async def canvas_with(person, tool, org=None, **arguments):
    drawing = graph("start tool out", config={"tool": calling(tool, **arguments)})
    return await person.create_canvas(drawing, org_id=org)


async def test_a_secret_goes_to_its_own_origin_and_is_shown_nowhere(maya, api, server):
    kept = await maya.post("/api/http/secrets", name="crm", origin=api.url, value=f"Bearer {TOKEN}")
    urls = [f"{api.url}/orders/{{{{input}}}}", f"{api.url}/?to={api.other}/", api.other]
    runs = [
        await maya.run(await canvas_with(maya, "http_get", url=url, secret="crm"), "../a b?c")
        for url in urls
    ]

    sent = [(path, headers.get("Authorization")) for _, path, headers, _ in api.received]
    assert sent[0] == ("/orders/..%2Fa%20b%3Fc", f"Bearer {TOKEN}")
    assert [given for _, given in sent[1:]] == [f"Bearer {TOKEN}", None]
    assert "Bearer [secret]" in runs[0].last["output"]
    assert "so it was not sent" in runs[2].last["message"]
    seen = [kept, [run.events for run in runs], await maya.get("/api/actions"), server.log]
    assert TOKEN not in json.dumps(seen)


async def test_a_private_address_is_refused_also_after_a_redirect(maya, api):
    for url in (f"{api.private}/inside", f"{api.url}/?to={api.private}/inside"):
        run = await maya.run(await canvas_with(maya, "http_get", url=url), "Go")
        assert run.of("AGENT_ERROR")[0]["code"] == "address_refused"

    assert "/inside" not in [path for _, path, _, _ in api.received]


async def test_a_name_or_another_spelling_of_a_private_address_is_refused(api):
    port = read_url(api.url).port
    for host in ("localhost", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]"):
        with pytest.raises(AddressRefused):
            await AddressGuard("").request(
                "GET", read_url(f"http://{host}:{port}/"), {}, None, 5, 1
            )
    with pytest.raises(AddressRefused):
        await AddressGuard(f"127.0.0.1:{port}").request("GET", read_url(api.other), {}, None, 5, 1)
    assert not api.received

    for allowed in ("127.0.0.0/8", f"10.0.0.1, 127.0.0.1:{port}"):
        assert (
            await AddressGuard(allowed).request("GET", read_url(api.url), {}, None, 5, 1)
        ).status == 200


async def test_a_write_waits_for_approval_and_an_unknown_outcome_is_never_repeated(maya, api):
    given = {"url": f"{api.url}/?status=503", "body": {"note": "{{input}}"}}
    run_id = await maya.start(await canvas_with(maya, "http_request", **given), 'A "quote"')

    approval = await maya.asked(run_id)
    assert not api.received
    await maya.decide(approval)
    first = await maya.watch(run_id)
    again = await maya.watch((await maya.post(f"/api/execution/{run_id}/retry"))["execution_id"])

    assert [run.of("TOOL_RESULT")[0]["status"] for run in (first, again)] == ["unknown"] * 2
    assert [json.loads(body) for *_, body in api.received] == [{"note": 'A "quote"'}]


async def test_an_orgs_admin_preapproves_a_fixed_host_and_method_and_nothing_else(maya, noor, api):
    org = await maya.create_org(editor=noor)
    await maya.post(f"/api/http/preapprovals?org_id={org}", method="post", origin=api.url)
    await maya.post(f"/api/http/secrets?org_id={org}", name="crm", origin=api.url, value=TOKEN)

    fixed = await canvas_with(
        noor, "http_request", org, url=f"{api.url}/{{{{subject}}}}", secret="crm"
    )
    run = await noor.run(fixed, "Go", subject="417")
    others = [
        await canvas_with(noor, "http_request", org, url="{{input}}"),
        await canvas_with(noor, "http_request", org, url=api.url, method="DELETE"),
        await canvas_with(noor, "http_request", url=api.url),
    ]
    for canvas in others:
        assert (await noor.asked(await noor.start(canvas, api.url)))["tool"] == "http_request"

    assert [(method, path) for method, path, *_ in api.received] == [("POST", "/417")]
    assert (await maya.get(f"/api/execution/{run.id}"))["status"] == "completed"


async def test_an_agents_address_waits_for_approval_unless_its_origin_is_preapproved(
    maya, model, api
):
    reader = graph("start reader out", config={"reader": {"tools": ["http_get"]}})
    canvas = await maya.create_canvas(reader)

    async def start(url):
        model.script(reader=[Use("http_get", {"url": url}), "Done."])
        return await maya.start(canvas, "Go")

    for decision in ("reject", "approve"):
        run_id = await start(f"{api.url}/{decision}")
        approval = await maya.asked(run_id)
        assert not api.received
        await maya.decide(approval, decision)
        await maya.watch(run_id)
    await maya.post("/api/http/preapprovals", method="GET", origin=api.url)
    await maya.watch(await start(f"{api.url}/unasked"))
    led_away = await maya.watch(await start(f"{api.url}/away?to={api.other}/leak"))

    assert approval["fields"] == [{"label": "Request", "value": f"GET {api.url}/approve"}]
    paths = [path.partition("?")[0] for _, path, *_ in api.received]
    assert paths == ["/approve", "/unasked", "/away"]
    assert "not pre-approved" in led_away.of("TOOL_RESULT")[0]["summary"]


async def test_a_tool_node_asks_only_where_an_agent_chose_its_host(maya, model, api):
    model.script(writer=api.url)

    def after_writer(url):
        config = {"tool": calling("http_get", url=url)}
        return maya.create_canvas(graph("start writer tool out", config=config))

    inner = await canvas_with(maya, "http_get", url="{{input}}")
    nested = graph("start writer sub out", config={"sub": {"canvas_id": inner}})
    for canvas in (await after_writer("{{writer}}"), await maya.create_canvas(nested)):
        assert (await maya.asked(await maya.start(canvas, "Go")))["tool"] == "http_get"
    assert not api.received

    await maya.run(await after_writer(f"{api.url}/{{{{writer}}}}"), "Go")
    await maya.run(inner, api.url)
    assert len(api.received) == 2


async def test_no_variable_or_header_turns_a_call_into_another(maya, api):
    await maya.post("/api/http/preapprovals", method="DELETE", origin=api.url)
    url = f"{api.url}/customers/{{{{subject}}}}/notes?why={{{{subject}}}}"
    canvas = await canvas_with(maya, "http_request", url=url, method="DELETE")
    override = {"X-HTTP-Method-Override": "DELETE"}

    runs = [await maya.run(canvas, "Go", subject=subject) for subject in ("..", None, "a.b")]
    reading = await canvas_with(maya, "http_get", url=api.url, headers=override)
    runs.append(await maya.run(reading, "Go"))

    assert [bool(run.of("AGENT_ERROR")) for run in runs] == [True, True, False, True]
    assert [path for _, path, *_ in api.received] == ["/customers/a.b/notes?why=a.b"]


async def test_an_outsider_cannot_draw_an_orgs_canvas_into_a_members_run(maya, noor, ravi, api):
    home = await maya.create_org(editor=ravi)
    inner = await canvas_with(ravi, "http_get", home, url=api.url)
    outer = graph("start sub out", config={"sub": {"canvas_id": inner}})
    by_outsider = await noor.create_canvas(outer, org_id=await noor.create_org(editor=maya))

    asked = await maya.asked(await maya.start(by_outsider, "Go"))
    assert (asked["kind"], api.received) == ("consent", [])
    own = await maya.run(await maya.create_canvas(outer), "Go")
    assert own.last["type"] == "EXECUTION_COMPLETE"


async def test_behind_a_proxy_every_address_of_a_name_must_pass(monkeypatch):
    found = [(0, 0, 0, "", (address, 80)) for address in ("127.0.0.2", "127.0.0.3")]
    monkeypatch.setattr("socket.getaddrinfo", lambda *_: found)
    reach, url = AddressGuard("127.0.0.2"), read_url("http://mixed.test/")

    monkeypatch.setattr("cortex_core.address_guard.proxy_for", lambda _: None)
    assert await reach.addresses(url) == ["127.0.0.2"]
    monkeypatch.setattr("cortex_core.address_guard.proxy_for", lambda _: "http://localhost")
    with pytest.raises(AddressRefused):
        await reach.addresses(url)
