"""A scripted model server on loopback that speaks Groq's and the OpenAI-compatible dialects.

A request is recognised by its system message: an agent whose prompt is "triage" gets the steps
given to `model.script(triage=...)`. Unscripted agents echo their user turn, so an answer holds
only what the prompt really held. The memory service's questions go to `model.memory` instead,
and the assistant's to `model.assistant`.
"""

import asyncio
import json
import re
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field

import pytest
from aiohttp import web

from cortex_testing import assistant_model
from cortex_testing.loopback import serving
from cortex_testing.memory_model import QUESTIONS, MemoryScript

MODELS = ["scripted-large", "scripted-small", "text-embedding-scripted"]
GROQ_MODELS = ["openai/gpt-oss-120b", "openai/gpt-oss-20b", "qwen/qwen3.8-27b", "whisper-large-v3"]


class Gate:
    """Holds an answer until the test opens it."""

    def __init__(self):
        self._reached = threading.Event()
        self._open = threading.Event()
        self._abandoned = threading.Event()

    def open(self):
        self._open.set()

    async def reached(self):
        await _until(self._reached.is_set)

    async def abandoned(self):
        """Wait until the caller has hung up."""
        await _until(self._abandoned.is_set)

    async def hold(self):
        self._reached.set()
        try:
            await _until(self._open.is_set)
        except asyncio.CancelledError:
            self._abandoned.set()
            raise


async def _until(condition):
    # The test and the server run on different event loops.
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


@dataclass
class Say:
    """Stream `text`, wait at `gate` if there is one, stream `then`, and end as told."""

    text: str = ""
    gate: Gate | None = None
    then: str = ""
    end: str = "stop"  # Or "length", "error" (an error event), "cut" (a dropped connection), "eof".
    word_seconds: float = 0


@dataclass
class Use:
    """Call a tool. Text for `arguments` is sent as it is, valid or not."""

    tool: str
    arguments: dict | str = field(default_factory=dict)


@dataclass
class Refuse:
    status: int
    code: str = "error"
    message: str = "The request was refused."
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    body: dict
    key: str | None
    at: float = field(default_factory=time.monotonic)

    @property
    def system(self):
        first = self.body["messages"][0]
        system = first["content"] if first["role"] == "system" else ""
        return system.partition("\n\nAnswer with JSON of this schema")[0]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]


class ScriptedModel:
    def __init__(self):
        self.origin = ""
        self.reset()

    def reset(self):
        self.requests = []  # All but the memory service's and the assistant's questions.
        self.assistant = assistant_model.AssistantScript()
        self.memory = MemoryScript()  # Its answers can be any step, as an agent's can.
        self.key = None  # When set, any other key gets 401.
        self._scripts = defaultdict(list)

    @property
    def base_url(self):
        return f"{self.origin}/v1"

    def script(self, scripts=None, /, **more):
        """Map a system message's first words to a step or a list of steps; the last one repeats.

        A step is text, a `Say`, a `Use`, a `Refuse`, or a function from the `Request` to one.
        """
        for start, steps in {**(scripts or {}), **more}.items():
            self._scripts[start] = list(steps) if isinstance(steps, list) else [steps]

    def asked(self, start):
        return [request for request in self.requests if request.system.startswith(start)]

    def app(self):
        app = web.Application(client_max_size=2**26)
        for prefix in ("/v1", "/openai/v1"):
            app.router.add_get(f"{prefix}/models", self._list)
            app.router.add_post(f"{prefix}/chat/completions", self._complete)
        return app

    async def _list(self, http):
        if refusal := self._check_key(http):
            return _refused(refusal)
        models = [{"id": model, "object": "model"} for model in _models_at(http)]
        return web.json_response({"object": "list", "data": models})

    async def _complete(self, http):
        request = Request(await http.json(), _key_of(http))
        if request.system not in QUESTIONS and request.system not in assistant_model.QUESTIONS:
            self.requests.append(request)
        step = self._check_key(http) or _check_model(http, request) or self._next_step(request)
        if isinstance(step, Refuse):
            return _refused(step)
        usage = {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}
        if isinstance(step, Use):
            return await _call(http, request, step, usage)
        if not request.body.get("stream"):
            if step.gate:
                await step.gate.hold()
            message = {"role": "assistant", "content": step.text + step.then}
            choice = {"index": 0, "message": message, "finish_reason": step.end}
            return web.json_response({"choices": [choice], "usage": usage})
        return await _stream(http, step, usage)

    def _check_key(self, http):
        if self.key and _key_of(http) != self.key:
            return Refuse(401, "invalid_api_key", f"Invalid API Key: {_key_of(http)}")
        return None

    def _next_step(self, request):
        if question := QUESTIONS.get(request.system):
            step = self.memory.answer(question, request.user)
            return Say(step) if isinstance(step, str) else step
        if question := assistant_model.QUESTIONS.get(request.system):
            step = self.assistant.answer(question, request.user)
            return Say(step) if isinstance(step, str) else step
        starts = [start for start in self._scripts if request.system.startswith(start)]
        steps = self._scripts[max(starts, key=len)] if starts else [str(request.user)]
        step = steps.pop(0) if len(steps) > 1 else steps[0]
        step = step(request) if callable(step) else step
        return Say(step) if isinstance(step, str) else step


