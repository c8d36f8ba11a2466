"""Storing a batch of records: plain rows from any file, and whole memories from an export."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID, uuid4, uuid5

from cortex_core.errors import InvalidRequest
from cortex_core.words import fingerprint
from cortex_memory.documents.library import Library, NameOfASubject
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.facts.categories import Categories
from cortex_memory.limits import checked_name
from cortex_memory.models import Source
from cortex_memory.records import Imported, Record, Rejection
from cortex_memory.scopes import Scope
from cortex_memory.store import conflict_checks, repeats, scopes, sources, vectors
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.mem0_adapter import EmbeddedFact, Mem0
from cortex_memory.store.scopes import Locked
from cortex_memory.transfer import corrections, document_records, links, message_records
from cortex_memory.transfer.record_checks import checked_record, scope_for

Stated = TypeVar("Stated", bound=Source)


@dataclass(frozen=True)
class Incoming:
    scope: Scope
    record: Record
    draft: EmbeddedFact


@dataclass(frozen=True)
class Importer:
    db: Database
    mem0: Mem0
    embedder: Embedder
    categories: Categories
    library: Library

    async def store(self, pool: Scope, records: Sequence[Record], source: Source) -> Imported:
        source = source.model_copy(update={"name": checked_name(source.name) or source.kind})
        accepted, rejected, documents = [], [], []
        for index, record in enumerate(records):
            try:
                if record.kind == "document":
                    new = await self.library.threads.run(document_records.read, record)
                    documents.append(await self.library.put(pool, new, source))
                    continue
                is_message = record.kind == "message" or record.message
                check = message_records.checked if is_message else checked_record
                accepted.append((scope_for(pool, record), check(_with_stand_in_runs(pool, record))))
            except (InvalidRequest, NameOfASubject) as error:
                rejected.append(Rejection(index=index, reason=str(error)))
        embedded = await self.embedder.embed([record.text for _, record in accepted])
        batch = [
            Incoming(scope, record, await self._draft(record, vector))
            for (scope, record), vector in zip(accepted, embedded, strict=True)
        ]
        added = await self.db.run(self._store, batch, source)
        added += sum(bool(it.added or it.removed) for it in documents)
        return Imported(
            added=added, repeated=len(batch) + len(documents) - added, rejected=rejected
        )

    async def _draft(self, record: Record, vector: Vectors) -> EmbeddedFact:
        category = record.category or await self.categories.of(vector)
        details = record.model_dump(include={"created_at", "valid_from", "metadata"})
        return EmbeddedFact(record.text, vector, record.subject, category, **details)

    def _store(self, conn: Connection, batch: list[Incoming], source: Source) -> int:
        self.mem0.load()
        added = 0
        with scopes.transaction(conn):
            vectors.require_model(conn, self.embedder.name)
            for scope in scopes.lock(conn, {incoming.scope for incoming in batch}):
                own = [incoming for incoming in batch if incoming.scope.key == scope.key]
                corrected = corrections.in_scope(conn, scope, source)
                fresh = [it for it in own if not corrected.outdate(it.record)]
                added += sum(self._store_one(conn, scope, incoming, source) for incoming in fresh)
        return added

    def _store_one(
        self, conn: Connection, scope: Locked, incoming: Incoming, source: Source
    ) -> bool:
        """Say whether it is new."""
        record, draft = incoming.record, incoming.draft
        if record.message:
            return message_records.store(conn, scope, record, record.message, draft.vector)
        if memory_id := _same_memory(conn, scope, record):
            links.alias(conn, scope, record, memory_id)
            return False
        memory_id = _repeat(conn, scope, incoming, source)
        is_new = memory_id is None
        if memory_id is None:
            memory_id = self.mem0.add(conn, scope, draft, None)
            if not record.sources:
                sources.add(conn, scope, memory_id, source, draft)
            _give_past(conn, scope, memory_id, record)
            if record.status == "active":
                conflict_checks.defer(conn, scope, [memory_id])
        links.alias(conn, scope, record, memory_id)
        links.restore(conn, scope, record, memory_id)
        return is_new


def _with_stand_in_runs(pool: Scope, record: Record) -> Record:
    """A run's id would tie the memory to somebody else's run. What one run wrote must still be
    known as such, since that is how an agent's private copy follows the pool's corrections."""

    def stand_in(source: Stated) -> Stated:
        run = source.execution_id and uuid5(pool.pool_id, f"{pool.owner_id}/{source.execution_id}")
        return source.model_copy(update={"execution_id": run})

    said = record.message
    message = said and said.model_copy(update={"source": stand_in(said.source)})
    stated = [stand_in(source) for source in record.sources]
    return record.model_copy(update={"sources": stated, "message": message})


def _same_memory(conn: Connection, scope: Locked, record: Record) -> UUID | None:
    """The very memory that the record was exported from or imported as, even if since changed."""
    named = links.known(conn, scope, [record.id]).get(record.id)
    if named is None and not record.history:
        return None
    row = conn.execute(
        """
        SELECT m.id FROM cortex.memories m JOIN cortex.memory_history h ON h.memory_id = m.id
        WHERE m.scope = %(scope)s AND m.subject IS NOT DISTINCT FROM %(subject)s
            AND h.text = %(text)s
            AND (m.id = %(named)s OR m.fingerprint IN (%(print)s, '') AND EXISTS (
                SELECT FROM cortex.memory_history
                WHERE memory_id = m.id AND version = 1 AND text IS NOT NULL AND at = %(born)s
            ))
        LIMIT 1
        """,
        {
            "scope": scope.key,
            "subject": record.subject,
            "text": record.text,
            "print": fingerprint(record.text),
            "named": named,
            "born": record.history[0].at if record.history else None,
        },
    ).fetchone()
    return None if row is None else row["id"]


def _repeat(conn: Connection, scope: Locked, incoming: Incoming, source: Source) -> UUID | None:
    """The memory that already has this fact. An old file does not bring back what has gone."""
    record, draft = incoming.record, incoming.draft
    earlier = repeats.find(conn, scope, draft)
    if earlier is None or (record.history and (record.status, earlier.fate) != ("active",) * 2):
        return None  # With a past of its own, it is another memory in the same words.
    [said] = conn.execute(
        """
        SELECT coalesce(bool_or(CASE
            WHEN %(date)s::timestamptz IS NULL THEN s.writer = %(writer)s
            ELSE s.stated_at = %(date)s
        END), false) AS before, max(s.stated_at) >= %(date)s AS since
        FROM cortex.memories m JOIN cortex.memory_sources s ON s.memory_id = m.id
        WHERE m.scope = %(scope)s AND m.fingerprint = %(print)s
            AND m.subject IS NOT DISTINCT FROM %(subject)s
        """,
        {
            "scope": scope.key,
            "subject": record.subject,
            "print": fingerprint(record.text),
            "date": record.created_at,
            "writer": sources.writer_of(source),
        },
    )
    if said["before"]:
        return earlier.id
    if record.status != "active":
        return None if record.created_at else earlier.id
    if earlier.fate == "active":
        sources.add(conn, scope, earlier.id, source, draft)
        return earlier.id
    return earlier.id if earlier.fate == "retired" or said["since"] else None


def _give_past(conn: Connection, scope: Locked, memory_id: UUID, record: Record) -> None:
    if record.history:
        conn.execute("DELETE FROM cortex.memory_history WHERE memory_id = %s", (memory_id,))
        conn.cursor().executemany(
            """
            INSERT INTO cortex.memory_history (memory_id, event, version, text, person, at)
            VALUES (%(id)s, %(event)s, %(version)s, %(text)s, %(by)s, %(at)s)
            """,
            [dict(change) | {"id": memory_id} for change in record.history],
        )
    if record.sources:
        conn.cursor().executemany(
            """
            INSERT INTO cortex.memory_sources
                (memory_id, writer, kind, name, execution_id, node_id, basis, pool_derived,
                 stated_at, withdrawn)
            VALUES (%(id)s, %(writer)s, %(kind)s, %(name)s, %(execution_id)s, %(node_id)s,
                    %(basis)s, %(pool_derived)s, %(at)s, %(withdrawn)s)
            """,
            [dict(s) | {"id": memory_id, "writer": f"imported:{uuid4()}"} for s in record.sources],
        )
        sources.recount(conn, scope, [memory_id])
    version = record.history[-1].version if record.history else 1
    if record.status != "active" or version > 1 or record.confirmed_at or record.needs_review:
        conn.execute(
            """
            UPDATE cortex.memories SET status = %(status)s, version = %(version)s,
                confirmed_at = %(confirmed_at)s, needs_review = %(needs_review)s,
                valid_to = CASE WHEN %(status)s <> 'active' THEN %(valid_to)s::timestamptz END
            WHERE id = %(id)s
            """,
            dict(record) | {"id": memory_id, "version": version},
        )
