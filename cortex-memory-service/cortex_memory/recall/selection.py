"""From the hits in each scope to the list that an agent is given."""

import math
from typing import Any
from uuid import UUID

from cortex_core.words import fingerprint
from cortex_memory.conflicts.repository import EXCEPTIONS
from cortex_memory.models import Memory, Recall
from cortex_memory.store import copies, memories, sources
from cortex_memory.store.database import Connection
from cortex_memory.store.mem0_adapter import Hit

MAX_RIVALS = 4  # For one memory, so that a much disputed fact cannot flood a prompt.
IN_VIEW = """
    m.scope = ANY(%(scopes)s) AND m.status = 'active'
    AND (m.subject IS NULL OR m.subject = %(subject)s)
    AND (%(pool_derived)s OR NOT m.pool_derived)
"""


def given_first(conn: Connection, recall: Recall) -> list[Hit]:
    """Those of `recall.first` that the reader may see, or the memories they were folded into."""
    if not recall.first:
        return []
    rows = conn.execute(
        f"""
        SELECT m.id, m.text FROM unnest(%(ids)s::uuid[]) WITH ORDINALITY AS given (id, place)
        JOIN cortex.memories named USING (id)
        JOIN cortex.memories m ON m.id = coalesce(named.folded_into, named.id)
        WHERE {IN_VIEW} ORDER BY place
        """,
        _view(recall) | {"ids": recall.first},
    )
    return _distinct([Hit(row["id"], row["text"], 1.0) for row in rows])[: recall.limit]


def choose(conn: Connection, recall: Recall, first: list[Hit], hits: list[Hit]) -> list[Memory]:
    """Keep the best hits, and put each disputed one among its rivals, newest first."""
    overruled = _overruled(conn, recall, [hit.id for hit in first + hits])
    first = [hit for hit in first if hit.id not in overruled]
    hits = sorted((h for h in hits if h.id not in overruled), key=lambda h: h.score, reverse=True)
    chosen = _distinct(first + hits)[: len(first) + recall.limit]
    if not chosen:
        return []
    scores = {hit.id: hit.score for hit in hits + first}
    rivals = _rivals(conn, recall, chosen, first + hits)
    disputed = [*rivals, *(rival for group in rivals.values() for rival in group)]
    found = memories.by_id(conn, [hit.id for hit in chosen] + disputed)
    if disputed:
        # Dated by its latest statement, a fact that has come true again comes first again.
        for memory_id, at in sources.last_stated(conn, disputed).items():
            found[memory_id] = found[memory_id].model_copy(update={"created_at": at})
        for memory_id in _overruled(conn, recall, disputed):
            found.pop(memory_id, None)

    recalled: dict[bytes, Memory] = {}
    budget = recall.token_budget
    for hit in chosen:
        group = [found[i] for i in (hit.id, *rivals.get(hit.id, ())) if i in found]
        group = [memory for memory in group if memory.status == "active"]
        for memory in sorted(group, key=lambda memory: memory.created_at, reverse=True):
            if fingerprint(memory.text) in recalled:
                continue
            if _tokens(memory.text) > budget:
                break  # The older side of a dispute never goes in place of the newer.
            budget -= _tokens(memory.text)
            marks = {"score": scores.get(memory.id, hit.score), "disputed": len(group) > 1}
            recalled[fingerprint(memory.text)] = memory.model_copy(update=marks)
    return list(recalled.values())


def _tokens(text: str) -> int:
    """Models differ, but few need more than a token for four bytes of prose."""
    return math.ceil(len(text.encode()) / 4)


def _overruled(conn: Connection, recall: Recall, ids: list[UUID]) -> set[UUID]:
    """Active memories that a correction made elsewhere keeps from this reader."""
    overruled: set[UUID] = set()
    if ids and recall.subject is not None:
        rows = conn.execute(
            f"""
            SELECT general_id FROM {EXCEPTIONS}
            WHERE scope = ANY(%(scopes)s) AND subject = %(subject)s
            """,
            _view(recall),
        )
        overruled.update(row["general_id"] for row in rows)
    if ids and any(scope.agent_id for scope in recall.scopes):
        overruled.update(copies.outdated(conn, ids))
    return overruled


def _rivals(
    conn: Connection, recall: Recall, chosen: list[Hit], hits: list[Hit]
) -> dict[UUID, list[UUID]]:
    """The other sides of open conflicts. One customer's dispute with a policy is theirs alone."""
    # A fact may be disputed in the pool while its twin in private memory is the one chosen.
    chosen_by_wording = {fingerprint(hit.text): hit.id for hit in chosen}
    stands_for = {
        hit.id: chosen_id
        for hit in hits
        if (chosen_id := chosen_by_wording.get(fingerprint(hit.text)))
    }
    rows = conn.execute(
        f"""
        SELECT side.own, m.id, c.id AS conflict_id, c.scope FROM cortex.memory_conflicts c
        CROSS JOIN LATERAL (VALUES (a_id, b_id), (b_id, a_id)) AS side (own, other)
        JOIN cortex.memories m ON m.id = side.other
        WHERE (a_id = ANY(%(ids)s) OR b_id = ANY(%(ids)s)) AND side.own = ANY(%(ids)s)
            AND c.resolution IS NULL AND {IN_VIEW}
        ORDER BY m.created_at DESC
        """,
        _view(recall) | {"ids": list(stands_for)},
    ).fetchall()
    dismissed = copies.mirrored_conflicts(
        conn, [row["scope"] for row in rows], [row["conflict_id"] for row in rows]
    )
    rivals: dict[UUID, list[UUID]] = {}
    for row in rows:
        if not dismissed.get(row["conflict_id"]):
            rivals.setdefault(stands_for[row["own"]], []).append(row["id"])
    return {own: others[:MAX_RIVALS] for own, others in rivals.items()}


def _distinct(hits: list[Hit]) -> list[Hit]:
    """An agent writes each fact to its pool and to its private memory, but needs it once."""
    by_wording: dict[bytes, Hit] = {}
    for hit in hits:
        by_wording.setdefault(fingerprint(hit.text), hit)
    return list(by_wording.values())


def _view(recall: Recall) -> dict[str, Any]:
    return {
        "scopes": [scope.key for scope in recall.scopes],
        "subject": recall.subject,
        "pool_derived": recall.pool_derived,
    }
