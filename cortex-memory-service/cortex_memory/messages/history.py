"""Messages as people read them: whole, with the facts that each sentence gave."""

from collections.abc import Sequence
from itertools import groupby
from uuid import UUID

from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.schema import Page
from cortex_memory.message_models import Message, MessageListing, Quote, Sentence, Unlearned
from cortex_memory.scopes import Scope
from cortex_memory.store import messages, quotes
from cortex_memory.store.database import Connection
from cortex_memory.store.messages import MessagePart

MOST_QUOTES = 20  # For one fact, the latest first.


def newest_first(conn: Connection, listing: MessageListing) -> Page[Message]:
    at, after = read_cursor(listing.cursor)
    given = listing.model_dump(include={"subject", "conversation_id"}, exclude_none=True)
    rows = conn.execute(
        f"""
        SELECT id, at FROM cortex.memory_messages
        WHERE scope = %(scope)s AND part = 0 {"".join(f" AND {n} = %({n})s" for n in given)}
            AND at <= coalesce(%(until)s, 'infinity'::timestamptz)
            AND (%(after)s::uuid IS NULL OR (at, place) < (
                %(at)s, coalesce((SELECT place FROM cortex.memory_messages WHERE id = %(after)s), 0)
            ))
        ORDER BY at DESC, place DESC LIMIT %(limit)s
        """,
        given
        | {"scope": listing.scope.key, "until": listing.until, "limit": listing.limit + 1}
        | {"at": at, "after": after},
    )
    page = page_of(rows.fetchall(), listing.limit, lambda row: (row["at"], row["id"]))
    return Page(items=whole(conn, [row["id"] for row in page.items]), next_cursor=page.next_cursor)


def whole(conn: Connection, message_ids: Sequence[UUID]) -> list[Message]:
    """Those that exist, in the order asked for."""
    parts = messages.parts_where(conn, "message_id = ANY(%s)", list(message_ids))
    parts.sort(key=lambda part: (part.message_id, part.part))
    groups = [list(group) for _, group in groupby(parts, lambda part: part.message_id)]
    found = {message.id: message for message in _shown(conn, groups)}
    return [found[message_id] for message_id in message_ids if message_id in found]


def of_run(conn: Connection, execution_id: UUID) -> list[Message]:
    firsts = messages.parts_where(conn, "execution_id = %s AND part = 0", execution_id)
    return whole(conn, [part.id for part in firsts])


def unlearned(conn: Connection, scope: Scope) -> list[Unlearned]:
    rows = conn.execute(
        """
        SELECT DISTINCT s.message_id AS id, s.subject, s.at, queued.metadata
        FROM cortex.memory_learning queued JOIN cortex.memory_messages s ON s.id = part_id
        WHERE queued.scope = %s AND queued.metadata <> '{}'
        """,
        (scope.key,),
    )
    return [Unlearned(**row) for row in rows]


def quotes_of(conn: Connection, memory_ids: Sequence[UUID]) -> list[Quote]:
    rows = conn.execute(
        """
        SELECT fact AS memory_id, latest.id FROM unnest(%s::uuid[]) AS fact, LATERAL (
            SELECT id FROM cortex.memory_messages WHERE id IN (
                SELECT part_id FROM cortex.memory_quotes JOIN cortex.memories m ON m.id = memory_id
                WHERE m.id = fact OR m.folded_into = fact
            )
            ORDER BY at DESC, place DESC LIMIT %s
        ) latest
        """,
        (list(memory_ids), MOST_QUOTES),
    ).fetchall()
    parts = messages.parts_where(conn, "id = ANY(%s)", [row["id"] for row in rows])
    shown = dict(zip([p.id for p in parts], _shown(conn, [[p] for p in parts]), strict=True))
    return [Quote(**row, message=shown[row["id"]]) for row in rows if row["id"] in shown]


def _shown(conn: Connection, groups: list[list[MessagePart]]) -> list[Message]:
    ids = [part.id for group in groups for part in group]
    quoted = quotes.in_parts(conn, ids)
    rows = conn.execute(
        "SELECT part_id FROM cortex.memory_learning WHERE part_id = ANY(%s)", (ids,)
    )
    waiting = {row["part_id"] for row in rows}
    return [
        Message.model_validate(
            vars(group[0])
            | {
                "id": group[0].message_id,
                "text": "".join(part.text for part in group),
                "sentences": [
                    Sentence(
                        text=text,
                        fact_ids=quoted[part.id].facts.get(number, []),
                        outdated=number in quoted[part.id].outdated,
                    )
                    for part in group
                    for number, text in enumerate(part.sentences)
                ],
                "masked": sum(part.masked for part in group),
                "learning": any(part.id in waiting for part in group),
            }
        )
        for group in groups
    ]
