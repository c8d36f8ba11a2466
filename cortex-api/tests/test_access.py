"""Every route, for every kind of caller. A route that is not listed here fails."""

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

PUBLIC = {
    "GET /api/health",
    "GET /api/health/live",
    "GET /metrics",  # To whoever has its token: test_operations.py.
    "GET /api/auth/signup",
    "POST /api/auth/register",
    "POST /api/auth/login",
    "POST /api/auth/forgot",
    "POST /api/auth/reset",
    "POST /api/auth/sso/begin",
    "POST /api/auth/sso/finish",
    "POST /api/invitations/preview",
    "POST /api/hooks/{hook_id}",  # To whoever has its secret: test_webhooks.py.
}
# To a chat's visitors: test_chats.py.
PUBLIC |= {"GET /api/chats/{chat_id}", "POST /api/chats/{chat_id}/visitors"}
VISITORS = {
    *(f"{method} /api/chats/{{chat_id}}/messages" for method in ("GET", "POST")),
    "GET /api/chats/{chat_id}/messages/{turn_id}/reply",
    "POST /api/chats/{chat_id}/attachments",
}
OWN_DATA_ONLY = {
    "GET /v1/models",
    "POST /api/oauth/request",
    "POST /api/oauth/consent",
    "GET /api/auth/me",
    "PATCH /api/auth/me",
    "POST /api/auth/password",
    "POST /api/auth/logout",
    "POST /api/auth/logout-all",
    "POST /api/auth/delete-account",
    "POST /api/auth/sso/link",
    "GET /api/keys",
    "POST /api/keys",
    "DELETE /api/keys",
    "DELETE /api/keys/{key_id}",
    "GET /api/orgs",
    "POST /api/orgs",
    "POST /api/invitations/accept",
    "POST /api/attachments",
    "POST /api/cases/read",
    "GET /api/attachments",
    "GET /api/canvases",
    "POST /api/canvases",
    "GET /api/examples",
    "POST /api/examples/{example_id}/use",
    "GET /api/pools",
    "POST /api/pools",
    "GET /api/provider",
    "GET /api/provider/models",
    "GET /api/providers/kinds",
    "GET /api/model-roles",
    "GET /api/prices",
    "GET /api/tools",
    "GET /api/attention",
    "DELETE /api/attention/failures",
    "POST /api/schedules/preview",
    "GET /v1/agent/integrations/google",
    "GET /v1/agent/integrations/google/authorize",
    "POST /v1/agent/integrations/google/connect",
    "DELETE /v1/agent/integrations/google",
    # Another person's ids: test_tasks.py and test_threads.py.
    "GET /v1/agent",
    "GET /v1/agent/profile",
    "POST /v1/agent/time-zone",
    *(f"{method} /v1/agent/profile/{{key}}" for method in ("PUT", "DELETE")),
    "GET /v1/agent/threads",
    *(f"{method} /v1/agent/threads/{{thread_id}}" for method in ("GET", "PATCH", "DELETE")),
    *(f"{method} /v1/agent/threads/{{thread_id}}/turns" for method in ("GET", "POST")),
    "POST /v1/agent/threads/{thread_id}/chat",
    "POST /v1/agent/threads/{thread_id}/turns/{turn_id}/canvas",
    "POST /v1/agent/threads/{thread_id}/turns/{turn_id}/undo",
    *(f"{method} /api/{things}" for things in ("tasks", "projects") for method in ("GET", "POST")),
    *(f"{method} /api/tasks/{{task_id}}" for method in ("GET", "PATCH", "DELETE")),
    *(f"{method} /api/projects/{{project_id}}" for method in ("GET", "PATCH", "DELETE")),
}
ADMIN = {
    "POST /api/provider/test",
    "PUT /api/provider",
    "DELETE /api/provider",
    "GET /api/providers/local-ollama",
    "PUT /api/model-roles/{role}",
    *(f"{method} /api/prices" for method in ("PUT", "DELETE")),
    *(f"{method} /api/mcp/servers" for method in ("GET", "POST")),
    *(f"{method} /api/mcp/servers/{{name}}" for method in ("PATCH", "DELETE")),
    "POST /api/mcp/servers/{name}/refresh",
}


