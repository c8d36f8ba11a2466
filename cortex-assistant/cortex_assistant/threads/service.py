"""Finding, reading and deleting threads."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from cortex_assistant.plan_graph import graph_of
from cortex_assistant.threads import repository
from cortex_assistant.threads.aftermath import Aftermath, raised
from cortex_assistant.threads.models import ShownStep, StoredThread, StoredTurn, Thread, Turn
from cortex_assistant.threads.turn_updates import Settler
from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor, read_number
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.markdown import escaped
from cortex_core.schema import Page
from cortex_engine.approvals import repository as approvals
from cortex_engine.executions import removal
from cortex_memory.models import Source
from cortex_tools.changes.errors import CannotUndo
from cortex_tools.memory.assistant_pools import AssistantPools
from cortex_tools.undo.undoer import Undoer
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.canvases.service import Canvases

LAST_TURN = 2**63 - 1
TITLE_CHARS = 60


@dataclass(frozen=True)
class Threads:
    db: Database
    settler: Settler
    pools: AssistantPools
    canvases: Canvases

    async def open(self, user: User, name: str) -> StoredThread:
        if thread := await repository.by_name(self.db, user.id, name):
            return thread
        raise NotFound("thread")

    async def page(self, user: User, limit: int, cursor: str | None) -> Page[Thread]:
        rows = await repository.newest(self.db, user.id, read_cursor(cursor), limit + 1)
        page = page_of(rows, limit, lambda thread: (thread.updated_at, thread.id))
        return Page(items=[thread.shown() for thread in page.items], next_cursor=page.next_cursor)

    async def turns(self, thread: StoredThread, limit: int, cursor: str | None) -> Page[Turn]:
        await self.settler.settle(thread)
        before = read_number(cursor, LAST_TURN, LAST_TURN)
        rows = await repository.turns_before(self.db, thread.id, before, limit + 1)
        more = str(rows[limit - 1].id) if len(rows) > limit else None
        return Page(items=await self.shown(thread, rows[:limit]), next_cursor=more)

    async def shown(self, thread: StoredThread, turns: Sequence[StoredTurn]) -> list[Turn]:
        ids = [approval_id for turn in turns for approval_id in turn.approval_ids]
        asked = await approvals.by_ids(self.db, thread.user_id, ids) if ids else []
        asked.sort(key=lambda approval: approval.created_at)
        since = await Aftermath.of(self.pools, self.settler.actions.memory, thread.user_id, turns)
        return [
            Turn(
                **dict(turn) | {"reply": _reply(turn, raised(since.conflicts_of(turn)))},
                lead=turn.reply,
                steps=_steps(turn),
                approvals=[approval for approval in asked if approval.id in turn.approval_ids],
                conflicts=since.conflicts_of(turn),
                undo=since.undo_of(turn),
            )
            for turn in turns
        ]

    async def undo(self, thread: StoredThread, turn_id: int, undoer: Undoer, by: Source) -> Turn:
        """A new turn says what was undone, so that the models know it too."""
        await self.settler.settle(thread)
        turn = await repository.turn(self.db, thread.id, turn_id)
        if turn is None:
            raise NotFound("turn")
        told = await take_back(thread, turn, undoer, by)
        async with self.db.acquire() as conn, conn.transaction():
            new_id = await repository.add_turn(conn, thread.id, None)
            await repository.change_turn(conn, new_id, reply=escaped(told))
            telling = await repository.turn(conn, thread.id, new_id)
        assert telling is not None
        return (await self.shown(thread, [telling]))[0]

    async def rename(self, thread: StoredThread, title: str) -> Thread:
        await repository.rename(self.db, thread.id, title)
        return thread.model_copy(update={"title": title}).shown()

    async def keep(self, user: User, thread: StoredThread, turn_id: int) -> StoredCanvas:
        """The turn's plan, as a canvas of the person's own."""
        turn = await repository.turn(self.db, thread.id, turn_id)
        if turn is None:
            raise NotFound("turn")
        if turn.plan is None or not turn.plan.steps:
            raise InvalidRequest("This turn had no steps to put on a canvas.")
        pool, text = await self.pools.of(user.id), turn.text or ""
        graph = graph_of(turn.plan, pool.pool_id, text, learning=False)
        return await self.canvases.create(
            user, None, title_from(text) or thread.title, graph.document()
        )

    async def delete(self, thread: StoredThread) -> None:
        """With its runs, so that none of them acts afterwards. What was remembered stays."""
        pool = await self.pools.of(thread.user_id)
        await removal.delete_labelled(self.db, pool.canvas_id, thread.name)
        await repository.delete(self.db, thread.id)

    async def forget(self, user_id: UUID) -> None:
        """A deleted account keeps its row, so nothing here goes by itself."""
        threads = "DELETE FROM cortex.conversations WHERE user_id = $1 AND canvas_id IS NULL"
        await self.db.execute(threads, user_id)
        for table in ("changes", "tasks", "projects", "profile_entries"):
            await self.db.execute(f"DELETE FROM cortex.{table} WHERE user_id = $1", user_id)


async def take_back(thread: StoredThread, turn: StoredTurn, undoer: Undoer, by: Source) -> str:
    """Says what was undone. Raises `CannotUndo`."""
    if turn.reply is None:
        raise CannotUndo("That is still under way")
    if turn.plan is None or turn.execution_id is None:
        raise CannotUndo("That changed no task, profile value or fact")
    return await undoer.undo(thread.user_id, turn.execution_id, by)


def title_from(text: str) -> str:
    line = " ".join(text[: 4 * TITLE_CHARS].split())
    return line if len(line) <= TITLE_CHARS else f"{line[:TITLE_CHARS].rsplit(' ', 1)[0]}…"


def _reply(turn: StoredTurn, conflicts: list[str]) -> str | None:
    if turn.reply is None:
        return None
    return "\n\n".join(filter(None, [turn.reply, *conflicts, turn.asking])).strip()


def _steps(turn: StoredTurn) -> list[ShownStep]:
    return [
        ShownStep(
            id=step.id,
            title=step.title,
            tool=step.tool,
            is_answer=step.tool is None and step.shown,
            status=turn.outcomes.get(step.id, "pending"),
        )
        for step in (turn.plan.steps if turn.plan else ())
    ]
