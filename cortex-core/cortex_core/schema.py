"""Base types for everything that crosses the wire."""

from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict

Item = TypeVar("Item")


class Schema(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class Strict(Schema):
    """A request in which a misspelt field, such as `user_id` for `subject`, could cause a leak."""

    model_config = ConfigDict(extra="forbid")


class Page(Schema, Generic[Item]):
    items: list[Item]
    next_cursor: str | None = None
