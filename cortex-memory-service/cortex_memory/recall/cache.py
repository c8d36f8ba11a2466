"""The indexes of recently searched scopes, brought up to date before every search.

Of a scope, only the general memory and the subjects that are asked about are held.
"""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from cortex_memory.embedder import Vectors
from cortex_memory.recall.index import Index, IndexEntry, Spoken, View
from cortex_memory.recall.scope_passages import ScopePassages
from cortex_memory.store import scopes
from cortex_memory.store.database import Connection
from cortex_memory.store.mem0_adapter import Hit
from cortex_memory.store.vectors import OtherEmbedder, decode

# About 2.5 kB each. The largest scope and the one in use stay, whatever their size.
MAX_MEMORIES = 50_000
MAX_SCOPES = 2_000
MAX_OF_SUBJECTS = 20_000  # In one scope. Beyond it, its index begins again.
EVERYBODY = ""  # No subject has this name.

Kind = Literal["facts", "messages"]


@dataclass
class _Loaded:
    """A scope's facts and messages, of the subjects that have been searched for."""

    index: Index = field(default_factory=Index)
    versions: dict[tuple[Kind, str | None], int] = field(default_factory=dict)  # By subject.
    of_subjects: int = 0  # Each subject counts, and each thing of theirs.


@dataclass
class _Cached:
    generation: str
    version: int = 0
    loaded: _Loaded = field(default_factory=_Loaded)
    passages: ScopePassages = field(default_factory=ScopePassages)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def __len__(self) -> int:
        return len(self.loaded.index) + len(self.passages)


class IndexCache:
    def __init__(self, model: str) -> None:
        self._model = model
        self._scopes: OrderedDict[str, _Cached] = OrderedDict()
        self._lock = threading.Lock()

    def rank(
        self, conn: Connection, view: View, key: str, query: str, vectors: Vectors, limit: int
    ) -> list[Hit]:
        with self._current(conn, key) as cached:
            return self._index_for(conn, key, cached, view).search(query, vectors, view, limit)

    def nearest(
        self, conn: Connection, key: str, memory_id: UUID, subject: str | None, most: int
    ) -> list[UUID]:
        """The active facts closest to this one, among its subject's and the general ones."""
        view = View(frozenset({subject, None}))
        with self._current(conn, key) as cached:
            return self._index_for(conn, key, cached, view).nearest(memory_id, view, most)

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
                size = len(cached)
                cached.passages.catch_up(conn, key, cached.version, self._model)
                cached.version = state.version
                if len(cached) > size or not size:
                    self._trim()
            yield cached

    def _index_for(self, conn: Connection, key: str, cached: _Cached, view: View) -> Index:
        """With all that the view can see."""
        subjects = frozenset({EVERYBODY}) if view.subjects is None else view.subjects - {EVERYBODY}
        is_new = any(("facts", it) not in cached.loaded.versions for it in subjects)
        if is_new and cached.loaded.of_subjects > MAX_OF_SUBJECTS:
            cached.loaded = _Loaded()
        loaded, size = cached.loaded, len(cached)
        kinds: list[Kind] = ["facts", "messages"] if view.for_recall else ["facts"]
        for kind in kinds:
            known = loaded.versions.get((kind, EVERYBODY), 0)
            since = {it: max(known, loaded.versions.get((kind, it), 0)) for it in subjects}
            if behind := {it: version for it, version in since.items() if version < cached.version}:
                entries = _changed(conn, kind, key, behind, self._model)
                loaded.index.update(entries)
                if EVERYBODY not in subjects:
                    loaded.of_subjects += is_new + sum(it.subject is not None for it in entries)
            loaded.versions |= {(kind, it): cached.version for it in subjects}
        if len(cached) > size:
            self._trim()
        return loaded.index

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
        """The largest is spared, or a search in any small pool would have it loaded again."""
        with self._lock:
            sizes = {key: len(cached) for key, cached in self._scopes.items()}
            largest = max(sizes, key=sizes.__getitem__, default="")
            held = sum(sizes.values()) - sizes.get(largest, 0)
            for key in (key for key in list(sizes)[:-1] if key != largest):
                if held <= MAX_MEMORIES and len(self._scopes) <= MAX_SCOPES:
                    break
                held -= sizes[key]
                del self._scopes[key]


def _changed(
    conn: Connection, kind: Kind, key: str, since: Mapping[str | None, int], model: str
) -> list[IndexEntry]:
    """`since` has, for each subject, the version up to which it is known."""
    parts: list[str] = []
    values: list[object] = [key]
    for subject, version in since.items():
        whose = "subject = %s" if subject else "subject IS NULL" if subject is None else "true"
        parts.append(f"{whose} AND changed_in > %s")
        values += [subject, version] if subject else [version]
    changed = f"scope = %s AND ({' OR '.join(parts)})"
    if kind == "messages":
        return message_entries(conn, model, f"{changed} AND NOT by_agent", *values)
    rows = conn.execute(
        f"""
        SELECT id, text, subject, CASE WHEN folded_into IS NULL THEN status END AS status,
            pool_derived, vector, embedded_by
        FROM cortex.memories WHERE {changed}
        """,
        values,
        binary=True,
    ).fetchall()
    if any(row.pop("embedded_by") != model for row in rows):
        raise OtherEmbedder
    return [IndexEntry(vector=decode(row.pop("vector")), **row) for row in rows]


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
