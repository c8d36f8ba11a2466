"""What the gateway needs from the embedded chat model. The command line supplies it."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from cortex_core.progress import Progress
from cortex_core.schema import Schema


class LocalModelStatus(Schema):
    name: str  # "SmolLM3-3B"
    state: Literal["absent", "preparing", "installed", "running", "failed"]
    download_bytes: int | None  # What first use fetches; None if unknown.
    progress: Progress | None = None  # While preparing.
    error: str | None = None  # When failed.


@dataclass(frozen=True)
class LocalEndpoint:
    base_url: str  # Ends in /v1.
    api_key: str = field(repr=False)


class LocalModel(Protocol):
    def status(self) -> LocalModelStatus:
        """Answer at once, without the network."""

    async def start(self) -> LocalEndpoint:
        """Fetch and start whatever is missing, or raise `SetupError`.

        Callers share one preparation, which outlives a cancelled caller. A failed preparation
        or a dead server is started afresh by the next call.
        """
