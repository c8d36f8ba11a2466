from pydantic import Field

from cortex_assistant.kit import KitTool
from cortex_core.text import counted
from cortex_engine.tools.tool import Arguments, Call, MemoryReceipt
from cortex_memory.models import Memory, Recall


class Search(Arguments):
    query: str = Field(min_length=1, max_length=4_000)
    limit: int = Field(8, ge=1, le=50)


class MemorySearch(KitTool[Search]):
    name = "memory_search"
    title = "Search memory"
    description = "Search what the user's assistant remembers."
    arguments = Search
    reads_memory = True

    async def perform(self, call: Call, arguments: Search) -> MemoryReceipt:
        home = await self.kit.homes.of(call.user_id)
        found = await self.kit.memory.recall(
            Recall(scopes=[home.scope], subject=call.subject, reader=call.source, **dict(arguments))
        )
        found = [item for item in found if isinstance(item, Memory) or not item.has_facts]
        summary = f"Found {counted(len(found), 'memory', 'memories')}."
        return MemoryReceipt(summary=summary, found=found)