def _key_of(http):
    return http.headers.get("Authorization", "").removeprefix("Bearer ") or None


def _models_at(http):
    return GROQ_MODELS if http.path.startswith("/openai") else MODELS


def _check_model(http, request):
    model = request.body["model"]
    if model in _models_at(http):
        return None
    message = f"The model `{model}` does not exist or you do not have access to it."
    return Refuse(404, "model_not_found", message)


def _refused(step):
    error = {"message": step.message, "type": "invalid_request_error", "code": step.code}
    return web.json_response({"error": error}, status=step.status, headers=step.headers)


async def _call(http, request, step, usage):
    """In pieces, as OpenAI and vLLM send a call. Groq sends it whole."""
    assert request.body["tools"]
    text = step.arguments if isinstance(step.arguments, str) else json.dumps(step.arguments)
    cut = len(text) if http.path.startswith("/openai") else len(text) // 2
    first = {"name": step.tool, "arguments": text[:cut]}
    pieces = [{"index": 0, "id": f"call_{time.monotonic_ns()}", "function": first}]
    pieces += [{"index": 0, "function": {"arguments": text[cut:]}}] if text[cut:] else []
    chunks = [{"choices": [{"delta": {"tool_calls": [piece]}}]} for piece in pieces]
    chunks.append({"choices": [{"delta": {}, "finish_reason": "tool_calls"}], "usage": usage})
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return web.Response(text=f"{events}data: [DONE]\n\n", content_type="text/event-stream")


async def _stream(http, step, usage):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(http)

    async def send(chunk, event=""):
        await response.write(f"{event}data: {json.dumps(chunk)}\n\n".encode())

    async def say(text):
        for word in re.findall(r"\s*\S+|\s+", text):
            await send({"choices": [{"index": 0, "delta": {"content": word}}]})
            await asyncio.sleep(step.word_seconds)

    await send({"choices": [{"index": 0, "delta": {"role": "assistant", "content": ""}}]})
    await say(step.text)
    if step.gate:
        await step.gate.hold()
    await say(step.then)

    finish = {"choices": [{"index": 0, "delta": {}, "finish_reason": step.end}]}
    if step.end == "cut":
        http.transport.close()
    elif step.end == "error":
        error = {"message": "The model crashed.", "code": "internal_error", "status_code": 500}
        await send({"error": error}, event="event: error\n")
    elif step.end != "eof":
        if http.path.startswith("/openai"):
            await send({**finish, "x_groq": {"usage": usage}})
        else:
            await send(finish)
            await send({"choices": [], "usage": usage})
        await response.write(b"data: [DONE]\n\n")
    return response


@pytest.fixture(scope="session")
def model_server():
    model = ScriptedModel()
    with serving(model.app()) as model.origin:
        yield model


@pytest.fixture
def model(model_server):
    model_server.reset()
    return model_server
