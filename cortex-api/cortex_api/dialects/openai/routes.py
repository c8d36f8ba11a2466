import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Any

import orjson
from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from cortex_api.access import Editing
from cortex_api.dialects.errors import DialectRoute, error_body
from cortex_api.dialects.openai.request import CompletionRequest, start_turn
from cortex_api.http.event_stream import EventStream
from cortex_api.http.pages import MAX_LIMIT
from cortex_api.http.parameters import ANY_PARAMETERS
from cortex_api.services import Services
from cortex_core.errors import CortexError
from cortex_core.providers.chat import Usage
from cortex_engine.events import AgentComplete, ApprovalRequested
from cortex_engine.executions.mishaps import MISHAP_FIELDS
from cortex_engine.executions.models import Execution, Order
from cortex_engine.executions.replies import Piece, follow_reply
from cortex_workspace.access import suffices
from cortex_workspace.canvases.models import CanvasEntry

router = APIRouter(prefix="/v1", tags=["openai"], route_class=DialectRoute)

Json = dict[str, Any]


class RunFailed(CortexError):
    status = 424  # Not a 5xx, which gateways would try again as a second run.
    code = "run_failed"


class ApprovalPending(CortexError):
    status = 409
    code = "approval_pending"


@router.get("/models", openapi_extra=ANY_PARAMETERS)
async def list_openai_models(editing: Editing) -> Json:
    """The canvases that the caller can run."""
    found: list[CanvasEntry] = []
    if editing.key:
        found.append(await editing.canvas(str(editing.key.canvas_id)))
    cursor = None
    while not editing.key:
        page = await editing.cortex.canvases.list(editing.user, None, MAX_LIMIT, cursor)
        found += [canvas for canvas in page.items if suffices(canvas.role, "editor")]
        if (cursor := page.next_cursor) is None:
            break
    return {"object": "list", "data": list(map(_model, found))}


@router.get("/models/{canvas_id}", openapi_extra=ANY_PARAMETERS)
async def get_openai_model(canvas_id: str, editing: Editing) -> Json:
    return _model(await editing.canvas(canvas_id))


@router.post("/chat/completions", openapi_extra=ANY_PARAMETERS)
async def complete_chat(asked: CompletionRequest, editing: Editing) -> Response:
    """Run the published revision, or the saved one if none is published."""
    completion = _Completion(editing.cortex, await start_turn(editing, asked))
    if asked.stream:
        with_usage = bool(asked.stream_options and asked.stream_options.include_usage)
        return EventStream(completion.chunks(with_usage))
    async with aclosing(completion.pieces()) as pieces:
        async for _ in pieces:
            pass
    run = await completion.ended()
    message = {"role": "assistant", "content": run.output, "refusal": None}
    return JSONResponse(completion.last("chat.completion", run, message=message) | completion.used)


def _model(canvas: CanvasEntry) -> Json:
    made = int(canvas.created_at.timestamp())
    known = {"id": str(canvas.id), "object": "model", "created": made, "owned_by": "cortex"}
    return known | {"name": canvas.name}  # Chat clients show that.


@dataclass
class _Completion:
    cortex: Services
    order: Order
    usage: Usage = field(default_factory=Usage)
    created: int = field(default_factory=lambda: int(time.time()))

    @property
    def used(self) -> Json:
        return {"usage": self.usage.model_dump(exclude={"cost_usd"})}

    async def pieces(self) -> AsyncGenerator[Piece, None]:
        reply = follow_reply(self.cortex.feed, self.order.id, self.order.graph, may_retract=False)
        async with aclosing(reply):
            async for part in reply:
                if isinstance(part, Piece):
                    yield part
                elif isinstance(part, AgentComplete):
                    self.usage += part.usage
                elif isinstance(part, ApprovalRequested):
                    raise ApprovalPending(
                        f"The run {self.order.id} waits for a person's approval in Cortex."
                    )

    async def ended(self) -> Execution:
        run = await self.cortex.executions.open(self.order.user_id, self.order.id, "viewer")
        if run.status != "completed":
            raise RunFailed(run.error or "The run did not complete.")
        return run

    async def chunks(self, with_usage: bool) -> AsyncGenerator[str, None]:
        # After a worker's death the answer is written anew, and sent words cannot be taken back.
        sent, is_void, is_over = "", False, False
        try:
            yield self._chunk(role="assistant", content="")
            async with aclosing(self.pieces()) as pieces:
                async for piece in pieces:
                    is_void = is_void or (piece.restarts and bool(sent))
                    if piece.text and not is_void:
                        sent += piece.text
                        yield self._chunk(content=piece.text)
            is_over, run = True, await self.ended()
            if not (output := run.output or "").startswith(sent):
                raise RunFailed(f"The answer changed after it had begun. Read the run {run.id}.")
            if rest := output[len(sent) :]:
                yield self._chunk(content=rest)
            yield _line(self.last("chat.completion.chunk", run, delta={}))
            if with_usage:
                yield _line(self._head("chat.completion.chunk") | {"choices": []} | self.used)
        except CortexError as error:
            is_over = True
            yield _line({"error": error_body(error)["error"]})
        finally:
            if not is_over:  # The client has hung up, as its Stop button does.
                with suppress(CortexError):
                    await self.cortex.executions.cancel(self.order.id)
        yield "[DONE]"

    def last(self, kind: str, run: Execution, **said: Json) -> Json:
        choice = {"index": 0, **said, "finish_reason": "length" if run.cut_off else "stop"}
        told = run.model_dump(mode="json", include={"conversation_id", "citations", *MISHAP_FIELDS})
        cortex = told | {"execution_id": str(run.id)}
        return self._head(kind) | {"choices": [choice], "cortex": cortex}

    def _chunk(self, **delta: str) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": None}
        return _line(self._head("chat.completion.chunk") | {"choices": [choice]})

    def _head(self, kind: str) -> Json:
        named = {"id": f"chatcmpl-{self.order.id}", "model": str(self.order.canvas_id)}
        return {**named, "object": kind, "created": self.created}


def _line(chunk: Json) -> str:
    return orjson.dumps(chunk).decode()
