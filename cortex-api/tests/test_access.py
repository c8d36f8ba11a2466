"""Every route, as a signed-out caller and as a stranger. A route not listed here fails."""

import time
from contextlib import suppress
from uuid import uuid4

import jwt
import pytest
from websockets.exceptions import ConnectionClosedError

from cortex_api.app import create_app
from cortex_core.keys import Keys
from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Say
from cortex_testing.server import SECRET

PUBLIC = {
    "GET /api/health",
    "GET /api/auth/signup",
    "POST /api/auth/register",
    "POST /api/auth/login",
}
OWN_DATA_ONLY = {
    "GET /api/auth/me",
    "PATCH /api/auth/me",
    "POST /api/attachments",
    "GET /api/attachments",
    "GET /api/canvases",
    "POST /api/canvases",
    "GET /api/examples",
    "POST /api/examples/{example_id}/use",
    "GET /api/pools",
    "POST /api/pools",
    "GET /api/provider",
    "GET /api/provider/models",
}
ADMIN = {"POST /api/provider/test", "PUT /api/provider", "DELETE /api/provider"}


THINGS = "canvas execution pool memory conflict attachment approval batch comparison"
UNKNOWN = {f"{thing}_id": "x" for thing in THINGS.split()}


def owned(ids):
    """The routes that name something of the owner's, in an order in which all can succeed."""
    canvas, pool = ids["canvas_id"], {"pool_id": ids["pool_id"]}
    return {
        "GET /api/canvases/{canvas_id}": {},
        "GET /api/canvases/{canvas_id}/export": {},
        "PUT /api/canvases/{canvas_id}": {"json": {"graph": graph("start out"), "revision": 1}},
        "PATCH /api/canvases/{canvas_id}": {"json": {"name": "Mine"}},
        "POST /api/canvases/{canvas_id}/check": {"json": {"graph": graph("start out")}},
        "POST /api/canvases/{canvas_id}/duplicate": {},
        "GET /api/canvases/{canvas_id}/versions": {},
        "GET /api/canvases/{canvas_id}/versions/{revision}": {},
        "POST /api/canvases/{canvas_id}/versions/{revision}/restore": {},
        "POST /api/execution/start": {"json": {"canvas_id": canvas}},
        "GET /api/execution/{execution_id}/setup": {},
        "GET /api/execution/{execution_id}/steps": {},
        "POST /api/execution/{execution_id}/retry": {},
        "GET /api/approvals": {"params": {"execution_id": ids["execution_id"]}},
        "GET /api/approvals/{approval_id}": {},
        "POST /api/approvals/{approval_id}": {"json": {"decision": "approve"}},
        "POST /api/approvals/bulk": {"json": {"ids": [ids["approval_id"]], "decision": "reject"}},
        "POST /api/comparisons": {"json": {"canvas_id": canvas}},
        "GET /api/comparisons/{comparison_id}": {},
        "POST /api/batches": {"json": {"canvas_id": canvas, "file_ids": [ids["attachment_id"]]}},
        "GET /api/batches": {"params": {"canvas_id": canvas}},
        "GET /api/batches/{batch_id}": {},
        "GET /api/batches/{batch_id}/rows": {},
        "GET /api/batches/{batch_id}/export": {},
        "POST /api/batches/{batch_id}/cancel": {},
        "POST /api/batches/{batch_id}/retry": {},
        "GET /api/attachments/{attachment_id}": {},
        "GET /api/attachments/{attachment_id}/table": {},
        "DELETE /api/attachments/{attachment_id}": {},
        "GET /api/execution": {"params": {"canvas_id": canvas}},
        "GET /api/execution/{execution_id}": {},
        "GET /api/execution/{execution_id}/events": {},
        "GET /api/execution/{execution_id}/memory": {},
        "POST /api/execution/{execution_id}/cancel": {},
        "POST /api/execution/{execution_id}/undo-memory": {},
        "GET /api/pools/{pool_id}": {},
        "PATCH /api/pools/{pool_id}": {"json": {"name": "Mine"}},
        "GET /api/pools/{pool_id}/facets": {},
        "GET /api/pools/{pool_id}/health": {},
        "GET /api/conflicts": {"params": pool},
        "GET /api/conflicts/{conflict_id}": {},
        "POST /api/conflicts/{conflict_id}/draft-merge": {},
        "POST /api/conflicts/{conflict_id}/resolve": {"json": {"action": "dismiss"}},
        "POST /api/conflicts/{conflict_id}/undo": {},
        "GET /api/memory": {"params": pool},
        "GET /api/memory/network": {"params": pool},
        "GET /api/memory/export": {"params": pool},
        "POST /api/memory": {"json": {**pool, "text": "Anouk keeps bees."}},
        "POST /api/memory/import": {"json": {**pool, "items": [{"text": "Ravi owns a canoe."}]}},
        "POST /api/memory/import/file": {"params": {**pool, "name": "a.txt"}, "content": "Hi."},
        "POST /api/memory/bulk": {"json": {"ids": [ids["memory_id"]], "action": "retire"}},
        "GET /api/memory/{memory_id}": {},
        "GET /api/memory/{memory_id}/lineage": {},
        "PATCH /api/memory/{memory_id}": {"json": {"category": "billing"}},
        "DELETE /api/memory/{memory_id}": {},
        "DELETE /api/memory": {"params": {**pool, "all": True}},
        "DELETE /api/pools/{pool_id}": {},
        "DELETE /api/canvases/{canvas_id}": {},
    }


