"""The signs of vectors. They find the likely nearest ones with a thirtieth of the reading."""

import numpy as np
from numpy.typing import NDArray

from cortex_memory.embedder import Vectors


class Sketches:
    def __init__(self) -> None:
        self._words = np.zeros((0, 0), np.uint64)  # A column for each vector.

    def add(self, vectors: Vectors) -> None:
        new = _signs(vectors).T
        self._words = np.hstack([self._words, new]) if self._words.size else new.copy()

    def nearest(self, vector: Vectors, visible: NDArray[np.bool_], most: int) -> NDArray[np.intp]:
        """In no order. There must be more than `most` visible ones."""
        distances = np.where(visible, np.uint16(0), np.uint16(2**15))
        for words, asked in zip(self._words, _signs(vector[None])[0], strict=True):
            distances += np.bitwise_count(words ^ asked)
        return np.argpartition(distances, most)[:most]


def _signs(vectors: Vectors) -> NDArray[np.uint64]:
    signs = np.pad(vectors > 0, ((0, 0), (0, -vectors.shape[1] % 64)))
    return np.packbits(signs, axis=1).view(np.uint64)
