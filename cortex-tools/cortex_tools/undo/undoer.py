"""Taking back what one run changed: all of it, or none if any of it has changed since."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID
from zoneinfo import ZoneInfo

from cortex_core.db.connection import Connection, Database
from cortex_core.text import counted
from cortex_memory.interface import MemoryService
from cortex_memory.models import Edit, MemoryVersion, Source
from cortex_tools.changes import log
from cortex_tools.changes.errors import CannotUndo
from cortex_tools.changes.log import Change
from cortex_tools.profile.store import ProfileEntry, Profiles, label_of
from cortex_tools.tasks.models import Project, Task
from cortex_tools.tasks.phrases import differences, from_and_to
from cortex_tools.tasks.service import Tasks

SAID = ("told", "heard")
FACT_CHANGED = "What I remember of that has changed since"


@dataclass(frozen=True)
class Undoer:
    db: Database
    memory: MemoryService
    tasks: Tasks
    profiles: Profiles

    async def undo(self, user_id: UUID, execution_id: UUID, by: Source) -> str:
        """Says what was undone, without any fact's text. After a crash it does what is left."""
        changes = await log.of_runs(self.db, user_id, [execution_id])
        if not changes:
            raise CannotUndo("That changed no task, profile value or fact")
        if not (changes := [change for change in changes if not change.undone]):
            raise CannotUndo("That has been undone already")
        said = [change for change in changes if change.kind in SAID]
        reworded = [change for change in changes if change.kind == "fact"]
        own = [change for change in changes if change not in said + reworded]
        learned = await self._learned(execution_id) if said else []
        wordings = await self._old_wordings(reworded)

        told, zone = [], await self.profiles.time_zone(user_id)
        async with self.db.acquire() as conn, conn.transaction():
            for change in own:
                if not await log.mark_undone(conn, change):
                    raise CannotUndo("That has been undone already")
                told.append(await self._revert(conn, user_id, change, zone))
        for memory_id, text in wordings.items():
            await self.memory.edit([memory_id], Edit(text=text), by)
        if wordings:
            told.append(f"Gave {counted(len(wordings), 'fact')} the earlier wording again.")
        if said:
            await self.memory.undo_run(execution_id, by)
            told += await self._taken_back(learned) or (
                [] if told else ["Took back what you said."]
            )
        for change in reworded + said:
            await log.mark_undone(self.db, change)
        return " ".join(["Undone.", *told])

    async def _learned(self, execution_id: UUID) -> list[UUID]:
        run = await self.memory.run_memory(execution_id)
        firsts = [MemoryVersion(id=fact.id, version=1) for fact in run.added]
        texts = (await self.memory.wording(firsts, [])).memories
        if any(fact.text != texts.get(fact.id, {}).get(1) for fact in run.added):
            raise CannotUndo(FACT_CHANGED)
        if any(it.resolution in ("keep_b", "merge") for it in run.disputed):
            raise CannotUndo("You have since kept that fact in a conflict with another")
        return [fact.id for fact in run.added]

    async def _taken_back(self, learned: list[UUID]) -> list[str]:
        kept = sum(fact.status == "active" for fact in await self.memory.get_many(learned))
        told = [f"Took back {counted(len(learned) - kept, 'fact')}."] if kept < len(learned) else []
        again = f"Kept {counted(kept, 'fact')} that you have since stated or confirmed again."
        return [*told, again] if kept else told

    async def _old_wordings(self, changes: Sequence[Change]) -> dict[UUID, str]:
        """`changes` are newest first."""
        wordings: dict[UUID, str] = {}
        for change in changes:
            before, after = map(MemoryVersion.model_validate, (change.before, change.after))
            texts = (await self.memory.wording([before, after], [])).memories.get(after.id, {})
            old, new = texts.get(before.version), texts.get(after.version)
            now = [
                it.text for it in await self.memory.get_many([after.id]) if it.status == "active"
            ]
            if old is None or not now or wordings.get(after.id, now[0]) not in (old, new):
                raise CannotUndo(FACT_CHANGED)
            wordings[after.id] = old
        return wordings

    async def _revert(self, conn: Connection, user_id: UUID, change: Change, zone: ZoneInfo) -> str:
        if change.kind == "project":
            await self.tasks.projects.revert(conn, project := Project(**change.after))
            return f"Removed the project “{project.name}”."
        if change.kind == "profile":
            old = ProfileEntry(**change.before) if change.before else None
            await self.profiles.revert(conn, user_id, old, new := ProfileEntry(**change.after))
            if old is None:
                return f"Removed your {label_of(new.key)}, “{new.value}”, from the profile."
            return f"Your {label_of(old.key)} is “{old.value}” again."
        before, after = Task(**change.before) if change.before else None, Task(**change.after)
        await self.tasks.revert(conn, user_id, before, after, zone)
        if before is None:
            return f"Removed the task “{after.title}”."
        return f"Changed “{after.title}” back: {from_and_to(differences(after, before, zone))}."
