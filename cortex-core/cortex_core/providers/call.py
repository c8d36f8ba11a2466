"""One request to a provider, and the provider's refusal of it."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import orjson

from cortex_core.providers.chat import ChatRequest, Message
from cortex_core.providers.schemas import asking_for
from cortex_core.text import storable

UNREACHABLE = 0  # The status of a refusal that never got an answer.
TOOLS_WITH_REASONING = "tools with reasoning"  # Unsupported by some of OpenAI's models.


@dataclass(frozen=True)
class Call:
    request: ChatRequest
    model: str
    where_to_change: str  # Ends the sentence "choose another model …".
    json_mode: Literal["json_schema", "json_object", None] = "json_schema"
    unsupported: frozenset[str] = frozenset()  # Parameters that this server has rejected.
    background: bool = False  # Memory work, which has a queue to wait in.
    thinks_first: bool = False  # This model has begun with thoughts that had no opening tag.

    @property
    def messages(self) -> tuple[Message, ...]:
        """With the schema in words too, since some servers ignore the parameter."""
        first, *rest = messages = self.request.messages
        asking = asking_for(self.request.schema) if self.request.schema else ""
        if any(asking in message.text for message in messages):
            return messages
        return replace(first, text=f"{first.text}\n\n{asking}"), *rest


class Refusal(Exception):
    """A failure in the provider's own terms. `retries` decides what becomes of it."""

    def __init__(
        self, status: int, message: str, code: str = "", retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.code = code
        self.retry_after = retry_after

    @classmethod
    def read(cls, key: str | None, status: int, body: Any, retry_after: str | None = None) -> Self:
        """Make sense of an error body, be it a vendor's or a proxy's page, and leave `key` out."""
        if isinstance(body, bytes | str):
            text = body if isinstance(body, str) else body.decode(errors="replace")
            try:
                body = orjson.loads(text)
            except orjson.JSONDecodeError:
                body = "" if text.lstrip().startswith("<") else text
        if isinstance(body, list) and body:  # Gemini's.
            body = body[0]
        error = body.get("error", body) if isinstance(body, dict) else body
        if not isinstance(error, dict):
            error = {"message": error}
        message = str(error.get("message") or error.get("detail") or f"HTTP {status}")
        message = message.replace(key, "[key]") if key else message
        code = error.get("code")
        # An error inside a 200 stream carries the status it would have had.
        inner = error.get("status_code", code)
        if "API key not valid" in message:  # Gemini says so with a 400.
            inner = 401
        return cls(
            status=inner if isinstance(inner, int) and 400 <= inner < 600 else status,
            message=storable(" ".join(message.split())[:400]).rstrip("."),
            code=code if isinstance(code, str) else str(error.get("type") or ""),
            retry_after=_seconds(retry_after, message),
        )


def _seconds(header: str | None, message: str) -> float | None:
    if header and re.fullmatch(r"\d{1,7}(\.\d+)?", header.strip()):
        return float(header)
    spoken = re.search(r"(?:try again|retry) in (?:(\d+)h)?(?:(\d+)m)?(\d+(?:\.\d+)?)s", message)
    if spoken is None:
        return None
    hours, minutes, seconds = (float(part or 0) for part in spoken.groups())
    return hours * 3600 + minutes * 60 + seconds
