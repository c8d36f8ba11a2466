"""Who has a canvas open, on any replica."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from cortex_core.db.connection import Database, Queries
from cortex_core.schema import Schema

REFRESH_SECONDS = 20


class Person(Schema):
    id: UUID
    name: str


def topic_of(canvas_id: UUID) -> str:
    """Announced when the canvas is saved, someone comes or goes, or an org's run starts."""
    return f"canvas:{canvas_id}"


async def announce(db: Queries, canvas_id: UUID) -> None:
    await db.execute("SELECT pg_notify('cortex', $1)", topic_of(canvas_id))


@dataclass(frozen=True)
class Presence:
    db: Database
    canvas_id: UUID
    user_id: UUID
    id: UUID = field(default_factory=uuid4)

    async def people(self) -> list[Person]:
        """Call this every `REFRESH_SECONDS`, or the others take one for gone."""
        rows = await self.db.fetch(
            """
            WITH refreshed AS (
                INSERT INTO cortex.presence (id, canvas_id, user_id)
                SELECT $1, id, $3 FROM cortex.canvases WHERE id = $2
                ON CONFLICT (id) DO UPDATE SET seen_at = now()
            )
            SELECT id, coalesce(name, email) AS name FROM cortex.users
            WHERE id = $3 OR id IN (
                SELECT user_id FROM cortex.presence
                WHERE canvas_id = $2 AND seen_at > now() - make_interval(secs => $4))
            ORDER BY name, id
            """,
            self.id,
            self.canvas_id,
            self.user_id,
            2.5 * REFRESH_SECONDS,
        )
        return [Person(**row) for row in rows]

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        try:
            await self.people()
            await announce(self.db, self.canvas_id)
            yield
        finally:
            await self.db.execute(
                "DELETE FROM cortex.presence WHERE id = $1 OR seen_at < now() - interval '1 hour'",
                self.id,
            )
            await announce(self.db, self.canvas_id)
