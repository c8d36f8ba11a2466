"""The tool that changes a remembered fact."""

from contextlib import suppress
from typing import Annotated
from uuid import UUID

from pydantic import Field, StringConstraints

from cortex_core.secret_mask import mask_secrets
from cortex_core.words import terms
from cortex_engine.tools.tool import Arguments, Call, MemoryReceipt, ToolError
from cortex_memory.models import MAX_MEMORY_CHARS, Edit, Listing, Memory, MemoryVersion
from cortex_tools.changes import log
from cortex_tools.memory.tools import SECRET, MemoryTool

MOST_CANDIDATES = 20
Sentence = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MEMORY_CHARS)
]


class Rewording(Arguments):
    fact: Sentence = Field(description="Its id, its present text, or words from that")
    text: Sentence = Field(description="The whole fact, as it should read from now on")


class MemoryUpdate(MemoryTool[Rewording]):
    """The receipt's two memories are the old wording and the new, so erasing leaves no copy."""

    name = "memory_update"
    title = "Change a fact"
    description = "Reword or correct one fact that the user's assistant remembers."
    arguments = Rewording
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Rewording) -> MemoryReceipt:
        if mask_secrets(arguments.text)[1]:
            raise ToolError(SECRET)
        if "before" in call.notes:  # The change may have made its words match no longer.
            before = MemoryVersion(**call.notes["before"])
        else:
            fact = await self._meant(call, arguments.fact)
            if fact.basis != "agent" and not call.is_users_own(arguments.text):
                raise ToolError("An agent may not reword what a person or a document stated.")
            if fact.text == arguments.text:
                summary = "That is what was already remembered, so nothing was changed."
                return MemoryReceipt(summary=summary, data={"id": str(fact.id), "changed": False})
            before = MemoryVersion(id=fact.id, version=fact.version)
            await call.note({"before": before.model_dump(mode="json")})
        [now] = await self.memory.edit([before.id], Edit(text=arguments.text), call.source)
        after = MemoryVersion(id=now.id, version=now.version)
        await log.record(self.pools.db, call, "fact", before, after)
        was = (await self.memory.wording([before], [])).memories[before.id][before.version]
        return MemoryReceipt(
            summary="Changed a remembered fact, from the first of these to the second.",
            found=[now.model_copy(update={"text": was, "version": before.version}), now],
            data={"id": str(now.id), "changed": True},
        )

    async def _meant(self, call: Call, words: str) -> Memory:
        scope = (await self.pools.of(call.user_id)).scope
        fitting: list[Memory] | None = None
        with suppress(ValueError):
            fitting = await self.memory.get_many([UUID(words)])
        if fitting is None:
            listing = Listing(scope=scope, query=words, loose=True, limit=MOST_CANDIDATES)
            found, wanted = (await self.memory.list_memories(listing)).items, terms(words)
            found = [it for it in found if it.subject == call.subject]
            exact = [it for it in found if it.text.casefold() == words.casefold()]
            fitting = exact[:1] or [it for it in found if wanted and wanted <= terms(it.text)]
        own = (scope.key, call.subject, "active")
        fitting = [it for it in fitting if (it.scope, it.subject, it.status) == own]
        if not fitting:
            raise ToolError("No remembered fact matches that, so nothing was changed.")
        if len(fitting) > 1:
            raise ToolError(
                f"{len(fitting)} remembered facts match that. Say which one; nothing was changed."
            )
        return fitting[0]
