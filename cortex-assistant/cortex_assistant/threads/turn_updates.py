"""Bringing turns up to date with their runs.

No process has to watch a run for this: whoever next reads the thread does it. So a reply is not
lost with the server that took the message, and a decision made elsewhere is told here too.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from cortex_assistant.plan import Plan
from cortex_assistant.threads import repository
from cortex_assistant.threads.models import StoredThread, StoredTurn
from cortex_assistant.threads.replies import RunState, asking_about
from cortex_core.db.connection import Database
from cortex_core.db.notifications import Notifications
from cortex_core.errors import NotFound
from cortex_engine.approvals import repository as approvals
from cortex_engine.executions import checkpoints, topics
from cortex_engine.executions import repository as executions
from cortex_engine.executions.ledger import ActionLog
from cortex_engine.executions.models import Execution

MOST_ACTIONS = 200
LOOK_ANYWAY_SECONDS = 0.1  # A run that begins to wait announces nothing.
LOST = "I was interrupted before I could do anything. Please say that again."
GONE = "The run for this message has been deleted."


@dataclass(frozen=True)
class Settler:
    db: Database
    notifications: Notifications
    actions: ActionLog

    async def settle(self, thread: StoredThread) -> None:
        for turn in await repository.unsettled(self.db, thread.id):
            await self._settle(thread, turn)

    async def answered(self, thread: StoredThread, turn_id: int, seconds: float) -> StoredTurn:
        """Wait until the turn has its reply, or the time is up."""
        news, deadline = asyncio.Event(), time.monotonic() + seconds
        turn = await repository.turn(self.db, thread.id, turn_id)
        topic = topics.events_of(turn.execution_id) if turn and turn.execution_id else ""
        with self.notifications.subscribe(topic, news.set):
            while turn and turn.reply is None and time.monotonic() < deadline:
                news.clear()
                if not (turn.open and await self._settle(thread, turn)):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(news.wait(), LOOK_ANYWAY_SECONDS)
                turn = await repository.turn(self.db, thread.id, turn_id)
        if turn is None:
            raise NotFound("thread")
        return turn

    async def _settle(self, thread: StoredThread, turn: StoredTurn) -> bool:
        """Say whether anything changed."""
        run = await self._run(thread.user_id, turn.execution_id)
        if run is None:
            reply = turn.reply or (GONE if turn.execution_id else LOST)
            await repository.change_turn(self.db, turn.id, reply=reply, open=False)
            return True
        if run.status in ("queued", "running"):
            return False
        turns = await repository.of_run(self.db, run.id)
        standing = await self._standing(turns[0].plan or Plan(), run)
        if await self._run(thread.user_id, run.id) != run:  # It was woken while being read.
            return False

        news = standing.news({key for earlier in turns for key in earlier.reported})
        reply = "\n\n".join(dict.fromkeys(filter(None, news.values())))
        asked = [approval.id for approval in standing.pending]
        has_news = turn.reply is None or reply or set(asked) - set(turn.approval_ids)
        if not has_news and run.status == "waiting":
            return False
        async with self.db.acquire() as conn, conn.transaction():
            if not await repository.take(conn, turn):
                return True
            await repository.change_turn(conn, turns[0].id, outcomes=standing.outcomes)
            if has_news:
                unasked = turn.reply is not None
                await repository.change_turn(
                    conn,
                    await repository.add_turn(conn, thread.id, None) if unasked else turn.id,
                    execution_id=run.id,
                    reply=reply or ("" if asked else "There is nothing more to tell."),
                    asking=asking_about(standing.pending),
                    reported=list(news),
                    approval_ids=asked,
                    open=run.status == "waiting",
                )
        return True

    async def _run(self, user_id: UUID, execution_id: UUID | None) -> Execution | None:
        return await executions.by_id(self.db, user_id, execution_id) if execution_id else None

    async def _standing(self, plan: Plan, run: Execution) -> RunState:
        actions = await self.actions.page(run.user_id, run.id, MOST_ACTIONS, None)
        asked = await approvals.of_runs(self.db, [run.id])
        return RunState(
            plan,
            run,
            await checkpoints.load(self.db, run.id),
            {action.path: action for action in actions.items},
            [approval for approval in asked if approval.status == "pending"],
        )
