"""Recognising an agent that only repeats what it was told.

Storing such a sentence would let a pool feed on itself. One that changes a detail is no echo: the
conflict check has to see it.
"""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from cortex_core.words import is_latin, is_negated, names, numbers, terms
from cortex_memory.embedder import Vectors

PARAPHRASE = 0.8  # The cosine at which new words alone do not make a new fact.
RELATED = 0.55
MOSTLY = 0.6

Test = Callable[[str], Awaitable[bool]]


@dataclass(frozen=True)
class Told:
    """Something that the agent recalled or was asked."""

    text: str
    vector: Vectors
    stated_at: datetime | None = None  # None for a passage.


def repeats_wording(fact: str, told: str, name: str) -> bool:
    """Whether `told` has every word of the fact, bar the name that replaced a pronoun."""
    return terms(fact) - terms(name) <= terms(told) and is_negated(fact) == is_negated(told)


def has_same_figures(claim: str, statement: str) -> bool:
    figures = numbers(claim)
    return (
        bool(figures)
        and figures <= numbers(statement)
        and is_negated(claim) == is_negated(statement)
    )


def is_echo(fact: str, vector: Vectors, told: Sequence[Told], name: str) -> bool:
    if not told:
        return False
    for stated_at in {item.stated_at for item in told if item.stated_at}:
        fact = _without_date(fact, stated_at.astimezone(UTC))
    if any(repeats_wording(fact, item.text, name) for item in told):
        return True
    closest = max(told, key=lambda item: float(item.vector @ vector))
    cosine, nearest = float(closest.vector @ vector), closest.text
    # Passages are full of figures, and an agent may take one from the wrong place.
    figures, its_figures = numbers(fact), numbers(nearest)
    if closest.stated_at is None and figures - its_figures and its_figures - figures:
        return False
    # Kept as a fact, a passage's price would outlive the document that gave it.
    if closest.stated_at is None and cosine >= RELATED and has_same_figures(fact, nearest):
        return True
    everything = " ".join([name, *(item.text for item in told)])
    own, known = terms(fact), terms(everything)
    if cosine < RELATED or not (figures <= numbers(everything) and names(fact) <= known):
        return False
    if is_negated(fact) != is_negated(nearest) or _swaps_a_word(own, terms(nearest)):
        return False
    # To an English embedder, any two sentences in another script look much alike.
    is_paraphrase = cosine >= PARAPHRASE and is_latin(fact)
    return is_paraphrase or len(own & known) >= MOSTLY * len(own)


def _without_date(fact: str, when: datetime) -> str:
    """Prompts date each memory, and models work that date into what they repeat."""
    day = rf"0?{when.day}(?:st|nd|rd|th)?"
    month = rf"(?:{when:%B}|{when:%b}\.?)"
    spelled = rf"(?:{day} (?:of )?{month}|{month} {day})(?:,? {when.year})?"
    return re.sub(rf"\b(?:{when:%Y-%m-%d}|{spelled})\b", "", fact)


def _swaps_a_word(own: set[str], other: set[str]) -> bool:
    """A synonym or an opposite: the judge can tell which, and folds the first."""
    return len(own - other) == len(other - own) == 1
