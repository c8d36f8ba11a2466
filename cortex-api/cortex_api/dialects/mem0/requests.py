"""What Mem0's clients send. Options that only tune its own ranking or extraction are not read."""

from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, model_validator

from cortex_api.dialects.mem0.entities import IDS
from cortex_api.dialects.mem0.filters import Filter, read_filters
from cortex_api.memory.messages import MAX_MESSAGES
from cortex_core.schema import Schema
from cortex_memory.message_models import NewMessage
from cortex_memory.models import MAX_MEMORY_CHARS

# Passing these over would keep or give what the caller has asked not to.
UNSUPPORTED = ("expiration_date", "immutable", "includes", "excludes", "custom_instructions")
Id = str | int | None


class Options(Schema):
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="after")
    def _only_what_can_be_kept(self) -> Self:
        if named := [name for name in UNSUPPORTED if (self.model_extra or {}).get(name)]:
            raise ValueError(f"Cortex does not support {', '.join(named)}; leave it out")
        return self


class Mem0Add(Options):
    messages: list[NewMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    user_id: Id = None
    agent_id: Id = None
    app_id: Id = None
    run_id: Id = None
    filters: dict[str, Any] | None = None  # Python's typed options put the ids here.
    metadata: dict[str, Any] | None = None
    infer: bool = True
    timestamp: Annotated[float, Field(ge=0, le=10**11)] | None = None

    @property
    def at(self) -> datetime | None:
        return None if self.timestamp is None else datetime.fromtimestamp(self.timestamp, UTC)


class Mem0List(Options):
    filters: Any = None
    categories: list[str] | None = None
    metadata: dict[str, Any] | None = None
    keywords: str | None = None
    start_date: str | None = None
    end_date: str | None = None
    fields: list[str] | None = None

    @property
    def wanted(self) -> Filter:
        more = [
            {name: value}
            for name in ("categories", "metadata", "keywords")
            if (value := getattr(self, name))
        ]
        more += [{name: value} for name, value in (self.model_extra or {}).items() if name in IDS]
        more += [{"created_at": {"gte": self.start_date}}] if self.start_date else []
        if end := self.end_date:  # A day counts whole.
            more.append(
                {
                    "created_at": {
                        "lte": end if "T" in end or " " in end else f"{end}T23:59:59.999999"
                    }
                }
            )
        return read_filters([*([self.filters] if self.filters else []), *more])

    def shown(self, memory: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in memory.items() if not self.fields or k in ("id", *self.fields)}


class Mem0Search(Mem0List):
    query: str = Field(pattern=r"\S", max_length=MAX_MEMORY_CHARS * 10)
    top_k: int = Field(default=10, ge=1, le=1_000)
    threshold: float | None = Field(default=None, ge=0, le=1)


class Mem0Update(Options):
    text: str | None = None
    metadata: dict[str, Any] | None = None
    timestamp: None = None  # A fact's date cannot be changed.


class BatchEntry(Mem0Update):
    memory_id: str


class Mem0Batch(Schema):
    memories: list[BatchEntry] = Field(max_length=1_000)
