"""Messages as records of an export, and back."""

from itertools import accumulate, pairwise
from uuid import UUID, uuid4, uuid5

from cortex_core.db.cursors import read_number
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Page
from cortex_core.text import storable
from cortex_core.zones import zone_named
from cortex_memory import limits
from cortex_memory.embedder import Vectors
from cortex_memory.messages.sentences import MAX_PART_SENTENCES, split_sentences
from cortex_memory.records import MessageDetails, Record
from cortex_memory.scopes import Scope
from cortex_memory.store import messages, scopes
from cortex_memory.store.database import Connection
from cortex_memory.store.messages import MessagePart, Queued
from cortex_memory.store.scopes import Locked
from cortex_memory.transfer import links

CURSOR = "messages:"
PAGE = 500
MOST_PARTS = 100_000


def export(conn: Connection, pool: Scope, cursor: str, subject: str | None) -> Page[Record]:
    after = read_number(cursor.removeprefix(CURSOR), 0, most=2**63 - 1)
    rows = conn.execute(
        f"""
        SELECT place, {", ".join(messages.NAMES)},
            EXISTS (SELECT FROM cortex.memory_learning WHERE part_id = s.id) AS learning,
            ARRAY(
                SELECT json_build_object(
                    'memory_id', m.id, 'sentence', q.sentence, 'current', q.version = m.version)
                FROM cortex.memory_quotes q JOIN cortex.memories m ON m.id = q.memory_id
                WHERE q.part_id = s.id ORDER BY q.sentence, m.created_at, m.id
            ) AS quotes
        FROM cortex.memory_messages s
        WHERE scope = ANY(%(scopes)s) AND place > %(after)s
            AND (%(subject)s::text IS NULL OR subject = %(subject)s)
        ORDER BY place LIMIT {PAGE + 1}
        """,
        {"scopes": scopes.family(conn, pool), "after": after, "subject": subject},
    ).fetchall()
    records = [
        Record(
            kind="message",
            id=row["id"],
            text="".join(row["sentences"]),
            subject=row["subject"],
            created_at=row["at"],
            agent_id=Scope.of_key(row["scope"]).agent_id,
            message=MessageDetails(**row, sentence_lengths=list(map(len, row["sentences"]))),
        )
        for row in rows[:PAGE]
    ]
    more = f"{CURSOR}{rows[PAGE - 1]['place']}" if len(rows) > PAGE else None
    return Page(items=records, next_cursor=more)


def checked(record: Record) -> Record:
    """Ids of runs and people are dropped: they would tie the message to somebody else's."""
    details = record.message
    if details is None or record.id is None or record.created_at is None:
        raise InvalidRequest(
            "This message is not as Cortex exports it. Send it to /api/memory/messages instead."
        )
    limits.checked_text(record.text)
    lengths = details.sentence_lengths
    if sum(lengths) != len(record.text) or min(lengths) < 0:  # Somebody corrected the file.
        lengths = list(map(len, split_sentences(record.text)))
    if len(lengths) > MAX_PART_SENTENCES or not 0 <= details.part < MOST_PARTS:
        raise InvalidRequest("This part of a message has too many sentences, or a wrong number.")
    source = {"name": limits.checked_name(details.source.name) or details.source.kind}
    source |= {"node_id": storable(details.source.node_id or "")[:64]}
    safe = {
        "conversation_id": limits.checked_conversation(details.conversation_id) or str(uuid4()),
        "key": limits.checked_name(details.key) or str(record.id),
        "speaker": limits.checked_name(details.speaker) or details.role,
        "time_zone": zone_named(details.time_zone),
        "source": details.source.model_copy(update={"user_id": None} | source),
        "sentence_lengths": lengths,
        "masked": min(max(details.masked, 0), len(record.text)),
        "quotes": [quote for quote in details.quotes if 0 <= quote.sentence < len(lengths)],
    }
    return Record(
        kind="message",
        id=record.id,
        text=record.text,
        subject=limits.checked_subject(record.subject),
        created_at=limits.checked_date(record.created_at),
        message=details.model_copy(update=safe),
    )


def store(
    conn: Connection, scope: Locked, record: Record, details: MessageDetails, vector: Vectors
) -> bool:
    """Say whether it is new. Its id here follows from the file's, so its parts find each other."""
    assert record.id is not None
    assert record.created_at is not None

    def here(named: UUID) -> UUID:
        return uuid5(named, scope.key)

    if messages.parts_where(
        conn,
        """scope = %s AND (id = ANY(%s) OR key = %s AND (part, conversation_id, at) = (%s, %s, %s)
            AND subject IS NOT DISTINCT FROM %s)""",
        *(scope.key, [record.id, here(record.id)], details.key, details.part),
        *(details.conversation_id, record.created_at, record.subject),
    ):
        return False
    ends = [0, *accumulate(details.sentence_lengths)]
    part = MessagePart(
        **{
            name: value
            for name, value in details
            if name in messages.NAMES and name != "message_id"
        },
        message_id=here(details.message_id if details.part else record.id),
        id=here(record.id),
        scope=scope.key,
        subject=record.subject,
        sentences=[record.text[start:end] for start, end in pairwise(ends)],
        at=record.created_at,
    )
    messages.insert(conn, scope, [(part, vector)])
    if details.learning and not details.withdrawn:
        messages.queue(conn, [Queued(part, [], [])], background=True)
    facts = links.known(conn, scope, [quote.memory_id for quote in details.quotes])
    conn.cursor().executemany(
        """
        INSERT INTO cortex.memory_quotes (memory_id, version, part_id, sentence)
        SELECT id, CASE WHEN %s THEN version ELSE 0 END, %s, %s FROM cortex.memories
        WHERE id = %s AND subject IS NOT DISTINCT FROM %s ON CONFLICT DO NOTHING
        """,
        [
            (quote.current, part.id, quote.sentence, facts[quote.memory_id], part.subject)
            for quote in details.quotes
            if quote.memory_id in facts
        ],
    )
    return True
