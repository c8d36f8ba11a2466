"""From the hits in each scope to the list that an agent is given."""

import math
from typing import Any
from uuid import UUID

from cortex_core.text import estimated_tokens
from cortex_core.words import fingerprint
from cortex_memory.message_models import Recalled, Said
from cortex_memory.models import Passage, Recall
from cortex_memory.store import copies, memories, messages, quotes, sources
from cortex_memory.store.conflict_rows import EXCEPTIONS
from cortex_memory.store.database import Connection
from cortex_memory.store.mem0_adapter import Hit
from cortex_memory.store.times import HELD

MAX_RIVALS = 4  # For one memory, so that a much disputed fact cannot flood a prompt.
PASSING = ["billing", "contact", "event", "policy", "schedule"]  # Given only when they match.
IN_VIEW = """
    m.scope = ANY(%(scopes)s) AND m.status = 'active'
    AND (m.subject IS NULL OR m.subject = %(subject)s)
    AND (%(pool_derived)s OR NOT m.pool_derived)
"""

Group = list[Recalled]  # A message or a passage alone, or a fact with its rivals, the newest first.


def choose(
    conn: Connection, recall: Recall, hits: list[Hit], passages: list[Passage]
) -> list[Recalled]:
    """One ranking within one budget. Facts have first claim on half of its places, and passages
    on a quarter."""
    hits = sorted(hits, key=lambda hit: hit.score, reverse=True)
    matching = [hit for hit in hits if not hit.is_message]
    background = _background(conn, recall) if len(matching) < recall.limit else []
    facts = _facts(conn, recall, matching + background)
    awaited, said = _messages(conn, recall, [hit for hit in hits if hit.is_message])
    matches = [group for group in facts if _score(group)]
    general = [group for group in matches if any(fact.subject is None for fact in group)]
    reserved = [*matches[: math.ceil(recall.limit / 2)], *general[: min(recall.limit - 1, 1)]]
    read: list[Group] = [[passage] for passage in passages]
    reserved += read[: math.ceil(recall.limit / 4)] if recall.limit > 1 else []
    ranked = sorted(facts + said + read, key=_score, reverse=True)
    if len(matches) < len(facts):  # Earlier questions match a new one best, and answer nothing.
        ranked.sort(key=_only_asks)

    taken: dict[tuple[str, bytes], Recalled] = {}
    budget, places = recall.token_budget, recall.limit
    given: list[Group] = []
    for group in [*awaited, *reserved, *ranked]:
        is_extra = "awaited" in group[0].why
        fitting: Group = []
        for item in group if places or is_extra else ():
            if _wording(item) in taken:
                continue
            if estimated_tokens(item.text) > budget:
                break  # The older side of a dispute never goes in place of the newer.
            budget -= estimated_tokens(item.text)
            taken[_wording(item)] = item
            fitting.append(item)
        if fitting:
            given.append(fitting)
            places -= not is_extra
    given.sort(key=lambda group: ("awaited" in group[0].why, _score(group)), reverse=True)
    return [item for group in given for item in group]


def _score(group: Group) -> float:
    return max(item.score or 0 for item in group)


def _only_asks(group: Group) -> bool:
    """A message that ends in a question mark, and has no other kind of sentence before it."""
    text = group[0].text.rstrip()
    is_question = text.endswith(("?", "？", "؟")) and set(text).isdisjoint(".!।。！\n")
    return isinstance(group[0], Said) and is_question


def _wording(item: Recalled) -> tuple[str, bytes]:
    """An agent writes to its pool and to its private memory, but needs each thing once."""
    return item.speaker if isinstance(item, Said) else "", fingerprint(item.text)


