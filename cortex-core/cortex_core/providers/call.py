"""One request to a provider, and the provider's refusal of it."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import orjson

from cortex_core.providers.chat import ChatRequest, Message
from cortex_core.providers.provider import Provider
from cortex_core.providers.schemas import JsonSchema, asking_for, response_format
from cortex_core.text import storable

UNREACHABLE = 0  # The status of a refusal that never got an answer.
# Groq counts the requested output against the minute's allowance; the local model is slow.
DEFAULT_MAX_TOKENS = {"groq": 1_000, "local": 256}
ODDS_TOKENS = 10


@dataclass(frozen=True)
class Call:
    provider: Provider
    request: ChatRequest
    model: str
    where_to_change: str  # Ends the sentence "choose another model …".
    schema: JsonSchema | None = None  # Asks for one JSON answer instead of a stream.
    json_mode: Literal["json_schema", "json_object", None] = "json_schema"
    unsupported: frozenset[str] = frozenset()  # Parameters that this server has rejected.
    background: bool = False  # Memory work, which has a queue to wait in.

    @property
    def max_tokens(self) -> int | None:
        return self.request.max_tokens or DEFAULT_MAX_TOKENS.get(self.provider.kind)

    def body(self) -> dict[str, Any]:
        groq = self.provider.kind == "groq"
        newer_name = groq or "max_tokens" in self.unsupported
        body: dict[str, Any] = {
            "model": self.model,
            "messages": [_wire(message) for message in self.request.messages],
            "temperature": self.request.temperature,
            "max_completion_tokens" if newer_name else "max_tokens": self.max_tokens,
            # Reasoning is paid for out of the output limit and the allowance.
            "reasoning_effort": "low" if groq and "gpt-oss" in self.model else None,
        }
        if self.request.wants_odds:
            body |= {"logprobs": True, "top_logprobs": ODDS_TOKENS}
        if self.request.functions:
            body["tools"] = [
                {"type": "function", "function": vars(function)}
                for function in self.request.functions
            ]
        if self.schema is None:
            body |= {"stream": True, "stream_options": None if groq else {"include_usage": True}}
        elif self.json_mode == "json_schema":
            body["response_format"] = response_format(self.schema)
        else:
            last = self.request.messages[-1]
            if (asking := asking_for(self.schema)) not in last.text:
                body["messages"][-1] = _wire(replace(last, text=f"{last.text}\n\n{asking}"))
            body["response_format"] = {"type": self.json_mode} if self.json_mode else None
        return {
            name: value
            for name, value in body.items()
            if value is not None and name not in self.unsupported
        }


def _wire(message: Message) -> dict[str, Any]:
    if message.call_id:
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    if message.calls:
        calls = [
            {"id": call.id, "type": "function", "function": call.model_dump(exclude={"id"})}
            for call in message.calls
        ]
        return {"role": "assistant", "content": message.text, "tool_calls": calls}
    if not message.images:
        return {"role": message.role, "content": message.text}
    images = [{"type": "image_url", "image_url": {"url": url}} for url in message.images]
    return {"role": message.role, "content": [{"type": "text", "text": message.text}, *images]}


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
    def read(cls, provider: Provider, status: int, body: Any, retry_after: str | None) -> Self:
        """Make sense of an error body: Groq's, OpenAI's, Ollama's, vLLM's or a proxy's page."""
        if isinstance(body, bytes):
            try:
                body = orjson.loads(body)
            except orjson.JSONDecodeError:
                body = "" if body.lstrip().startswith(b"<") else body.decode(errors="replace")
        error = body.get("error", body) if isinstance(body, dict) else body
        if not isinstance(error, dict):
            error = {"message": error}
        message = str(error.get("message") or error.get("detail") or f"HTTP {status}")
        if provider.api_key:
            message = message.replace(provider.api_key, "[key]")
        code = error.get("code")
        # An error inside a 200 stream carries the status it would have had.
        inner = error.get("status_code", code)
        return cls(
            status=inner if isinstance(inner, int) and 400 <= inner < 600 else status,
            message=storable(" ".join(message.split())[:400]).rstrip("."),
            code=code if isinstance(code, str) else str(error.get("type") or ""),
            retry_after=_seconds(retry_after, message),
        )


def _seconds(header: str | None, message: str) -> float | None:
    if header and re.fullmatch(r"\d{1,7}(\.\d+)?", header.strip()):
        return float(header)
    spoken = re.search(r"try again in (?:(\d+)h)?(?:(\d+)m)?(\d+(?:\.\d+)?)s", message)
    if spoken is None:
        return None
    hours, minutes, seconds = (float(part or 0) for part in spoken.groups())
    return hours * 3600 + minutes * 60 + seconds
