"""Vectors and keywords from one scope, held in memory and searched exactly."""

import math
from array import array
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Literal
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from cortex_core.words import terms
from cortex_memory.embedder import Vectors
from cortex_memory.models import Reason, Status
from cortex_memory.recall import context
from cortex_memory.recall.context import NONE
from cortex_memory.store.mem0_adapter import Hit

KEYWORD_SHARE = 0.45
TELLING_TERMS = 4  # Matching this many of a query's rarest terms counts as matching it fully.
BM25_K1 = 1.2
BM25_B = 0.5
STATUS_CODES = {"active": 1, "superseded": 2, "retired": 3}
HIDDEN = 0
GENERAL = 0
# Below these, recall leaves a thing out. Without a keyword, they are cosines of 0.15 and 0.24.
FACT_FLOOR = 0.08
MESSAGE_FLOOR = 0.13
SEARCH_COSINE = 0.3  # A person's search needs this or a keyword. Gibberish reaches about 0.25.
NOTICEABLE = 0.02  # A smaller share of a score is not given as a reason for it.
ROW = np.dtype(
    [
        *[("status", "i1"), ("subject", "i4"), ("pool_derived", "?"), ("length", "f4")],
        *[("is_message", "?"), ("at", "f8"), ("speaker", "i4"), ("conversation", "i4")],
        *[("before", "i4"), ("after", "i4")],
    ]
)


@dataclass(frozen=True)
class Spoken:
    conversation_id: str
    speaker: str
    at: datetime  # In the speaker's time zone.


@dataclass(frozen=True)
class IndexEntry:
    id: UUID
    text: str
    subject: str | None
    status: Status | None  # None for a wording that was folded into another.
    pool_derived: bool
    vector: Vectors | None  # None until a message that lost words has been embedded again.
    spoken: Spoken | None = None  # Set for a message. They arrive in their order.


@dataclass(frozen=True)
class View:
    """Which of a scope's memories a search may see."""

    subjects: frozenset[str | None] | None  # None is every subject.
    status: Status | Literal["any"] = "active"
    pool_derived: bool = True
    only: frozenset[UUID] | None = None  # Of the facts.
    for_recall: bool = False  # Adds the messages.
    loose: bool = False  # With lower floors than a person's search. Recall needs it.
    until: datetime | None = None  # For messages.


