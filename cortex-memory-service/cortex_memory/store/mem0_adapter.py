"""The one place that knows Mem0.

Stock Mem0 commits each step on a connection of its own, keeps history in SQLite and embeds in the
middle of a write. Here each call gets a `Memory` whose store, history and embedder are ours: they
work inside the caller's transaction, with vectors made before it began.
"""

import logging
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from psycopg.types.json import Jsonb

from cortex_core.words import fingerprint
from cortex_memory.embedder import Vectors
from cortex_memory.models import Basis, Reason
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked


@dataclass(frozen=True)
class EmbeddedFact:
    """A fact that is ready to be stored."""

    text: str
    vector: Vectors
    subject: str | None
    category: str
    created_at: datetime | None = None  # None is the moment of writing.
    pool_derived: bool = False
    basis: Basis | None = None  # None goes by the kind of its source.
    valid_from: datetime | None = None  # None is `created_at`.
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Hit:
    id: UUID
    text: str
    score: float
    why: tuple[Reason, ...] = ()
    is_message: bool = False
    is_general: bool = False

    @property
    def payload(self) -> dict[str, str]:
        """The text, where Mem0 looks for it."""
        return {"data": self.text}


Rank = Callable[[str, str, Vectors, int], list[Hit]]
"""From a scope's key, a query, its vectors and a limit to the best hits."""


class Mem0:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loading = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    def load(self) -> tuple[Any, Any]:
        """Import Mem0. That takes seconds, so do it before taking a lock."""
        with self._loading:
            if self._loaded is None:
                # Both are read on import, which also writes a file in that folder.
                os.environ["MEM0_TELEMETRY"] = "False"
                os.environ["MEM0_DIR"] = str(self._folder)
                from mem0 import Memory
                from mem0.configs.base import MemoryConfig
                from mem0.utils import spacy_models

                # Where spaCy is installed, Mem0 would download its model and open a second store.
                spacy_models._load_failed_full = spacy_models._load_failed_lemma = True
                logging.getLogger("mem0").setLevel(logging.WARNING)  # Below that, it logs facts.
                self._loaded = Memory, MemoryConfig()
            return self._loaded

    def add(
        self, conn: Connection, scope: Locked, draft: EmbeddedFact, execution_id: UUID | None
    ) -> UUID:
        memory = self._memory(
            _Writer(conn, scope, draft), _Embedded(draft.vector), _History(conn, execution_id)
        )
        [result] = memory.add(draft.text, user_id=scope.key, infer=False)["results"]
        return UUID(result["id"])

    def search(self, rank: Rank, key: str, query: str, vectors: Vectors, limit: int) -> list[Hit]:
        searcher = _Searcher(rank, limit)
        memory = self._memory(searcher, _Embedded(vectors), history=None)
        most = 2 * limit + 1  # Facts and messages each have the limit.
        found = memory.search(query, filters={"user_id": key}, top_k=most, threshold=0)
        return [searcher.hits[UUID(hit["id"])] for hit in found["results"]]

    def _memory(self, store: object, embedder: object, history: object) -> Any:
        memory_class, config = self.load()
        memory = object.__new__(memory_class)  # Its __init__ would open SQLite and an LLM client.
        memory.config = config
        memory.api_version = config.version
        memory.vector_store = store
        memory.embedding_model = embedder
        memory.db = history
        return memory


@dataclass(frozen=True)
class _Embedded:
    vectors: Vectors

    def embed(self, text: str, memory_action: str) -> Vectors:
        return self.vectors


@dataclass(frozen=True)
class _Writer:
    conn: Connection
    scope: Locked
    draft: EmbeddedFact

    def insert(
        self, vectors: list[Vectors], ids: list[str], payloads: list[dict[str, Any]]
    ) -> None:
        [vector], [memory_id], [payload] = vectors, ids, payloads
        self.conn.execute(
            """
            INSERT INTO cortex.memories (id, scope, subject, text, fingerprint, category,
                pool_derived, created_at, valid_from, metadata, changed_in, vector, embedded_by)
            VALUES (%s, %s, %s, %s, %s, %s, %s, coalesce(%s, clock_timestamp()), %s, %s, %s,
                %b::real[], (SELECT model FROM cortex.memory_embedder))
            """,
            (
                memory_id,
                payload["user_id"],
                self.draft.subject,
                payload["data"],
                fingerprint(payload["data"]),
                self.draft.category,
                self.draft.pool_derived,
                self.draft.created_at,
                self.draft.valid_from,
                Jsonb(self.draft.metadata),
                self.scope.version,
                vector.tolist(),
            ),
            prepare=True,
        )


@dataclass(frozen=True)
class _History:
    conn: Connection
    execution_id: UUID | None

    def add_history(self, memory_id: str, old: str | None, new: str, event: str, **_: Any) -> None:
        self.conn.execute(
            """
            INSERT INTO cortex.memory_history (memory_id, event, version, text, execution_id)
            SELECT id, 'added', version, %s, %s FROM cortex.memories WHERE id = %s
            """,
            (new, self.execution_id, memory_id),
            prepare=True,
        )


@dataclass(frozen=True)
class _Searcher:
    rank: Rank
    limit: int
    hits: dict[UUID, Hit] = field(default_factory=dict)  # They say more than Mem0's results.

    def search(
        self, query: str, vectors: Vectors, top_k: int, filters: dict[str, str]
    ) -> list[Hit]:
        # Mem0 asks for more than the limit in order to rerank, which these hits do not need.
        hits = self.rank(filters["user_id"], query, vectors, self.limit)
        self.hits.update((hit.id, hit) for hit in hits)
        return hits

    def keyword_search(self, query: str, top_k: int, filters: dict[str, str]) -> None:
        """`rank` has counted keywords already. Mem0 would drop a match that only they found."""