def _background(conn: Connection, recall: Recall) -> list[Hit]:
    """The subject's facts or, with none, those that the user told. Traits, then the newest."""
    if not recall.background:
        return []
    told_by_user = """m.subject IS NULL AND m.id IN (
        SELECT memory_id FROM cortex.memory_quotes JOIN cortex.memory_messages s ON s.id = part_id
        WHERE s.scope = ANY(%(scopes)s) AND s.subject IS NULL AND s.role = 'user'
    )"""
    rows = conn.execute(
        f"""
        SELECT m.id, m.text FROM cortex.memories m
        WHERE m.scope = ANY(%(scopes)s) AND {HELD if recall.as_of else "m.status = 'active'"}
            AND {"m.subject = %(subject)s" if recall.subject else told_by_user}
            AND (%(pool_derived)s OR NOT m.pool_derived) AND m.category <> ALL(%(passing)s)
        ORDER BY m.category IN ('profile', 'preference') DESC, m.created_at DESC LIMIT %(limit)s
        """,
        _view(recall) | {"as_of": recall.as_of, "passing": PASSING, "limit": recall.limit},
    )
    return [Hit(row["id"], row["text"], 0.0, ("background",)) for row in rows]


def _facts(conn: Connection, recall: Recall, hits: list[Hit]) -> list[Group]:
    overruled = _overruled(conn, recall, [hit.id for hit in hits])
    hits = [hit for hit in hits if hit.id not in overruled]
    distinct = _distinct(hits)
    general = [hit for hit in distinct[recall.limit :] if hit.is_general]
    if not (chosen := distinct[: recall.limit] + general[:1]):
        return []
    rivals = {} if recall.as_of else _rivals(conn, recall, chosen, hits)
    disputed = [*rivals, *(rival for group in rivals.values() for rival in group)]
    found = memories.by_id(conn, [hit.id for hit in chosen] + disputed)
    if disputed:
        # Dated by its latest statement, a fact that has come true again comes first again.
        for memory_id, at in sources.last_stated(conn, disputed).items():
            found[memory_id] = found[memory_id].model_copy(update={"created_at": at})
        for memory_id in _overruled(conn, recall, disputed):
            found.pop(memory_id, None)

    by_id = {hit.id: hit for hit in reversed(hits)}
    groups: list[Group] = []
    for hit in chosen:
        sides = [found[i] for i in (hit.id, *rivals.get(hit.id, ())) if i in found]
        sides = [side for side in sides if recall.as_of or side.status == "active"]
        sides.sort(key=lambda side: side.created_at, reverse=True)
        group: Group = []
        for side in sides:
            own = by_id.get(side.id)
            marks = {"score": (own or hit).score, "why": list(own.why) if own else ["dispute"]}
            is_disputed = side.disputed if recall.as_of else len(sides) > 1
            group.append(side.model_copy(update=marks | {"disputed": is_disputed}))
        groups += [group] if group else []
    return groups


def _messages(conn: Connection, recall: Recall, hits: list[Hit]) -> tuple[list[Group], list[Group]]:
    """Those that the reader waited for, and those that matched, without outdated sentences."""
    if not hits and not recall.first:
        return [], []
    by_id = {hit.id: hit for hit in hits}
    parts = messages.parts_where(
        conn,
        """(id = ANY(%s) OR message_id = ANY(%s)) AND scope = ANY(%s) AND NOT withdrawn
            AND (subject IS NULL OR subject = %s)""",
        *(list(by_id), recall.first, [scope.key for scope in recall.scopes], recall.subject),
    )
    quoted = quotes.in_parts(conn, [part.id for part in parts], recall.as_of)
    awaited: list[Group] = []
    matching: list[Group] = []
    for part in parts:
        own = quoted[part.id]
        left = [s for n, s in enumerate(part.sentences) if n not in own.outdated]
        is_heard = any(part.text.strip() in text for text in recall.has_heard)
        if is_heard or set(left) <= {messages.ERASED, messages.LEFT_OUT}:
            continue
        said = part.said(own.version, has_facts=bool(own.facts.keys() - own.outdated))
        if part.message_id in recall.first:
            awaited.append([said.model_copy(update={"score": 1.0, "why": ["awaited"]})])
        else:
            marks = {"score": by_id[part.id].score, "why": list(by_id[part.id].why)}
            matching.append([said.model_copy(update=marks)])
    return awaited, matching[::-1]  # Of two in the same words, the later one wins.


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
