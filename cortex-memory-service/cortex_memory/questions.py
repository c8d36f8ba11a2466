"""Narrow questions with examples, which even a small model answers reliably.

Everything but the last turn is fixed, so the model's server reads it only once.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cortex_core.providers.chat import ChatRequest, MemoryModels, Message

CERTAIN = 0.9999


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - CERTAIN), CERTAIN)
    return math.log(chance / (1 - chance))


@dataclass(frozen=True)
class Question:
    instructions: str
    examples: Sequence[tuple[str, str]]

    def request(self, case: str, max_tokens: int | None = None) -> ChatRequest:
        turns = [Message("system", self.instructions)]
        for asked, answer in self.examples:
            turns += [Message("user", asked), Message("assistant", answer)]
        return ChatRequest((*turns, Message("user", case)), temperature=0, max_tokens=max_tokens)

    async def odds(self, models: MemoryModels, case: str) -> dict[str, float]:
        """The probability of each one-word answer that the examples give."""
        options = list(dict.fromkeys(answer for _, answer in self.examples))
        return await models.choose(self.request(case), options)

    async def line(self, models: MemoryModels, case: str, max_tokens: int) -> str:
        reply = await models.write(self.request(case, max_tokens))
        return reply.text.strip().partition("\n")[0].strip()
