"""A scheduled run's output, as a new thread that its owner can answer in."""

from cortex_assistant.kit import Kit
from cortex_assistant.threads import repository
from cortex_assistant.threads.service import LAST_TURN
from cortex_core.markdown import escaped, one_line
from cortex_engine.executions import checkpoints
from cortex_engine.executions.models import Execution


async def post_thread(kit: Kit, run: Execution) -> None:
    """Doing it again changes nothing."""
    steps = (await checkpoints.load(kit.db, run.id)).values()
    failed = [step for step in steps if step.outcome == "failed" and step.kind == "tool"]
    notes = [f"**{one_line(step.name)}** was unavailable. {escaped(step.text)}" for step in failed]
    reply = "\n\n".join([run.output or escaped(run.error or "The run had no output."), *notes])
    day = run.created_at.astimezone(await kit.profiles.time_zone(run.user_id))
    title = f"{run.canvas_name}, {day:%a} {day.day} {day:%b}"
    async with kit.db.acquire() as conn, conn.transaction():
        thread = await repository.touch(conn, run.user_id, f"run-{run.id}", title)
        if not await repository.turns_before(conn, thread.id, LAST_TURN, 1):
            turn_id = await repository.add_turn(conn, thread.id, None)
            await repository.change_turn(conn, turn_id, reply=reply, execution_id=run.id)
