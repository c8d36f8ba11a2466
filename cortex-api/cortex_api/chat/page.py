"""The page of a public chat. The widget shows it in a frame."""

from fastapi import APIRouter, Request, Response

from cortex_api.http.frontend import Frontend
from cortex_api.http.parameters import ANY_PARAMETERS
from cortex_api.services import Cortex
from cortex_core.errors import NotFound

# A reply cannot load a picture from elsewhere, whose address could carry off what was said.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'"
)

router = APIRouter(include_in_schema=False)


@router.get("/chat/{chat_id}", openapi_extra=ANY_PARAMETERS)
async def chat_page(chat_id: str, request: Request, cortex: Cortex) -> Response:
    """Browsers show it only inside the sites that the chat allows."""
    try:
        sites, status = (await cortex.chats.open(chat_id)).config.allowed_origins, 200
    except NotFound:
        sites, status = ["*"], 404  # The page itself says that the chat is closed.
    # Without the request's headers: a cached copy would keep the sites that were allowed then.
    page = await Frontend().get_response("chat.html", {**request.scope, "headers": []})
    page.status_code = status
    ancestors = " ".join(["frame-ancestors 'self'", *sites])
    page.headers["Content-Security-Policy"] = f"{POLICY}; {ancestors}"
    return page