async def call(http, route, ids=UNKNOWN):
    method, path = route.split()
    path = path.format(**ids, example_id="customer-support", revision=1)
    body = {"json": {"kind": "local"}} if route in ADMIN else {}
    return await http.request(method, path, **owned(ids).get(route, body))


async def belongings(person):
    canvas = await person.create_canvas(graph("start out"))
    pool = (await person.post("/api/pools", name="Customers"))["id"]
    await person.post("/api/memory", pool_id=pool, text="Kenji wants paper invoices.")
    added = await person.post(
        "/api/memory", pool_id=pool, text="Kenji does not want paper invoices."
    )
    file = await person.upload("people.csv", "name\nKenji")
    gated = await person.start(await person.create_canvas(graph("start gate out")), "Private")
    return {
        "attachment_id": file,
        "approval_id": (await person.asked(gated))["id"],
        "batch_id": (await person.post("/api/batches", canvas_id=canvas, file_ids=[file]))["id"],
        "comparison_id": (await person.post("/api/comparisons", canvas_id=canvas))["id"],
        "canvas_id": canvas,
        "execution_id": (await person.run(canvas, "Private")).id,
        "pool_id": pool,
        "memory_id": added["memory"]["id"],
        "conflict_id": added["conflicts"][0]["id"],
    }


async def close_code(person, run_id, token=None):
    frames = []
    async with person.socket(run_id, token=token) as socket:
        with suppress(ConnectionClosedError):
            async for frame in socket:
                frames.append(frame)
    return socket.close_code, frames


def test_every_route_has_a_stated_expectation():
    paths = create_app().openapi()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}

    assert routes == PUBLIC | OWN_DATA_ONLY | ADMIN | owned(UNKNOWN).keys()


@pytest.mark.parametrize("route", sorted(OWN_DATA_ONLY | ADMIN | owned(UNKNOWN).keys()))
async def test_a_signed_out_caller_is_refused(visitor, route):
    response = await call(visitor, route)

    assert (response.status_code, response.json()["code"]) == (401, "signed_out")


