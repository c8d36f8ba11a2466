"""A message is found through its neighbours and its speaker as well as its own words.

An answer rarely repeats the question's words, but the turn before it does. The weights were
tuned on two conversations of LoCoMo.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cortex_memory.embedder import Vectors

BEFORE = 0.35
AFTER = 0.25
TWO_AWAY = 0.15
CONVERSATION = 0.5  # Of its best message's score.
# Where the query names a speaker. The others lose, so that no message gains much on the facts.
NAMED_SPEAKER = 0.03
OTHER_SPEAKER = -0.25
LENGTH = 0.03  # For each doubling of its keywords. Short turns are mostly chatter.
USUAL_TERMS = 12
NONE = -1


@dataclass(frozen=True)
class Threaded:
    """Arrays over all of an index's positions."""

    before: NDArray[np.int32]  # Neighbours have the same subject, and `NONE` marks an end.
    after: NDArray[np.int32]
    conversation: NDArray[np.int32]
    terms: Vectors


def with_neighbours(own: Vectors, positions: NDArray[np.intp], thread: Threaded) -> Vectors:
    """The scores of the messages at `positions`. One that stands alone keeps its own."""
    lift = np.zeros(len(thread.before) + 1, np.float32)  # The last place answers to `NONE`.
    lift[positions] = own - own.mean()
    before, after = np.append(thread.before, NONE), np.append(thread.after, NONE)
    near = (
        BEFORE * lift[before[positions]]
        + AFTER * lift[after[positions]]
        + TWO_AWAY * (lift[before[before[positions]]] + lift[after[after[positions]]])
    )
    conversations = thread.conversation[positions]
    best = np.full(conversations.max() + 1, -np.inf, np.float32)
    np.maximum.at(best, conversations, own)
    length = LENGTH * np.log2(np.clip(thread.terms[positions], 1, 4 * USUAL_TERMS) / USUAL_TERMS)
    scores: Vectors = (own + near + CONVERSATION * best[conversations] + length) / (
        1 + CONVERSATION
    )
    return scores
