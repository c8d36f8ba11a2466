"""One HTTP request to a service that answers in JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import aiohttp
import orjson

from cortex_core.outbound import cause_of, may_have_arrived, proxy_for, start_of

MAX_BYTES = 32 * 2**20

Json = dict[str, Any]
Query = Mapping[str, str | int | Sequence[str]]


class Unanswered(Exception):
    """Its text is the cause, as in "it timed out"."""

    def __init__(self, cause: str, may_have_arrived: bool) -> None:
        super().__init__(cause)
        self.may_have_arrived = may_have_arrived


@dataclass(frozen=True)
class Answer:
    status: int
    body: Json | None  # None unless it is a JSON object.
    retry_after: int | None


def new_session(seconds: float) -> aiohttp.ClientSession:
    """One for each tool call. An idle connection that had died would leave a write in doubt."""
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=seconds, sock_connect=seconds / 2),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


async def exchange(
    session: aiohttp.ClientSession,
    url: str,
    *,
    query: Query | None = None,
    headers: Mapping[str, str] | None = None,
    json: Json | None = None,
    form: Mapping[str, str] | None = None,
    method: str | None = None,
) -> Answer:
    """Without a `method`, a POST if there is something to send, otherwise a GET."""
    try:
        async with session.request(
            method or ("GET" if json is None and form is None else "POST"),
            url,
            params=query,
            headers=headers,
            json=json,
            data=form,
            proxy=proxy_for(url),
            allow_redirects=False,
        ) as response:
            data = await start_of(response, MAX_BYTES)
    except (aiohttp.ClientError, OSError, UnicodeError) as error:
        # The error could quote the request's headers.
        raise Unanswered(cause_of(error), may_have_arrived(error)) from None
    wait = response.headers.get("Retry-After", "")
    return Answer(response.status, _object_in(data), int(wait) if wait.isdecimal() else None)


def _object_in(data: bytes) -> Json | None:
    try:
        body = orjson.loads(data)
    except orjson.JSONDecodeError:
        return None
    return body if isinstance(body, dict) else None
