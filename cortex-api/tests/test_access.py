"""Every route, for every kind of caller. A route that is not in `routes.py` fails."""

import time
from contextlib import suppress
from uuid import uuid4

import jwt
import pytest
from websockets.exceptions import ConnectionClosedError

from cortex_api import run_socket
from cortex_api.app import create_app
from cortex_api.teams import live
from cortex_core.keys import Keys
from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Say
from cortex_testing.server import SECRET

from .routes import (
    ADMIN,
    CASES,
    MEM0,
    NARROW,
    OWN_DATA_ONLY,
    PUBLIC,
    SECRET_FOR,
    SIGNED_IN,
    SOCKETS,
    UNKNOWN,
    VISITORS,
    YEARLY,
    allows,
    owned,
)


async def call(http, route, ids=UNKNOWN):
    method, path = route.split()
    if route == f"DELETE {MEM0}/v1/memories/{{memory_id}}/":
        ids = ids | {"memory_id": ids.get("spare_id", ids["memory_id"])}
    path = path.format(
        **ids,
        event_id=ids["message_id"],
        entity="user",
        node_id="out",
        example_id="customer-support",
        revision=1,
        key="name",
        name="crm",
        kind="secret",
        role="memory",
    )
    body = {"json": {"kind": "local"}} if route in ADMIN else {}
    return await http.request(method, path, **owned(ids).get(route, body))


async def belongings(person, org=None):
    """One of everything, in an org or else personal."""
    canvas = await person.create_canvas(graph("start out"), org_id=org)
    pool = (await person.post("/api/pools", name="Customers", org_id=org))["id"]
    await person.post("/api/memory", pool_id=pool, text="Kenji wants paper invoices.")
    added = await person.post(
        "/api/memory", pool_id=pool, text="Kenji does not want paper invoices."
    )
    await person.put_document(pool, "crm", "Refunds take six days.")
    file = await person.upload("people.csv", "name\nKenji")
    gated = await person.create_canvas(graph("start gate out"), org_id=org)
    ids = {
        **dict.fromkeys(UNKNOWN, str(uuid4())),
        "attachment_id": file,
        "approval_id": (await person.asked(await person.start(gated, "Private")))["id"],
        "batch_id": (await person.post("/api/batches", canvas_id=canvas, file_ids=[file]))["id"],
        "comparison_id": (await person.post("/api/comparisons", canvas_id=canvas))["id"],
        "set_id": (await person.post(f"/api/canvases/{canvas}/case-sets", name="Cases"))["id"],
        "evaluation_id": (await person.post(f"/api/canvases/{canvas}/evaluations", cases=CASES))[
            "id"
        ],
        "canvas_id": canvas,
        "trigger_id": (await person.post(f"/api/canvases/{canvas}/triggers", **YEARLY))["id"],
        "execution_id": (await person.run(canvas, "Private")).id,
        "pool_id": pool,
        "memory_id": added["memory"]["id"],
        "spare_id": (await person.post("/api/memory", pool_id=pool, text="Sam rows."))["memory"][
            "id"
        ],
        "message_id": (await person.tell(pool, "Private", learn=False))["ids"][0],
        "conflict_id": added["conflicts"][0]["id"],
    }
    if org:
        await person.http.patch(f"/api/pools/{pool}", json={"review": True})
        writes = graph(
            "start a", memory={"a": {"access": "write"}}, config={"pool": {"pool_id": pool}}
        )
        run = await person.run(await person.create_canvas(writes, org_id=org), "Odile keeps bees.")
        invited = await person.post(
            f"/api/orgs/{org}/members", email="b@example.com", role="viewer"
        )
        kept = await person.post(f"/api/http/secrets?org_id={org}", **SECRET_FOR, value="Bearer a")
        ids["entry_id"] = kept["secrets"][0]["id"]
        proposed = run.of("MEMORY_WRITE")[0]["memory"]
        ids |= {"org_id": org, "invitation_id": invited["id"], "proposal_id": proposed["id"]}
    return ids


async def close_code(person, run_id, token=None, kind="execution"):
    frames = []
    async with person.socket(run_id, token=token, kind=kind) as socket:
        with suppress(ConnectionClosedError):
            async for frame in socket:
                frames.append(frame)
    return socket.close_code, frames


def test_every_route_has_a_stated_expectation():
    paths = create_app().openapi()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}

    assert routes == PUBLIC | VISITORS | OWN_DATA_ONLY | ADMIN | owned(UNKNOWN).keys()
    assert {
        route.path for route in (*run_socket.router.routes, *live.router.routes)
    } == SOCKETS.keys()


