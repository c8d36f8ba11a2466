"""The indexes of recently searched scopes, brought up to date before every search."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import ZoneInfo

from cortex_memory.embedder import Vectors
from cortex_memory.recall.index import Index, IndexEntry, Spoken, View
from cortex_memory.recall.scope_passages import ScopePassages
from cortex_memory.store import scopes
from cortex_memory.store.database import Connection
from cortex_memory.store.mem0_adapter import Hit
from cortex_memory.store.vectors import OtherEmbedder, decode

MAX_MEMORIES = 50_000  # About 2.5 kB each. The scope in use stays whatever its size.
MAX_SCOPES = 2_000


@dataclass
class _Cached:
    generation: str
    version: int = 0
    index: Index = field(default_factory=Index)
    passages: ScopePassages = field(default_factory=ScopePassages)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def __len__(self) -> int:
        return len(self.index) + len(self.passages)


class IndexCache:
    def __init__(self, model: str) -> None:
        self._model = model
        self._scopes: OrderedDict[str, _Cached] = OrderedDict()
        self._lock = threading.Lock()

    def rank(
        self, conn: Connection, view: View, key: str, query: str, vectors: Vectors, limit: int
    ) -> list[Hit]:
        with self._current(conn, key) as cached:
            return cached.index.search(query, vectors, view, limit)

    @contextmanager
    def passages(self, conn: Connection, key: str) -> Iterator[ScopePassages]:
        with self._current(conn, key) as cached:
            yield cached.passages

    def may_have_passages(self, key: str) -> bool:
        """As of the last search, so that a pool with no documents pays nothing for them."""
        cached = self._scopes.get(key)
        return cached is None or len(cached.passages) > 0

    @contextmanager
    def _current(self, conn: Connection, key: str) -> Iterator[_Cached]:
        state = scopes.state(conn, key)
        if state is None:
            self.forget([key])
            yield _Cached("")
            return
        cached = self._cached(key, state.generation)
        with cached.lock:
            if cached.version < state.version:
                cached.index.update(_changed_since(conn, key, cached.version, self._model))
                cached.passages.catch_up(conn, key, cached.version, self._model)
                cached.version = state.version
                self._trim()
            yield cached

    def forget(self, keys: Iterable[str]) -> None:
        with self._lock:
            for key in keys:
                self._scopes.pop(key, None)

    def _cached(self, key: str, generation: str) -> _Cached:
        with self._lock:
            cached = self._scopes.get(key)
            if cached is None or cached.generation != generation:
                cached = self._scopes[key] = _Cached(generation)
            self._scopes.move_to_end(key)
            return cached

    def _trim(self) -> None:
        with self._lock:
            held = sum(len(cached) for cached in self._scopes.values())
            while len(self._scopes) > (1 if held > MAX_MEMORIES else MAX_SCOPES):
                held -= len(self._scopes.popitem(last=False)[1])


def _changed_since(conn: Connection, key: str, version: int, model: str) -> list[IndexEntry]:
    rows = conn.execute(
        """
        SELECT id, text, subject, CASE WHEN folded_into IS NULL THEN status END AS status,
            pool_derived, vector, embedded_by
        FROM cortex.memories WHERE scope = %s AND changed_in > %s
        """,
        (key, version),
        binary=True,
    ).fetchall()
    if any(row.pop("embedded_by") != model for row in rows):
        raise OtherEmbedder
    facts = [IndexEntry(vector=decode(row.pop("vector")), **row) for row in rows]
    changed = "scope = %s AND changed_in > %s AND NOT by_agent"
    return facts + message_entries(conn, model, changed, key, version)


def message_entries(conn: Connection, model: str, condition: str, *values: Any) -> list[IndexEntry]:
    rows = conn.execute(
        f"""
        SELECT id, array_to_string(sentences, '') AS text, subject, withdrawn, pool_derived, vector,
            embedded_by, conversation_id, speaker, at, time_zone
        FROM cortex.memory_messages WHERE {condition} ORDER BY place
        """,
        values,
        binary=True,
    ).fetchall()
    if any(row["embedded_by"] != model for row in rows):
        raise OtherEmbedder
    return [
        IndexEntry(
            row["id"],
            row["text"],
            row["subject"],
            None if row["withdrawn"] else "active",
            row["pool_derived"],
            row["vector"] and decode(row["vector"]),
            Spoken(
                row["conversation_id"],
                row["speaker"],
                row["at"].astimezone(ZoneInfo(row["time_zone"])),
            ),
        )
        for row in rows
    ]
