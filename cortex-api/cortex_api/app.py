"""The application: routes first, then the front end for every other address."""

import re
from importlib.metadata import version

from fastapi import Depends, FastAPI
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Route

from cortex_api import (
    approvals,
    assistant,
    attachments,
    auth,
    batches,
    canvases,
    comparisons,
    evaluations,
    executions,
    google,
    health,
    hooks,
    integrations,
    keys,
    metrics,
    nodes,
    publishing,
    run_socket,
    subjects,
    tasks,
    tools,
    transcripts,
    triggers,
)
from cortex_api.chat import page, visitors
from cortex_api.chat import settings as chat_settings
from cortex_api.dialects.mem0 import routes as mem0
from cortex_api.dialects.openai import routes as openai
from cortex_api.examples import routes as examples
from cortex_api.http.errors import DOCUMENTED, handle_errors
from cortex_api.http.frontend import Frontend
from cortex_api.http.guard import InputGuard
from cortex_api.http.parameters import refuse_unknown_parameters
from cortex_api.mcp import consent
from cortex_api.mcp import endpoint as mcp
from cortex_api.memory import (
    conflicts,
    documents,
    lineage,
    memories,
    messages,
    pools,
    proposals,
    transfer,
)
from cortex_api.providers import default, named, roles, usage
from cortex_api.teams import live, orgs, shares


def create_app() -> FastAPI:
    """Set `app.state.services` before serving. The OpenAPI document needs no services."""
    app = FastAPI(
        title="Cortex",
        version=version("cortex-selfhosted"),
        # These pages would load scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(refuse_unknown_parameters)],
        generate_unique_id_function=lambda route: route.name,
    )
    # Routes are tried in turn, so the busiest come first. `memories` comes after the two whose
    # paths its /memory/{id} would match.
    app.include_router(run_socket.router)
    busiest = (executions, transfer, messages, memories)
    runs = (transcripts, approvals, batches, comparisons, tools, triggers, hooks)
    memory = (documents, pools, proposals, conflicts, lineage, subjects)
    people = (auth, keys, orgs, shares, tasks, integrations)
    others = (health, canvases, nodes, publishing, evaluations, examples, attachments)
    models = (default, named, roles, usage)
    chats = (chat_settings, visitors, consent)
    for feature in (*busiest, *runs, *memory, *people, *others, *models, *chats):
        app.include_router(feature.router, prefix="/api", responses=DOCUMENTED)
    app.include_router(assistant.router, responses=DOCUMENTED)
    app.include_router(metrics.router, responses=DOCUMENTED)
    app.include_router(google.router, responses=DOCUMENTED)
    app.router.routes.append(Route(mcp.PATH, mcp.McpEndpoint(), methods=["POST"]))
    app.router.routes += [Route(path, mcp.OAuthEndpoint()) for path in mcp.OAUTH_ROUTES]
    app.include_router(live.router)
    app.include_router(page.router)
    app.include_router(openai.router, responses=DOCUMENTED)
    app.include_router(mem0.router, responses=DOCUMENTED)
    app.router.default = GZipMiddleware(Frontend(), compresslevel=5)
    paths = [
        attachments.UPLOAD_PATH,
        transfer.UPLOAD_PATH,
        transfer.PREVIEW_PATH,
        evaluations.UPLOAD_PATH,
    ]
    paths += (f"{hooks.PREFIX}.*", f"{visitors.PREFIX}[^/]+{visitors.UPLOAD}")
    paths += [documents.PATH.format(pool_id="[^/]+") + "/(?s:.+)"]
    own_readers = re.compile(f"/api(?:{'|'.join(paths)})|{mcp.OAUTH_PATH}/.*")
    app.add_middleware(InputGuard, own_readers=own_readers)
    app.add_middleware(metrics.Measured)
    handle_errors(app)
    return app
