from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import Literal

from cortex_core.schema import Schema
from cortex_engine.evaluations.sets import NewSet
from cortex_engine.graph.models import Graph
from cortex_engine.triggers.models import Schedule
from cortex_memory.models import NewMemory


class Example(Schema):
    id: str
    name: str
    description: str
    graph: Graph


class StartingMemory(NewMemory):
    days_ago: int  # An age rather than a date, so that the example never looks stale.

    def dated(self) -> NewMemory:
        created_at = datetime.now(UTC) - timedelta(days=self.days_ago)
        return NewMemory(**dict(self) | {"created_at": created_at})


class ExampleFile(Example):
    place: int  # In the list.
    memories: list[StartingMemory]
    documents: list[str] = []  # For its pool.
    case_sets: list[NewSet] = []
    schedule: Schedule | None = None
    # By the trigger's field that lists them. Each of these and of the documents is stored with
    # ".txt" after its name, so that no tool mistakes a sample for Cortex's own source.
    files: dict[Literal["attachment_ids", "batch_attachment_ids"], list[str]] = {}

    def sample(self, name: str) -> bytes:
        return (files(__package__) / "files" / self.id / f"{name}.txt").read_bytes()


@cache
def examples() -> dict[str, ExampleFile]:
    found = (
        ExampleFile.model_validate_json(file.read_bytes())
        for file in files(__package__).iterdir()
        if file.name.endswith(".json")
    )
    return {example.id: example for example in sorted(found, key=lambda example: example.place)}
