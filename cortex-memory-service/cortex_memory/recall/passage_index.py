"""Passages in memory, ranked by meaning and keywords. Documents and attachments share it."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cortex_core.words import is_latin, terms
from cortex_memory.embedder import Vectors
from cortex_memory.recall.sketches import Sketches

KEYWORD_SHARE, KEYWORD_SHARE_WHEN_BLIND = 0.15, 0.35
BM25_K1 = 1.2
BM25_B = 0.6
# The cosine from which a passage is relevant. It rises with their number, as chance matches do.
FLOOR, FLOOR_RISE, HIGHEST_FLOOR = 0.16, 0.04, 0.28  # The rise is for each tenfold.
FLOOR_WITH_KEYWORDS, TELLING = 0.2, 0.35
SHORTEST_CODE = 3
# Among more passages than this, only the likeliest by their signs or their keywords are scored.
MOST_SCORED = 30_000
LIKELY_BY_SIGNS, LIKELY_BY_KEYWORDS = 4_000, 500
CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def search_terms(text: str) -> set[str]:
    """A name such as refundOrder is found by its parts too."""
    split = CAMEL_HUMP.sub(" ", text)
    return terms(text) if split == text else terms(f"{text} {split}")


class PassageIndex:
    def __init__(self) -> None:
        self._postings: dict[str, tuple[array[int], array[int]]] = {}  # Places, and how often.
        self._lengths = array("f")
        self._vectors = np.zeros((0, 0), np.float32)
        self._sketches = Sketches()

    def __len__(self) -> int:
        return len(self._lengths)

    def add(self, texts: Sequence[str], vectors: Vectors) -> None:
        """Each text's first line is its heading, which counts twice."""
        self._vectors = np.concatenate([self._vectors, vectors]) if len(self) else vectors
        self._sketches.add(vectors)
        for text in texts:
            lines = text.split("\n")
            counts = Counter(term for line in [lines[0], *lines] for term in search_terms(line))
            for term, count in counts.items():
                places, times = self._postings.setdefault(term, (array("i"), array("i")))
                places.append(len(self))
                times.append(count)
            self._lengths.append(counts.total())

    def scores(
        self, question: str, vectors: Vectors, visible: NDArray[np.bool_]
    ) -> tuple[Vectors, NDArray[np.bool_]]:
        """From 0 to 1, and whether each is relevant at all."""
        keywords = self._keywords(asked := search_terms(question), visible)
        cosines = self._cosines(vectors, keywords, visible)
        # The embedder is blind to other scripts, and to codes such as "E4417".
        is_blind = np.full(len(self), not is_latin(question))
        for term in asked & self._postings.keys():
            if len(term) >= SHORTEST_CODE and any(map(str.isdigit, term)):
                is_blind[np.array(self._postings[term][0])] = True
        is_told = (keywords >= TELLING) & ((cosines >= FLOOR_WITH_KEYWORDS) | is_blind)
        share = KEYWORD_SHARE_WHEN_BLIND if (is_blind & visible).any() else KEYWORD_SHARE
        scores = (1 - share) * cosines + share * keywords
        floor = min(FLOOR + FLOOR_RISE * math.log10(max(int(visible.sum()), 1)), HIGHEST_FLOOR)
        return scores.clip(0, 1), visible & ((cosines >= floor) | is_told)

    def _cosines(self, vectors: Vectors, keywords: Vectors, visible: NDArray[np.bool_]) -> Vectors:
        """Each one's to the nearest part of the question, or 0 if it is not worth working out."""
        likely: slice | NDArray[np.intp] = slice(None)
        if np.count_nonzero(visible) > MOST_SCORED:
            worded = np.flatnonzero(visible & (keywords > 0))
            if len(worded) > LIKELY_BY_KEYWORDS:
                worded = worded[
                    np.argpartition(-keywords[worded], LIKELY_BY_KEYWORDS)[:LIKELY_BY_KEYWORDS]
                ]
            near = [self._sketches.nearest(part, visible, LIKELY_BY_SIGNS) for part in vectors]
            likely = np.unique(np.concatenate([worded, *near]))
        matrix, cosines = self._vectors[likely], np.zeros(len(self), np.float32)
        cosines[likely] = np.max([np.einsum("ij,j", matrix, part) for part in vectors], axis=0)
        return cosines

    def _keywords(self, asked: set[str], visible: NDArray[np.bool_]) -> Vectors:
        """BM25, as a share of what a passage with all of the words would get."""
        scores, lengths = np.zeros(len(self), np.float32), np.array(self._lengths)
        if not (count := int(visible.sum())):
            return scores
        damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths / max(lengths[visible].mean(), 1))
        whole = 0.0
        for term in asked:
            places, times = (np.array(it, np.intp) for it in self._postings.get(term, ((), ())))
            held = max(int(visible[places].sum()), 1)
            whole += (rarity := math.log(1 + (count - held + 0.5) / (held + 0.5)))
            scores[places] += rarity * times * (BM25_K1 + 1) / (times + damping[places])
        # Dividing by the best alone would make a chance match on one word look perfect.
        if best := float(scores[visible].max()):
            scores /= math.sqrt(best * max(best, whole))
        return scores
