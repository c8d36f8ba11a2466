"""The tools that call an API."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import orjson
from pydantic import Field
from yarl import URL

from cortex_core.address_guard import AddressGuard, Unreached, read_url
from cortex_engine.tools.tool import (
    FIXED_HOST,
    Args,
    Call,
    OutcomeUnknown,
    Proposal,
    Receipt,
    Tool,
    ToolError,
    filled_in,
)
from cortex_tools.http.client import Exchange, Target
from cortex_tools.http.store import HttpStore, Method

REDIRECTS = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 5
CHECK = "It may have gone through, so it is not tried again."
SEE_OTHER = 303


@dataclass(frozen=True)
class HttpTool(Tool[Args]):
    store: HttpStore
    guard: AddressGuard
    personal = False
    uses_secrets = True
    url_argument = "url"


class HttpGet(HttpTool[Target]):
    name = "http_get"
    title = "Read from an API"
    description = "Make an HTTP GET request, and give the answer's text."
    arguments = Target

    async def may_read_unasked(self, owner_id: UUID, arguments: Target) -> bool:
        return await self._is_trusted(owner_id, arguments.address)

    async def propose(self, user_id: UUID, arguments: Target) -> Proposal[Target]:
        # The name is not resolved yet: looking it up would already tell its owner what it spells.
        question = f"Read this address at {arguments.address.host}?"
        return Proposal(question, arguments, filled_in(arguments.shown("GET")))

    async def perform(self, call: Call, arguments: Target) -> Receipt:
        exchange, url = Exchange(self.store, self.guard, call, arguments), arguments.address
        # Nobody has seen such an address, so it may not lead out of what is pre-approved.
        is_confined = call.is_composed and await self._is_trusted(call.owner_id, url)
        for _ in range(1 + MOST_REDIRECTS):
            answer = await exchange.send("GET", url)
            if answer.status < 300:
                return exchange.receipt("GET", answer)
            if answer.status not in REDIRECTS or "Location" not in answer.headers:
                raise exchange.error("GET", answer)
            try:
                url = read_url(str(url.join(URL(answer.headers["Location"]))))
            except ValueError:
                raise ToolError(f"{url.host} redirected to something that is no address.") from None
            if is_confined and not await self._is_trusted(call.owner_id, url):
                raise ToolError(f"It redirects to {url.origin()}, which is not pre-approved.")
        raise ToolError(f"{arguments.address.host} redirected more than {MOST_REDIRECTS} times.")

    async def _is_trusted(self, owner_id: UUID, url: URL) -> bool:
        return await self.store.is_preapproved(owner_id, "GET", str(url.origin()))


def _type_of(body: str) -> str:
    with suppress(orjson.JSONDecodeError):
        if isinstance(orjson.loads(body), dict | list):
            return "application/json"
    return "text/plain; charset=utf-8"


class Request(Target):
    method: Method = "POST"
    body: dict[str, Any] | list[Any] | str | None = Field(
        None, description="An object or a list is sent as JSON, and text as it is."
    )


class HttpRequest(HttpTool[Request]):
    name = "http_request"
    title = "Send to an API"
    description = "Make an HTTP POST, PUT, PATCH or DELETE request, once a person approves."
    arguments = Request
    effect = "outside"

    async def propose(self, user_id: UUID, arguments: Request) -> Proposal[Request]:
        await self.guard.addresses(arguments.address)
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
        return bool(fixed) and await self.store.is_preapproved(owner_id, arguments.method, origin)

    async def perform(self, call: Call, arguments: Request) -> Receipt:
        exchange, method, given = (
            Exchange(self.store, self.guard, call, arguments),
            arguments.method,
            arguments.body,
        )
        usual, body = {"Idempotency-Key": str(call.key)}, None
        if isinstance(given, str):
            usual["Content-Type"], body = _type_of(given), given.encode()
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
        raise exchange.error(method, answer)
