"""Reading a chat completion from server-sent events.

This is the hot path. The SDKs build a model object for each token, which costs several times
what this reader does.
"""

import math
from typing import Any
from uuid import uuid4

import orjson

from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import FunctionCall, OnText, Reply, Usage
from cortex_core.providers.protocols.reply_builder import ReplyBuilder
from cortex_core.text import storable, storable_json

MAX_LINE_BYTES = 8_000_000
CARRIED = "chat_completions"


class ReplyReader:
    def __init__(self, call: Call, key: str | None, on_text: OnText) -> None:
        self._call = call
        self._key = key
        self._builder = ReplyBuilder(call, on_text)
        self._unfinished_line = b""
        self._calls: dict[object, dict[str, str]] = {}
        self._extras: dict[str, Any] = {}  # By call id: Gemini's thought signatures.
        self._reasoning_content: list[str] = []  # DeepSeek wants it back.
        self._usage: dict[str, Any] | None = None
        self._finish: str | None = None
        self._has_refused = False
        self._odds: dict[str, float] = {}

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
            chunk = chunk[0] if isinstance(chunk, list) and chunk else chunk
            groq = chunk.get("x_groq") or {}
            if error := chunk.get("error") or groq.get("error"):
                raise Refusal.read(self._key, 502, error)
            self._usage = chunk.get("usage") or groq.get("usage") or self._usage
            for choice in (chunk.get("choices") or ())[:1]:
                self._finish = choice.get("finish_reason") or self._finish
                self._add(choice.get("delta") or choice.get("message") or {})
                if self._call.request.wants_odds and not self._odds:
                    for token in ((choice.get("logprobs") or {}).get("content") or ())[:1]:
                        likeliest = token["top_logprobs"]
                        self._odds = {it["token"]: math.exp(it["logprob"]) for it in likeliest}
        except (orjson.JSONDecodeError, AttributeError, KeyError, TypeError) as error:
            raise Refusal(502, "its answer is not a chat completion") from error

    def reply(self) -> Reply:
        self.feed(b"\n")
        if self._finish is None or self._finish == "error":
            raise Refusal(502, "the connection closed before the answer was finished")
        calls = tuple(FunctionCall(**call) for call in self._calls.values())
        back = {"extras": self._extras, "reasoning_content": "".join(self._reasoning_content)}
        carried = {CARRIED: storable_json(back)} if calls and any(back.values()) else {}
        usage, cached = self._counted()
        finish = "refusal" if self._has_refused else self._finish
        return self._builder.reply(finish, usage, calls, carried, self._odds, cached)

    def _add(self, said: dict[str, Any]) -> None:
        if content := said.get("content"):
            if isinstance(content, str):
                self._builder.add(content)
            else:
                self._add_parts(content)
            if len(said) == 1:
                return
        if thought := said.get("reasoning_content"):
            self._reasoning_content.append(thought)
        if isinstance(thought := thought or said.get("reasoning"), str):
            self._builder.think(thought)
        if refusal := said.get("refusal"):
            self._has_refused = True
            self._builder.add(refusal)
        for piece in said.get("tool_calls") or ():
            self._add_call(piece)

    def _add_parts(self, parts: list[dict[str, Any]]) -> None:
        """Mistral and Databricks send typed parts."""
        for part in parts:
            if part["type"] == "text":
                self._builder.add(part["text"])
            elif thoughts := part.get("thinking") or part.get("summary"):
                is_text = isinstance(thoughts, str)
                self._builder.think(
                    thoughts if is_text else "".join(it.get("text", "") for it in thoughts)
                )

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
        self._builder.count(arguments + call["id"])
        call["name"] = storable(function.get("name") or call["name"])[:200]
        call["arguments"] += storable(arguments)
        if extra := piece.get("extra_content"):
            self._extras[call["id"]] = extra

    def _counted(self) -> tuple[Usage | None, int]:
        """The server's count, if it gave one, and how much of the prompt was cached."""
        match self._usage:
            case {"prompt_tokens": int(prompt), "completion_tokens": int(completion), **rest}:
                match rest:
                    case {"total_tokens": int(total)}:  # Gemini counts thoughts only there.
                        completion = max(completion, total - prompt)
                match rest:
                    case {"prompt_tokens_details": {"cached_tokens": int(cached)}}:
                        return Usage.of(prompt, completion), cached
                return Usage.of(prompt, completion), 0
        return None, 0