THINGS = "canvas execution pool memory conflict attachment approval batch comparison"
THINGS += (
    " org user invitation share proposal key task project thread turn trigger hook entry message"
)
THINGS += " chat set evaluation"
UNKNOWN = {f"{thing}_id": "x" for thing in THINGS.split()}

TRIGGER = "/api/canvases/{canvas_id}/triggers/{trigger_id}"
SECRET_FOR = {"name": "crm", "origin": "https://crm.example"}
MEM0 = "/mem0/{pool_id}"
SETS = "/api/canvases/{canvas_id}/case-sets"
NODE = "/api/canvases/{canvas_id}/nodes/{node_id}"
CASES = [{"turns": [{"input": "Private", "checks": [{"op": "contains", "value": "Private"}]}]}]
YEARLY = {"kind": "schedule", "cron": "@yearly"}


def owned(ids):
    """The routes that name something, in an order in which all can succeed."""
    canvas, pool = ids["canvas_id"], {"pool_id": ids["pool_id"]}
    org = {"org_id": ids["org_id"]}
    ravi, said = {"user_id": "ravi"}, [{"role": "user", "content": "Hello"}]
    provider = {"name": "crm", "kind": "ollama", "base_url": ids.get("models_url")}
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
        "GET /api/canvases/{canvas_id}/budget": {},
        "PUT /api/canvases/{canvas_id}/budget": {"json": {"monthly_usd": 5}},
        "GET /api/usage": {"params": {"canvas_id": canvas}},
        "POST /api/canvases/{canvas_id}/publish": {},
        "GET /api/canvases/{canvas_id}/publications": {},
        "POST /api/canvases/{canvas_id}/rollback": {"json": {"revision": 1}},
        f"POST {NODE}/preview": {"json": {"graph": graph("start out")}},
        f"POST {NODE}/try": {"json": {"graph": graph("start out")}},
        f"GET {SETS}": {},
        f"POST {SETS}": {"json": {"name": "Mine"}},
        f"GET {SETS}/{{set_id}}": {},
        f"PATCH {SETS}/{{set_id}}": {"json": {"name": "Ours"}},
        f"DELETE {SETS}/{{set_id}}": {},
        "POST /api/canvases/{canvas_id}/evaluations": {"json": {"cases": CASES}},
        "GET /api/canvases/{canvas_id}/evaluations": {},
        "GET /api/evaluations/{evaluation_id}": {},
        "GET /api/evaluations/{evaluation_id}/cases": {},
        "POST /api/evaluations/{evaluation_id}/cancel": {},
        "GET /api/execution/{execution_id}/case": {},
        "GET /api/memory/{memory_id}/replay": {},
        "POST /api/memory/{memory_id}/replay": {},
        "GET /api/canvases/{canvas_id}/chat": {},
        "PUT /api/canvases/{canvas_id}/chat": {"json": {}},
        "POST /api/canvases/{canvas_id}/chat/secret": {},
        "DELETE /api/canvases/{canvas_id}/chat": {},
        "GET /v1/models/{canvas_id}": {},
        "POST /v1/chat/completions": {"json": {"model": canvas, "messages": said}},
        "GET /api/canvases/{canvas_id}/triggers": {},
        "POST /api/canvases/{canvas_id}/triggers": {"json": YEARLY},
        f"GET {TRIGGER}/runs": {},
        f"POST {TRIGGER}/secret": {},
        f"POST {TRIGGER}/fire": {},
        f"POST {TRIGGER}/take-over": {},
        f"PATCH {TRIGGER}": {"json": {"enabled": False}},
        f"DELETE {TRIGGER}": {},
        "POST /api/execution/start": {"json": {"canvas_id": canvas}},
        "GET /api/execution/{execution_id}/setup": {},
        "GET /api/execution/{execution_id}/steps": {},
        "POST /api/execution/{execution_id}/retry": {},
        "GET /api/approvals": {"params": {"execution_id": ids["execution_id"]}},
        "GET /api/actions": {"params": {"execution_id": ids["execution_id"]}},
        "GET /api/approvals/{approval_id}": {},
        "POST /api/approvals/{approval_id}": {"json": {"decision": "approve"}},
        "POST /api/approvals/bulk": {"json": {"ids": [ids["approval_id"]], "decision": "reject"}},
        "POST /api/comparisons": {"json": {"canvas_id": canvas}},
        "GET /api/comparisons/{comparison_id}": {},
        "POST /api/batches": {"json": {"canvas_id": canvas, "file_ids": [ids["attachment_id"]]}},
        "GET /api/batches": {"params": {"canvas_id": canvas}},
        "GET /api/subjects/summary": {"params": pool | {"subject": "nobody"}},
        "GET /api/subjects/export": {"params": pool | {"subject": "nobody"}},
        "DELETE /api/subjects": {"params": pool | {"subject": "nobody"}},
        "POST /api/memory/import/preview": {"params": pool | {"name": "a.txt"}, "content": "A b"},
        "GET /api/batches/{batch_id}": {},
        "GET /api/batches/{batch_id}/rows": {},
        "GET /api/batches/{batch_id}/export": {},
        "POST /api/batches/{batch_id}/cancel": {},
        "POST /api/batches/{batch_id}/retry": {},
        "GET /api/attachments/{attachment_id}": {},
        "GET /api/attachments/{attachment_id}/table": {},
        "GET /api/attachments/{attachment_id}/text": {},
        "DELETE /api/attachments/{attachment_id}": {},
        "GET /api/execution": {"params": {"canvas_id": canvas}},
        "GET /api/execution/{execution_id}": {},
        "GET /api/execution/{execution_id}/events": {},
        "GET /api/execution/{execution_id}/memory": {},
        "POST /api/execution/{execution_id}/cancel": {},
        "POST /api/execution/{execution_id}/undo-memory": {},
        "GET /api/pools/{pool_id}": {},
        "PUT /api/pools/{pool_id}/documents/{name}": {"content": "Refunds take five days."},
        "GET /api/pools/{pool_id}/documents": {},
        "GET /api/pools/{pool_id}/documents/{name}": {},
        "DELETE /api/pools/{pool_id}/documents/{name}": {},
        "GET /api/pools/{pool_id}/proposals": {},
        "POST /api/pools/{pool_id}/proposals": {
            "json": {"memory_ids": [ids["proposal_id"]], "decision": "accept"}
        },
        "PATCH /api/pools/{pool_id}": {"json": {"name": "Mine"}},
        "GET /api/pools/{pool_id}/facets": {},
        "GET /api/pools/{pool_id}/health": {},
        "POST /api/pools/{pool_id}/recheck": {},
        "POST /api/pools/{pool_id}/retry-learning": {},
        "GET /api/conflicts": {"params": pool},
        "GET /api/conflicts/{conflict_id}": {},
        "POST /api/conflicts/{conflict_id}/draft-merge": {},
        "POST /api/conflicts/{conflict_id}/resolve": {"json": {"action": "dismiss"}},
        "POST /api/conflicts/{conflict_id}/undo": {},
        "GET /api/memory": {"params": pool},
        "GET /api/memory/network": {"params": pool},
        "GET /api/memory/export": {"params": pool},
        "POST /api/memory": {"json": {**pool, "text": "Anouk keeps bees."}},
        "POST /api/memory/messages": {
            "json": {**pool, "messages": [{"role": "user", "content": "Hello"}]}
        },
        "GET /api/memory/messages": {"params": pool},
        "POST /api/memory/recall": {"json": {**pool, "query": "invoices"}},
        f"GET {MEM0}/v1/ping/": {},
        f"POST {MEM0}/v3/memories/add/": {"json": {"messages": said, **ravi}},
        f"GET {MEM0}/v1/event/{{event_id}}/": {},
        f"POST {MEM0}/v3/memories/search/": {"json": {"query": "bees", "filters": ravi}},
        f"POST {MEM0}/v3/memories/": {"json": {"filters": ravi}},
        f"GET {MEM0}/v1/memories/{{memory_id}}/": {},
        f"PUT {MEM0}/v1/memories/{{memory_id}}/": {"json": {"metadata": {"a": 1}}},
        f"GET {MEM0}/v1/memories/{{memory_id}}/history/": {},
        f"PUT {MEM0}/v1/batch/": {"json": {"memories": []}},
        f"DELETE {MEM0}/v1/batch/": {"json": {"memories": []}},
        f"GET {MEM0}/v1/entities/": {},
        f"DELETE {MEM0}/v2/entities/{{entity}}/{{name}}/": {},
        f"DELETE {MEM0}/v1/memories/": {"params": ravi},
        f"DELETE {MEM0}/v1/memories/{{memory_id}}/": {},
        "DELETE /api/memory/messages/{message_id}": {},
        "POST /api/memory/import": {"json": {**pool, "items": [{"text": "Ravi owns a canoe."}]}},
        "POST /api/memory/import/file": {"params": {**pool, "name": "a.txt"}, "content": "Hi."},
        "POST /api/memory/bulk": {"json": {"ids": [ids["memory_id"]], "action": "retire"}},
        "GET /api/memory/{memory_id}": {},
        "GET /api/memory/{memory_id}/lineage": {},
        "PATCH /api/memory/{memory_id}": {"json": {"category": "billing"}},
        "DELETE /api/memory/{memory_id}": {},
        "DELETE /api/memory": {"params": {**pool, "all": True}},
        "DELETE /api/pools/{pool_id}": {},
        "POST /api/canvases/{canvas_id}/leave": {},
        "POST /api/canvases/{canvas_id}/shares": {"json": {"permission": "view"}},
        "GET /api/canvases/{canvas_id}/shares": {},
        "PATCH /api/canvases/{canvas_id}/shares/{share_id}": {"json": {"permission": "view"}},
        "DELETE /api/canvases/{canvas_id}/shares/{share_id}": {},
        "POST /api/canvases/{canvas_id}/move": {
            "json": {"org_id": ids["org_id"], "with_memories": True}
        },
        "DELETE /api/canvases/{canvas_id}": {},
        "GET /api/http": {"params": org},
        "POST /api/http/secrets": {"params": org, "json": {**SECRET_FOR, "value": "Bearer b"}},
        "POST /api/http/preapprovals": {"params": org, "json": {**SECRET_FOR, "method": "PUT"}},
        "DELETE /api/http/{kind}s/{entry_id}": {"params": org},
        "GET /api/providers": {"params": org},
        "POST /api/providers/test": {"json": org | provider},
        "POST /api/providers": {"json": org | provider},
        "GET /api/providers/{name}/models": {"params": org},
        "PUT /api/providers/{name}": {"params": org, "json": provider},
        "DELETE /api/providers/{name}": {"params": org},
        "GET /api/orgs/{org_id}/budget": {},
        "PUT /api/orgs/{org_id}/budget": {"json": {"monthly_usd": 5}},
        "GET /api/orgs/{org_id}": {},
        "GET /api/orgs/{org_id}/members": {},
        "GET /api/orgs/{org_id}/triggers": {},
        "PATCH /api/orgs/{org_id}": {"json": {"name": "Mine"}},
        "POST /api/orgs/{org_id}/members": {"json": {"email": "a@example.com", "role": "admin"}},
        "GET /api/orgs/{org_id}/invitations": {},
        "DELETE /api/orgs/{org_id}/invitations/{invitation_id}": {},
        "GET /api/orgs/{org_id}/audit": {},
        "PATCH /api/orgs/{org_id}/members/{user_id}": {"json": {"role": "viewer"}},
        "DELETE /api/orgs/{org_id}/members/{user_id}": {},
        "POST /api/orgs/{org_id}/transfer": {"json": {"user_id": ids["user_id"]}},
        "DELETE /api/orgs/{org_id}": {},
    }


