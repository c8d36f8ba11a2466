"""Turning queued messages into facts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from psycopg.rows import DictRow

from cortex_core.secret_mask import MASK
from cortex_memory.facts import echoes
from cortex_memory.facts.echoes import Told
from cortex_memory.facts.reader import Fact, Findings, Reader
from cortex_memory.facts.speech import Speech
from cortex_memory.facts.statements import statements_of
from cortex_memory.facts.writer import Writer
from cortex_memory.messages.sentences import split_sentences
from cortex_memory.store import embedder_change, messages, passages, quotes, scopes, vectors
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.mem0_adapter import EmbeddedFact
from cortex_memory.store.messages import ERASED, MessagePart
from cortex_memory.store.queues import Table

EARLIER_TURNS = 2
EARLIER_CHARS = 300  # Of each, from its end.


@dataclass(frozen=True)
class LearningTask:
    id: int
    part: MessagePart
    speech: Speech
    told: list[tuple[str, datetime | None]]  # What an agent had been given, and when it was said.
    known: list[Fact] | None  # Set when the same words have been read for another scope.
    metadata: dict[str, Any]


@dataclass(frozen=True)
class Learner:
    db: Database
    reader: Reader
    writer: Writer
    table: Table = "memory_learning"
    # Only the order of reading says which is newer of two facts that have the same time.
    lane: str = """coalesce(execution_id::text, (
        SELECT concat_ws('/', scope, conversation_id, extract(epoch FROM at))
        FROM cortex.memory_messages WHERE id = part_id
    ))"""

    def load(self, conn: Connection, head: DictRow, local: bool) -> dict[int, LearningTask]:
        [part] = messages.parts_where(conn, "id = %s", head["part_id"], prepare=True)
        before = messages.parts_where(
            conn,
            """id IN (
                SELECT id FROM cortex.memory_messages
                WHERE scope = %s AND conversation_id = %s AND subject IS NOT DISTINCT FROM %s
                    AND place < (SELECT place FROM cortex.memory_messages WHERE id = %s)
                    AND role <> 'system' AND NOT withdrawn
                    AND NOT (by_agent AND execution_id IS NOT DISTINCT FROM %s)
                ORDER BY place DESC LIMIT %s
            )""",
            *(part.scope, part.conversation_id, part.subject, part.id),
            *(part.source.execution_id, EARLIER_TURNS),
        )
        unread = {*head["skipped"], *(n for n, s in enumerate(part.sentences) if s == ERASED)}
        speech = Speech(
            speaker=part.speaker,
            sentences=["" if n in unread else text for n, text in enumerate(part.sentences)],
            at=part.at.astimezone(ZoneInfo(part.time_zone)),
            subject=part.subject,
            is_claim=part.role == "assistant",
            earlier=[(it.speaker, it.text[-EARLIER_CHARS:]) for it in before],
        )
        told = _told(conn, part, head["recalled"], before) if speech.is_claim else []
        known = _read_before(conn, part)
        return {head["id"]: LearningTask(head["id"], part, speech, told, known, head["metadata"])}

    async def do(self, items: list[LearningTask]) -> None:
        for task in items:
            if task.known is None:
                findings = await self.reader.read(task.speech, self._echo_test(task))
            else:
                findings = Findings(task.known, [])
            await self.db.run(self._store, task, await self._drafts(task, findings), findings)

    async def when_idle(self) -> bool:
        await embedder_change.embed_rewritten(self.db, self.writer.embedder)
        return False

    def _echo_test(self, task: LearningTask) -> echoes.Test:
        embedder = self.writer.embedder
        told: list[Told] = []

        async def is_echo(fact: str) -> bool:
            if task.told and not told:
                embedded = await embedder.embed([text for text, _ in task.told])
                told.extend(Told(t, v, at) for (t, at), v in zip(task.told, embedded, strict=True))
            if not told:
                return False
            [vector] = await embedder.embed([fact])
            return echoes.is_echo(fact, vector, told, task.speech.about)

        return is_echo

    async def _drafts(self, task: LearningTask, findings: Findings) -> list[EmbeddedFact]:
        part = task.part
        embedded = await self.writer.embedder.embed([fact.text for fact in findings.facts])
        return [
            EmbeddedFact(
                fact.text,
                vector,
                part.subject,
                await self.writer.categories.of(vector),
                created_at=part.at,
                pool_derived=part.pool_derived,
                basis="agent" if task.speech.is_claim else "person",
                valid_from=fact.valid_from,
                metadata=task.metadata,
            )
            for fact, vector in zip(findings.facts, embedded, strict=True)
        ]

    def _store(
        self, conn: Connection, task: LearningTask, drafts: list[EmbeddedFact], findings: Findings
    ) -> None:
        self.writer.mem0.load()
        with scopes.transaction(conn):
            vectors.require_model(conn, self.writer.embedder.name)
            scope = scopes.lock_existing(conn, task.part.scope)
            now = messages.parts_where(conn, "id = %s", task.part.id, prepare=True)
            if scope is None or now != [task.part]:
                # Erased from, withdrawn or moved meanwhile. If it is still queued, read it again.
                queued = "UPDATE cortex.memory_learning SET due_at = now() WHERE id = %s"
                conn.execute(queued, (task.id,))
                return
            done = conn.execute(
                "DELETE FROM cortex.memory_learning WHERE id = %s", (task.id,), prepare=True
            )
            if not done.rowcount:
                return
            for fact, draft in zip(findings.facts, drafts, strict=True):
                written = self.writer.write(conn, scope, draft, task.part.source)
                quotes.add(conn, written.id, task.part.id, fact.quote)
                if written.stays_retired:
                    messages.note_repeat_of_retired(conn, [task.part.id])
            for secret in findings.secrets:
                _mask(conn, task.part, secret)


def _told(
    conn: Connection, part: MessagePart, recalled: list[UUID], before: list[MessagePart]
) -> list[tuple[str, datetime | None]]:
    """What the agent recalled, what it was asked, and the facts of its run so far."""
    facts = conn.execute(
        """
        SELECT text, created_at FROM cortex.memories WHERE id = ANY(%s::uuid[] || ARRAY(
            SELECT memory_id FROM cortex.memory_quotes q
            JOIN cortex.memory_messages s ON s.id = q.part_id
            WHERE s.scope = %s AND (s.id = ANY(%s) OR s.execution_id = %s AND NOT s.by_agent)
        ))
        """,
        (recalled, part.scope, [it.id for it in before], part.source.execution_id),
    )
    heard = (messages.parts_where(conn, "id = ANY(%s)", recalled) if recalled else []) + before
    read = [(text, None) for it in passages.listed(conn, recalled) for text in statements_of(it)]
    return [*((row["text"], row["created_at"]) for row in facts), *read] + [
        (sentence, it.at)
        for it in heard
        for sentence in split_sentences(it.text)
        if "?" not in sentence  # An answer shares its question's words, and is news all the same.
    ]


def _read_before(conn: Connection, part: MessagePart) -> list[Fact] | None:
    """A run stores its words in several scopes, and all of them get the same facts."""
    for twin in messages.twins(conn, part):
        waits = conn.execute("SELECT FROM cortex.memory_learning WHERE part_id = %s", (twin.id,))
        if waits.rowcount or twin.withdrawn:
            continue
        rows = conn.execute(
            """
            SELECT h.text, array_agg(q.sentence ORDER BY q.sentence) AS quote, m.valid_from
            FROM cortex.memory_quotes q JOIN cortex.memory_history h USING (memory_id, version)
            JOIN cortex.memories m ON m.id = q.memory_id
            WHERE q.part_id = %s AND h.text IS NOT NULL GROUP BY h.id, m.id ORDER BY h.id
            """,
            (twin.id,),
        )
        return [Fact(**row) for row in rows]
    return None


def _mask(conn: Connection, part: MessagePart, secret: str) -> None:
    """Wherever its conversation has it, since a reply may have repeated it, and given a fact."""
    holders = messages.parts_where(
        conn,
        """(scope = %s AND conversation_id = %s OR execution_id = %s)
            AND strpos(array_to_string(sentences, ''), %s) > 0""",
        *(part.scope, part.conversation_id, part.source.execution_id, secret),
    )
    conn.execute(
        """
        DELETE FROM cortex.memories WHERE strpos(text, %s) > 0
            AND id IN (SELECT memory_id FROM cortex.memory_quotes WHERE part_id = ANY(%s))
        """,
        (secret, [holder.id for holder in holders]),
    )
    for holder in sorted(holders, key=lambda holder: holder.scope):
        masked = [sentence.replace(secret, MASK) for sentence in holder.sentences]
        messages.rewrite(conn, holder, masked, masked=1)
