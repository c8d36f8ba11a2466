"""An operation is written once, as a generator of requests. Each client does its own I/O."""

from collections.abc import Callable, Coroutine, Generator, Mapping
from dataclasses import dataclass, field
from functools import wraps
from types import MethodType
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload
from urllib.parse import quote

from cortex_sdk.errors import ApiError, Unreachable
from cortex_sdk.models import Json

if TYPE_CHECKING:
    from httpx2 import Response

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

RETRY_SECONDS = (0.25, 0.5, 1.0)
LONGEST_WAIT_SECONDS = 30
PAGE = 200
AWAY = (502, 503, 504)


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    options: Mapping[str, Any] = field(default_factory=dict)


# It yields a request and gets the response, or yields seconds to sleep. `Unreachable` is thrown in.
Flow = Generator[Request | float, "Response", Result]


class Blocking:
    """A client whose operations return their result."""


class Awaited:
    """A client whose operations are awaited."""


class operation(Generic[Parameters, Result]):
    """Makes a flow a method, which blocks on `Cortex` and is awaited on `AsyncCortex`."""

    def __init__(self, flow: Callable[Concatenate[Any, Parameters], Flow[Result]]) -> None:
        self._flow = flow

    @overload
    def __get__(
        self, client: None, owner: type
    ) -> Callable[Concatenate[Any, Parameters], Flow[Result]]: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[Parameters, Result]: ...
    @overload
    def __get__(
        self, client: Awaited, owner: type
    ) -> Callable[Parameters, Coroutine[Any, Any, Result]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        @wraps(self._flow)
        def method(_: Any, /, *args: Parameters.args, **given: Parameters.kwargs) -> Any:
            return client._perform(self._flow(client, *args, **given))

        return self._flow if client is None else MethodType(method, client)


def path(*parts: str) -> str:
    return "/api/" + "/".join(quote(str(part), safe="").replace(".", "%2E") for part in parts)


def present(**values: Any) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def respond(method: str, address: str, **options: Any) -> Flow["Response"]:
    """Only what is safe to repeat is sent again. A 429 has done nothing, so that always is."""
    repeatable = method == "GET" or "Idempotency-Key" in options.get("headers", ())
    delays = iter(RETRY_SECONDS)
    while True:
        delay = next(delays, None)
        try:
            response = yield Request(method, address, options)
        except Unreachable:
            if delay is None or not repeatable:
                raise
        else:
            if response.is_success:
                return response
            told = response.headers.get("Retry-After", "")
            limited = response.status_code == 429 and told.isdecimal()
            if delay is None or not (limited or (repeatable and response.status_code in AWAY)):
                raise _error(response)
            if limited and (delay := int(told)) > LONGEST_WAIT_SECONDS:
                raise _error(response)
        yield delay


def ask(method: str, address: str, **options: Any) -> Flow[Json]:
    response = yield from respond(method, address, **options)
    try:
        answer: Json = response.json() if response.content else {}
    except ValueError:
        raise _error(response) from None
    return answer


def listing(address: str, limit: int | None = None, **query: Any) -> Flow[list[Json]]:
    items: list[Json] = []
    cursor = None
    while limit is None or len(items) < limit:
        size = PAGE if limit is None else min(PAGE, limit - len(items))
        page = yield from ask("GET", address, params=present(**query, limit=size, cursor=cursor))
        items += page["items"]
        if not (cursor := page["next_cursor"]):
            break
    return items


def _error(response: "Response") -> ApiError | Unreachable:
    try:
        body = response.json()
        return ApiError(response.status_code, body["code"], body["message"])
    except (ValueError, KeyError, TypeError):
        return Unreachable(
            f"{response.url.netloc.decode()} answered {response.status_code}, but not as Cortex "
            "does. Check the address."
        )
