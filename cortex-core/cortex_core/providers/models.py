"""The choice of provider, as the settings page sends and sees it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, SecretStr

from cortex_core.providers.local import LocalModelStatus
from cortex_core.schema import Schema

Kind = Literal["groq", "compatible", "local"]
Setting = Annotated[
    Annotated[str, Field(max_length=500)] | None,
    AfterValidator(lambda value: (value or "").strip() or None),
]


class ProviderChoice(Schema):
    kind: Kind
    base_url: Setting = None  # For a compatible server, /v1 included.
    # Left out, the key in use is kept, but only for the address it was given for.
    api_key: SecretStr | None = Field(default=None, max_length=2_000)
    model: Setting = None
    memory_model: Setting = None  # "local" picks the sentence extractor and the NLI judge.
    vision_model: Setting = None


class ProviderCheck(Schema):
    """A provider that answered, and the models it would use."""

    models: list[str]
    model: str
    memory_model: str


class ProviderStatus(Schema):
    kind: Kind
    source: Literal["saved", "environment", "default"]
    base_url: str | None  # Shown only to those who can change it.
    has_key: bool
    model: str | None  # None takes the first model the server lists.
    memory_model: str | None
    vision_model: str | None
    local: LocalModelStatus
    needs_choice: bool  # Nothing is chosen, and a run would begin the local model's download.
    can_change: bool
