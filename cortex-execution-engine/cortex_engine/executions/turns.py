"""Runs as the turns of a conversation: numbered as they arrive, and let in one at a time."""

from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.errors import CortexError, TooManyRequests
from cortex_engine.executions import queue
from cortex_engine.executions.models import Order
from cortex_memory.models import ANONYMOUS

MOST_IN_LINE = 100
IN_LINE = "status = 'queued' AND workflow_id IS NULL"


class OtherSubject(CortexError):
    status = 409
    code = "other_subject"

    def __init__(self) -> None:
        super().__init__("This conversation is about another subject. Use a new conversation_id.")


async def join(conn: Connection, order: Order) -> Order:
    """Make the run the next turn of the conversation that it names, which begins if it is new.

    A turn that names no subject has the conversation's. History that it brings takes up numbers.
    Trials talk apart, under a name that begins with a space, as no real one does.
    """
    brought = len(order.conversation.history) if order.conversation else 0
    name = f" {order.conversation_id}" if order.trial else order.conversation_id
    [row] = await conn.fetch(
        """
        INSERT INTO cortex.conversations AS it
            (canvas_id, user_id, caller_id, name, subject, last_turn)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (canvas_id, coalesce(caller_id, user_id), name) WHERE canvas_id IS NOT NULL
        DO UPDATE SET last_turn = it.last_turn + $6, updated_at = clock_timestamp()
        RETURNING id, subject, last_turn, (
            SELECT count(*) FROM cortex.executions
            WHERE conversation_key = it.id AND ended_at IS NULL) AS unfinished
        """,
        *(order.canvas_id, order.user_id, order.caller_id, name),
        *(order.subject, 1 + brought),
    )
    is_named = order.subject and not order.subject.startswith(ANONYMOUS)
    if is_named and order.subject != row["subject"]:
        raise OtherSubject
    if row["unfinished"] >= MOST_IN_LINE:
        raise TooManyRequests(f"{MOST_IN_LINE} turns of this conversation are waiting already.", 5)
    # An outsider's words never become general memory, also where a member began the conversation.
    subject = row["subject"] or order.subject
    return order.model_copy(
        update={"conversation_key": row["id"], "turn": row["last_turn"], "subject": subject}
    )


async def admit(conn: Connection, conversation_key: UUID) -> None:
    """Start the first turn in line, unless another is under way or waits for a person."""
    locked = "SELECT FROM cortex.conversations WHERE id = $1 FOR NO KEY UPDATE"
    await conn.execute(locked, conversation_key)
    unfinished = "FROM cortex.executions WHERE conversation_key = $1 AND ended_at IS NULL"
    if next_id := await conn.fetchval(
        f"""
        SELECT id {unfinished} AND NOT EXISTS (SELECT {unfinished} AND NOT ({IN_LINE}))
        ORDER BY turn, created_at LIMIT 1 FOR NO KEY UPDATE
        """,
        conversation_key,
    ):
        await queue.resume(conn, next_id)


async def conversations_in_line(db: Queries) -> list[UUID]:
    """Those whose next turn nobody has let in, as after a crash between two."""
    rows = await db.fetch(
        f"""
        SELECT conversation_key FROM cortex.executions
        WHERE ended_at IS NULL AND conversation_key IS NOT NULL AND batch_id IS NULL
        GROUP BY conversation_key HAVING bool_and({IN_LINE})
        """
    )
    return [row["conversation_key"] for row in rows]