@pytest.mark.parametrize("who", ["nobody", "a chat's visitor"])
async def test_a_caller_who_has_not_signed_in_is_refused(maya, visitor, who):
    ids = await belongings(maya)
    if who != "nobody":
        chat = (await maya.http.put(f"/api/canvases/{ids['canvas_id']}/chat", json={})).json()
        token = (await visitor.post(f"/api/chats/{chat['id']}/visitors")).json()["token"]
        visitor.headers["Authorization"] = f"Bearer {token}"
        for kind in SOCKETS.values():
            assert await close_code(maya, ids[f"{kind}_id"], token, kind) == (4401, [])

    for route in SIGNED_IN:
        response = await call(visitor, route, ids)
        assert (response.status_code, "signed_out" in response.text) == (401, True), route


async def test_a_visitors_routes_take_only_a_visitors_token(maya, visitor):
    canvas = await maya.create_canvas(graph("start out"))
    ids = UNKNOWN | {
        "chat_id": (await maya.http.put(f"/api/canvases/{canvas}/chat", json={})).json()["id"]
    }

    for route in VISITORS:
        for http in (visitor, maya.http):
            assert (await call(http, route, ids)).status_code == 401, route


@pytest.mark.parametrize("thing", ["canvas_id", "pool_id"])
async def test_a_narrow_key_reaches_its_own_thing_and_nothing_else(maya, visitor, thing):
    own, other = await belongings(maya), await belongings(maya)
    key = (await maya.post("/api/keys", name="Narrow", **{thing: own[thing]}))["key"]
    visitor.headers["Authorization"] = f"Bearer {key}"
    members_run = own["execution_id"]
    if thing == "canvas_id":
        assert (await visitor.get(f"/api/execution/{members_run}")).status_code == 404
        assert (await visitor.get("/api/execution")).json()["items"] == []
        started = await call(visitor, "POST /api/execution/start", own)
        own["execution_id"] = started.json()["execution_id"]
        assert (await close_code(maya, own["execution_id"], key))[0] == 1000

    for route in owned(other):
        assert (await call(visitor, route, other)).status_code in (403, 404), route
    reached = {
        route
        for route in SIGNED_IN
        if (await call(visitor, route, own)).status_code not in (403, 404)
    }

    assert reached == NARROW[thing]
    for kind, thing_id in (("execution", members_run), ("canvas", own["canvas_id"])):
        assert await close_code(maya, thing_id, key, kind) in ((4401, []), (4403, []), (4404, []))


async def assert_shut_out(person, ids):
    for route in owned(ids):
        theirs = await call(person.http, route, ids)
        unknown = await call(person.http, route, dict.fromkeys(ids, str(uuid4())))
        malformed = await call(person.http, route, dict.fromkeys(ids, "*"))
        assert theirs.status_code == 404, route
        assert theirs.json() == unknown.json() == malformed.json(), route
    for things in ("canvases", "pools", "execution", "approvals", "batches", "orgs"):
        assert (await person.get(f"/api/{things}"))["items"] == []
    assert (await person.get("/api/attachments", id=ids["attachment_id"]))["items"] == []
    for kind in SOCKETS.values():
        assert await close_code(person, ids[f"{kind}_id"], kind=kind) == (4404, [])
        assert await close_code(person, ids[f"{kind}_id"], "forged", kind) == (4401, [])


async def test_a_stranger_gets_what_an_unknown_id_gets_for_personal_things(maya, noor):
    await assert_shut_out(noor, await belongings(maya))


async def test_strangers_and_removed_members_get_that_for_an_orgs_things_too(maya, noor, ravi):
    org = await maya.create_org(editor=ravi)
    ids = await belongings(maya, org) | {"user_id": maya.id}
    own_run = await ravi.run(ids["canvas_id"], "Mine")

    await maya.http.delete(f"/api/orgs/{org}/members/{ravi.id}")

    await assert_shut_out(noor, ids)
    await assert_shut_out(ravi, ids | {"execution_id": own_run.id})


@pytest.mark.parametrize("role", ["viewer", "editor", "admin"])
async def test_a_member_can_do_what_their_role_allows_and_nothing_else(
    maya, noor, ravi, role, vendors
):
    org = await maya.create_org(**{"editor" if role == "viewer" else "viewer": ravi, role: noor})
    ids = await belongings(maya, org) | {"user_id": ravi.id}
    ids["models_url"] = f"{vendors.origin}/ollama"
    if role != "admin":
        await maya.post("/api/providers", **owned(ids)["POST /api/providers"]["json"])

    for kind in SOCKETS.values():
        async with noor.socket(ids[f"{kind}_id"], kind=kind) as socket:
            assert await socket.recv()
    for route in owned(ids):
        answer = await call(noor.http, route, ids)
        done = (
            (409,) if route == "POST /api/memory/{memory_id}/replay" else (200, 204)
        )  # No run read it.
        assert answer.status_code in (done if allows(route, role) else (403,)), route
    for path, body in (("canvases", {"graph": {}}), ("pools", {})):
        status = await noor.status_of("POST", f"/api/{path}", name="New", org_id=org, **body)
        assert status == (403 if role == "viewer" else 200)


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
    assert len(await noor.memories(mine["pool_id"])) == 3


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
