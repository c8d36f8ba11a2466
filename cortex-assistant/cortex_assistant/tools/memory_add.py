from typing import Literal

from pydantic import Field

from cortex_assistant.kit import KitTool
from cortex_core.secret_spotting import holds_secret
from cortex_core.text import counted
from cortex_engine.graph.models import MAX_INPUT_CHARS
from cortex_engine.tools.tool import Arguments, Call, MemoryReceipt, ToolError
from cortex_memory.models import MAX_MEMORY_CHARS, Exchange, Listing, NewMemory, Remembered
from cortex_memory.scopes import Scope

EVENT = "event"


class Told(Arguments):
    text: str = Field(min_length=1, max_length=MAX_INPUT_CHARS)
    keep: Literal["facts", "all", "event"] = Field(
        "facts",
        description="facts: those that last. all: the text itself, if it states none. "
        "event: its first line, as something that happened.",
    )


class MemoryAdd(KitTool[Told]):
    name = "memory_add"
    title = "Remember"
    description = "Have the user's assistant remember a text, or the lasting facts in it."
    arguments = Told
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Told) -> MemoryReceipt:
        scope = (await self.kit.homes.of(call.user_id)).scope
        if arguments.keep == "event":
            stored = await self._event(call, scope, arguments.text.strip().partition("\n")[0])
        else:
            stored = await self._facts(call, scope, arguments.text)
        added = stored.added
        if arguments.keep == "all" and not (added or stored.repeated):
            new = _as_written(arguments.text, call)
            added = [(await self.kit.memory.add(scope, new, call.source)).memory]
        summary = f"Remembered {counted(len(added), 'new fact')}."
        if stored.repeated and not added:
            summary = "That was already remembered."
        return MemoryReceipt(summary=" ".join([summary, *stored.failures]), added=added)

    async def _facts(self, call: Call, scope: Scope, text: str) -> Remembered:
        exchange = Exchange(
            scopes=[scope],
            subject=call.subject,
            writer=call.source,
            key=str(call.key),
            input=text,
            output="",
            prompt="",
            recalled=[],
            saw_pool=False,
        )
        return await self.kit.memory.remember(exchange)

    async def _event(self, call: Call, scope: Scope, text: str) -> Remembered:
        """With no conflict check: two mails to two people do not contradict each other."""
        await self.kit.memory.seed(scope, [_as_written(text, call, EVENT)], call.source)
        latest = await self.kit.memory.list_memories(Listing(scope=scope, category=EVENT, limit=5))
        added = [memory for memory in latest.items if memory.source == call.source]
        return Remembered(added=added, repeated=[], failures=[])


def _as_written(text: str, call: Call, category: str | None = None) -> NewMemory:
    if holds_secret(text):
        raise ToolError("That looks like a password or a key, so it was not stored.")
    return NewMemory(text=text[:MAX_MEMORY_CHARS], subject=call.subject, category=category)
