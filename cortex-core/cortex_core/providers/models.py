"""Providers as the settings page sends and sees them."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from cortex_core.providers.chat import ModelChoice
from cortex_core.providers.kinds import KINDS
from cortex_core.providers.local import LocalModelStatus
from cortex_core.providers.provider import Source
from cortex_core.schema import Schema


def _known(kind: str) -> str:
    if kind not in KINDS:
        raise ValueError(f"should be one of {', '.join(KINDS)}")
    return kind


Kind = Annotated[str, AfterValidator(_known), Field(examples=list(KINDS))]
Setting = Annotated[
    Annotated[str, Field(max_length=500)] | None,
    AfterValidator(lambda value: (value or "").strip() or None),
]
ProviderName = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^\w[\w .()+-]*$")
]
ModelRole = Literal["memory", "assistant", "router", "planner", "confirmation"]
Feature = Literal["streaming", "structured_output", "tool_call", "image"]


class ProviderChoice(Schema):
    kind: Kind
    base_url: Setting = None
    # Left out, the key in use is kept, but only for the address it was given for.
    api_key: SecretStr | None = Field(default=None, max_length=2_000)
    model: Setting = None
    memory_model: Setting = None  # "local" gives that work to the local model.
    vision_model: Setting = None
    context_tokens: int | None = Field(default=None, ge=1_000, le=10**8)


class Trial(Schema):
    feature: Feature
    model: str
    works: bool
    message: str | None = None  # Why not.


class ProviderCheck(Schema):
    """A provider that answered, the models it would use, and what they turned out to do."""

    models: list[str]
    model: str
    memory_model: str
    context_tokens: int
    trials: list[Trial]


class ListedProvider(Schema):
    name: str
    kind: str
    org_id: UUID | None  # None for the installation's.
    is_default: bool
    base_url: str | None  # Shown only to those who can change it.
    has_key: bool
    model: str | None  # None takes a chat model that the server lists.
    vision_model: str | None
    context_tokens: int | None
    can_change: bool


class ProviderStatus(ListedProvider):
    source: Source
    memory_model: str | None
    local: LocalModelStatus
    needs_choice: bool  # Nothing is chosen, and a run would begin the local model's download.


class KindInfo(Schema):
    """What a form for this kind has to ask."""

    kind: str
    title: str
    usual_url: str  # Empty if an address must be given.
    url_example: str
    needs_key: bool
    needs_model: bool
    sees_images: bool
    is_local: bool


class RoleChoice(ModelChoice):
    fallback: ModelChoice | None = None


class Price(Schema):
    """Dollars for a million tokens."""

    model: str = Field(min_length=1, max_length=200)
    input_usd: float = Field(ge=0, le=10**6)
    output_usd: float = Field(ge=0, le=10**6)
