"""The ties between facts and the sentences that state them, along which corrections travel."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from cortex_core.words import WORD, fingerprint, is_negated, terms
from cortex_memory.scopes import Scope
from cortex_memory.store import messages, scopes
from cortex_memory.store.copies import IS_PRIVATE
from cortex_memory.store.database import Connection
from cortex_memory.store.messages import MessagePart
from cortex_memory.store.times import HELD

SPARE_TERMS = 2  # A person's sentence with more than these besides a fact's says something else.
ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")  # A fact has these where its quote says "tomorrow".

Place = tuple[MessagePart, int]  # A sentence.


@dataclass
class Quoted:
    facts: dict[int, list[UUID]] = field(default_factory=dict)  # By sentence.
    outdated: set[int] = field(default_factory=set)

    @property
    def version(self) -> int:
        return sum(1 << sentence for sentence in self.outdated)


def add(conn: Connection, memory_id: UUID, part_id: UUID, sentences: Iterable[int]) -> None:
    conn.execute(
        """
        INSERT INTO cortex.memory_quotes (memory_id, version, part_id, sentence)
        SELECT id, version, %s, unnest(%s::int[]) FROM cortex.memories WHERE id = %s
        ON CONFLICT DO NOTHING
        """,
        (part_id, list(sentences), memory_id),
        prepare=True,
    )


def parts_of(conn: Connection, memory_id: UUID) -> list[UUID]:
    return [part.id for part, _ in _quoted(conn, memory_id)]


def in_parts(
    conn: Connection, part_ids: Sequence[UUID], as_of: datetime | None = None
) -> defaultdict[UUID, Quoted]:
    """A private copy of a message follows the corrections made in the pool too."""
    found: defaultdict[UUID, Quoted] = defaultdict(Quoted)
    if not part_ids:
        return found
    rows = conn.execute(
        f"""
        SELECT s.id AS part_id, same.id = s.id AS own, q.sentence, m.id,
            q.version = worded.version AND worded.fingerprint <> ''
                AND {HELD if as_of else "m.status = 'active'"} AS current
        FROM cortex.memory_messages s CROSS JOIN LATERAL (
            SELECT s.id UNION SELECT id FROM cortex.memory_messages
            WHERE s.scope {IS_PRIVATE} AND scope NOT {IS_PRIVATE}
                AND (execution_id, key, part) = (s.execution_id, s.key, s.part)
        ) same
        JOIN cortex.memory_quotes q ON q.part_id = same.id
        JOIN cortex.memories worded ON worded.id = q.memory_id
        JOIN cortex.memories m ON m.id = coalesce(worded.folded_into, worded.id)
        WHERE s.id = ANY((SELECT %(ids)s)::uuid[]) ORDER BY m.created_at, m.id
        """,
        {"ids": list(part_ids), "as_of": as_of},
        prepare=True,
    )
    for row in rows:
        quoted = found[row["part_id"]]
        if row["own"] and row["id"] not in quoted.facts.setdefault(row["sentence"], []):
            quoted.facts[row["sentence"]].append(row["id"])
        if not row["current"]:
            quoted.outdated.add(row["sentence"])
    return found


def link_restatements(conn: Connection, memory_id: UUID) -> None:
    """Before a fact is corrected, tie it to sentences that state it but gave no quote."""
    for part, sentence in _restatements(conn, memory_id, everywhere=False):
        add(conn, memory_id, part.id, [sentence])


def erase(conn: Connection, memory_ids: Sequence[UUID]) -> set[str]:
    """Erase every sentence that states one of these facts. Return the scopes that changed."""
    places = [place for memory_id in memory_ids for place in _quoted(conn, memory_id)]
    places += [p for memory_id in memory_ids for p in _restatements(conn, memory_id, True)]
    places += [(twin, number) for part, number in places for twin in messages.twins(conn, part)]
    doomed: dict[UUID, set[int]] = defaultdict(set)
    for part, number in places:
        doomed[part.id].add(number)
    parts = {part.id: part for part, _ in places}.values()
    for part in sorted(parts, key=lambda part: part.scope):
        left = [
            messages.ERASED if n in doomed[part.id] else s for n, s in enumerate(part.sentences)
        ]
        messages.rewrite(conn, part, left)
    return {part.scope for part in parts}


def _quoted(conn: Connection, memory_id: UUID) -> list[Place]:
    rows = conn.execute(
        "SELECT part_id, sentence FROM cortex.memory_quotes WHERE memory_id = %s", (memory_id,)
    ).fetchall()
    found = messages.parts_where(conn, "id = ANY(%s)", [row["part_id"] for row in rows])
    parts = {part.id: part for part in found}
    return [(parts[row["part_id"]], row["sentence"]) for row in rows if row["part_id"] in parts]


def _restatements(conn: Connection, memory_id: UUID, everywhere: bool) -> Iterator[Place]:
    """Sentences in the words of the fact or of a quote of it, and that no other fact rests on.

    They are in messages that were not read for facts, are still waiting, or only echo it.
    `everywhere` adds private memories and the words of agents.
    """
    fact = conn.execute(
        "SELECT scope, subject, text FROM cortex.memories WHERE id = %s", (memory_id,)
    ).fetchone()
    if fact is None:
        return
    quoted = _quoted(conn, memory_id)
    names = terms(" ".join([fact["subject"] or "", *(part.speaker for part, _ in quoted)]))
    wanted = terms(ISO_DATE.sub("", fact["text"])) - names
    # A short answer such as "Yes." means something else elsewhere.
    verbatim = [s for part, n in quoted if len(terms(s := part.sentences[n]) & wanted) > 1]
    words = sorted((w for w in WORD.findall(fact["text"]) if terms(w) & wanted), key=len)
    clues = [f"%{word}%" for word in words[-3:]]
    keys = scopes.family(conn, Scope.of_key(fact["scope"])) if everywhere else [fact["scope"]]
    same_subject = "subject = %s" if fact["subject"] else "subject IS NULL AND %s::text IS NULL"
    parts = messages.parts_where(
        conn,
        f"""
        id IN (
            SELECT id FROM cortex.memory_messages
            WHERE scope = ANY(%s) AND {same_subject}
                AND (%s OR NOT by_agent)
            UNION ALL
            SELECT id FROM cortex.memory_messages WHERE %s AND by_agent AND execution_id IN (
                SELECT execution_id FROM cortex.memory_reads WHERE memory_id = %s
            )
        ) AND array_to_string(sentences, '') ILIKE ANY(%s::text[])
        """,
        *(keys, fact["subject"], everywhere, everywhere, memory_id, clues),
    )
    taken = in_parts(conn, [part.id for part in parts])
    prints, negated = set(map(fingerprint, verbatim)), is_negated(fact["text"])
    for part in parts:
        for number, sentence in enumerate(part.sentences):
            own = terms(sentence) - names
            if part.by_agent:
                states_it = wanted <= own
            else:
                alike = wanted <= own and len(own - wanted) <= SPARE_TERMS
                alike = alike and is_negated(sentence) == negated
                is_free = number not in taken[part.id].facts
                states_it = is_free and (alike or fingerprint(sentence) in prints)
            if states_it:
                yield part, number
