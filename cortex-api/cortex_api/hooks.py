"""Where webhooks arrive. The webhook's secret is all the access that this takes."""

from contextlib import suppress
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response

from cortex_api.http.guard import read_body
from cortex_api.http.parameters import ANY_PARAMETERS
from cortex_api.services import Cortex
from cortex_core.outages import AWAY
from cortex_engine.conversations.models import ConversationId
from cortex_engine.executions.mishaps import Mishaps
from cortex_engine.executions.models import Status
from cortex_engine.triggers.models import Webhook

PREFIX = "/hooks/"
MAX_PAYLOAD_BYTES = 2 * 2**20

router = APIRouter(tags=["triggers"])


class Accepted(Mishaps):
    execution_id: UUID
    status: Status
    output: str | None  # None until the run ends.
    error: str | None
    repeated: bool  # An earlier delivery had started this run.


@router.post(
    PREFIX + "{hook_id}", responses={202: {"model": Accepted}}, openapi_extra=ANY_PARAMETERS
)
async def receive_hook(
    hook_id: str,
    request: Request,
    response: Response,
    cortex: Cortex,
    wait: Annotated[bool | None, Query(description="Overrides the webhook's setting")] = None,
    conversation_id: ConversationId = None,
) -> Accepted:
    """200 with the output if the run has ended, and otherwise 202."""
    body, trigger_id = await read_body(request, MAX_PAYLOAD_BYTES), None
    with suppress(ValueError):
        trigger_id = UUID(hook_id)
    trigger = await cortex.launcher.webhook(trigger_id, request.headers, body)
    assert isinstance(trigger.config, Webhook)
    cortex.allowances.count_request(trigger.id)
    fired = await cortex.launcher.deliver(trigger, request.headers, body, conversation_id)
    try:
        if trigger.config.wait if wait is None else wait:
            await cortex.feed.wait_a_while(fired.execution_id)
        run = await cortex.executions.open(trigger.owner_id, fired.execution_id, "viewer")
    except AWAY:
        # The run is stored. After a 503, a sender without a key would start it a second time.
        response.status_code = 202
        return Accepted(**vars(fired), status="queued", output=None, error=None)
    response.status_code = 202 if run.summary is None else 200
    return Accepted(**dict(run), execution_id=run.id, repeated=fired.repeated)
