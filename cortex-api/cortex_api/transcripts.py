"""Finding past runs, and reading what happened in one."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from cortex_api.access import (
    Caller,
    Space,
    Viewing,
    VisibleExecution,
)
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit, Moment
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_engine.conversations.models import ConversationId
from cortex_engine.executions.models import Execution, Search, Status
from cortex_engine.executions.transcripts import TranscriptStep
from cortex_engine.graph.models import Graph, Subject
from cortex_workspace.attachments.models import Attachment

router = APIRouter(prefix="/execution", tags=["transcripts"])


class Setup(Schema):
    """What a run was started with."""

    input: str
    attachments: list[Attachment]  # Those that still exist.
    graph: Graph
    pipelines: dict[UUID, Graph]


@router.get("")
async def list_executions(
    caller: Caller,
    viewing: Viewing,
    cortex: Cortex,
    space: Space,
    canvas_id: str | None = None,
    q: Annotated[str | None, Query(max_length=500)] = None,
    status: Status | None = None,
    subject: Subject = None,
    since: Moment | None = None,
    until: Moment | None = None,
    standalone: bool | None = None,
    conversation_id: ConversationId = None,
    conversation_key: UUID | None = None,
    latest_turns: Annotated[bool, Query(description="Each conversation once")] = False,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Execution]:
    canvas = await viewing.canvas(canvas_id) if canvas_id else None
    wanted = Search(
        space=space,
        canvas_id=canvas.id if canvas else None,
        query=q,
        status=status,
        subject=subject,
        since=since,
        until=until,
        standalone=standalone,
        conversation_id=conversation_id,
        conversation_key=conversation_key,
        latest_turns=latest_turns,
        caller_id=viewing.key_id,
    )
    return await cortex.executions.search(caller.id, wanted, limit, cursor)


@router.get("/{execution_id}/setup")
async def get_setup(execution: VisibleExecution, caller: Caller, cortex: Cortex) -> Setup:
    order = await cortex.transcripts.order(execution.id)
    files = await cortex.attachments.find(caller, order.attachment_ids)
    return Setup(**dict(order), attachments=[files[i] for i in order.attachment_ids if i in files])


@router.get("/{execution_id}/steps")
async def list_steps(
    execution: VisibleExecution, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[TranscriptStep]:
    return await cortex.transcripts.steps(execution.id, limit, cursor)
