"""An agent's recall and a person's search."""

from dataclasses import replace
from functools import cache, partial
from uuid import UUID

import numpy as np

from cortex_core.db.cursors import read_number
from cortex_core.text import storable
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.message_models import Recalled, Said
from cortex_memory.models import Listing, Memory, MemoryPage, Passage, Reason, Recall
from cortex_memory.recall import selection
from cortex_memory.recall.cache import IndexCache, message_entries
from cortex_memory.recall.index import Index, View
from cortex_memory.recall.passage_index import search_terms
from cortex_memory.store import filters, memories, messages, passages
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.mem0_adapter import Hit, Mem0

MAX_QUERY_CHARS = 40_000
PART_CHARS = 700  # About what the embedding model takes in at once.
MAX_PARTS = 6
NEAR_THE_BEST = 0.6


class Searcher:
    def __init__(self, db: Database, mem0: Mem0, embedder: Embedder, cache: IndexCache) -> None:
        self._db = db
        self._mem0 = mem0
        self._embedder = embedder
        self._cache = cache

    async def recall(self, recall: Recall) -> list[Recalled]:
        if not recall.scopes or recall.limit < 1:
            return []
        query = bounded(recall.query)
        vectors = await self._embedder.embed_query(parts_of(query))
        return await self._db.run(self._recall, recall, query, vectors)

    async def search(self, listing: Listing) -> MemoryPage:
        """Best first. The cursor counts the results already given."""
        start = read_number(listing.cursor, 0, most=999_999_999)
        query = bounded(listing.query or "")
        vectors = await self._embedder.embed_query(parts_of(query))
        return await self._db.run(self._search, listing, start, query, vectors)

    def _recall(
        self, conn: Connection, recall: Recall, query: str, vectors: Vectors
    ) -> list[Recalled]:
        view = View(
            frozenset({recall.subject, None}),
            pool_derived=recall.pool_derived,
            for_recall=True,
            loose=True,
        )
        wanted = 2 * recall.limit  # Some may turn out to be overruled.
        hits = self._in_own_run(conn, recall, view, query, vectors)
        for scope in recall.scopes:
            if recall.as_of:
                held = filters.matching_ids(conn, Listing(scope=scope, as_of=recall.as_of))
                view = replace(view, status="any", only=held, until=recall.as_of)
            hits += self._hits(conn, view, scope.key, query, vectors, wanted)
        recalled = selection.choose(conn, recall, hits, self._passages(conn, recall, vectors))
        facts = [item for item in recalled if isinstance(item, Memory)]
        said = [item for item in recalled if isinstance(item, Said)]
        memories.record_reads(conn, facts, recall.reader)
        messages.record_reads(conn, said, recall.reader)
        read = [item for item in recalled if isinstance(item, Passage)]
        passages.record_reads(conn, read, recall.reader)
        return recalled

    def _passages(self, conn: Connection, recall: Recall, vectors: Vectors) -> list[Passage]:
        """Best first, and none that is far behind the best."""
        scores: dict[UUID, float] = {}
        embed = cache(lambda text: self._embedder.embed_query_here(parts_of(text)))
        for scope in recall.scopes:
            if scope.agent_id or not self._cache.may_have_passages(scope.key):
                continue
            with self._cache.passages(conn, scope.key) as index:
                for text, weight in (
                    (recall.questions or {recall.query: 1}).items() if index else ()
                ):
                    question = bounded(text)
                    own = embed(question) if recall.questions else vectors
                    found = index.search(question, own, recall.subject, recall.as_of, recall.limit)
                    scores |= {
                        id_: max(weight * it, scores.get(id_, 0)) for id_, it in found.items()
                    }
        least = NEAR_THE_BEST * max(scores.values(), default=0)
        best = sorted((id_ for id_ in scores if scores[id_] >= least), key=lambda id_: -scores[id_])
        asked = (
            search_terms(bounded(" ".join(recall.questions or [recall.query]))) if best else set()
        )
        return [
            it.model_copy(update={"score": scores[it.id], "why": _reasons(it, asked)})
            for it in passages.listed(conn, best)
        ]

    def _in_own_run(
        self, conn: Connection, recall: Recall, view: View, query: str, vectors: Vectors
    ) -> list[Hit]:
        """What other agents have said. No other run may see that, so no cache holds it."""
        if recall.reader.execution_id is None:
            return []
        index = Index()
        condition = "execution_id = %s AND by_agent AND scope = ANY(%s)"
        values = recall.reader.execution_id, [scope.key for scope in recall.scopes]
        index.update(message_entries(conn, self._embedder.name, condition, *values))
        return index.search(query, vectors, view, recall.limit)

    def _search(
        self, conn: Connection, listing: Listing, start: int, query: str, vectors: Vectors
    ) -> MemoryPage:
        subjects = None if listing.subject is None else frozenset({listing.subject})
        end = start + listing.limit
        narrowed = (listing.agent, listing.category, listing.since, listing.until, listing.flag)
        dated = listing.as_of or listing.known_at
        is_narrowed = dated or listing.needs_review or any(narrowed)
        only = filters.matching_ids(conn, listing) if is_narrowed else None
        view = View(subjects, "any" if dated else listing.status, only=only, loose=listing.loose)
        hits = self._hits(conn, view, listing.scope.key, query, vectors, end + 1)
        scores: dict[UUID, float] = {hit.id: hit.score for hit in hits[start:end]}
        found = memories.as_worded_at(conn, memories.listed(conn, scores), listing.known_at)
        return MemoryPage(
            items=[memory.model_copy(update={"score": scores[memory.id]}) for memory in found],
            next_cursor=str(end) if len(hits) > end else None,
        )

    def _hits(
        self, conn: Connection, view: View, key: str, query: str, vectors: Vectors, limit: int
    ) -> list[Hit]:
        return self._mem0.search(partial(self._cache.rank, conn, view), key, query, vectors, limit)


def _reasons(passage: Passage, asked: set[str]) -> list[Reason]:
    return ["meaning", "keywords"] if asked & search_terms(passage.text) else ["meaning"]


def bounded(query: str) -> str:
    if len(query) > MAX_QUERY_CHARS:  # What is asked tends to stand at one end of a long text.
        query = f"{query[: MAX_QUERY_CHARS // 2]} {query[-MAX_QUERY_CHARS // 2 :]}"
    # An agent with nothing to go on should still recall, and Mem0 refuses a blank query.
    return storable(query).strip() or "?"


def parts_of(query: str) -> list[str]:
    """Stretches spread over a long query, since one vector of all of it would match nothing."""
    if len(query) <= PART_CHARS:
        return [query]
    count = min(MAX_PARTS, len(query) // PART_CHARS + 1)
    starts = np.linspace(0, len(query) - PART_CHARS, count, dtype=int)
    return [query[start : start + PART_CHARS] for start in starts]
