"""A scheduled run's output, as a new thread that its owner can answer in."""

from uuid import UUID

from cortex_assistant.threads import repository
from cortex_assistant.threads.service import LAST_TURN
from cortex_core.db.connection import Queries
from cortex_core.markdown import escaped, one_line
from cortex_engine.executions.models import Execution
from cortex_tools.kit import Kit


async def post_thread(kit: Kit, run: Execution) -> None:
    """Doing it again changes nothing."""
    notes = [
        f"**{one_line(it.name)}** was unavailable. {escaped(it.message)}" for it in run.failures
    ]
    reply = "\n\n".join([run.output or escaped(run.error or "The run had no output."), *notes])
    day = run.created_at.astimezone(await kit.profiles.time_zone(run.user_id))
    title = f"{run.canvas_name}, {day:%a} {day.day} {day:%b}"
    async with kit.db.acquire() as conn, conn.transaction():
        thread = await repository.touch(conn, run.user_id, _name(run.id), title)
        if not await repository.turns_before(conn, thread.id, LAST_TURN, 1):
            turn_id = await repository.add_turn(conn, thread.id, None)
            await repository.change_turn(conn, turn_id, reply=reply, execution_id=run.id)


async def forget_threads(db: Queries, execution_ids: list[UUID]) -> None:
    """Those that these runs opened, with all that was said in them since."""
    await db.execute(
        "DELETE FROM cortex.conversations WHERE name = ANY($1) AND canvas_id IS NULL",
        [_name(id_) for id_ in execution_ids],
    )


def _name(execution_id: UUID) -> str:
    return f"run-{execution_id}"
