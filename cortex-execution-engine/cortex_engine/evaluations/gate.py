"""A set that is required must have passed, on the very drawing that is to be published."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Literal
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.errors import CortexError
from cortex_core.schema import Schema
from cortex_core.text import listed
from cortex_engine.evaluations import results, sets
from cortex_engine.evaluations.cases import EvaluationCase, stored
from cortex_engine.graph.models import Graph

State = Literal["untried", "running", "failed", "passed"]
SAID = {"untried": "has not been run on it", "running": "is still running", "failed": "has failed"}


class Requirement(Schema):
    set_id: UUID
    name: str
    state: State  # By the latest evaluation of these cases on this drawing.
    evaluation_id: UUID | None


class NotPassed(CortexError):
    status = 409
    code = "evaluation_required"

    def __init__(self, unmet: Sequence[Requirement]) -> None:
        faults = listed([f"“{it.name}” {SAID[it.state]}" for it in unmet])
        super().__init__(f"This revision must pass its cases before it is published: {faults}.")


def digest_of(graphs: Mapping[UUID, Graph], cases: Sequence[EvaluationCase]) -> str:
    """`graphs` has the canvas and its sub-pipelines. Moving a node changes nothing."""
    drawings = {str(id_): graph.workings() for id_, graph in graphs.items()}
    written = json.dumps([drawings, stored(cases)], sort_keys=True)
    return sha256(written.encode()).hexdigest()


async def requirements(
    db: Queries, canvas_id: UUID, graphs: Mapping[UUID, Graph]
) -> list[Requirement]:
    found = []
    for required in await sets.required_for(db, canvas_id):
        if not required.cases:
            continue
        latest = await results.latest_with(db, canvas_id, digest_of(graphs, required.cases))
        state: State = "untried"
        if latest:
            has_passed = latest["passed"] == latest["cases"]
            state = "running" if latest["running"] else "passed" if has_passed else "failed"
        evaluation_id = latest["id"] if latest else None
        found.append(
            Requirement(
                set_id=required.id, name=required.name, state=state, evaluation_id=evaluation_id
            )
        )
    return found
