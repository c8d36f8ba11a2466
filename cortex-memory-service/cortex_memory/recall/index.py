"""One scope's vectors and keywords in memory, searched exactly."""

import math
from array import array
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from cortex_core.words import terms
from cortex_memory.embedding import Vectors
from cortex_memory.models import Status
from cortex_memory.store.mem0_adapter import Hit

KEYWORD_SHARE = 0.4
TELLING_TERMS = 4  # Matching this many of a query's rarest terms counts as matching it fully.
BM25_K1 = 1.2
BM25_B = 0.5
STATUS_CODES = {"active": 1, "superseded": 2, "retired": 3}
HIDDEN = 0
GENERAL = 0
ROW = np.dtype([("status", "i1"), ("subject", "i4"), ("pool_derived", "?"), ("length", "f4")])


@dataclass(frozen=True)
class Entry:
    id: UUID
    text: str
    subject: str | None
    status: Status | None  # None for a wording that was folded into another.
    pool_derived: bool
    vector: Vectors


@dataclass(frozen=True)
class View:
    """Which of a scope's memories a search may see."""

    subjects: frozenset[str | None] | None  # None is every subject.
    status: Status | Literal["any"] = "active"
    pool_derived: bool = True
    only: frozenset[UUID] | None = None


class Index:
    """Not safe for two threads at once."""

    def __init__(self) -> None:
        self._ids: list[UUID] = []
        self._texts: list[str] = []
        self._positions: dict[UUID, int] = {}
        self._subjects: dict[str | None, int] = {None: GENERAL}
        self._postings: dict[str, array[int]] = {}
        self._rows = np.zeros(0, ROW)
        self._vectors = np.zeros((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._ids)

    def update(self, entries: list[Entry]) -> None:
        if entries:
            self._reserve(len(self) + len(entries), len(entries[0].vector))
        for entry in entries:
            position = self._positions.get(entry.id)
            if position is not None and self._texts[position] != entry.text:
                self._rows["status"][position] = HIDDEN  # Cheaper than pruning its postings.
                position = None
            if position is None:
                position = self._append(entry)
            self._rows[position] = (
                STATUS_CODES[entry.status] if entry.status else HIDDEN,
                self._subjects.setdefault(entry.subject, len(self._subjects)),
                entry.pool_derived,
                self._rows["length"][position],
            )

    def search(self, query: str, vectors: Vectors, view: View, limit: int) -> list[Hit]:
        """The best `limit` in view, however weak: an agent can ignore a fact it does not need."""
        visible = self._visible(view)
        positions = np.flatnonzero(visible)
        if not len(positions):
            return []
        scores = (1 - KEYWORD_SHARE) * self._cosines(vectors, positions)
        scores += KEYWORD_SHARE * self._keyword_scores(query, visible)[positions]
        best = np.argpartition(-scores, min(limit, len(scores)) - 1)[:limit]
        best = best[np.lexsort((best, -scores[best]))]
        return [
            Hit(self._ids[position], self._texts[position], max(score, 0.0))
            for position, score in zip(positions[best].tolist(), scores[best].tolist(), strict=True)
        ]

    def _visible(self, view: View) -> NDArray[np.bool_]:
        rows = self._rows[: len(self)]
        visible: NDArray[np.bool_] = (
            rows["status"] != HIDDEN
            if view.status == "any"
            else rows["status"] == STATUS_CODES[view.status]
        )
        if view.only is not None:
            allowed = np.zeros(len(self), np.bool_)
            allowed[[self._positions[i] for i in view.only if i in self._positions]] = True
            visible &= allowed
        if view.subjects is not None:
            visible &= np.isin(rows["subject"], [self._subjects.get(s, -1) for s in view.subjects])
        if not view.pool_derived:
            visible &= ~rows["pool_derived"]
        return visible

    def _cosines(self, vectors: Vectors, positions: NDArray[np.intp]) -> Vectors:
        """Each memory's cosine to the nearest part of the query."""
        # Copying rows out pays only when they are few. einsum keeps to one core, unlike BLAS.
        few = len(positions) < len(self) / 4
        matrix = self._vectors[positions] if few else self._vectors[: len(self)]
        cosines: Vectors = np.max([np.einsum("ij,j", matrix, part) for part in vectors], axis=0)
        return cosines if few else cosines[positions]

    def _keyword_scores(self, query: str, visible: NDArray[np.bool_]) -> Vectors:
        """BM25 from 0 to 1. Facts are too short for a term's frequency in one to matter."""
        count = int(visible.sum())
        scores = np.zeros(len(self), np.float32)
        rarities = []
        for term in terms(query):
            holders = np.array(self._postings.get(term, ()), np.intp)
            holders = holders[visible[holders]]
            held = max(len(holders), 1)
            rarities.append(math.log(1 + (count - held + 0.5) / (held + 0.5)))
            scores[holders] += rarities[-1]
        if not scores.any():
            return scores
        lengths = self._rows["length"][: len(self)]
        relative = lengths / lengths[visible].mean()
        scores *= (BM25_K1 + 1) / (1 + BM25_K1 * (1 - BM25_B + BM25_B * relative))
        # Dividing by the best alone would make a chance match on one word look perfect.
        best = float(scores.max())
        scores /= math.sqrt(best * max(best, sum(sorted(rarities)[-TELLING_TERMS:])))
        return scores

    def _append(self, entry: Entry) -> int:
        position = self._positions[entry.id] = len(self)
        self._ids.append(entry.id)
        self._texts.append(entry.text)
        self._vectors[position] = entry.vector
        found = terms(entry.text)
        self._rows["length"][position] = len(found)
        for term in found:
            self._postings.setdefault(term, array("i")).append(position)
        return position

    def _reserve(self, size: int, dimensions: int) -> None:
        if size > len(self._rows):
            spare = size + size // 4 - len(self._rows)
            self._rows = np.concatenate([self._rows, np.zeros(spare, ROW)])
            wider = dimensions - self._vectors.shape[1]
            self._vectors = np.pad(self._vectors, ((0, spare), (0, wider)))
