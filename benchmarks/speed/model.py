"""A chat model on loopback that streams at the pace its name asks for.

Each token holds its number and the moment it was sent, so a client can tell what was lost or late.
"""

import asyncio
import sys
import time
from dataclasses import dataclass
from typing import Any

import orjson
import uvloop
from aiohttp import web

from benchmarks.speed import memory_answers

WORDS = "-words"
REPLY = ("Thank", "you", "for", "telling", "us,", "we", "have", "noted", "your", "order.")


@dataclass(frozen=True)
class Pace:
    tokens: int
    seconds: float = 0
    in_words: bool = (
        False  # For a reply that is embedded, where digits would cost ten times as much.
    )

    @property
    def model(self) -> str:
        return f"{self.tokens}-in-{self.seconds}{WORDS * self.in_words}"


def read_tokens(text: str) -> list[tuple[int, int]]:
    """Each token's number, and `time.monotonic_ns()` as it left the model."""
    pairs = (token.split("@") for token in text.split())
    return [(int(number), int(sent)) for number, sent in pairs]


async def _complete(request: web.Request) -> web.StreamResponse:
    began, asked = time.monotonic(), orjson.loads(await request.read())
    if (model := asked["model"]) == memory_answers.MODEL:
        return _about_memory(asked)
    tokens, _, seconds = model.removesuffix(WORDS).partition("-in-")
    pace = Pace(int(tokens), float(seconds))
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    head = {"id": "chat", "object": "chat.completion.chunk", "created": 0, "model": model}

    async def send(delta: dict[str, str], finish: str | None = None) -> None:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        await response.write(b"data: %b\n\n" % orjson.dumps(head | {"choices": [choice]}))

    for number in range(pace.tokens):
        if (early := began + pace.seconds * (number + 1) / pace.tokens - time.monotonic()) > 0:
            await asyncio.sleep(early)
        word = (
            REPLY[number % len(REPLY)]
            if model.endswith(WORDS)
            else f"{number}@{time.monotonic_ns()}"
        )
        await send({"role": "assistant", "content": f"{word} "})
    await send({}, "stop")
    await response.write_eof(b"data: [DONE]\n\n")
    return response


def _about_memory(asked: dict[str, Any]) -> web.Response:
    """At once, and in one piece."""
    first, *_, last = (message["content"] for message in asked["messages"])
    said = {"role": "assistant", "content": memory_answers.answer(first, last)}
    choice = {
        "index": 0,
        "finish_reason": "stop",
        "delta" if asked.get("stream") else "message": said,
    }
    reply = orjson.dumps({"id": "chat", "created": 0, "model": asked["model"], "choices": [choice]})
    if not asked.get("stream"):
        return web.Response(body=reply, content_type="application/json")
    events = b"data: %b\n\ndata: [DONE]\n\n" % reply
    return web.Response(body=events, content_type="text/event-stream")


async def _models(_: web.Request) -> web.Response:
    return web.json_response({"object": "list", "data": [{"id": Pace(1).model}]})


if __name__ == "__main__":
    app = web.Application(client_max_size=2**26)
    app.add_routes([web.post("/v1/chat/completions", _complete), web.get("/v1/models", _models)])
    port, loop = int(sys.argv[1]), uvloop.new_event_loop()
    web.run_app(app, host="127.0.0.1", port=port, backlog=1024, access_log=None, loop=loop)
