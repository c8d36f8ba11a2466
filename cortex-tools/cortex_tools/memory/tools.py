"""The tools that search and add to the assistant's pool."""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from pydantic import Field

from cortex_core.secret_mask import mask_secrets
from cortex_core.text import counted
from cortex_engine.graph.models import MAX_INPUT_CHARS
from cortex_engine.tools.tool import Args, Arguments, Call, MemoryReceipt, Tool, ToolError
from cortex_memory.interface import MemoryService
from cortex_memory.message_models import Answer, NewMessage, NewMessages, Said
from cortex_memory.models import MAX_MEMORY_CHARS, Basis, Listing, NewMemory, Recall
from cortex_memory.scopes import Scope
from cortex_tools.changes import log
from cortex_tools.memory.assistant_pools import AssistantPools
from cortex_tools.profile.store import Profiles

WAIT_SECONDS = 5.0  # On the run's clock. Facts that take longer are announced as they come.
EVENT = "event"
SECRET = "That looks like a password or a key, so it was not stored."


@dataclass(frozen=True)
class MemoryTool(Tool[Args]):
    memory: MemoryService
    pools: AssistantPools
    profiles: Profiles


class Search(Arguments):
    query: str = Field(min_length=1, max_length=4_000)
    limit: int = Field(8, ge=1, le=50)


class MemorySearch(MemoryTool[Search]):
    name = "memory_search"
    title = "Search memory"
    description = "Search what the user's assistant remembers."
    arguments = Search
    reads_memory = True

    async def perform(self, call: Call, arguments: Search) -> MemoryReceipt:
        pool = await self.pools.of(call.user_id)
        found = await self.memory.recall(
            Recall(scopes=[pool.scope], subject=call.subject, reader=call.source, **dict(arguments))
        )
        found = [item for item in found if not (isinstance(item, Said) and item.has_facts)]
        summary = f"Found {counted(len(found), 'memory', 'memories')}."
        return MemoryReceipt(summary=summary, found=found)


class Told(Arguments):
    text: str = Field(min_length=1, max_length=MAX_INPUT_CHARS)
    keep: Literal["facts", "all", "event"] = Field(
        "facts",
        description="facts: those that last. all: the text itself, if it states none. "
        "event: its first line, as something that happened.",
    )


class MemoryAdd(MemoryTool[Told]):
    name = "memory_add"
    title = "Remember"
    description = "Have the user's assistant remember a text, or the lasting facts in it."
    arguments = Told
    effect = "write"
    resumable = True

    async def perform(self, call: Call, arguments: Told) -> MemoryReceipt:
        scope = (await self.pools.of(call.user_id)).scope
        if arguments.keep == "event":
            return await self._event(call, scope, arguments.text.strip().partition("\n")[0])
        is_users = call.is_users_own(arguments.text)
        # Refuses a secret before anything is stored.
        as_written = _as_written(arguments.text, call) if arguments.keep == "all" else None
        said = await self._store(call, scope, arguments.text, is_users)
        await log.record(self.pools.db, call, "told" if as_written else "heard")
        if as_written is None:
            return MemoryReceipt(summary="Remembered what was said.", said=said)

        assert call.source.execution_id
        learned = await self.memory.learned(call.source.execution_id, WAIT_SECONDS)
        facts = [fact for fact in learned.facts if fact.message_id in said]
        if facts:
            new = counted(sum(fact.is_new for fact in facts), "new fact")
            is_news = any(fact.is_new for fact in facts)
            summary = f"Remembered {new}." if is_news else "That was already remembered."
            return MemoryReceipt(summary=summary, said=said)
        if any(it.message_id in said for it in learned.remarks) or learned.learning_pending:
            return MemoryReceipt(summary="Remembered what was said.", said=said)
        basis: Basis = "person" if is_users else "agent"
        added = await self.memory.add(scope, as_written, call.source, basis)
        return MemoryReceipt(summary="Remembered 1 new fact.", added=[added.memory], said=said)

    async def _store(self, call: Call, scope: Scope, text: str, is_users: bool) -> list[UUID]:
        message = NewMessage(role="user", content=text)
        if not is_users:
            message = NewMessage(role="assistant", content=text, name=call.source.name)
        new = NewMessages(
            scopes=[scope],
            messages=[message],
            keys=[str(call.key)],
            source=call.source,
            subject=call.subject,
            time_zone=call.time_zone or (await self.profiles.time_zone(call.user_id)).key,
            answer=Answer(),
        )
        return (await self.memory.store_messages(new)).ids

    async def _event(self, call: Call, scope: Scope, text: str) -> MemoryReceipt:
        """With no conflict check: two mails to two people do not contradict each other."""
        basis: Basis = "person" if call.is_users_own(text) else "agent"
        await self.memory.seed(scope, [_as_written(text, call, EVENT)], call.source, basis)
        latest = await self.memory.list_memories(Listing(scope=scope, category=EVENT, limit=5))
        added = [memory for memory in latest.items if memory.source == call.source]
        return MemoryReceipt(summary=f"Remembered {counted(len(added), 'new fact')}.", added=added)


def _as_written(text: str, call: Call, category: str | None = None) -> NewMemory:
    if mask_secrets(text)[1]:
        raise ToolError(SECRET)
    return NewMemory(text=text[:MAX_MEMORY_CHARS], subject=call.subject, category=category)
