"""Rewording, refiling, recategorising, retiring and restoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from cortex_core.errors import NotFound
from cortex_memory.conflicts.gate import Gate
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.models import Edit, Memory, Source
from cortex_memory.store import changes, copies, memories, scopes, vectors
from cortex_memory.store.changes import Cause
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.scopes import Locked


@dataclass(frozen=True)
class Editor:
    db: Database
    embedder: Embedder
    gate: Gate

    async def edit(self, memory_ids: Sequence[UUID], edit: Edit, by: Source) -> list[Memory]:
        vector = None if edit.text is None else (await self.embedder.embed([edit.text]))[0]
        return await self.db.run(self._edit, memory_ids, edit, vector, Cause(by.name))

    def _edit(
        self,
        conn: Connection,
        memory_ids: Sequence[UUID],
        edit: Edit,
        vector: Vectors | None,
        cause: Cause,
    ) -> list[Memory]:
        with scopes.transaction(conn):
            vectors.require_model(conn, self.embedder.name)
            locked = scopes.lock_holders(conn, memory_ids)
            if len(memories.by_id(conn, memory_ids)) < len(set(memory_ids)):
                raise NotFound("memory")
            found = memories.by_id(conn, memories.unfolded(conn, memory_ids))
            if edit.subject is not None:  # Agents' private copies go along.
                private = copies.of(conn, list(found))
                holders = scopes.lock_holders(conn, private)
                for copy in memories.listed(conn, private):
                    _apply(conn, holders[copy.scope], copy, Edit(subject=edit.subject), None, cause)
            for scope in locked.values():
                held = [memory for memory in found.values() if memory.scope == scope.key]
                changed = [m.id for m in held if _apply(conn, scope, m, edit, vector, cause)]
                self.gate.check(conn, scope, changed)
            return memories.listed(conn, found)


def _apply(
    conn: Connection,
    scope: Locked,
    memory: Memory,
    edit: Edit,
    vector: Vectors | None,
    cause: Cause,
) -> bool:
    """Say whether the memory now claims something that has not been checked."""
    confirmed = False
    if edit.status == "retired" and memory.status != "retired":
        changes.end(conn, scope, memory.id, "retired", cause)
    if edit.text and vector is not None and edit.text != memory.text:
        changes.reword(conn, scope, memory.id, edit.text, vector, cause)
        confirmed = True
    if edit.subject is not None and (edit.subject or None) != memory.subject:
        changes.refile(conn, scope, memory.id, edit.subject or None, cause)
        confirmed = True
    if edit.category and edit.category != memory.category:
        changes.recategorise(conn, memory.id, edit.category, cause)
    if edit.metadata is not None:
        changes.set_metadata(conn, memory.id, edit.metadata)
    if edit.status == "active" and memory.status != "active":
        changes.restore(conn, scope, memory.id, cause)
        confirmed = True
    if confirmed or edit.still_true:
        changes.confirm(conn, memory.id)
    return confirmed and (edit.status or memory.status) == "active"