# Unless it is named here, a viewer may GET it, and anything else takes an editor.
LEAST_ROLE = {
    "POST /api/canvases/{canvas_id}/duplicate": "viewer",
    "POST /api/canvases/{canvas_id}/leave": "viewer",
    "POST /api/memory/recall": "viewer",
    f"POST {MEM0}/v3/memories/search/": "viewer",
    f"POST {MEM0}/v3/memories/": "viewer",
    "GET /v1/models/{canvas_id}": "editor",
    "GET /api/subjects/summary": "editor",
    "GET /api/subjects/export": "editor",
    "DELETE /api/attachments/{attachment_id}": "uploader",
    f"POST {TRIGGER}/secret": "uploader",  # Whoever made it.
    f"POST {TRIGGER}/fire": "uploader",
    f"POST {TRIGGER}/take-over": "admin",
    "POST /api/canvases/{canvas_id}/shares": "owner",
    "PATCH /api/canvases/{canvas_id}/shares/{share_id}": "owner",
    "GET /api/canvases/{canvas_id}/shares": "owner",
    "DELETE /api/canvases/{canvas_id}/shares/{share_id}": "owner",
    "POST /api/canvases/{canvas_id}/move": "owner",
    "POST /api/http/secrets": "admin",
    "POST /api/http/preapprovals": "admin",
    "DELETE /api/http/{kind}s/{entry_id}": "admin",
    "PUT /api/canvases/{canvas_id}/budget": "admin",
    "PUT /api/orgs/{org_id}/budget": "admin",
    **dict.fromkeys(["POST /api/providers", "POST /api/providers/test"], "admin"),
    **{f"{method} /api/providers/{{name}}": "admin" for method in ("PUT", "DELETE")},
    "PATCH /api/orgs/{org_id}": "admin",
    "POST /api/orgs/{org_id}/members": "admin",
    "GET /api/orgs/{org_id}/invitations": "admin",
    "DELETE /api/orgs/{org_id}/invitations/{invitation_id}": "admin",
    "GET /api/orgs/{org_id}/audit": "admin",
    "PATCH /api/orgs/{org_id}/members/{user_id}": "admin",
    "DELETE /api/orgs/{org_id}/members/{user_id}": "admin",
    "POST /api/orgs/{org_id}/transfer": "owner",
    "DELETE /api/orgs/{org_id}": "owner",
}
SIGNED_IN = [*sorted(OWN_DATA_ONLY | ADMIN), *owned(UNKNOWN)]
NARROW = {
    "canvas_id": {
        "POST /api/attachments",
        "POST /api/execution/start",
        "GET /api/execution",
        *(f"GET /api/execution/{{execution_id}}{part}" for part in ("", "/events", "/steps")),
        "POST /api/execution/{execution_id}/cancel",
        *("GET /v1/models", "GET /v1/models/{canvas_id}", "POST /v1/chat/completions"),
    },
    "pool_id": {
        *("GET /api/pools/{pool_id}", "GET /api/pools/{pool_id}/facets"),
        *("GET /api/conflicts", "GET /api/conflicts/{conflict_id}", "DELETE /api/subjects"),
        "POST /api/conflicts/{conflict_id}/resolve",
        *(it for it in SIGNED_IN if it.split()[1].startswith(("/api/memory", "/mem0"))),
        *(it for it in SIGNED_IN if "/documents" in it),
    }
    - {"GET /api/memory/network", "GET /api/memory/{memory_id}/lineage"}
    - {f"{method} /api/memory/{{memory_id}}/replay" for method in ("GET", "POST")}
    - {"POST /api/memory/import/preview"},
}
RANKS = ["viewer", "editor", "admin", "owner", "uploader"]
SOCKETS = {"/ws/execution/{session_id}": "execution", "/ws/canvas/{canvas_id}": "canvas"}


def allows(route, role):
    least = LEAST_ROLE.get(route, "viewer" if route.startswith("GET") else "editor")
    return RANKS.index(role) >= RANKS.index(least)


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