class Index:
    """Not safe for two threads at once."""

    def __init__(self) -> None:
        self._ids: list[UUID] = []
        self._texts: list[str] = []
        self._positions: dict[UUID, int] = {}
        self._subjects: dict[str | None, int] = {None: GENERAL}
        self._speakers: dict[str, int] = {}
        self._conversations: dict[tuple[str | None, str], tuple[int, int]] = {}  # Code, last place.
        self._postings: dict[str, array[int]] = {}
        self._rows = np.zeros(0, ROW)
        self._vectors = np.zeros((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._ids)

    def update(self, entries: list[IndexEntry]) -> None:
        width = max((len(it.vector) for it in entries if it.vector is not None), default=0)
        self._reserve(len(self) + len(entries), max(width, self._vectors.shape[1]))
        for entry in entries:
            position = self._positions.get(entry.id)
            if position is not None and self._texts[position] != entry.text:
                self._rows["status"][position] = HIDDEN  # Cheaper than pruning its postings.
                position = None
            if position is None:
                position = self._append(entry)
            row = self._rows[position]
            row["status"] = STATUS_CODES[entry.status] if entry.status else HIDDEN
            row["subject"] = self._subjects.setdefault(entry.subject, len(self._subjects))
            row["pool_derived"] = entry.pool_derived

    def search(self, query: str, vectors: Vectors, view: View, limit: int) -> list[Hit]:
        """The best `limit` facts. Recall adds as many messages, and the best general fact."""
        visible = self._visible(view)
        positions = np.flatnonzero(visible)
        if not len(positions):
            return []
        asked = terms(query)
        parts: dict[Reason, Vectors] = {
            "meaning": (1 - KEYWORD_SHARE) * self._cosines(vectors, positions),
            "keywords": KEYWORD_SHARE * self._keyword_scores(asked, visible)[positions],
        }
        scores = parts["meaning"] + parts["keywords"]
        if not view.loose:
            is_close = parts["meaning"] >= (1 - KEYWORD_SHARE) * SEARCH_COSINE
            found = np.flatnonzero(is_close | (parts["keywords"] > 0))
            if not len(found):
                found = np.flatnonzero(self._completing(asked)[positions])
            return self._hits(_best(scores, found, limit), positions, scores, {})

        is_message = self._rows["is_message"][positions]
        relevant = scores >= FACT_FLOOR
        if is_message.any():
            parts |= self._context(asked, scores, positions, is_message)
            scores += parts["neighbours"] + parts["speaker"]
            relevant[is_message] = (scores - parts["speaker"])[is_message] >= MESSAGE_FLOOR
        is_general = self._rows["subject"][positions] == GENERAL
        groups = [(~is_message, limit), (is_message, limit), (~is_message & is_general, 1)]
        best = [_best(scores, np.flatnonzero(group & relevant), most) for group, most in groups]
        return self._hits(list(dict.fromkeys(chain(*best))), positions, scores, parts)

    def nearest(self, memory_id: UUID, view: View, most: int) -> list[UUID]:
        """The other facts that are closest to one of its own."""
        if (own := self._positions.get(memory_id)) is None:
            return []
        positions = np.flatnonzero(self._visible(view))
        positions = positions[positions != own]
        cosines = self._cosines(self._vectors[[own]], positions)
        return [self._ids[it] for it in positions[_best(cosines, np.arange(len(positions)), most)]]

    def _hits(
        self,
        best: list[int],
        positions: NDArray[np.intp],
        scores: Vectors,
        parts: dict[Reason, Vectors],
    ) -> list[Hit]:
        return [
            Hit(
                self._ids[position],
                self._texts[position],
                min(max(float(scores[at]), 0.0), 1.0),
                why=tuple(reason for reason, part in parts.items() if part[at] >= NOTICEABLE),
                is_message=bool(self._rows["is_message"][position]),
                is_general=bool(self._rows["subject"][position] == GENERAL),
            )
            for at, position in zip(best, positions[best].tolist(), strict=True)
        ]

    def _context(
        self,
        asked: set[str],
        own: Vectors,
        positions: NDArray[np.intp],
        is_message: NDArray[np.bool_],
    ) -> dict[Reason, Vectors]:
        """What messages gain or lose beside their own words."""
        rows, said = self._rows[: len(self)], positions[is_message]
        thread = context.Threaded(
            rows["before"], rows["after"], rows["conversation"], rows["length"]
        )
        neighbours, speaker = np.zeros_like(own), np.zeros_like(own)
        neighbours[is_message] = context.with_neighbours(own[is_message], said, thread)
        neighbours[is_message] -= own[is_message]
        present = set(np.unique(rows["speaker"][said]).tolist())
        named = [n for name, n in self._speakers.items() if n in present and terms(name) & asked]
        if 0 < len(named) < len(present):
            is_named = np.isin(rows["speaker"][said], named)
            speaker[is_message] = np.where(is_named, context.NAMED_SPEAKER, context.OTHER_SPEAKER)
        return {"neighbours": neighbours, "speaker": speaker}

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
            visible &= allowed | rows["is_message"]
        if not view.for_recall:
            visible &= ~rows["is_message"]
        if view.until is not None:
            visible &= ~rows["is_message"] | (rows["at"] <= view.until.timestamp())
        if view.subjects is not None:
            visible &= np.isin(rows["subject"], [self._subjects.get(s, -1) for s in view.subjects])
        if not view.pool_derived:
            visible &= ~rows["pool_derived"]
        return visible

    def _cosines(self, vectors: Vectors, positions: NDArray[np.intp]) -> Vectors:
        """Each memory's cosine to the nearest part of the query."""
        if not self._vectors.shape[1]:
            return np.zeros(len(positions), np.float32)
        # Copying rows out pays only when they are few. einsum keeps to one core, unlike BLAS.
        few = len(positions) < len(self) / 4
        matrix = self._vectors[positions] if few else self._vectors[: len(self)]
        cosines: Vectors = np.max([np.einsum("ij,j", matrix, part) for part in vectors], axis=0)
        return cosines if few else cosines[positions]

    def _keyword_scores(self, asked: set[str], visible: NDArray[np.bool_]) -> Vectors:
        """BM25 from 0 to 1. Facts are too short for a term's frequency in one to matter."""
        count = int(visible.sum())
        scores = np.zeros(len(self), np.float32)
        rarities = []
        for term in asked:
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

    def _completing(self, asked: set[str]) -> NDArray[np.bool_]:
        """Those with a word that begins with one of these, which may be half typed."""
        beginnings, completes = tuple(asked), np.zeros(len(self), np.bool_)
        for term, holders in self._postings.items():
            if term.startswith(beginnings):
                completes[np.array(holders, np.intp)] = True
        return completes

    def _append(self, entry: IndexEntry) -> int:
        position = self._positions[entry.id] = len(self)
        self._ids.append(entry.id)
        self._texts.append(entry.text)
        if entry.vector is not None:
            self._vectors[position] = entry.vector
        found = terms(entry.text)
        self._rows["length"][position] = len(found)
        if spoken := entry.spoken:
            self._thread(position, entry.subject, spoken)
            found |= terms(f"{spoken.at.day} {spoken.at:%B %Y %Y-%m-%d}")
        for term in found:
            self._postings.setdefault(term, array("i")).append(position)
        return position

    def _thread(self, position: int, subject: str | None, spoken: Spoken) -> None:
        key = subject, spoken.conversation_id
        code, before = self._conversations.get(key, (len(self._conversations), NONE))
        self._conversations[key] = code, position
        row = self._rows[position]
        row["is_message"], row["at"] = True, spoken.at.timestamp()
        row["speaker"] = self._speakers.setdefault(spoken.speaker, len(self._speakers))
        row["conversation"], row["before"], row["after"] = code, before, NONE
        if before != NONE:
            self._rows["after"][before] = position

    def _reserve(self, size: int, dimensions: int) -> None:
        spare = size + size // 4 - len(self._rows) if size > len(self._rows) else 0
        wider = dimensions - self._vectors.shape[1]
        if spare or wider:
            self._rows = np.concatenate([self._rows, np.zeros(spare, ROW)])
            self._vectors = np.pad(self._vectors, ((0, spare), (0, wider)))


def _best(scores: Vectors, among: NDArray[np.intp], limit: int) -> list[int]:
    if len(among) > limit:
        among = among[np.argpartition(-scores[among], limit - 1)[:limit]]
    return list(among[np.lexsort((among, -scores[among]))].tolist())
