"""Recognising an agent that only repeats what it was told.

Storing such a sentence would let a pool feed on itself. One that changes a detail is no echo: the
conflict check has to see it.
"""

from collections.abc import Sequence

import numpy as np

from cortex_memory.embedding import Vectors
from cortex_memory.words import is_negated, names, numbers, terms

PARAPHRASE = 0.8  # The cosine at which new words alone do not make a new fact.
RELATED = 0.55
MOSTLY = 0.6


def repeats_wording(fact: str, told: str, name: str) -> bool:
    """Whether `told` has every word of the fact, bar the name that replaced a pronoun."""
    return terms(fact) - terms(name) <= terms(told) and is_negated(fact) == is_negated(told)


def is_echo(
    fact: str, vector: Vectors, told: Sequence[str], told_vectors: Sequence[Vectors], name: str
) -> bool:
    if any(repeats_wording(fact, text, name) for text in told):
        return True
    cosines = np.array([other @ vector for other in told_vectors])
    if not told or cosines.max() < RELATED:
        return False
    nearest = told[int(cosines.argmax())]
    everything = " ".join([name, *told])
    own, known = terms(fact), terms(everything)
    if not (numbers(fact) <= numbers(everything) and names(fact) <= known):
        return False
    if is_negated(fact) != is_negated(nearest) or _swaps_a_word(own, terms(nearest)):
        return False
    return bool(cosines.max() >= PARAPHRASE or len(own & known) >= MOSTLY * len(own))


def _swaps_a_word(own: set[str], other: set[str]) -> bool:
    """A synonym or an opposite: the judge can tell which, and folds the first."""
    return len(own - other) == len(other - own) == 1
