"""Group read: sockets that look for new events at the same moment share one statement."""

import asyncio
from dataclasses import dataclass
from uuid import UUID

import asyncpg
import orjson

from cortex_core.db.connection import Database
from cortex_core.errors import NotFound
from cortex_core.readiness import DatabaseAway, promptly
from cortex_engine.executions.stored_events import Body

READ_SIZE = 200
READ_BYTES = 2**20  # With one event more, this is all that a stalled reader keeps in memory.
MOST_STATEMENTS = 3  # More than one, so that a slow read does not hold up every socket.
FROZEN_SECONDS = 10.0

Answer = asyncio.Future[asyncpg.Record]

# The recursion stops reading a run's events once it has enough. The subqueries hide the arrays'
# lengths from Postgres, which would otherwise plan the statement anew for each read.
READ = """
SELECT seqs, bodies, more,
    (SELECT ended_at IS NOT NULL AND last_seq <= after FROM cortex.executions WHERE id = run_id)
        AS over
FROM unnest((SELECT $1::uuid[]), (SELECT $2::integer[]))
    WITH ORDINALITY AS asked(run_id, after, place), LATERAL (
    WITH RECURSIVE taken(seq, body, count, bytes) AS (
        SELECT after, '', 0, 0
        UNION ALL
        SELECT next.seq, next.body, count + 1, bytes + octet_length(next.body)
        FROM taken, LATERAL (
            SELECT seq, body::text FROM cortex.events
            WHERE execution_id = run_id AND seq > taken.seq ORDER BY seq LIMIT 1) AS next
        WHERE count < $3 AND bytes < $4)
    SELECT array_agg(seq) AS seqs, array_agg(body) AS bodies,
        max(count) = $3 OR max(bytes) >= $4 AS more
    FROM taken WHERE count > 0) AS stretch
ORDER BY place
"""


@dataclass(frozen=True)
class NewEvents:
    bodies: dict[int, Body]  # By seq, in order.
    more: bool  # It stopped at a limit.
    over: bool  # The run had ended by the position asked for.


class Tail:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._asked: dict[Answer, tuple[UUID, int]] = {}
        self._readers: set[asyncio.Task[None]] = set()

    async def after(self, execution_id: UUID, seq: int) -> NewEvents:
        answer: Answer = asyncio.get_running_loop().create_future()
        self._readers = {reader for reader in self._readers if not reader.done()}
        # If others have asked, a reader is on its way to them.
        if len(self._readers) < (1 if self._asked else MOST_STATEMENTS):
            self._readers.add(asyncio.create_task(self._read()))
        self._asked[answer] = execution_id, seq
        row = await answer
        if row["over"] is None:
            raise NotFound("run")
        found = sorted(zip(row["seqs"] or (), row["bodies"] or (), strict=True))
        return NewEvents(
            {n: orjson.loads(body) for n, body in found}, bool(row["more"]), row["over"]
        )

    async def _read(self) -> None:
        while self._asked:
            asked, self._asked = self._asked, {}
            ids, seqs = zip(*asked.values(), strict=True)
            try:
                statement = self._db.fetch(READ, ids, seqs, READ_SIZE, READ_BYTES)
                rows = await promptly(statement, FROZEN_SECONDS)
            except Exception as error:
                if isinstance(error, DatabaseAway):  # Those in line have waited for it too.
                    asked, self._asked = asked | self._asked, {}
                for answer in asked:
                    if not answer.done():
                        answer.set_exception(error)
            else:
                for answer, row in zip(asked, rows, strict=True):
                    if not answer.done():
                        answer.set_result(row)
