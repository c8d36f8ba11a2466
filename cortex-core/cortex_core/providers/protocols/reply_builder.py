"""Putting a reply together as it streams, with its reasoning kept apart from its answer."""

import re

from cortex_core.providers.call import Call
from cortex_core.providers.chat import Carried, FunctionCall, OnText, Reply, Usage
from cortex_core.providers.errors import IncompleteReply, ModelRefused
from cortex_core.text import estimated_tokens, storable

MAX_REPLY_CHARS = 1_000_000
THINK, END_THINK = "<think>", "</think>"
UNQUOTED_END = re.compile(rf"(?<![`'\"]){END_THINK}(?![`'\"])")
UNOPENED = "unopened thoughts"  # In `Reply.carried`, when the opening tag was missing.


class ReplyBuilder:
    def __init__(self, call: Call, on_text: OnText) -> None:
        self._call = call
        self._on_text = on_text
        self._opening: str | None = ""  # Held back until it is clear that it is no thought.
        self._parts: list[str] = []
        self._thoughts: list[str] = []
        self._length = 0

    def count(self, text: str) -> None:
        self._length += len(text)
        if self._length > MAX_REPLY_CHARS:
            raise IncompleteReply(
                f"{self._call.model} wrote more than {MAX_REPLY_CHARS:,} characters; "
                "give the agent an output limit."
            )

    def think(self, text: str) -> None:
        self.count(text)
        self._thoughts.append(storable(text))

    def add(self, text: str) -> None:
        self.count(text := storable(text))
        if self._opening is None:
            self._say(text)
            return
        # Some servers leave a reasoning model's thoughts at the start of its answer.
        self._opening += text
        start = self._opening.lstrip()
        if start.startswith(THINK) or self._call.thinks_first:
            thoughts, _, answer = start.partition(END_THINK)
            if answer := answer.lstrip():
                self._thoughts.append(thoughts.removeprefix(THINK))
        else:
            answer = "" if THINK.startswith(start) else self._opening
        if answer:
            self._opening = None
            self._say(answer)

    def reply(
        self,
        finish: str,
        usage: Usage | None,
        calls: tuple[FunctionCall, ...],
        carried: Carried,
        odds: dict[str, float] | None = None,
        cached_tokens: int = 0,
    ) -> Reply:
        model, request = self._call.model, self._call.request
        if (held := (self._opening or "").strip()).startswith(THINK) or END_THINK in held:
            self._thoughts.append(held.removeprefix(THINK).removesuffix(END_THINK))
        else:
            self._say(held)
        text, reasoning = "".join(self._parts), "".join(self._thoughts).strip()
        if finish in ("content_filter", "refusal"):
            said = f" It said: {text[:300]}" if text and finish == "refusal" else ""
            raise ModelRefused(f"{model} declined to answer, or its vendor stopped it.{said}")
        end = None if reasoning or text.startswith(("{", "[")) else UNQUOTED_END.search(text)
        if end and THINK not in text[: end.start()]:  # The chat template had opened the tag.
            reasoning, text = text[: end.start()].strip(), text[end.end() :].strip()
            carried = carried | {UNOPENED: True}
        truncated = finish == "length"
        if truncated and calls:
            raise IncompleteReply(
                f"{model} was cut off while calling a tool; raise its output limit."
            )
        if truncated and not (text or odds):
            raise IncompleteReply(
                f"{model} spent its whole output limit on reasoning; raise the limit."
            )
        if request.schema and not text and reasoning.startswith("{"):  # LM Studio puts it there.
            text, reasoning = reasoning, ""
        usage = usage or Usage.of(
            sum(estimated_tokens(message.text) for message in request.messages),
            estimated_tokens(reasoning + text + "".join(call.arguments for call in calls)),
        )
        return Reply(
            text, model, usage, truncated, calls, odds or {}, reasoning, carried, cached_tokens
        )

    def _say(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._on_text(text)
