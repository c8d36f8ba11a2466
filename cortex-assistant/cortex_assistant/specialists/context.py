import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from cortex_engine.tools.registry import SWITCHED_OFF, Registry
from cortex_engine.tools.tool import ToolError
from cortex_tools.google.contacts import find_address
from cortex_tools.kit import Kit

DANGLING = re.compile(r"(?:[ ,]+(?:please|pls|for me|thanks|thank you|on|at|for|by|and|due))+$")
TAIL_CHARS = 80


@dataclass(frozen=True)
class Context:
    kit: Kit
    tools: Registry
    user_id: UUID
    now: datetime  # In the person's time zone.
    # From the thread's latest receipts, by tool: what "it" and "that one" may mean.
    latest: dict[str, dict[str, Any]] = field(default_factory=dict)
    address: str | None = None  # Just given, in answer to "what is it?"
    named: list[str] = field(default_factory=list)  # So far in this message: who "her" may be.
    _ids: Counter[str] = field(default_factory=Counter)

    def new_id(self, word: str) -> str:
        self._ids[word] += 1
        return word if self._ids[word] == 1 else f"{word}{self._ids[word]}"

    async def missing(self, tool: str) -> str | None:
        if not self.tools.enabled:
            return SWITCHED_OFF
        return await (await self.tools.get(tool)).missing(self.user_id)

    async def require_address(self, who: str) -> str:
        return await find_address(self.kit.contacts, self.user_id, who)

    async def address_of(self, who: str) -> str | None:
        try:
            return await self.require_address(who)
        except ToolError:
            return None


def tidied(text: str) -> str:
    """What is left of a sentence once words have been cut out of it."""
    text = re.sub(r" (?=[,.!?])", "", " ".join(text.split())).rstrip(" ,.!?:;")
    text = text[:-TAIL_CHARS] + DANGLING.sub("", text[-TAIL_CHARS:])
    return text.strip(" ,:;-\"“”'")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def people_in(text: str) -> list[str]:
    return [who for who in map(tidied, re.split(r",| and | & |;", text)) if who]
