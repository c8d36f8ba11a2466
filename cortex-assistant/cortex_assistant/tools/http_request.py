from collections.abc import Mapping
from typing import Any
from uuid import UUID

import orjson
from pydantic import Field

from cortex_assistant.http.calling import Exchange, Target
from cortex_assistant.http.store import Method
from cortex_assistant.kit import KitTool
from cortex_core.reach import Reach, Unreached
from cortex_engine.tools.tool import (
    FIXED_HOST,
    Call,
    OutcomeUnknown,
    Proposal,
    Receipt,
    ToolError,
    filled_in,
)

CHECK = "It may have gone through, so it is not tried again."
SEE_OTHER = 303


class Request(Target):
    method: Method = "POST"
    body: dict[str, Any] | list[Any] | str | None = Field(
        None, description="An object or a list is sent as JSON, and text as it is."
    )


class HttpRequest(KitTool[Request]):
    name = "http_request"
    title = "Send to an API"
    description = "Make an HTTP POST, PUT, PATCH or DELETE request, once a person approves."
    arguments = Request
    effect = "outside"
    personal = False
    uses_secrets = True
    url_argument = "url"

    async def propose(self, user_id: UUID, arguments: Request) -> Proposal[Request]:
        await Reach(self.kit.settings.allowed_addresses).addresses(arguments.address)
        body = arguments.body
        shown = {
            **arguments.shown(arguments.method),
            "Body": body
            if isinstance(body, str | None)
            else orjson.dumps(body, option=orjson.OPT_INDENT_2).decode(),
        }
        return Proposal(f"Send this to {arguments.address.host}?", arguments, filled_in(shown))

    async def is_preapproved(
        self, owner_id: UUID, written: Mapping[str, Any], arguments: Request
    ) -> bool:
        fixed = FIXED_HOST.match(str(written["url"])) and "{" not in str(written.get("method"))
        origin = str(arguments.address.origin())
        return bool(fixed) and await self.kit.http.is_preapproved(
            owner_id, arguments.method, origin
        )

    async def perform(self, call: Call, arguments: Request) -> Receipt:
        exchange, method, given = (
            Exchange(self.kit, call, arguments),
            arguments.method,
            arguments.body,
        )
        usual, body = {"Idempotency-Key": str(call.key)}, None
        if isinstance(given, str):
            usual["Content-Type"], body = "text/plain; charset=utf-8", given.encode()
        elif given is not None:
            usual["Content-Type"], body = "application/json", orjson.dumps(given)
        try:
            answer = await exchange.send(method, arguments.address, body, usual)
        except Unreached as error:
            if error.may_have_arrived:
                raise OutcomeUnknown(f"{error} {CHECK}") from None
            raise
        if answer.status < 300 or answer.status == SEE_OTHER:
            return exchange.receipt(method, answer)
        # What was approved goes to that address alone, so no redirect is followed.
        if answer.status >= 500 or answer.status == 302:
            raise OutcomeUnknown(f"{exchange.refusal(method, answer)} {CHECK}")
        raise ToolError(exchange.refusal(method, answer))
