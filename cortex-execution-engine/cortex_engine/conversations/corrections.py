"""What is corrected or erased in memory must not come back through a conversation's history."""

from collections.abc import Sequence
from typing import Any

from cortex_core.db.connection import Queries
from cortex_engine.conversations.models import Exchange
from cortex_memory.interface import MemoryService
from cortex_memory.message_models import PastTurn
from cortex_memory.models import MemoryVersion


async def with_corrections(
    db: Queries, memory: MemoryService, turns: Sequence[Exchange]
) -> list[Exchange]:
    rows = await db.fetch(
        """
        SELECT execution_id, coalesce(body -> 'said', '[]') AS said,
            coalesce(body -> 'answers', '[]') AS answers, coalesce(body -> 'found', '[]') AS found,
            jsonb_path_query_array(body, '$.prompt.user[*].memory')
                || jsonb_path_query_array(body, '$.prompt.user[*].message') AS recalled
        FROM cortex.checkpoints
        WHERE execution_id = ANY($1) AND body ?| ARRAY['said', 'found', 'recalled']
        """,
        [turn.execution_id for turn in turns if turn.execution_id],
    )
    if not rows:
        return list(turns)
    ties: dict[object, dict[str, list[Any]]] = {}
    for row in rows:
        own = ties.setdefault(
            row["execution_id"], {"said_ids": [], "reply_ids": [], "recalled": []}
        )
        own["said_ids"] += [id_ for id_ in row["said"] if id_ not in row["answers"]]
        own["reply_ids"] += row["answers"]
        own["recalled"] += [MemoryVersion(id=id_, version=n) for id_, n in row["recalled"]]
        own["recalled"] += row["found"]
    past = [PastTurn(said=it.said, reply=it.reply, **ties.get(it.execution_id, {})) for it in turns]
    return [
        turn.model_copy(update={"said": said, "reply": reply})
        for turn, (said, reply) in zip(turns, await memory.correct_turns(past), strict=True)
    ]
