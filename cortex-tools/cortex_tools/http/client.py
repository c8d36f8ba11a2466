"""The requests of the two HTTP tools."""

from collections.abc import Mapping
from email.message import Message

from pydantic import Field
from yarl import URL

from cortex_core.address_guard import AddressGuard, Response, read_url
from cortex_core.markdown import fenced
from cortex_engine.tools.tool import AnswerReceipt, Arguments, Call, ToolBusy, ToolError
from cortex_tools.http.headers import HeaderName, HeaderValue
from cortex_tools.http.redaction import without
from cortex_tools.http.store import HttpStore

SECONDS = 30
MOST_BYTES = 200_000
MOST_ERROR_CHARS = 300
BUSY = (408, 425, 429, 500, 502, 503, 504)


class Target(Arguments):
    url: str = Field(max_length=8_000)
    query: dict[str, str | int | float] = Field({}, max_length=100)
    headers: dict[HeaderName, HeaderValue] = Field({}, max_length=50)
    secret: str | None = Field(None, max_length=64, description="The name of a stored secret")

    @property
    def address(self) -> URL:
        return read_url(self.url).extend_query(self.query)

    def shown(self, method: str) -> dict[str, str | None]:
        """For the person who is asked about it."""
        return {
            "Request": f"{method} {self.address}",
            "Secret": self.secret,
            "Headers": "\n".join(f"{name}: {value}" for name, value in self.headers.items()),
        }


class Exchange:
    """The requests of one call."""

    def __init__(self, store: HttpStore, guard: AddressGuard, call: Call, target: Target) -> None:
        self._store, self._guard, self._call, self._target = store, guard, call, target
        self._secret: dict[str, str] = {}

    async def send(
        self,
        method: str,
        url: URL,
        body: bytes | None = None,
        usual: Mapping[str, str] | None = None,
    ) -> Response:
        """After a redirect to another origin, neither the secret nor any header goes along."""
        target, headers = self._target, dict(usual or {})
        if url.origin() == target.address.origin():
            if target.secret:
                store, origin = self._store, str(url.origin())
                self._secret = await store.header_for(self._call.owner_id, target.secret, origin)
            headers |= target.headers | self._secret
        distinct = {name.lower(): value for name, value in headers.items()}
        return await self._guard.request(method, url, distinct, body, SECONDS, MOST_BYTES + 1)

    def receipt(self, method: str, answer: Response) -> AnswerReceipt:
        cut = f" Only the first {MOST_BYTES:,} bytes were read." * (len(answer.body) > MOST_BYTES)
        text = self._text(answer)
        return AnswerReceipt(
            summary=f"{self._said(method, answer)}.{cut}",
            details=fenced(text) if text.strip() else "",
            data={"status": answer.status},
            answer=text,
        )

    def error(self, method: str, answer: Response) -> ToolError:
        said, wait = self.refusal(method, answer), answer.headers.get("Retry-After", "")
        if answer.status in BUSY:
            return ToolBusy(said, float(wait) if wait.isdecimal() else 0)
        return ToolError(said)

    def refusal(self, method: str, answer: Response) -> str:
        text = " ".join(self._text(answer).split())[:MOST_ERROR_CHARS]
        return f"{self._said(method, answer)}{f': {text}' if text else '.'}"

    def _said(self, method: str, answer: Response) -> str:
        return f"{method} {self._target.address.with_query(None)} answered {answer.status}"

    def _text(self, answer: Response) -> str:
        declared = Message()
        declared["Content-Type"] = answer.headers.get("Content-Type", "")
        try:
            text = answer.body.decode(declared.get_content_charset("utf-8-sig"), "replace")
        except (LookupError, ValueError):
            text = answer.body.decode(errors="replace")
        return without(self._secret.values(), text)[:MOST_BYTES]
