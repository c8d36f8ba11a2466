"""OpenAI's chat completions, which most servers speak."""

from dataclasses import dataclass
from typing import Any, ClassVar

from cortex_core.providers.call import TOOLS_WITH_REASONING, Call, Refusal
from cortex_core.providers.chat import Message, OnText, Reply
from cortex_core.providers.protocols.stream import CARRIED, ReplyReader
from cortex_core.providers.provider import Provider
from cortex_core.providers.schemas import response_format
from cortex_core.providers.transport import Transport

ODDS_TOKENS = 10


@dataclass(frozen=True)
class ChatCompletions(Provider):
    limit_name: ClassVar[str] = "max_tokens"

    async def complete(self, transport: Transport, call: Call, on_text: OnText) -> Reply:
        reader = ReplyReader(call, self.api_key, on_text)
        url, headers = f"{self.base_url}/chat/completions", self.headers_for(call)
        body, silence = self.body(call), self.silence_seconds
        async with transport.request(url, headers, self.api_key, body, silence) as answer:
            if answer.content_type == "text/html":
                raise Refusal(200, "it answered with a web page")
            if answer.content_type == "application/json":
                reader.take(await answer.read())
                reader.feed(b"data: [DONE]\n")
            else:
                async for data in answer.content.iter_any():
                    reader.feed(data)
        return reader.reply()

    def headers_for(self, call: Call) -> dict[str, str]:
        return self.headers

    def options(self, call: Call) -> dict[str, Any]:
        """What this kind of server gets besides, or instead. None leaves a parameter out."""
        return {}

    def body(self, call: Call) -> dict[str, Any]:
        request = call.request
        limit = "max_completion_tokens" if "max_tokens" in call.unsupported else self.limit_name
        body: dict[str, Any] = {
            "model": call.model,
            "messages": [_wire(message) for message in call.messages],
            "temperature": request.temperature,
            limit: request.max_tokens,
        }
        if request.wants_odds:
            body |= {"logprobs": True, "top_logprobs": ODDS_TOKENS}
        if request.functions:
            body["tools"] = [{"type": "function", "function": vars(it)} for it in request.functions]
            body["reasoning_effort"] = "none" if TOOLS_WITH_REASONING in call.unsupported else None
        if request.schema is None:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        elif call.json_mode == "json_schema":
            body["response_format"] = response_format(request.schema)
        elif call.json_mode:
            body["response_format"] = {"type": call.json_mode}
        return {
            name: value
            for name, value in (body | self.options(call)).items()
            if value is not None and name not in call.unsupported
        }


def _wire(message: Message) -> dict[str, Any]:
    if message.call_id:
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    if message.calls:
        return _with_calls(message)
    if not message.images:
        return {"role": message.role, "content": message.text}
    images = [{"type": "image_url", "image_url": {"url": url}} for url in message.images]
    return {"role": message.role, "content": [{"type": "text", "text": message.text}, *images]}


def _with_calls(message: Message) -> dict[str, Any]:
    carried = (message.carried or {}).get(CARRIED, {})
    extras, thoughts = carried.get("extras", {}), carried.get("reasoning_content")
    calls = [
        {"id": call.id, "type": "function", "function": call.model_dump(exclude={"id"})}
        | ({"extra_content": extras[call.id]} if call.id in extras else {})
        for call in message.calls
    ]
    wire = {"role": "assistant", "content": message.text, "tool_calls": calls}
    return wire | {"reasoning_content": thoughts} if thoughts else wire
