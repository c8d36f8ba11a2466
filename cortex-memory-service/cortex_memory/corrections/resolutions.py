"""A person's decision on a conflict, and taking it back."""

from dataclasses import dataclass
from uuid import UUID

from cortex_core.errors import NotFound
from cortex_core.providers.chat import MemoryModels
from cortex_core.providers.meter import metered
from cortex_memory.conflicts import inbox
from cortex_memory.conflicts.gate import Gate
from cortex_memory.corrections import merge_drafts
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.errors import AlreadyResolved, CannotUndo
from cortex_memory.limits import checked_text
from cortex_memory.models import Action, Conflict, Memory, MergeDraft, Source
from cortex_memory.store import changes, conflict_rows, scopes, sources, usage, vectors
from cortex_memory.store.changes import Cause
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.mem0_adapter import EmbeddedFact, Mem0
from cortex_memory.store.scopes import Locked


@dataclass(frozen=True)
class Resolver:
    db: Database
    mem0: Mem0
    embedder: Embedder
    models: MemoryModels
    gate: Gate

    async def draft_merge(self, conflict_id: UUID) -> MergeDraft:
        conflict = await self.db.run(_get, conflict_id)
        if conflict.resolution:
            raise AlreadyResolved
        with metered() as spent:
            draft = await merge_drafts.draft(self.models, conflict)
        await self.db.run(usage.record, spent, conflict.b.scope, conflict.b.id, None)
        return draft

    async def resolve(
        self, conflict_id: UUID, action: Action, text: str | None, by: Source
    ) -> Conflict:
        if action != "merge":
            return await self.db.run(_decide, conflict_id, action, Cause(by.name))
        text = (await self.draft_merge(conflict_id)).text if text is None else checked_text(text)
        [vector] = await self.embedder.embed([text])
        return await self.db.run(self._merge, conflict_id, text, vector, Cause(by.name))

    async def undo(self, conflict_id: UUID, by: Source) -> Conflict:
        return await self.db.run(self._undo, conflict_id, Cause(by.name))

    def _merge(
        self, conn: Connection, conflict_id: UUID, text: str, vector: Vectors, cause: Cause
    ) -> Conflict:
        self.mem0.load()
        with scopes.transaction(conn):
            vectors.require_model(conn, self.embedder.name)
            scope, conflict = _lock_open(conn, conflict_id)
            a, b = conflict.a, conflict.b
            category = b.category if a.category == "general" else a.category
            # Under the subject if either has one, since the text may hold that subject's details.
            draft = EmbeddedFact(
                text,
                vector,
                a.subject or b.subject,
                category,
                b.created_at,
                valid_from=b.valid_from,
            )
            merged = self.mem0.add(conn, scope, draft, None)
            changes.mark_as_merge(conn, merged, cause)
            changes.confirm(conn, merged)
            conflict_rows.close(conn, conflict_id, "merge", merged, cause.person)
            for side in (a, b):
                sources.inherit(conn, scope, merged, side.id)
                if _may_end(conflict, side):
                    changes.end(conn, scope, side.id, "merged", cause, merged)
            self.gate.check(conn, scope, [merged])
            return _get(conn, conflict_id)

    def _undo(self, conn: Connection, conflict_id: UUID, cause: Cause) -> Conflict:
        with scopes.transaction(conn):
            scope, conflict = _lock(conn, conflict_id)
            if not conflict.can_undo:
                raise CannotUndo(_why_not(conflict))
            if conflict.merged_id:
                changes.end(conn, scope, conflict.merged_id, "undone", cause)
            ended = [side.id for side in (conflict.a, conflict.b) if side.status != "active"]
            for memory_id in ended:
                changes.restore(conn, scope, memory_id, cause)
            conflict_rows.reopen(conn, conflict_id)
            self.gate.check(conn, scope, ended)
            return _get(conn, conflict_id)


def _decide(conn: Connection, conflict_id: UUID, action: Action, cause: Cause) -> Conflict:
    with scopes.transaction(conn):
        scope, conflict = _lock_open(conn, conflict_id)
        conn.execute(
            "UPDATE cortex.memories SET needs_review = false WHERE id = ANY(%s) AND needs_review",
            ([conflict.a.id, conflict.b.id],),
        )
        if action == "dismiss":
            conflict_rows.close(conn, conflict_id, action, None, cause.person)
        else:
            a, b = conflict.a, conflict.b
            winner, loser = (a, b) if action == "keep_a" else (b, a)
            conflict_rows.close(conn, conflict_id, action, winner.id, cause.person)
            if _may_end(conflict, loser):
                changes.end(conn, scope, loser.id, "retired", cause, winner.id)
                if action == "keep_b" and conflict.kind == "update":
                    changes.hold_until_successor(conn, loser.id)
        return _get(conn, conflict_id)


def _may_end(conflict: Conflict, side: Memory) -> bool:
    """A decision about one subject leaves the general memory standing for all the others."""
    return conflict.exception_for is None or side.subject is not None


def _why_not(conflict: Conflict) -> str:
    if conflict.resolution is None:
        return "This conflict is open, so there is nothing to undo."
    if conflict.resolution == "lapsed":
        return "Nobody decided this conflict: it lapsed when one of its facts changed."
    return (
        "One of these facts has changed since. Undo that change first, or restore the memory "
        "that you want from the list."
    )


def _get(conn: Connection, conflict_id: UUID) -> Conflict:
    conflict = inbox.get(conn, conflict_id)
    if conflict is None:
        raise NotFound("conflict")
    return conflict


def _lock(conn: Connection, conflict_id: UUID) -> tuple[Locked, Conflict]:
    scope = scopes.lock_existing(conn, _get(conn, conflict_id).a.scope)
    if scope is None:
        raise NotFound("conflict")
    return scope, _get(conn, conflict_id)  # As whoever held the lock before has left it.


def _lock_open(conn: Connection, conflict_id: UUID) -> tuple[Locked, Conflict]:
    scope, conflict = _lock(conn, conflict_id)
    if conflict.resolution:
        raise AlreadyResolved
    return scope, conflict
