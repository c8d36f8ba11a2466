"""Google's Gemini API."""

import json
from functools import partial

from aiohttp import web

from cortex_testing.vendors import brain as known
from cortex_testing.vendors.brain import KEY, MODELS, SIGNATURE, THOUGHT, events

LISTED = {
    "embedding-gecko-001": "embedText",
    "gemini-2.5-flash-image": "generateContent",
    MODELS["gemini"]: "generateContent",
}
ENDS = {"stop": "STOP", "cut": "STOP", "length": "MAX_TOKENS", "filtered": "SAFETY"}
BAD_KEY = "API key not valid. Please pass a valid API key."


def routes(brain):
    yield web.get("/gemini/v1beta/models", _list)
    yield web.post("/gemini/v1beta/models/{model}:streamGenerateContent", partial(_complete, brain))


def _error(status, message):
    return web.json_response({"error": {"code": status, "message": message}}, status=status)


async def _list(http):
    if http.headers.get("x-goog-api-key") != KEY:
        return _error(400, BAD_KEY)
    models = [
        {"name": f"models/{name}", "supportedGenerationMethods": [method]}
        for name, method in LISTED.items()
    ]
    return web.json_response({"models": models})


async def _complete(brain, http):
    body, model = await http.json(), http.match_info["model"]
    if http.headers.get("x-goog-api-key") != KEY:
        return _error(400, BAD_KEY)
    if brain.failures:
        return _error(brain.failures.pop(0), "You exceeded your quota. Please retry in 0.01s.")
    if model not in LISTED:
        return _error(404, f"models/{model} is not found for API version v1beta.")
    sent = [part for content in body["contents"] for part in content["parts"]]
    if any("functionCall" in it and it.get("thoughtSignature") != SIGNATURE for it in sent):
        return _error(400, "Function call is missing a thought_signature in functionCall parts.")
    config = body.get("generationConfig", {})
    answer = brain.answer(
        body,
        wants_json=config.get("responseMimeType") == "application/json",
        has_tools="tools" in body,
        has_result="functionResponse" in json.dumps(sent[-1]),
        limit=config.get("maxOutputTokens"),
    )
    parts = [{"text": THOUGHT, "thought": True}, *({"text": word} for word in answer.words)]
    if answer.call:
        name = body["tools"][0]["functionDeclarations"][0]["name"]
        call = {"name": name, "args": answer.call}
        parts.append({"functionCall": call, "thoughtSignature": SIGNATURE})
    chunks = [
        {"candidates": [{"content": {"role": "model", "parts": [part]}}], "modelVersion": model}
        for part in parts
    ]
    chunks[-1]["candidates"][0]["finishReason"] = ENDS[answer.end]
    chunks[-1]["usageMetadata"] = {
        "promptTokenCount": known.PROMPT_TOKENS,
        "candidatesTokenCount": known.COMPLETION_TOKENS - 40,
        "thoughtsTokenCount": 40,
    }
    return events(chunks, is_cut=answer.end == "cut")
