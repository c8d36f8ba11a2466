"""OpenAI's Responses API."""

import json
from functools import partial

from aiohttp import web

from cortex_testing.vendors import brain as known
from cortex_testing.vendors.brain import KEY, MODELS, SIGNATURE, THOUGHT, events

LISTED = ["dall-e-3", "babbage-002", "gpt-3.5-turbo", "gpt-image-1", "gpt-4o", MODELS["openai"]]
INCOMPLETE = {"length": "max_output_tokens", "filtered": "content_filter"}


def routes(brain):
    yield web.get("/openai/v1/models", _list)
    yield web.post("/openai/v1/responses", partial(_complete, brain))


def _error(status, message, code=None):
    error = {"message": message, "type": "invalid_request_error", "code": code}
    return web.json_response({"error": error}, status=status, headers={"retry-after": "0.01"})


def _has_key(http):
    return http.headers.get("Authorization") == f"Bearer {KEY}"


async def _list(http):
    if not _has_key(http):
        return _error(401, "Incorrect API key provided.", "invalid_api_key")
    return web.json_response({"object": "list", "data": [{"id": id_} for id_ in LISTED]})


async def _complete(brain, http):
    body = await http.json()
    if not _has_key(http):
        return _error(401, "Incorrect API key provided.", "invalid_api_key")
    if brain.failures:
        return _error(brain.failures.pop(0), "Not now.")
    if body["model"] not in LISTED:
        return _error(400, "The requested model does not exist.", "model_not_found")
    if "temperature" in body:
        return _error(400, "Unsupported parameter: 'temperature' is not supported with this model.")
    sent = json.dumps(body["input"])
    if '"function_call"' in sent and SIGNATURE not in sent:
        return _error(400, "A function_call was provided without its required reasoning item.")
    answer = brain.answer(
        body,
        wants_json=body.get("text", {}).get("format", {}).get("type") == "json_schema",
        has_tools=bool(body.get("tools")),
        has_result="function_call_output" in sent,
        limit=body.get("max_output_tokens"),
    )
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": body["model"]}
    chunks = [("created", {"response": response | {"status": "in_progress", "output": []}})]
    chunks += _thinking() + (_call(body, answer) if answer.call else _message(answer))
    usage = {
        "input_tokens": known.PROMPT_TOKENS,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": known.COMPLETION_TOKENS,
        "output_tokens_details": {"reasoning_tokens": 40},
        "total_tokens": known.PROMPT_TOKENS + known.COMPLETION_TOKENS,
    }
    status = "incomplete" if answer.end in INCOMPLETE else "completed"
    output = [chunk["item"] for name, chunk in chunks if name == "output_item.done"]
    response |= {"status": status, "output": output, "usage": usage}
    if answer.end in INCOMPLETE:
        response["incomplete_details"] = {"reason": INCOMPLETE[answer.end]}
    chunks.append((status, {"response": response}))
    numbered = [
        {"type": f"response.{name}", "sequence_number": number, **chunk}
        for number, (name, chunk) in enumerate(chunks)
    ]
    return events(numbered, named=True, is_cut=answer.end == "cut")


def _item(index, begun, done, *between):
    at = {"output_index": index}
    return [
        ("output_item.added", at | {"item": begun}),
        *((name, at | {"item_id": begun["id"]} | chunk) for name, chunk in between),
        ("output_item.done", at | {"item": begun | done}),
    ]


def _thinking():
    part = {"type": "summary_text", "text": ""}
    return _item(
        0,
        {"type": "reasoning", "id": "rs_1", "summary": []},
        {"summary": [part | {"text": THOUGHT}], "encrypted_content": SIGNATURE},
        ("reasoning_summary_part.added", {"summary_index": 0, "part": part}),
        ("reasoning_summary_text.delta", {"summary_index": 0, "delta": THOUGHT}),
    )


def _call(body, answer):
    arguments = json.dumps(answer.call)
    item = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "arguments": ""}
    return _item(
        1,
        item | {"name": body["tools"][0]["name"]},
        {"arguments": arguments, "status": "completed"},
        ("function_call_arguments.delta", {"delta": arguments}),
    )


def _message(answer):
    part = {"type": "output_text", "text": "", "annotations": []}
    return _item(
        1,
        {"type": "message", "id": "msg_1", "role": "assistant", "content": []},
        {"content": [part | {"text": answer.text}], "status": "completed"},
        ("content_part.added", {"content_index": 0, "part": part}),
        *(("output_text.delta", {"content_index": 0, "delta": word}) for word in answer.words),
    )
