"""Limits on attempts, counted in Postgres so that they hold across replicas."""

import math
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from cortex_core.db.connection import Queries
from cortex_core.errors import TooManyRequests


@dataclass(frozen=True)
class Limit:
    what: str
    most: int
    window: timedelta

    async def count(self, db: Queries, who: str) -> None:
        """Count an attempt before it is made, so that many at once cannot outrun the limit."""
        (row,) = await db.fetch(
            """
            WITH forgotten AS (
                DELETE FROM cortex.attempts WHERE key IN (
                    SELECT key FROM cortex.attempts WHERE until < now() AND key <> $1
                    LIMIT 10 FOR UPDATE SKIP LOCKED)
            )
            INSERT INTO cortex.attempts AS it (key, count, until) VALUES ($1, 1, now() + $2)
            ON CONFLICT (key) DO UPDATE SET
                count = CASE WHEN it.until < now() THEN 1 ELSE it.count + 1 END,
                until = CASE WHEN it.until < now() THEN excluded.until ELSE it.until END
            RETURNING count, until - now() AS left
            """,
            self._key(who),
            self.window,
        )
        if row["count"] > self.most:
            seconds = math.ceil(row["left"].total_seconds())
            wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 60 else "a minute"
            raise TooManyRequests(f"Too many {self.what}. Try again in {wait}.", seconds)

    async def refund(self, db: Queries, who: str) -> None:
        query = "UPDATE cortex.attempts SET count = greatest(count - 1, 0) WHERE key = $1"
        await db.execute(query, self._key(who))

    def _key(self, who: str) -> str:
        return sha256(f"{self} {who}".encode()).hexdigest()


QUARTER_HOUR, HOUR = timedelta(minutes=15), timedelta(hours=1)
# The tightest limit is for one account from one address, so a stranger cannot use it up.
GUESSES = Limit("wrong passwords", 10, QUARTER_HOUR)
GUESSES_FROM_ADDRESS = Limit("wrong passwords from this address", 200, QUARTER_HOUR)
GUESSES_AT_ACCOUNT = Limit("wrong passwords for this account", 100, QUARTER_HOUR)
SIGN_UPS = Limit("new accounts from this address", 300, timedelta(minutes=1))
RESETS = Limit("requests for a new password", 5, HOUR)
RESETS_FROM_ADDRESS = Limit("requests for a new password from this address", 100, HOUR)
INVITATIONS = Limit("invitations", 500, HOUR)
