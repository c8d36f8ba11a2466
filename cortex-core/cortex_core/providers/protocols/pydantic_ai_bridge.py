"""Cortex's requests and replies in Pydantic AI's terms. Importing it takes a second or two."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import httpx2
from pydantic_ai import messages as wire
from pydantic_ai.direct import model_request_stream
from pydantic_ai.exceptions import (
    ContentFilterError,
    ModelAPIError,
    ModelConnectionError,
    ModelHTTPError,
    UnexpectedModelBehavior,
    UserError,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from cortex_core.providers.call import UNREACHABLE, Call, Refusal
from cortex_core.providers.chat import FunctionCall, Message, OnText, Reply, Usage
from cortex_core.providers.protocols.reply_builder import ReplyBuilder
from cortex_core.text import storable, storable_json

# It leaves out a temperature that the model would refuse, which is what Cortex wants.
warnings.filterwarnings("ignore", "Sampling parameters")


async def complete(
    model: Model, call: Call, usual: dict[str, Any], key: str, on_text: OnText
) -> Reply:
    builder, request = ReplyBuilder(call, on_text), call.request
    given = {"temperature": request.temperature, "max_tokens": request.max_tokens}
    settings = usual | {
        k: v for k, v in given.items() if v is not None and k not in call.unsupported
    }
    try:
        async with model_request_stream(
            model,
            _history(call.messages, model.model_id),
            model_settings=cast(ModelSettings, settings),
            model_request_parameters=_parameters(model, call),
            instrument=False,
        ) as stream:
            async for event in stream:
                _take(builder, event)
            response = stream.get()
    except ContentFilterError:
        return builder.reply("content_filter", None, (), {})
    except ModelHTTPError as error:
        retry_after = (error.headers or {}).get("retry-after")
        raise Refusal.read(key, error.status_code, error.body, retry_after) from None
    except (ModelConnectionError, httpx2.HTTPError):
        raise Refusal(UNREACHABLE, "no connection") from None
    except (ModelAPIError, UnexpectedModelBehavior) as error:
        raise Refusal.read(key, 502, error.message) from None
    except UserError as error:
        raise Refusal.read(key, 400, error.message) from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise Refusal(502, "its answer does not follow the vendor's protocol") from None
    if response.finish_reason in (None, "error") or response.state != "complete":
        raise Refusal(502, "the connection closed before the answer was finished")
    calls = tuple(
        FunctionCall(
            id=storable(part.tool_call_id),
            name=storable(part.tool_name)[:200],
            arguments=storable(part.args_as_json_str()),
        )
        for part in response.tool_calls
    )
    carried = {}
    if calls:
        whole = wire.ModelMessagesTypeAdapter.dump_python([response], mode="json")
        carried[model.model_id] = storable_json(whole)
    used = response.usage
    usage = Usage.of(used.input_tokens, used.output_tokens) if used.input_tokens else None
    finish = str(response.finish_reason)
    return builder.reply(finish, usage, calls, carried, cached_tokens=used.cache_read_tokens)


def _take(builder: ReplyBuilder, event: wire.ModelResponseStreamEvent) -> None:
    match event:
        case wire.PartStartEvent(part=wire.TextPart(content=text)):
            builder.add(text)
        case wire.PartDeltaEvent(delta=wire.TextPartDelta(content_delta=text)):
            builder.add(text)
        case wire.PartStartEvent(part=wire.ThinkingPart(content=thought)):
            builder.think(thought)
        case wire.PartDeltaEvent(delta=wire.ThinkingPartDelta(content_delta=str(thought))):
            builder.think(thought)


def _parameters(model: Model, call: Call) -> ModelRequestParameters:
    tools = [
        ToolDefinition(
            name=it.name,
            description=it.description,
            parameters_json_schema=it.parameters,
            strict=False,
        )
        for it in call.request.functions
    ]
    parameters, schema = ModelRequestParameters(function_tools=tools), call.request.schema
    is_native = call.json_mode == "json_schema" and model.profile.get("supports_json_schema_output")
    if not (schema and schema.get("type") == "object" and is_native):
        return parameters  # The prompt holds the schema anyway.
    answer = OutputObjectDefinition(schema, name="answer")
    return replace(parameters, output_mode="native", output_object=answer)


def _history(messages: Sequence[Message], model_id: str) -> list[wire.ModelMessage]:
    history: list[wire.ModelMessage] = []
    names = {call.id: call.name for message in messages for call in message.calls}
    for message in messages:
        if message.role == "assistant":
            history += _responses(message, model_id)
            continue
        part: wire.ModelRequestPart
        if message.role == "system":
            if not message.text.strip():
                continue
            part = wire.SystemPromptPart(message.text)
        elif message.call_id:
            part = wire.ToolReturnPart(names[message.call_id], message.text, message.call_id)
        else:
            text = message.text or "…"  # Vendors refuse an empty turn.
            images = [wire.BinaryContent.from_data_uri(url) for url in message.images]
            part = wire.UserPromptPart([text, *images] if images else text)
        if history and isinstance(last := history[-1], wire.ModelRequest):
            last.parts = [*last.parts, part]
        else:
            history.append(wire.ModelRequest([part]))
    return history


def _responses(message: Message, model_id: str) -> list[wire.ModelMessage]:
    """As the vendor sent it where possible, since it checks the signatures of its thoughts."""
    if whole := (message.carried or {}).get(model_id):
        [response] = wire.ModelMessagesTypeAdapter.validate_python(whole)
        assert isinstance(response, wire.ModelResponse)
        made = {call.id for call in message.calls}
        response.parts = [
            part
            for part in response.parts
            if not isinstance(part, wire.ToolCallPart) or part.tool_call_id in made
        ]
        return [response]
    calls = [wire.ToolCallPart(it.name, it.arguments, it.id) for it in message.calls]
    return [wire.ModelResponse([*([wire.TextPart(message.text)] if message.text else []), *calls])]
