"""Requests to Google in one person's name, with its failures put in Cortex's terms."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from uuid import UUID

import aiohttp

from cortex_engine.tools.tool import NeedsSetup, ToolError
from cortex_tools.google.account import grants
from cortex_tools.google.account.connections import Access, Google
from cortex_tools.google.account.grants import Grant
from cortex_tools.google.account.oauth import located
from cortex_tools.json_request import Answer, Json, Query, Unanswered, exchange, new_session

PAUSES = (0.25, 1.0)  # Before each further try.
LONGEST_PAUSE = 5
MOST_PAGES = 10
THROTTLED = {"rateLimitExceeded", "userRateLimitExceeded"}


@dataclass(frozen=True)
class Service:
    name: str
    url: str


@dataclass(frozen=True)
class _Request:
    method: str
    path: str
    query: Query | None
    body: Json | None = None
    headers: dict[str, str] = field(default_factory=dict)


class Absent(ToolError):
    """Google has no such thing."""


class Duplicate(ToolError):
    """Google already has a thing with that id."""


class InDoubt(Exception):
    """A write may or may not have been made. Its text is the cause."""


class Account:
    def __init__(
        self,
        google: Google,
        user_id: UUID,
        grant: Grant,
        access: Access,
        session: aiohttp.ClientSession,
    ) -> None:
        self._google = google
        self._user_id = user_id
        self._grant: Grant = grant
        self._access = access
        self._session = session

    @property
    def email(self) -> str | None:
        return self._access.email

    def may(self, grant: Grant) -> bool:
        return grant in self._access.granted

    async def get(self, service: Service, path: str, query: Query | None = None) -> Json:
        return await self._request(service, _Request("GET", path, query))

    async def post(
        self, service: Service, path: str, body: Json, query: Query | None = None
    ) -> Json:
        """Raises `InDoubt` unless it is certain whether Google took it."""
        return await self._request(service, _Request("POST", path, query, body))

    async def change(
        self, service: Service, path: str, body: Json | None, query: Query, etag: str | None
    ) -> Json:
        """As `post`, but a PATCH, or with no body a DELETE, of the version that `etag` names."""
        method, headers = "DELETE" if body is None else "PATCH", {"If-Match": etag} if etag else {}
        return await self._request(service, _Request(method, path, query, body, headers))

    async def collect(
        self, service: Service, path: str, query: Query, key: str, most: int
    ) -> tuple[list[Json], bool]:
        """The first items of a list, and whether there may be more. Pages can be short or empty."""
        items: list[Json] = []
        partial = False
        for _ in range(MOST_PAGES):
            page = await self.get(service, path, query)
            items += page.get(key) or []
            partial = partial or bool(page.get("incompleteSearch"))
            if not (token := page.get("nextPageToken")) or len(items) >= most:
                break
            query = {**query, "pageToken": token}
        return items[:most], partial or bool(token) or len(items) > most

    async def _request(self, service: Service, request: _Request) -> Json:
        url = located(self._google.settings, service.url) + request.path
        pauses, is_write = list(PAUSES), request.method != "GET"
        while True:
            try:
                answer = await self._authorized(url, request)
            except Unanswered as cause:
                if is_write and cause.may_have_arrived:
                    raise InDoubt(str(cause)) from None
                raise ToolError(f"{service.name} did not answer: {cause}. Try again.") from None
            if answer.status < 300 and answer.body is not None:
                return answer.body
            if answer.status == 204 and request.method == "DELETE":
                return {}
            faulty = answer.status >= 500 or answer.status < 300 or answer.status == 408
            if faulty and is_write:
                raise InDoubt(f"it failed with status {answer.status}")
            wait = answer.retry_after or 0
            if not (faulty or _is_throttled(answer)) or not pauses or wait > LONGEST_PAUSE:
                raise self._explained(service, answer)
            await asyncio.sleep(max(wait, pauses.pop(0)))

    async def _authorized(self, url: str, request: _Request) -> Answer:
        for is_first in (True, False):
            used = self._access
            answer = await exchange(
                self._session,
                url,
                method=request.method,
                query=request.query,
                headers={**request.headers, "Authorization": f"Bearer {used.token}"},
                json=request.body,
            )
            if answer.status != 401:
                return answer
            if is_first:
                self._access = await self._google.access(self._user_id, self._grant, refused=used)
        await self._google.give_up(self._user_id, used)
        raise NeedsSetup(grants.RECONNECT)

    def _explained(self, service: Service, answer: Answer) -> ToolError:
        name, reasons = service.name, _reasons(answer)
        if _is_throttled(answer):
            return ToolError(f"{name} is limiting requests. Try again in a minute.")
        if reasons & {"accessNotConfigured", "SERVICE_DISABLED"}:
            return NeedsSetup(f"An admin must enable the {name} API in the Google Cloud project.")
        if reasons & {"insufficientPermissions", "ACCESS_TOKEN_SCOPE_INSUFFICIENT"}:
            return NeedsSetup(grants.not_granted(self._grant))
        if answer.status in (404, 410):
            return Absent(f"{name} has nothing with that id. It may have been deleted.")
        if answer.status == 412:
            return ToolError(f"It has just been changed in {name}, so it was left as it is.")
        if 400 <= answer.status < 500:
            said = str(_error(answer).get("message") or f"status {answer.status}")
            said = " ".join(said.replace(self._access.token, "…").split())[:200].rstrip(".")
            return (Duplicate if answer.status == 409 else ToolError)(f"{name} refused: {said}.")
        return ToolError(f"{name} gave no usable answer (status {answer.status}). Try again.")


@asynccontextmanager
async def open_account(google: Google, user_id: UUID, grant: Grant) -> AsyncIterator[Account]:
    access = await google.access(user_id, grant)
    async with new_session(google.settings.google_timeout) as session:
        yield Account(google, user_id, grant, access, session)


def _error(answer: Answer) -> Json:
    error = (answer.body or {}).get("error")
    return error if isinstance(error, dict) else {}


def _reasons(answer: Answer) -> set[str]:
    error = _error(answer)
    entries = [*(error.get("errors") or ()), *(error.get("details") or ())]
    return {str(entry.get("reason")) for entry in entries if isinstance(entry, dict)}


def _is_throttled(answer: Answer) -> bool:
    return answer.status == 429 or (answer.status == 403 and bool(_reasons(answer) & THROTTLED))
