"""Who may call each route, and a request for it that would succeed."""

from cortex_testing.graphs import graph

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
