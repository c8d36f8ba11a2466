from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files

from cortex_core.schema import Schema
from cortex_engine.graph.models import Graph
from cortex_memory.models import NewMemory


class Example(Schema):
    id: str
    name: str
    description: str
    graph: Graph


class StartingMemory(Schema):
    text: str
    subject: str | None = None
    category: str
    days_ago: int  # An age rather than a date, so that the example never looks stale.

    def dated(self) -> NewMemory:
        created_at = datetime.now(UTC) - timedelta(days=self.days_ago)
        return NewMemory(**dict(self), created_at=created_at)


class ExampleFile(Example):
    memories: list[StartingMemory]


@cache
def examples() -> dict[str, ExampleFile]:
    found = (
        ExampleFile.model_validate_json(file.read_bytes())
        for file in sorted(files(__package__).iterdir(), key=lambda file: file.name)
        if file.name.endswith(".json")
    )
    return {example.id: example for example in found}
