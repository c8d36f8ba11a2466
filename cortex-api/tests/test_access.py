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
    "GET /api/canvases",
    "POST /api/canvases",
    "GET /api/examples",
    "POST /api/examples/{example_id}/use",
    "GET /api/provider",
}
ADMIN = {"POST /api/provider/test", "PUT /api/provider", "DELETE /api/provider"}


def owned(canvas):
    """The routes that name something of the owner's, with what else each needs."""
    return {
        "GET /api/canvases/{canvas_id}": {},
        "GET /api/canvases/{canvas_id}/export": {},
        "PUT /api/canvases/{canvas_id}": {"json": {"graph": graph("start out"), "revision": 1}},
        "POST /api/execution/start": {"json": {"canvas_id": canvas}},
        "GET /api/execution": {"params": {"canvas_id": canvas}},
        "GET /api/execution/{execution_id}": {},
        "GET /api/execution/{execution_id}/events": {},
        "POST /api/execution/{execution_id}/cancel": {},
        "GET /api/memory": {"params": {"pool_id": canvas}},
        "POST /api/memory": {"json": {"pool_id": canvas, "text": "Anouk keeps bees."}},
        "GET /api/conflicts": {"params": {"pool_id": canvas}},
        "DELETE /api/canvases/{canvas_id}": {},
    }


async def call(http, route, canvas="c", run="r"):
    method, path = route.split()
    path = path.format(canvas_id=canvas, execution_id=run, example_id="customer-support")
    body = {"json": {"kind": "local"}} if route in ADMIN else {}
    return await http.request(method, path, **owned(canvas).get(route, body))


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

    assert routes == PUBLIC | OWN_DATA_ONLY | ADMIN | owned("").keys()


@pytest.mark.parametrize("route", sorted(OWN_DATA_ONLY | ADMIN | owned("").keys()))
async def test_a_signed_out_caller_is_refused(visitor, route):
    response = await call(visitor, route)

    assert (response.status_code, response.json()["code"]) == (401, "signed_out")


async def test_a_stranger_gets_what_an_unknown_id_gets(maya, noor):
    canvas = await maya.create_canvas(graph("start out"))
    run = await maya.run(canvas, "Private")

    for route in owned(canvas):
        theirs = await call(noor.http, route, canvas, run.id)
        unknown = await call(noor.http, route, str(uuid4()), str(uuid4()))
        malformed = await call(noor.http, route, "*", "*")
        assert theirs.status_code == 404, route
        assert theirs.json() == unknown.json() == malformed.json(), route
    assert (await noor.get("/api/canvases"))["items"] == []

    for route in owned(canvas):
        assert (await call(maya.http, route, canvas, run.id)).is_success, route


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
