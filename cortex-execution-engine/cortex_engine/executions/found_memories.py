"""Memories that a tool found are stored by id. This puts their text back."""

from collections.abc import Sequence

from cortex_core.markdown import one_line
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_memory.interface import MemoryService
from cortex_memory.models import MemoryVersion

ERASED = "[erased]"


async def lines_of(found: Sequence[MemoryVersion], memory: MemoryService) -> str:
    texts = (await memory.wording(found, [])).memories
    return "\n".join(
        f"- {one_line(texts.get(one.id, {}).get(one.version, ERASED))}" for one in found
    )


async def with_found(checkpoint: Checkpoint, memory: MemoryService) -> Checkpoint:
    if not checkpoint.found:
        return checkpoint
    text = f"{checkpoint.stored().text}\n\n{await lines_of(checkpoint.found, memory)}"
    return checkpoint.model_copy(update={"text": text})
