"""A readable piece of a pool as a graph."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np
from psycopg import sql

from cortex_core.errors import NotFound
from cortex_memory.conflicts.gate import Gate
from cortex_memory.models import Listing
from cortex_memory.recall.search import Searcher
from cortex_memory.reports import Link, Network
from cortex_memory.store import filters, memories
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.vectors import OtherEmbedder, decode

LINKS_EACH = 3  # More make a hairball of any pool about one topic.
WEAKEST_LINK = 0.35


@dataclass(frozen=True)
class NetworkBuilder:
    db: Database
    searcher: Searcher
    gate: Gate

    async def network(self, listing: Listing, around: UUID | None) -> Network:
        listing = listing.model_copy(update={"cursor": None})
        if around:
            ids = await self.db.run(self._nearest, listing, around)
        elif listing.query:
            best = [memory.id for memory in (await self.searcher.search(listing)).items]
            # A dispute that has nothing to do with the query would only crowd out its matches.
            ids = await self.db.run(_disputed, listing, best) + best
        else:
            ids = await self.db.run(_disputed, listing, None) + await self.db.run(_newest, listing)
        return await self.db.run(_draw, listing, list(dict.fromkeys(ids))[: listing.limit])

    def _nearest(self, conn: Connection, listing: Listing, around: UUID) -> list[UUID]:
        centre = memories.listed(conn, memories.unfolded(conn, [around]))
        if not centre or centre[0].scope != listing.scope.key:
            raise NotFound("memory")
        condition, values = filters.where(listing)
        statement = sql.SQL(
            f"""
            WITH centre AS (SELECT vector, embedded_by FROM cortex.memories WHERE id = %(id)s)
            SELECT id FROM cortex.memories m
            WHERE {condition} AND embedded_by = (SELECT embedded_by FROM centre)
            ORDER BY vector OPERATOR({{}}.<#>) (SELECT vector FROM centre) LIMIT %(limit)s
            """
        ).format(sql.Identifier(self.gate.pgvector_schema))
        rows = conn.execute(statement, values | {"id": centre[0].id, "limit": listing.limit})
        nearest = [row["id"] for row in rows]
        return [centre[0].id, *_disputed(conn, listing, [centre[0].id]), *nearest]


def _disputed(conn: Connection, listing: Listing, among: list[UUID] | None) -> list[UUID]:
    """Conflict by conflict, so that the limit does not part the two sides."""
    condition, values = filters.where(listing)
    rows = conn.execute(
        f"""
        SELECT m.id FROM cortex.memory_conflicts c
        CROSS JOIN unnest(ARRAY[a_id, b_id]) AS side JOIN cortex.memories m ON m.id = side
        WHERE c.scope = %(scope)s AND c.resolution IS NULL AND {condition}
            AND (%(among)s::uuid[] IS NULL OR ARRAY[a_id, b_id] && %(among)s::uuid[])
        ORDER BY c.created_at DESC, c.id, m.created_at LIMIT %(limit)s
        """,
        values | {"among": among, "limit": 4 * listing.limit},
    )
    return [row["id"] for row in rows]


def _newest(conn: Connection, listing: Listing) -> list[UUID]:
    condition, values = filters.where(listing)
    rows = conn.execute(
        f"""
        SELECT id FROM cortex.memories m WHERE {condition}
        ORDER BY created_at DESC, id DESC LIMIT %(limit)s
        """,
        values | {"limit": listing.limit},
    )
    return [row["id"] for row in rows]


def _draw(conn: Connection, listing: Listing, ids: list[UUID]) -> Network:
    shown = memories.by_id(conn, ids)
    links = _similar(conn, list(shown)) + _conflicting(conn, list(shown))
    return Network(
        memories=memories.as_worded_at(conn, list(shown.values()), listing.known_at),
        links=list({frozenset((link.source, link.target)): link for link in links}.values()),
        matching=max(filters.count(conn, listing), len(shown)),
    )


def _similar(conn: Connection, ids: list[UUID]) -> list[Link]:
    rows = conn.execute(
        "SELECT id, vector, embedded_by FROM cortex.memories WHERE id = ANY(%s) ORDER BY id",
        (ids,),
        binary=True,
    ).fetchall()
    if len({row["embedded_by"] for row in rows}) > 1:
        raise OtherEmbedder
    if not rows:
        return []
    vectors = np.array([decode(row["vector"]) for row in rows], np.float32)
    cosines = np.minimum(np.einsum("ik,jk", vectors, vectors), 1)
    np.fill_diagonal(cosines, -1)
    return [
        Link(source=rows[own]["id"], target=rows[other]["id"], similarity=cosines[own, other])
        for own, nearest in enumerate(np.argsort(-cosines)[:, :LINKS_EACH])
        for other in nearest
        if cosines[own, other] >= WEAKEST_LINK
    ]


def _conflicting(conn: Connection, ids: list[UUID]) -> list[Link]:
    rows = conn.execute(
        """
        SELECT a_id AS source, b_id AS target, similarity, id AS conflict_id
        FROM cortex.memory_conflicts
        WHERE a_id = ANY(%(ids)s) AND b_id = ANY(%(ids)s) AND resolution IS NULL
        """,
        {"ids": ids},
    )
    return [Link(**row) for row in rows]
