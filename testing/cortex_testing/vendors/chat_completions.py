"""Groq, Azure, Ollama, llama.cpp, and DeepSeek as a compatible server."""

import json
from functools import partial

from aiohttp import web

from cortex_testing.vendors import brain as known
from cortex_testing.vendors.brain import KEY, MODELS, THOUGHT, events

ROOTS = {
    "groq": "/groq/openai/v1",
    "azure": "/azure/openai/v1",
    "ollama": "/ollama/v1",
    "compatible": "/compatible/v1",
    "local": "/local/v1",
}
OLLAMA_CONTEXT = 8_192
ENDS = {"stop": "stop", "cut": "stop", "length": "length", "filtered": "content_filter"}


def routes(brain):
    loaded = []

    async def load(http):
        loaded[:] = [{"name": f"{MODELS['ollama']}:latest", "context_length": OLLAMA_CONTEXT}]
        return web.json_response({"done": True, "done_reason": "load"})

    async def running(_):
        return web.json_response({"models": loaded})

    yield web.post("/ollama/api/generate", load)
    yield web.get("/ollama/api/ps", running)
    for kind, root in ROOTS.items():
        yield web.get(f"{root}/models", partial(_list, kind))
        yield web.post(f"{root}/chat/completions", partial(_complete, brain, kind))


def _error(status, message, code=None):
    return web.json_response({"error": {"message": message, "code": code}}, status=status)


def _has_key(kind, http):
    if kind == "azure":
        return http.headers.get("api-key") == KEY
    return kind == "ollama" or http.headers.get("Authorization") == f"Bearer {KEY}"


async def _list(kind, http):
    if not _has_key(kind, http):
        return _error(401, "Invalid API Key")
    return web.json_response({"data": [{"id": "nomic-embed-text"}, {"id": MODELS[kind]}]})


def _refusal(brain, kind, body):
    if brain.failures:
        return _error(brain.failures.pop(0), "Please try again in 0.01s.")
    if kind == "azure" and body["model"] != MODELS[kind]:
        message = "The API deployment for this resource does not exist."
        return _error(404, message, "DeploymentNotFound")
    if body["model"] not in (MODELS[kind], "openai/gpt-oss-20b", "qwen/qwen3.8-27b"):
        return _error(404, f"model '{body['model']}' not found")
    if kind == "azure" and "tools" in body and body.get("reasoning_effort") != "none":
        return _error(
            400,
            "Function tools with reasoning_effort are not supported for gpt-5.6 in "
            "/v1/chat/completions. Use /v1/responses or set reasoning_effort to 'none'.",
        )
    called = [message for message in body["messages"] if "tool_calls" in message]
    if kind == "compatible" and any(it.get("reasoning_content") != THOUGHT for it in called):
        return _error(400, "The reasoning_content in the thinking mode must be passed back.")
    return None


async def _complete(brain, kind, http):
    if not _has_key(kind, http):
        return _error(401, "Invalid API Key")
    body = await http.json()
    if (refusal := _refusal(brain, kind, body)) is not None:
        return refusal
    answer = brain.answer(
        body,
        wants_json="response_format" in body,
        has_tools="tools" in body,
        has_result=body["messages"][-1]["role"] == "tool",
        limit=body.get("max_tokens") or body.get("max_completion_tokens"),
    )
    usage = {"prompt_tokens": known.PROMPT_TOKENS, "completion_tokens": known.COMPLETION_TOKENS}
    thought = {"reasoning" if kind in ("groq", "ollama") else "reasoning_content": THOUGHT}
    if not body.get("stream"):
        choice = {"message": {"content": answer.text, **thought}, "finish_reason": ENDS[answer.end]}
        return web.json_response({"choices": [choice], "usage": usage})
    deltas = [thought, *({"content": word} for word in answer.words)]
    if answer.call:
        name = body["tools"][0]["function"]["name"]
        function = {"name": name, "arguments": json.dumps(answer.call)}
        deltas.append({"tool_calls": [{"index": 0, "id": "call_1", "function": function}]})
    finish = {"delta": {}, "finish_reason": "tool_calls" if answer.call else ENDS[answer.end]}
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks += [{"choices": [finish], "usage": usage}, "[DONE]"]
    return events(chunks, is_cut=answer.end == "cut")
