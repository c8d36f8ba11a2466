"""Reading a reply from server-sent events.

This is the hot path. The SDKs build a model object for each token, which costs several times
what this reader does.
"""

import math
from typing import Any
from uuid import uuid4

import orjson

from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import FunctionCall, OnText, Reply, Usage
from cortex_core.providers.errors import IncompleteReply
from cortex_core.text import storable

MAX_REPLY_CHARS = 1_000_000
MAX_LINE_BYTES = 8_000_000
CHARS_PER_TOKEN = 4
THINK, END_THINK = "<think>", "</think>"


class ReplyReader:
    def __init__(self, call: Call, on_text: OnText) -> None:
        self._call = call
        self._on_text = on_text
        self._unfinished_line = b""
        self._opening: str | None = ""  # Held back until it is clear that it is no thought.
        self._parts: list[str] = []
        self._calls: dict[object, dict[str, str]] = {}
        self._length = 0
        self._usage: dict[str, Any] | None = None
        self._finish: str | None = None
        self._odds: dict[str, float] = {}

    @property
    def has_spoken(self) -> bool:
        return bool(self._parts)

    def feed(self, data: bytes) -> None:
        *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
        if len(self._unfinished_line) > MAX_LINE_BYTES:
            raise Refusal(502, "it sent a line without end")
        for line in lines:
            if not line.startswith(b"data:") or not (payload := line[5:].strip()):
                continue
            if payload == b"[DONE]":
                self._finish = self._finish or "stop"
            else:
                self.take(payload)

    def take(self, payload: bytes) -> None:
        """Take one chunk of a stream, or the whole answer of a server that does not stream."""
        try:
            chunk = orjson.loads(payload)
            groq = chunk.get("x_groq") or {}
            if error := chunk.get("error") or groq.get("error"):
                raise Refusal.read(self._call.provider, 502, error, None)
            self._usage = chunk.get("usage") or groq.get("usage") or self._usage
            for choice in (chunk.get("choices") or ())[:1]:
                self._finish = choice.get("finish_reason") or self._finish
                said = choice.get("delta") or choice.get("message") or {}
                if text := said.get("content"):
                    self._add(storable(text))
                if self._call.request.wants_odds and not self._odds:
                    for token in ((choice.get("logprobs") or {}).get("content") or ())[:1]:
                        likeliest = token["top_logprobs"]
                        self._odds = {it["token"]: math.exp(it["logprob"]) for it in likeliest}
                for piece in said.get("tool_calls") or ():
                    self._add_call(piece)
        except (orjson.JSONDecodeError, AttributeError, KeyError, TypeError) as error:
            raise Refusal(502, "its answer is not a chat completion") from error

    def reply(self) -> Reply:
        self.feed(b"\n")
        if self._finish in (None, "error"):
            raise Refusal(502, "the connection closed before the answer was finished")
        if self._opening and not self._opening.lstrip().startswith(THINK):
            self._say(self._opening.strip())
        truncated = self._finish == "length"
        if truncated and self._calls:
            raise IncompleteReply(
                f"{self._call.model} was cut off while calling a tool; raise its output limit."
            )
        if truncated and not (self._parts or self._odds):
            raise IncompleteReply(
                f"{self._call.model} spent its whole output limit on reasoning; raise the limit."
            )
        calls = tuple(FunctionCall(**call) for call in self._calls.values())
        text = "".join(self._parts)
        return Reply(text, self._call.model, self._counted(), truncated, calls, self._odds)

    def _add_call(self, piece: dict[str, Any]) -> None:
        """Calls come whole or in pieces, and some servers give every whole call the index 0."""
        function = piece.get("function") or {}
        index, given_id = piece.get("index", len(self._calls)), piece.get("id")
        if given_id and index in self._calls and self._calls[index]["id"] != given_id:
            index = given_id
        new = {"id": storable(given_id or f"call_{uuid4().hex[:12]}"), "name": "", "arguments": ""}
        call = self._calls.setdefault(index, new)
        arguments = function.get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else orjson.dumps(arguments).decode()
        self._count(arguments + call["id"])
        call["name"] = storable(function.get("name") or call["name"])[:200]
        call["arguments"] += storable(arguments)

    def _count(self, text: str) -> None:
        self._length += len(text)
        if self._length > MAX_REPLY_CHARS:
            raise IncompleteReply(
                f"{self._call.model} wrote more than {MAX_REPLY_CHARS:,} characters; "
                "give the agent an output limit."
            )

    def _add(self, text: str) -> None:
        self._count(text)
        if self._opening is None:
            self._say(text)
            return
        # Some servers leave a reasoning model's thoughts at the start of its answer.
        opening = self._opening + text
        if opening.lstrip().startswith(THINK):
            answer = opening.partition(END_THINK)[2].lstrip()
        else:
            answer = "" if THINK.startswith(opening.lstrip()) else opening
        self._opening = None if answer else opening
        self._say(answer)

    def _say(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._on_text(text)

    def _counted(self) -> Usage:
        """The server's count, or an estimate where it gave none."""
        usage = self._usage if isinstance(self._usage, dict) else {}
        prompt, completion = usage.get("prompt_tokens"), usage.get("completion_tokens")
        if not isinstance(prompt, int) or not isinstance(completion, int):
            sent = sum(len(message.text) for message in self._call.request.messages)
            prompt, completion = -(-sent // CHARS_PER_TOKEN), -(-self._length // CHARS_PER_TOKEN)
        return Usage(
            prompt_tokens=prompt, completion_tokens=completion, total_tokens=prompt + completion
        )
