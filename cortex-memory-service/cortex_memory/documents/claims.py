"""Holding agents' claims against the documents.

A sentence that contradicts one becomes a fact of the document's, so that the two meet in the inbox
like any other pair. That fact ends with its passage.
"""

from dataclasses import dataclass, replace
from uuid import UUID

import numpy as np
from psycopg.rows import DictRow

from cortex_core.providers.errors import MalformedReply
from cortex_memory.conflicts.checker import Checker
from cortex_memory.facts.echoes import has_same_figures
from cortex_memory.facts.statements import statements_of
from cortex_memory.facts.writer import Writer
from cortex_memory.models import Memory, Passage, Source
from cortex_memory.recall.cache import IndexCache
from cortex_memory.store import conflict_rows, memories, passages, scopes, sources, vectors
from cortex_memory.store.conflict_checks import Check
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.mem0_adapter import EmbeddedFact
from cortex_memory.store.queues import Table
from cortex_memory.store.scopes import Locked

MOST_PASSAGES = 3
MOST_JUDGED = 2
RELATED = 0.5  # The cosine below which a sentence is about something else.
DIFFERS = "The document says otherwise."  # A claim can tell of a change, and cannot make one.


@dataclass(frozen=True)
class Task:
    id: int
    execution_id: UUID | None
    claim: Memory | None  # None if it is no longer only an agent's, or no longer active.


@dataclass(frozen=True)
class Rival:
    passage: Passage
    draft: EmbeddedFact
    check: Check


@dataclass(frozen=True)
class ClaimChecker:
    db: Database
    cache: IndexCache
    checker: Checker
    writer: Writer
    table: Table = "memory_claim_checks"
    lane: str = "scope"

    def load(self, conn: Connection, head: DictRow, local: bool) -> dict[int, Task]:
        found = memories.listed(conn, [head["memory_id"]])
        claim = next((it for it in found if (it.basis, it.status) == ("agent", "active")), None)
        return {head["id"]: Task(head["id"], head["execution_id"], claim)}

    async def do(self, items: list[Task]) -> None:
        for task in items:
            rivals = await self._rivals(task, task.claim) if task.claim else []
            verdicts = await self.checker.judge([it.check for it in rivals]) if rivals else {}
            if len(verdicts) < len(rivals):
                raise MalformedReply("The memory model gave no verdict on a claim; try another.")
            clashes = [
                (rival, verdict.reason if verdict.relation == "contradiction" else DIFFERS)
                for rival in rivals
                if (verdict := verdicts[rival.check]).relation in ("contradiction", "update")
            ]
            is_stated = any(verdict.relation == "same" for verdict in verdicts.values())
            await self.db.run(self._finish, task, [] if is_stated else clashes[:1])

    async def when_idle(self) -> bool:
        return False

    async def _rivals(self, task: Task, claim: Memory) -> list[Rival]:
        """The sentences nearest to the claim, unless the nearest has its very figures."""
        embedder = self.writer.embedder
        own = await embedder.embed([claim.text])

        def near(conn: Connection) -> list[Passage]:
            with self.cache.passages(conn, claim.scope) as index:
                found = index.search(claim.text, own, claim.subject, None, MOST_PASSAGES)
            return passages.listed(conn, list(found))

        said = [(it, text) for it in await self.db.run(near) for text in statements_of(it)]
        if not said:
            return []
        embedded = await embedder.embed([text for _, text in said])
        cosines = embedded @ own[0]
        nearest = [int(at) for at in np.argsort(-cosines)[:MOST_JUDGED] if cosines[at] >= RELATED]
        if nearest and has_same_figures(claim.text, said[nearest[0]][1]):
            return []
        rivals = []
        for at in nearest:
            passage, text = said[at]
            category = await self.writer.categories.of(embedded[at])
            draft = EmbeddedFact(
                text, embedded[at], passage.subject, category, passage.at, basis="document"
            )
            check = Check(
                *(at, claim.scope, passage.id, 1, text, passage.at),
                *(claim.id, claim.version, claim.text, claim.created_at),
                same_subject=passage.subject == claim.subject,
                similarity=min(float(cosines[at]), 1),
                execution_id=task.execution_id,
                with_retired=False,
            )
            rivals.append(Rival(passage, draft, check))
        return rivals

    def _finish(self, conn: Connection, task: Task, clashes: list[tuple[Rival, str]]) -> None:
        self.writer.mem0.load()
        with scopes.transaction(conn):
            vectors.require_model(conn, self.writer.embedder.name)
            scope = scopes.lock_existing(conn, task.claim.scope) if clashes and task.claim else None
            done = "DELETE FROM cortex.memory_claim_checks WHERE id = %s"
            if conn.execute(done, (task.id,)).rowcount and scope:
                for rival, reason in clashes:
                    self._open(conn, scope, rival, reason)

    def _open(self, conn: Connection, scope: Locked, rival: Rival, reason: str) -> None:
        check, passage = rival.check, rival.passage
        claims = [(it.status, it.version) for it in memories.listed(conn, [check.b_id])]
        still = [it.is_current for it in passages.listed(conn, [passage.id])]
        if (claims, still) != ([("active", check.b_version)], [True]):
            return
        fact = conn.execute(
            """
            SELECT id, status, version FROM cortex.memories
            WHERE passage_id = %s AND EXISTS (
                SELECT FROM cortex.memory_history WHERE memory_id = memories.id AND text = %s)
            """,
            (passage.id, rival.draft.text),
        ).fetchone()
        if fact is None:
            fact_id = self.writer.mem0.add(conn, scope, rival.draft, None)
            sources.add(
                conn, scope, fact_id, Source(kind="file", name=passage.document), rival.draft
            )
            tied = "UPDATE cortex.memories SET passage_id = %s WHERE id = %s"
            conn.execute(tied, (passage.id, fact_id))
            fact = {"id": fact_id, "status": "active", "version": 1}
        check = replace(check, a_id=fact["id"], a_version=fact["version"])
        if fact["status"] == "active" and not conflict_rows.is_with_people(conn, check):
            conflict_rows.open_conflict(conn, check, "contradiction", reason)
