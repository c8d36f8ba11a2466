"""What a judge can say about a pair, and what follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from cortex_memory.conflicts import overlaps
from cortex_memory.scopes import Scope
from cortex_memory.store import (
    changes,
    conflict_checks,
    conflict_rows,
    memories,
    messages,
    quotes,
    scopes,
    sources,
)
from cortex_memory.store.changes import Cause
from cortex_memory.store.conflict_checks import Check
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked

Relation = Literal["same", "compatible", "update", "contradiction"]
# Folding and superseding first spares people conflicts about facts that are on their way out.
ORDER: tuple[Relation, ...] = ("same", "update", "contradiction", "compatible")


@dataclass(frozen=True)
class Verdict:
    relation: Relation
    reason: str = ""
    sure: bool = True  # In doubt, a person decides, also where the newest wins.
    lesser: UUID | None = None  # Of a compatible pair, the one that adds nothing to the other.


def apply(conn: Connection, key: str, verdicts: Mapping[Check, Verdict]) -> None:
    with scopes.transaction(conn):
        scope = scopes.lock_existing(conn, key)
        if scope is None:
            return  # Erased meanwhile, along with its checks.
        for check in sorted(verdicts, key=lambda c: (ORDER.index(verdicts[c].relation), c.id)):
            if conflict_checks.finish(conn, check):
                _apply(conn, scope, check, verdicts[check])


def _apply(conn: Connection, scope: Locked, check: Check, verdict: Verdict) -> None:
    if check.with_retired:
        if verdict.relation == "same":
            _keep_retired(conn, scope, check)
        return
    if verdict.relation == "compatible":
        if verdict.lesser:
            overlaps.note(conn, check, [verdict.lesser])
        return
    if verdict.relation == "same" and not check.same_subject:
        overlaps.note(conn, check, [check.a_id, check.b_id])
        return
    if verdict.relation == "same" and not check.filed_alike:
        return
    if conflict_rows.is_with_people(conn, check):
        return
    cause = Cause(execution_id=check.execution_id)
    if verdict.relation == "same":
        changes.fold(conn, scope, check.b_id, check.a_id, cause)
        return
    conflict_id = conflict_rows.open_conflict(conn, check, verdict.relation, verdict.reason)
    if conflict_id and verdict.sure and (winner := _winner(conn, check, verdict)):
        loser = check.a_id if winner == check.b_id else check.b_id
        basis = sources.bases(conn, [winner, loser])
        if basis[winner] == "agent" != basis[loser]:
            return  # An agent's word never replaces a person's or a document's.
        conflict_rows.close(conn, conflict_id, "superseded", winner)
        changes.end(conn, scope, loser, "superseded", cause, winner)


def _keep_retired(conn: Connection, scope: Locked, check: Check) -> None:
    retired, new = sorted(
        memories.listed(conn, [check.a_id, check.b_id]), key=lambda it: it.status == "active"
    )
    changes.fold(conn, scope, new.id, retired.id, Cause(execution_id=check.execution_id))
    messages.note_repeat_of_retired(conn, quotes.parts_of(conn, new.id))


def _winner(conn: Connection, check: Check, verdict: Verdict) -> UUID | None:
    """The fact that takes over without anybody being asked, if one does."""
    if not check.same_subject:
        return None  # What one customer says never replaces a general fact, nor the reverse.
    newest_wins = scopes.newest_wins(conn, Scope.of_key(check.scope))
    if verdict.relation != "update" and not newest_wins:
        return None
    # The older fact may have been stated again since, or confirmed by a person.
    at = sources.last_affirmed(conn, [check.a_id, check.b_id])
    if at[check.a_id] > at[check.b_id]:
        return check.a_id if newest_wins else None
    return check.b_id if at[check.a_id] < at[check.b_id] or verdict.relation == "update" else None