async def test_a_stranger_gets_what_an_unknown_id_gets(maya, noor):
    ids = await belongings(maya)

    for route in owned(ids):
        theirs = await call(noor.http, route, ids)
        unknown = await call(noor.http, route, dict.fromkeys(ids, str(uuid4())))
        malformed = await call(noor.http, route, dict.fromkeys(ids, "*"))
        assert theirs.status_code == 404, route
        assert theirs.json() == unknown.json() == malformed.json(), route
    for things in ("canvases", "pools", "execution", "approvals", "batches"):
        assert (await noor.get(f"/api/{things}"))["items"] == []
    assert (await noor.get("/api/attachments", id=ids["attachment_id"]))["items"] == []

    for route in owned(ids):
        assert (await call(maya.http, route, ids)).is_success, route


async def test_a_strangers_ids_do_nothing_among_ones_own(maya, noor, model):
    theirs, mine = await belongings(maya), await belongings(noor)
    drawing = graph(
        "start a out", memory={"a": {}}, config={"pool": {"pool_id": theirs["pool_id"]}}
    )
    both = [mine["memory_id"], theirs["memory_id"]]

    answers = [
        await noor.http.post(
            "/api/execution/start", json={"canvas_id": await noor.create_canvas(drawing)}
        ),
        await noor.http.post("/api/memory/bulk", json={"ids": both, "action": "erase"}),
        await noor.http.get(
            "/api/memory/network", params={"pool_id": mine["pool_id"], "around": both[1]}
        ),
    ]

    assert [answer.status_code for answer in answers] == [404, 404, 404]
    assert not model.requests
    assert len(await noor.memories(mine["pool_id"])) == 2


async def test_a_strangers_canvas_or_file_cannot_be_named_in_a_graph_or_a_request(maya, noor):
    canvas = await maya.create_canvas(graph("start out"), name="Secret plans")
    file = await maya.upload("secret.txt", "Secret plans")
    mine = await noor.create_canvas(graph("start out"))
    nesting = graph("start sub out", config={"sub": {"canvas_id": canvas}})
    holding = graph("start out", config={"start": {"attachment_ids": [file]}})
    nests, holds = await noor.create_canvas(nesting), await noor.create_canvas(holding)
    requests = [
        ("execution/start", {"canvas_id": nests}),
        ("execution/start", {"canvas_id": holds}),
        ("execution/start", {"canvas_id": mine, "attachment_ids": [file]}),
        ("comparisons", {"canvas_id": mine, "attachment_ids": [file]}),
        ("batches", {"canvas_id": mine, "file_ids": [file]}),
        ("batches", {"canvas_id": mine, "table": {"attachment_id": file}}),
    ]

    for path, body in requests:
        answer = await noor.http.post(f"/api/{path}", json=body)
        assert (answer.status_code, "secret" in answer.text.lower()) == (404, False), path
    assert "pipelines" not in await noor.get(f"/api/canvases/{nests}/export")
    await noor.http.delete(f"/api/canvases/{holds}")
    assert (await maya.get(f"/api/attachments/{file}"))["name"] == "secret.txt"


async def test_only_the_first_account_changes_the_provider(maya, noor):
    for route in ADMIN:
        assert (await call(noor.http, route)).status_code == 403
    status = await noor.get("/api/provider")
    assert (status["can_change"], status["base_url"]) == (False, None)


async def test_a_socket_tells_strangers_and_bad_tokens_nothing(maya, noor):
    run = await maya.run(await maya.create_canvas(graph("start out")), "Private")

    assert await close_code(noor, run.id) == await close_code(noor, uuid4()) == (4404, [])
    assert await close_code(maya, run.id, token="forged") == (4401, [])
    assert (await close_code(maya, run.id))[0] == 1000


async def test_a_socket_closes_when_its_token_expires(maya, model):
    model.script(slow=Say(gate=Gate()))
    run_id = await maya.start(await maya.create_canvas(graph("start slow out")), "Go")
    brief = jwt.encode({"sub": maya.id, "exp": time.time() + 3}, Keys(SECRET).signing)

    code, frames = await close_code(maya, run_id, token=brief)

    assert code == 4401
    assert frames
    await maya.post(f"/api/execution/{run_id}/cancel")
