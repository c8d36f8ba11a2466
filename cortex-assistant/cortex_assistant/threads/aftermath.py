"""What has come of a thread's turns since: whether they can be undone, and their conflicts.

It is read afresh each time and never stored, so a conflict that is found after the reply is raised
too, and an erased fact leaves no copy.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self
from uuid import UUID

from cortex_assistant.threads.models import StoredTurn, UndoState
from cortex_core.errors import CortexError
from cortex_core.markdown import one_line
from cortex_memory.interface import MemoryService
from cortex_memory.models import Conflict, Listing
from cortex_memory.scopes import Scope
from cortex_tools.changes import log
from cortex_tools.changes.log import Change
from cortex_tools.memory.assistant_pools import AssistantPools
from cortex_tools.memory.tools import EVENT

MOST_RECENT = 100  # Of the pool's facts, of its open conflicts and of its settled ones.


@dataclass
class Aftermath:
    changes: list[Change]  # Newest first.
    conflicts: list[Conflict] = field(default_factory=list)
    taught: set[UUID | None] = field(default_factory=set)  # The runs that gave facts.

    @classmethod
    async def of(
        cls,
        pools: AssistantPools,
        memory: MemoryService,
        user_id: UUID,
        turns: Sequence[StoredTurn],
    ) -> Self:
        runs = [turn.execution_id for turn in turns if turn.execution_id and _is_told(turn)]
        aftermath = cls(await log.of_runs(pools.db, user_id, runs) if runs else [])
        if {change.kind for change in aftermath.changes} & {"fact", "told", "heard"}:
            with suppress(CortexError):  # A thread can be read while memory is away.
                await aftermath._ask(memory, (await pools.of(user_id)).scope)
        return aftermath

    async def _ask(self, memory: MemoryService, pool: Scope) -> None:
        for resolved in (False, True):
            page = await memory.list_conflicts(pool, MOST_RECENT, None, resolved)
            self.conflicts += [it for it in page.items if it.resolution != "lapsed"]
        if any(change.kind == "heard" for change in self.changes):
            facts = await memory.list_memories(Listing(scope=pool, limit=MOST_RECENT))
            self.taught = {it.source.execution_id for it in facts.items if it.category != EVENT}

    def undo_of(self, turn: StoredTurn) -> UndoState | None:
        changes = [it for it in self.changes if it.execution_id == turn.execution_id]
        if not (changes and _is_told(turn)):
            return None
        if all(change.undone for change in changes):
            return "done"
        changed = turn.execution_id in self.taught or any(it.kind != "heard" for it in changes)
        return "possible" if changed else None

    def conflicts_of(self, turn: StoredTurn) -> list[Conflict]:
        if not _is_told(turn):
            return []
        return [it for it in self.conflicts if self._cause(it) == turn.execution_id]

    def _cause(self, conflict: Conflict) -> UUID | None:
        """The run that last reworded one of its facts, or else the one that gave the newer."""
        sides = {str(conflict.a.id), str(conflict.b.id)}
        for change in self.changes:
            is_earlier = conflict.created_at and change.created_at <= conflict.created_at
            if change.kind == "fact" and is_earlier and change.after["id"] in sides:
                is_last = change.created_at >= conflict.b.created_at
                return change.execution_id if is_last else conflict.b.source.execution_id
        return conflict.b.source.execution_id


def _is_told(turn: StoredTurn) -> bool:
    """Later turns of a run only decide its actions."""
    return turn.plan is not None and turn.reply is not None


def raised(conflicts: Sequence[Conflict]) -> list[str]:
    """For a client that shows only the reply's text."""
    return [
        f"Two things that I remember disagree: “{one_line(it.a.text)}” and "
        f"“{one_line(it.b.text)}” Both stand until you settle it."
        for it in conflicts
        if it.resolution is None
    ]
