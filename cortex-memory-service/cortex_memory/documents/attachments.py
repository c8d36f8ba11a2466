"""Ranking the passages of an attachment that is too long for a model, as a document's are."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from hashlib import sha256
from uuid import UUID

import numpy as np

from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.recall.passage_index import PassageIndex
from cortex_memory.recall.search import bounded, parts_of
from cortex_memory.store.database import Connection, Database
from cortex_memory.threads import Threads

MOST_KEPT = 20_000  # Passages. The attachment in use stays whatever its size.


class AttachmentRanker:
    def __init__(self, db: Database, embedder: Embedder, threads: Threads) -> None:
        self._db = db
        self._embedder = embedder
        self._threads = threads
        # Tasks, so that runs which start together prepare it once.
        self._kept: OrderedDict[tuple[UUID, bytes], tuple[int, asyncio.Task[PassageIndex]]]
        self._kept = OrderedDict()

    async def scores(
        self, attachment_id: UUID, texts: Sequence[str], questions: Mapping[str, float]
    ) -> list[float]:
        index, total = await self._index(attachment_id, texts), np.zeros(len(texts))
        every = np.ones(len(texts), np.bool_)
        for text, weight in questions.items():
            vectors = await self._embedder.embed_query(parts_of(question := bounded(text)))
            total += weight * (await self._threads.run(index.scores, question, vectors, every))[0]
        return [float(score) for score in total]

    async def close(self) -> None:
        for _, task in self._kept.values():
            task.cancel()
        await asyncio.gather(*(task for _, task in self._kept.values()), return_exceptions=True)

    async def _index(self, attachment_id: UUID, texts: Sequence[str]) -> PassageIndex:
        key = attachment_id, sha256("\0".join([self._embedder.name, *texts]).encode()).digest()
        if key not in self._kept:
            self._kept[key] = len(texts), asyncio.create_task(self._prepare(*key, texts))
        self._kept.move_to_end(key)
        task = self._kept[key][1]
        while len(self._kept) > 1 and sum(size for size, _ in self._kept.values()) > MOST_KEPT:
            self._kept.popitem(last=False)
        try:
            return await asyncio.shield(task)
        except Exception:
            self._kept.pop(key, None)
            raise

    async def _prepare(self, file_id: UUID, digest: bytes, texts: Sequence[str]) -> PassageIndex:
        if stored := await self._db.run(_load, file_id, digest):
            vectors = np.frombuffer(stored, "<f4").reshape(len(texts), -1)
        else:
            vectors = await self._embedder.embed(texts)
            await self._db.run(_save, file_id, digest, vectors)
        await self._threads.run((index := PassageIndex()).add, texts, vectors)
        return index


def _load(conn: Connection, attachment_id: UUID, digest: bytes) -> bytes | None:
    query = "SELECT vectors FROM cortex.attachment_vectors WHERE attachment_id = %s AND digest = %s"
    row = conn.execute(query, (attachment_id, digest), binary=True).fetchone()
    return None if row is None else bytes(row["vectors"])


def _save(conn: Connection, attachment_id: UUID, digest: bytes, vectors: Vectors) -> None:
    conn.execute(
        """
        INSERT INTO cortex.attachment_vectors
        SELECT id, %s, %b FROM cortex.attachments WHERE id = %s FOR KEY SHARE
        ON CONFLICT (attachment_id)
        DO UPDATE SET digest = excluded.digest, vectors = excluded.vectors
        """,
        (digest, vectors.astype("<f4").tobytes(), attachment_id),
    )
