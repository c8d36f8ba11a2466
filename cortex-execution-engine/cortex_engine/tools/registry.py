"""The one registry that agents, tool nodes and the assistant share."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from cortex_engine.tools.tool import AnyTool, NeedsSetup

SWITCHED_OFF = "Tools are switched off on this Cortex. Its operator can set CORTEX_TOOLS=true."

ToolSource = Callable[[Collection[str]], Awaitable[Iterable[AnyTool]]]


@dataclass(frozen=True)
class Registry:
    built_in: Sequence[AnyTool]
    sources: Sequence[ToolSource] = ()  # Of tools that come and go while Cortex runs.
    enabled: bool = True

    async def all(self, *wanted: str) -> dict[str, AnyTool]:
        """A source that is still finding its tools is waited for only if it may have one wanted."""
        if not self.enabled:
            return {}
        added = [tool for source in self.sources for tool in await source(wanted)]
        return {tool.name: tool for tool in (*added, *self.built_in)}

    async def get(self, name: str) -> AnyTool:
        if tool := (await self.all(name)).get(name):
            return tool
        raise NeedsSetup(f"There is no tool called “{name}”." if self.enabled else SWITCHED_OFF)
