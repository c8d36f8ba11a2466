"""Events as rows hold them: without the text of memories, which only the memory service keeps."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter

from cortex_engine.events import Event, ExecutionEvent
from cortex_memory.interface import MemoryService
from cortex_memory.models import MemoryVersion

Body = dict[str, Any]

EVENTS = TypeAdapter(list[ExecutionEvent])


def to_body(event: Event) -> Body:
    body = event.model_dump(mode="json", exclude={"execution_id", "seq"})
    for memory in _memories_in(body):
        del memory["text"]
        memory.pop("metadata", None)
        if memory.get("kind") == "passage":
            memory.update(document="", heading=None)
    if "conflict" in body:
        del body["conflict"]["reason"]  # A judge may quote the facts.
    return body


async def from_bodies(bodies: Sequence[Body], memory: MemoryService) -> list[ExecutionEvent]:
    """Put the text back as it read at the time. Erased text comes back empty."""
    memories = [found for body in bodies for found in _memories_in(body)]
    if memories:
        conflicts = [body["conflict"] for body in bodies if "conflict" in body]
        wording = await memory.wording(
            [MemoryVersion(**found) for found in memories],
            [UUID(conflict["id"]) for conflict in conflicts],
        )
        for found in memories:
            found["text"] = wording.memories.get(UUID(found["id"]), {}).get(found["version"], "")
        for conflict in conflicts:
            conflict["reason"] = wording.reasons.get(UUID(conflict["id"]), "")
    if passages := [found for found in memories if found.get("kind") == "passage"]:
        kept = await memory.get_passages(list({UUID(found["id"]) for found in passages}))
        named = {str(it.id): {"document": it.document, "heading": it.heading} for it in kept}
        for found in passages:
            found |= named.get(found["id"], {})
    return EVENTS.validate_python(bodies)


def _memories_in(body: Body) -> list[Body]:
    if "conflict" in body:
        return list(filter(None, map(body["conflict"].get, ("a", "b", "passage"))))
    if "memory" in body:
        return [body["memory"]]
    return [*body.get("memories", ()), *body.get("messages", ()), *body.get("passages", ())]
