"""What went wrong in a run, which may have completed all the same. It goes with its result."""

from typing import get_args

from pydantic import computed_field

from cortex_core.schema import Schema
from cortex_engine.graph.models import NodeKind

MOST_FAILURES = 20  # A loop can fail in each of a thousand rounds.
KINDS = ", ".join(f"'{kind}'" for kind in get_args(NodeKind))
# The steps of the run called `run`. The first condition is that of an index.
GONE_WRONG = f"""
    cortex.checkpoints WHERE execution_id = run.id AND body ->> 'outcome' IN ('failed', 'stopped')
        AND body ->> 'kind' IN ({KINDS})
"""
FAILED = f"{GONE_WRONG} AND body ->> 'outcome' = 'failed'"
REJECTED = f"{GONE_WRONG} AND body ->> 'outcome' = 'stopped' AND path NOT LIKE '%/%'"
CUT_OFF = "cortex.checkpoints WHERE execution_id = run.id AND body -> 'truncated' = 'true'"
COLUMNS = f"""
    to_jsonb(ARRAY(
        SELECT jsonb_build_object('path', path, 'name', body -> 'name', 'message', body -> 'text',
            'handled', body ? 'handled')
        FROM {FAILED} ORDER BY place LIMIT {MOST_FAILURES}
    )) AS failures,
    (SELECT body ->> 'text' FROM {REJECTED} ORDER BY place LIMIT 1) AS rejection,
    ARRAY(SELECT body ->> 'name' FROM {CUT_OFF} ORDER BY place LIMIT {MOST_FAILURES}) AS cut_off
"""


class FailedNode(Schema):
    path: str  # At the top, the node's id.
    name: str
    message: str
    handled: bool = False  # An error edge took over.

    def __str__(self) -> str:
        return f"{self.name} failed: {self.message}"


class Mishaps(Schema):
    failures: list[FailedNode] = []
    rejection: str | None = None  # Set when a person's no stopped part of the run.
    cut_off: list[str] = []  # The names of agents whose answers ended at their output limit.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def failed_nodes(self) -> list[str]:
        return [failure.path for failure in self.failures]

    @property
    def troubles(self) -> list[str]:
        cut = (f"{name}’s answer was cut off at its output limit." for name in self.cut_off)
        return [*map(str, self.failures), *cut]


MISHAP_FIELDS = {*Mishaps.model_fields, *Mishaps.model_computed_fields}
