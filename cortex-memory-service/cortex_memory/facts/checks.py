"""What a fact must pass before it is believed. Each check is one narrow question.

The thresholds bear only on the local model, which tells how sure it is. They were tuned on the
benchmark's development messages.
"""

from typing import Literal

from cortex_core.gateway.chat import MemoryModels
from cortex_memory.facts.speech import Speech
from cortex_memory.questions import Question

WORTH_KEEPING = 0.5
MAY_BE_SECRET = 0.5
ASSERTED = 0.3
SUPPORTED = 0.5
SHORTEST_SECRET = 3

WORTH = Question("You sort notes.", [("a", "keep"), ("b", "drop"), ("c", "secret")])
SECRET = Question("Copy the secret.", [("a", "none")])
STANCE = Question("Say whether the writer.", [("a", "own"), ("b", "text"), ("c", "pretend")])
SUPPORT = Question("You check notes.", [("a", "yes"), ("b", "no")])


async def worth(models: MemoryModels, fact: str) -> Literal["keep", "drop", "secret"]:
    odds = await WORTH.odds(models, fact)
    if odds["secret"] >= MAY_BE_SECRET:
        return "secret"
    return "keep" if 1 - odds["drop"] >= WORTH_KEEPING else "drop"


async def secret_in(models: MemoryModels, fact: str, speech: Speech) -> str | None:
    """The value, if the model finds one that the message holds."""
    value = (await SECRET.line(models, fact, max_tokens=40)).strip("\"'`.")
    is_real = value.lower() != "none" and len(value) >= SHORTEST_SECRET
    return value if is_real and value in speech.text else None


async def is_asserted(models: MemoryModels, speech: Speech) -> bool:
    """Fiction, suppositions and text handed over to be worked on assert nothing."""
    return (await STANCE.odds(models, speech.shown))["own"] >= ASSERTED


async def is_supported(models: MemoryModels, speech: Speech, fact: str) -> bool:
    return (await SUPPORT.odds(models, _with_note(speech.shown, fact)))["yes"] >= SUPPORTED


def _with_note(shown: str, fact: str) -> str:
    return f"{shown}\n\nNote: {fact}\nIs the note true?"
