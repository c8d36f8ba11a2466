"""What a judge can say about a pair, and what follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from cortex_memory.conflicts import queue, repository
from cortex_memory.conflicts.queue import Check
from cortex_memory.store import changes, scopes
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked

Relation = Literal["same", "compatible", "update", "contradiction"]
# Folding and superseding first spares people conflicts about facts that are on their way out.
ORDER: tuple[Relation, ...] = ("same", "update", "contradiction", "compatible")


@dataclass(frozen=True)
class Verdict:
    relation: Relation
    reason: str = ""


def apply(conn: Connection, key: str, verdicts: Mapping[Check, Verdict]) -> None:
    with scopes.transaction(conn):
        scope = scopes.lock_existing(conn, key)
        if scope is None:
            return  # Erased meanwhile, along with its checks.
        for check in sorted(verdicts, key=lambda c: (ORDER.index(verdicts[c].relation), c.id)):
            if queue.finish(conn, check):
                _apply(conn, scope, check, verdicts[check])


def _apply(conn: Connection, scope: Locked, check: Check, verdict: Verdict) -> None:
    match verdict.relation:
        case "same" if check.same_subject:
            changes.fold(conn, scope, check.b_id, check.a_id, check.execution_id)
            repository.close_for(conn, check.b_id)
        case "update" if _may_supersede(conn, check):
            changes.supersede(conn, scope, check.a_id, check.b_id, check.execution_id)
            repository.close_for(conn, check.a_id)
            repository.record_update(conn, check, verdict.reason)
        case "update" | "contradiction":
            repository.open_conflict(conn, check, verdict.reason)


def _may_supersede(conn: Connection, check: Check) -> bool:
    """What one customer says never replaces a general fact, nor the other way round."""
    return check.same_subject and not changes.restated_since(conn, check.a_id, check.b_id)
