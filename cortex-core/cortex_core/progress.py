"""How slow preparation, such as a download, reports on itself."""

from collections.abc import Callable

from cortex_core.schema import Schema


class Progress(Schema):
    label: str  # "Downloading SmolLM2-1.7B-Instruct"
    done: int = 0  # Bytes, like `total`.
    total: int | None = None  # None when the size is unknown.
    finished: bool = False


OnProgress = Callable[[Progress], None]
"""May be called from any thread, and often."""
