"""One scope's passages, of every version, ready to be searched."""

from datetime import datetime
from math import inf
from uuid import UUID

import numpy as np

from cortex_memory.embedder import Vectors
from cortex_memory.recall.passage_index import PassageIndex
from cortex_memory.store import passages
from cortex_memory.store.database import Connection
from cortex_memory.store.vectors import OtherEmbedder, decode

GENERAL = 0


class ScopePassages:
    """Not safe for two threads at once."""

    def __init__(self) -> None:
        self._index = PassageIndex()
        self._ids: list[UUID] = []
        self._places: dict[UUID, int] = {}
        self._subjects: dict[str | None, int] = {None: GENERAL}
        self._rows = np.zeros((0, 3))  # Its subject, and from and until when it is current.

    def __len__(self) -> int:
        return len(self._ids)

    def catch_up(self, conn: Connection, key: str, version: int, model: str) -> None:
        rows = conn.execute(
            f"""
            SELECT p.id, {passages.SEARCHED} AS text, subject, since, until, vector, embedded_by
            FROM {passages.JOINED} WHERE p.scope = %s AND changed_in > %s
            """,
            (key, version),
            binary=True,
        ).fetchall()
        if any(row["embedded_by"] != model for row in rows):
            raise OtherEmbedder
        if new := [row for row in rows if row["id"] not in self._places]:
            vectors = np.array([decode(row["vector"]) for row in new], np.float32)
            self._index.add([row["text"] for row in new], vectors)
            self._places |= {row["id"]: place for place, row in enumerate(new, len(self))}
            self._ids += (row["id"] for row in new)
            self._rows = np.pad(self._rows, ((0, len(new)), (0, 0)))
        for row in rows:
            subject = self._subjects.setdefault(row["subject"], len(self._subjects))
            until = row["until"].timestamp() if row["until"] else inf
            self._rows[self._places[row["id"]]] = subject, row["since"].timestamp(), until

    def search(
        self,
        question: str,
        vectors: Vectors,
        subject: str | None,
        as_of: datetime | None,
        most: int,
    ) -> dict[UUID, float]:
        """The best of the subject's own and the general ones."""
        if not self:
            return {}
        subjects, since, until = self._rows.T
        held = (since <= as_of.timestamp()) & (until > as_of.timestamp()) if as_of else until == inf
        visible = held & (
            (subjects == GENERAL) | (subjects == self._subjects.get(subject, GENERAL))
        )
        scores, is_relevant = self._index.scores(question, vectors, visible)
        relevant = np.flatnonzero(is_relevant)
        if len(relevant) > most:
            relevant = relevant[scores[relevant] >= np.partition(scores[relevant], -most)[-most]]
        best = relevant[np.argsort(-scores[relevant], kind="stable")[:most]]
        return {self._ids[place]: float(scores[place]) for place in best}
