from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from cortex_api.access import Author, Caller, EditablePool, VisiblePool
from cortex_api.http.pages import DEFAULT_LIMIT, MAX_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_core.text import read_id
from cortex_engine.proposals.service import Proposal

router = APIRouter(prefix="/pools/{pool_id}/proposals", tags=["pools"])


class Review(Schema):
    memory_ids: list[str] = Field(min_length=1, max_length=MAX_LIMIT)
    decision: Literal["accept", "reject"]


@router.get("")
async def list_proposals(
    pool: VisiblePool,
    caller: Caller,
    cortex: Cortex,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Proposal]:
    return await cortex.proposals.pending(caller, pool, limit, cursor)


@router.post("", status_code=204)
async def review_proposals(
    pool: EditablePool, review: Review, caller: Caller, author: Author, cortex: Cortex
) -> None:
    ids = [read_id(text, "proposal") for text in review.memory_ids]
    await cortex.proposals.decide(caller, author, pool, ids, accept=review.decision == "accept")
