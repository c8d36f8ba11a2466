"""The little that a pretended model knows, whichever protocol it is asked in."""

import json
from dataclasses import dataclass, field

from aiohttp import web

KEY = "the-right-key"
SIGNATURE = "c2lnbmVk"
THOUGHT = "Let me think."
PROMPT_TOKENS, COMPLETION_TOKENS = 1_000, 100
MODELS = {
    "groq": "openai/gpt-oss-120b",
    "compatible": "deepseek-reasoner",
    "ollama": "smollm3",
    "openai": "gpt-6.1-sol",
    "azure": "gpt-5.6",
    "anthropic": "claude-sonnet-5-5",
    "gemini": "gemini-3-flash-preview",
    "local": "SmolLM3-3B",
}


@dataclass
class Answer:
    text: str = ""
    call: dict | None = None  # The arguments for the first tool.
    end: str = "stop"  # Or "length", "filtered", or "cut" for a stream that breaks off.

    @property
    def words(self):
        return [f" {word}" if n else word for n, word in enumerate(self.text.split(" ")) if word]


@dataclass
class Brain:
    origin: str = ""
    bodies: list = field(default_factory=list)
    failures: list = field(default_factory=list)  # Statuses for the next requests.
    next: Answer | None = None

    def reset(self):
        self.bodies, self.failures, self.next = [], [], None

    def choice(self, kind, **more):
        """What the settings page would send."""
        path = "/compatible/v1" if kind == "compatible" else f"/{kind}"
        given = {"base_url": self.origin + path, "api_key": KEY, "model": MODELS[kind]}
        return {"kind": kind, **given, **more}

    def answer(self, body, *, wants_json, has_tools, has_result, limit):
        self.bodies.append(body)
        sent = json.dumps(body)
        if self.next:
            return self.next
        if has_result:
            return Answer("It snows in Oslo.")
        if has_tools:
            return Answer(call={"city": "Oslo"})
        if wants_json:
            return Answer('{"city": "Paris"}')
        if "image/png" in sent:
            return Answer("Green")
        if limit and limit <= 16:
            return Answer("One, two,", end="length")
        return Answer("One, two, three.")


def events(chunks, named=False, is_cut=False):
    """`is_cut` ends the stream after the first words."""
    if is_cut:
        chunks = chunks[: 1 + next(n for n, it in enumerate(chunks) if "One" in json.dumps(it))]
    lines = (
        (f"event: {it['type']}\n" if named else "")
        + f"data: {it if isinstance(it, str) else json.dumps(it)}\n\n"
        for it in chunks
    )
    return web.Response(text="".join(lines), content_type="text/event-stream")
