"""Anthropic's Messages API."""

import json
from functools import partial

from aiohttp import web

from cortex_testing.vendors import brain as known
from cortex_testing.vendors.brain import KEY, MODELS, SIGNATURE, THOUGHT, events

NEWEST = "claude-sonnet-9"  # No library knows it yet.
SERVED = [NEWEST, MODELS["anthropic"], "claude-haiku-4-5"]
ENDS = {"stop": "end_turn", "cut": "end_turn", "length": "max_tokens", "filtered": "refusal"}
ERRORS = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error"}


def routes(brain):
    yield web.get("/anthropic/v1/models", _list)
    yield web.post("/anthropic/v1/messages", partial(_complete, brain))


def _error(status, message):
    error = {"type": ERRORS.get(status, "api_error"), "message": message}
    body = {"type": "error", "error": error}
    return web.json_response(body, status=status, headers={"retry-after": "0.01"})


def _unknown_caller(http):
    if http.headers.get("x-api-key") != KEY:
        return _error(401, "invalid x-api-key")
    if "anthropic-version" not in http.headers:
        return _error(400, "anthropic-version: header is required")
    return None


async def _list(http):
    if (refusal := _unknown_caller(http)) is not None:
        return refusal
    return web.json_response({"data": [{"type": "model", "id": id_} for id_ in SERVED]})


def _refusal(brain, body):
    if brain.failures:
        return _error(brain.failures.pop(0), "Not now.")
    if body["model"] not in SERVED:
        return _error(404, f"model: {body['model']}")
    if body["model"] == NEWEST and "temperature" in body:
        return _error(400, "`temperature` is deprecated for this model.")
    for sent in map(json.dumps, body["messages"]):
        if '"tool_use"' in sent and SIGNATURE not in sent:
            return _error(400, "An assistant message must start with its thinking block.")
    return None


async def _complete(brain, http):
    body = await http.json()
    for refusal in (_unknown_caller(http), _refusal(brain, body)):
        if refusal is not None:
            return refusal
    answer = brain.answer(
        body,
        wants_json="JSON of this schema" in json.dumps(body),
        has_tools="tools" in body,
        has_result="tool_result" in json.dumps(body["messages"][-1]),
        limit=body["max_tokens"],
    )
    thinking = [
        {"type": "thinking_delta", "thinking": THOUGHT},
        {"type": "signature_delta", "signature": SIGNATURE},
    ]
    blocks = [({"type": "thinking", "thinking": "", "signature": ""}, thinking)]
    if answer.call:
        use = {"type": "tool_use", "id": "toolu_1", "name": body["tools"][0]["name"], "input": {}}
        blocks.append(
            (use, [{"type": "input_json_delta", "partial_json": json.dumps(answer.call)}])
        )
    else:
        words = [{"type": "text_delta", "text": word} for word in answer.words]
        blocks.append(({"type": "text", "text": ""}, words))
    usage = {"input_tokens": known.PROMPT_TOKENS, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
    chunks = [{"type": "message_start", "message": message | {"content": [], "usage": usage}}]
    for index, (block, deltas) in enumerate(blocks):
        chunks.append({"type": "content_block_start", "index": index, "content_block": block})
        chunks += [{"type": "content_block_delta", "index": index, "delta": it} for it in deltas]
        chunks.append({"type": "content_block_stop", "index": index})
    end = {"stop_reason": "tool_use" if answer.call else ENDS[answer.end], "stop_sequence": None}
    used = {"output_tokens": known.COMPLETION_TOKENS}
    chunks += [{"type": "message_delta", "delta": end, "usage": used}, {"type": "message_stop"}]
    return events(chunks, named=True, is_cut=answer.end == "cut")
