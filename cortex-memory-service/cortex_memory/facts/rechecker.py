"""Facts that sentence rules may have written, checked against the runs they came from.

Nothing is added, since an old run may hold text that has been erased from memory.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from psycopg.rows import DictRow
from psycopg.types.json import Jsonb

from cortex_core.schema import Schema
from cortex_core.secret_mask import mask_secrets
from cortex_core.words import terms
from cortex_memory.conflicts.gate import Gate
from cortex_memory.corrections.undo import bring_back
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.facts.reader import Reader
from cortex_memory.facts.speech import Speech
from cortex_memory.message_models import OldRun
from cortex_memory.messages.recorder import speaker_for
from cortex_memory.messages.sentences import split_parts, split_sentences
from cortex_memory.models import Basis, Memory, Source
from cortex_memory.scopes import Scope
from cortex_memory.store import changes, memories, scopes, vectors
from cortex_memory.store.changes import Cause
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.queues import Table

MOST_RUNS = 3  # For one fact, the latest.
SAME_MATTER = 0.6  # The cosine at which a new fact is what the old one was meant to say.


class Excerpt(Schema):
    text: str
    at: datetime
    is_claim: bool


@dataclass(frozen=True)
class RecheckTask:
    id: int
    fact: Memory
    excerpts: list[Excerpt]


@dataclass(frozen=True)
class Supported:
    basis: Basis
    text: str
    vector: Vectors


def runs_to_recheck(conn: Connection, pool: Scope) -> dict[UUID, list[Source]]:
    rows = conn.execute(
        """
        SELECT m.id, ARRAY(
            SELECT to_jsonb(s) FROM cortex.memory_sources s
            WHERE memory_id = m.id AND execution_id IS NOT NULL AND NOT withdrawn
            ORDER BY stated_at DESC LIMIT %s
        ) AS writers
        FROM cortex.memories m WHERE scope = ANY(%s) AND needs_review AND status = 'active'
            AND NOT EXISTS (SELECT FROM cortex.memory_rechecks WHERE memory_id = m.id)
        ORDER BY created_at
        """,
        (MOST_RUNS, scopes.family(conn, pool)),
    )
    return {row["id"]: [Source(**writer) for writer in row["writers"]] for row in rows}


def queue(conn: Connection, runs: Mapping[UUID, Sequence[OldRun]]) -> None:
    for fact in memories.listed(conn, runs):
        excerpts = [
            Excerpt(text=_closest_part(text, fact.text), at=run.at, is_claim=is_claim)
            for is_claim in (False, True)
            for run in runs[fact.id]
            if (text := run.output if is_claim else run.input).strip()
        ]
        conn.execute(
            """
            INSERT INTO cortex.memory_rechecks (scope, memory_id, excerpts)
            SELECT scope, id, %s FROM cortex.memories WHERE id = %s AND needs_review
            ON CONFLICT DO NOTHING
            """,
            (Jsonb([excerpt.model_dump(mode="json") for excerpt in excerpts]), fact.id),
        )


def _closest_part(text: str, fact: str) -> str:
    wanted = terms(fact)
    parts = ["".join(part) for part in split_parts(text)]
    return mask_secrets(max(parts, key=lambda part: len(terms(part) & wanted)))[0]


@dataclass(frozen=True)
class Rechecker:
    db: Database
    reader: Reader
    embedder: Embedder
    gate: Gate
    table: Table = "memory_rechecks"
    lane: str = "memory_id::text"

    def load(self, conn: Connection, head: DictRow, local: bool) -> dict[int, RecheckTask]:
        [fact] = memories.listed(conn, [head["memory_id"]])
        return {
            head["id"]: RecheckTask(head["id"], fact, [Excerpt(**it) for it in head["excerpts"]])
        }

    async def do(self, items: list[RecheckTask]) -> None:
        for task in items:
            await self.db.run(self._settle, task, await self._support_for(task))

    async def when_idle(self) -> bool:
        return False

    async def _support_for(self, task: RecheckTask) -> Supported | None:
        fact = task.fact
        name = speaker_for(fact.subject)
        [vector] = await self.embedder.embed([fact.text])
        for excerpt in task.excerpts:
            if not terms(excerpt.text) & terms(fact.text) - terms(name):
                continue
            sentences = split_sentences(excerpt.text)
            speech = Speech(name, sentences, excerpt.at, fact.subject, excerpt.is_claim)
            basis: Basis = "agent" if excerpt.is_claim else "person"
            found = [it.text for it in (await self.reader.read(speech)).facts]
            embedded = await self.embedder.embed(found)
            ranked = sorted(zip(found, embedded, strict=True), key=lambda it: -(it[1] @ vector))
            if ranked and ranked[0][1] @ vector >= SAME_MATTER:
                text, new_vector = ranked[0]
                if terms(text) == terms(fact.text):
                    return Supported(basis, fact.text, vector)
                return Supported(basis, text, new_vector)
            if await self.reader.bears_out(speech, fact.text):
                return Supported(basis, fact.text, vector)
        return None

    def _settle(self, conn: Connection, task: RecheckTask, support: Supported | None) -> None:
        with scopes.transaction(conn):
            vectors.require_model(conn, self.embedder.name)
            locked = scopes.lock_holders(conn, [task.fact.id])
            conn.execute("DELETE FROM cortex.memory_rechecks WHERE id = %s", (task.id,))
            # A person may have decided meanwhile.
            untouched = conn.execute(
                """
                UPDATE cortex.memories SET needs_review = false
                WHERE id = %s AND version = %s AND needs_review AND status = 'active'
                RETURNING scope
                """,
                (task.fact.id, task.fact.version),
            ).fetchone()
            if untouched is None:
                return
            scope, fact_id = locked[untouched["scope"]], task.fact.id
            if support is None:
                changes.end(conn, scope, fact_id, "unsupported", Cause())
                bring_back(conn, scope, self.gate, [fact_id], Cause())
                return
            conn.execute(
                "UPDATE cortex.memory_sources SET basis = greatest(basis, %s) WHERE memory_id = %s",
                (support.basis, fact_id),
            )
            if support.text != task.fact.text:
                changes.reword(conn, scope, fact_id, support.text, support.vector, Cause())
                self.gate.check(conn, scope, [fact_id])
