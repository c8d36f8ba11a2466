"""A node's call to a model: its waits, and holding the answer to a schema."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from cortex_core.isolation import TooMuchWork, isolated
from cortex_core.providers.chat import ChatRequest, Message, Reply, Usage, Wait
from cortex_core.providers.errors import AllowanceSpent, MalformedReply
from cortex_core.providers.meter import metered, rows_of
from cortex_core.providers.models import RoleChoice
from cortex_core.providers.schemas import JsonSchema
from cortex_engine.events import AgentWaiting, NodeNotice
from cortex_engine.graph.conditions import Untestable, as_json, read_json
from cortex_engine.graph.models import ModelConfig
from cortex_engine.graph.output_schema import answer_fault
from cortex_engine.worker.attempt.frame import Frame, Place

MOST_CORRECTIONS = 2
VALIDATION_SECONDS = 20


class Postponed(Exception):
    """The model's allowance is spent for longer than a worker should sit and wait."""

    def __init__(self, until: datetime) -> None:
        self.until = until


async def request_for(
    frame: Frame, config: ModelConfig, messages: tuple[Message, ...], **options: Any
) -> ChatRequest:
    """To the model that the node has chosen, or that the admin has for the assistant."""
    choice = RoleChoice(**config.model_dump(include=set(RoleChoice.model_fields)))
    if frame.is_improvised:
        choice = (await frame.run.gateway.providers.catalog()).roles.get("assistant", choice)
    return ChatRequest(
        messages,
        choice.model or None,
        provider=choice.provider,
        owner_id=frame.owner_id,
        fallback=choice.fallback,
        **options,
    )


async def ask(frame: Frame, place: Place, request: ChatRequest) -> Reply:
    """Stream the reply as the node's text. Its waits are shown, and kept off the clock."""
    run, path = frame.run, place["path"]

    def on_wait(wait: Wait | None) -> None:
        if wait is None:
            run.clock.start(path)
            run.journal.add_text(path, "")
        else:
            run.clock.stop(path)
            run.journal.add(AgentWaiting(**place, **vars(wait)))

    await run.journal.confirm()
    with metered() as used:
        try:
            reply = await run.gateway.stream(request, partial(run.journal.add_text, path), on_wait)
        except AllowanceSpent as spent:
            until = datetime.now(UTC) + timedelta(seconds=spent.retry_after)
            message = f"{spent} Going on at {until:%H:%M} UTC."
            on_wait(Wait("rate_limit", message, spent.retry_after))
            raise Postponed(until) from spent
        finally:
            run.journal.add_usage(rows_of(used, **frame.payer))
    if reply.fell_back:
        message = f"{reply.model} answered in place of the first choice. {reply.fell_back}"
        run.journal.add(NodeNotice(**place, code="fallback", message=message))
    return reply


async def ask_for_json(
    frame: Frame, place: Place, request: ChatRequest, schema: JsonSchema
) -> Reply:
    """Not every server enforces a schema, so the answer is checked, and sent back if wrong."""
    request = replace(request, schema=schema)
    usage = Usage()
    for _ in range(1 + MOST_CORRECTIONS):
        reply = await ask(frame, place, request)
        usage += reply.usage
        try:
            answer = read_json(reply.text)
            fault = await isolated(VALIDATION_SECONDS, answer_fault, schema, answer)
        except Untestable:
            fault = "it is not JSON"
        except TooMuchWork:
            raise MalformedReply(
                "The output schema takes too long to check. Simplify it."
            ) from None
        if fault is None:
            return replace(reply, text=as_json(answer), usage=usage)
        if reply.truncated:
            raise MalformedReply("The JSON was cut off at the output limit. Raise the limit.")
        correction = Message("user", f"That does not fit the schema: {fault}. Answer again.")
        turns = (*request.messages, Message("assistant", reply.text), correction)
        request = replace(request, messages=turns)
    raise MalformedReply(
        f"{reply.model} kept giving answers that do not fit the output schema ({fault}). "
        "Simplify the schema, or choose another model."
    )
