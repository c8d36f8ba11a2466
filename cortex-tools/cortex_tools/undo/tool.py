"""The tool for "undo that"."""

from dataclasses import dataclass
from uuid import UUID

from cortex_engine.tools.tool import Arguments, Call, Receipt, Tool
from cortex_tools.changes import log
from cortex_tools.changes.errors import CannotUndo
from cortex_tools.undo.undoer import Undoer

MOST_RUNS = 20
# The earlier runs of this thread or canvas that tried to change something, the latest first.
ATTEMPTS = """
    SELECT run.id, bool_or(call.effect = 'outside' AND call.status <> 'rejected') AS went_outside,
        bool_and(change.kind IS NOT DISTINCT FROM 'heard') AS only_heard,
        bool_or(change.kind <> 'heard') IS TRUE AS changed
    FROM cortex.executions this
    JOIN cortex.executions run ON (run.canvas_id, run.user_id) = (this.canvas_id, this.user_id)
        AND (run.label, run.subject) IS NOT DISTINCT FROM (this.label, this.subject)
        AND run.created_at < this.created_at
    JOIN cortex.tool_calls call ON call.execution_id = run.id
    LEFT JOIN cortex.changes change ON change.id = call.id
    WHERE this.id = $1 AND call.effect <> 'read' AND call.tool <> $2
    GROUP BY run.id ORDER BY run.created_at DESC LIMIT $3
"""


@dataclass(frozen=True)
class UndoLast(Tool[Arguments]):
    """It takes no arguments, and never reaches past the last attempt to an older change."""

    undoer: Undoer

    name = "undo_last"
    title = "Undo"
    description = "Undo the last change to tasks, the profile or memory in this thread or canvas."
    arguments = Arguments
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Arguments) -> Receipt:
        if "run" in call.notes:
            run_id = UUID(call.notes["run"])
            if all(it.undone for it in await log.of_runs(self.undoer.db, call.user_id, [run_id])):
                return Receipt(summary="Undone.", data={"execution_id": str(run_id)})
        else:
            run_id = await self._last(call)
            await call.note({"run": str(run_id)})
        told = await self.undoer.undo(call.user_id, run_id, call.source)
        return Receipt(summary=told, data={"execution_id": str(run_id)})

    async def _last(self, call: Call) -> UUID:
        db, memory = self.undoer.db, self.undoer.memory
        for run in await db.fetch(ATTEMPTS, call.source.execution_id, self.name, MOST_RUNS):
            if run["only_heard"]:  # Most remarks hold no fact, and are not what is meant.
                learned = await memory.run_memory(run["id"])
                if not (learned.added or learned.learning_pending):
                    continue
            elif run["went_outside"] and not run["changed"]:
                raise CannotUndo("What was sent, booked or cancelled cannot be taken back here")
            changes = await log.of_runs(db, call.user_id, [run["id"]])
            if not changes:
                raise CannotUndo("Your last request changed no task, profile value or fact")
            if all(change.undone for change in changes):
                raise CannotUndo("The last change has been undone already")
            return UUID(str(run["id"]))
        raise CannotUndo("No task, profile value or fact has been changed here")
