"""A person's profile: keyed values, each with how sure it is and where it came from."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, StringConstraints

from cortex_core.db.connection import Connection, Database, Queries
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Schema
from cortex_core.zones import zone_named
from cortex_engine.tools.tool import Call
from cortex_tools.changes import log
from cortex_tools.changes.errors import CannotUndo

MAX_ENTRIES = 500
TIME_ZONE = "time_zone"
BROWSER = "browser"
DELETE = "DELETE FROM cortex.profile_entries WHERE user_id = $1 AND key = $2"


def read_key(text: str) -> str:
    """ "Time zone", "time-zone" and "timezone" are one key."""
    key = "_".join(re.findall(r"[^\W_]+", text.casefold()))
    if not key:
        raise ValueError("needs a letter or a digit")
    return TIME_ZONE if key == "timezone" else key


def label_of(key: str) -> str:
    return key.replace("_", " ")


Key = Annotated[str, Field(max_length=100), AfterValidator(read_key)]
Value = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]
Confidence = Annotated[float, Field(ge=0, le=1)]


class ProfileEntry(Schema):
    key: str
    value: str
    confidence: float
    source: str  # "user", "browser", or the name of the node that put it.
    updated_at: datetime


@dataclass(frozen=True)
class Profiles:
    db: Database

    async def entries(self, user_id: UUID) -> list[ProfileEntry]:
        query = "SELECT * FROM cortex.profile_entries WHERE user_id = $1 ORDER BY key"
        return [ProfileEntry(**row) for row in await self.db.fetch(query, user_id)]

    async def put(
        self, user_id: UUID, key: str, value: str, confidence: float, source: str
    ) -> ProfileEntry:
        return await _put(self.db, user_id, key, value, confidence, source)

    async def change(
        self, call: Call, key: str, value: str, confidence: float
    ) -> tuple[ProfileEntry | None, ProfileEntry]:
        """As `put`, but once for each call, and it can be undone. Gives the old entry too."""
        async with self.db.acquire() as conn, conn.transaction():
            if made := await log.made_by(conn, call):
                old = ProfileEntry(**made.before) if made.before else None
                return old, ProfileEntry(**made.after)
            before = await _locked(conn, call.user_id, key)
            after = await _put(conn, call.user_id, key, value, confidence, call.source.name)
            if before is None or before.value != after.value:
                await log.record(conn, call, "profile", before, after)
        return before, after

    async def revert(
        self, conn: Connection, user_id: UUID, before: ProfileEntry | None, after: ProfileEntry
    ) -> None:
        now = await _locked(conn, user_id, after.key)
        if now is None or now.value != after.value:
            raise CannotUndo(f"Your {label_of(after.key)} has changed since")
        if before:
            await _put(conn, user_id, before.key, before.value, before.confidence, before.source)
        else:
            await conn.execute(DELETE, user_id, after.key)

    async def delete(self, user_id: UUID, key: str) -> None:
        await self.db.execute(DELETE, user_id, key)

    async def time_zone(self, user_id: UUID) -> ZoneInfo:
        """UTC until a browser or the person has said otherwise."""
        query = "SELECT value FROM cortex.profile_entries WHERE user_id = $1 AND key = $2"
        return ZoneInfo(await self.db.fetchval(query, user_id, TIME_ZONE) or "UTC")

    async def follow_browser(self, user_id: UUID, zone: str) -> None:
        """A time zone that the person chose stays."""
        await self.db.execute(
            """
            INSERT INTO cortex.profile_entries AS entry (user_id, key, value, confidence, source)
            VALUES ($1, $2, $3, 0.9, $4)
            ON CONFLICT (user_id, key) DO UPDATE SET value = $3, updated_at = now()
            WHERE entry.source = $4 AND entry.value <> $3
            """,
            user_id,
            TIME_ZONE,
            zone_named(zone),
            BROWSER,
        )


async def _locked(conn: Connection, user_id: UUID, key: str) -> ProfileEntry | None:
    query = "SELECT * FROM cortex.profile_entries WHERE user_id = $1 AND key = $2 FOR UPDATE"
    row = await conn.fetchrow(query, user_id, key)
    return None if row is None else ProfileEntry(**row)


async def _put(
    db: Queries, user_id: UUID, key: str, value: str, confidence: float, source: str
) -> ProfileEntry:
    row = await db.fetchrow(
        """
        INSERT INTO cortex.profile_entries (user_id, key, value, confidence, source)
        SELECT $1, $2, $3, $4, $5
        FROM cortex.profile_entries WHERE user_id = $1 AND key <> $2 HAVING count(*) < $6
        ON CONFLICT (user_id, key) DO UPDATE
        SET value = $3, confidence = $4, source = $5, updated_at = now()
        RETURNING *
        """,
        user_id,
        key,
        zone_named(value) if key == TIME_ZONE else value,
        confidence,
        source,
        MAX_ENTRIES,
    )
    if row is None:
        raise InvalidRequest(f"A profile holds {MAX_ENTRIES} values at most. Delete some.")
    return ProfileEntry(**row)
