"""The background task that takes queued pairs to a judge."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from cortex_core.errors import CortexError
from cortex_core.gateway.chat import MemoryModels
from cortex_core.gateway.errors import IncompleteReply, MalformedReply, RateLimited, RequestTooLarge
from cortex_memory.conflicts import backlog, llm_judge, queue, verdicts
from cortex_memory.conflicts.gate import Gate
from cortex_memory.conflicts.local_judge import LocalJudge
from cortex_memory.conflicts.queue import Check
from cortex_memory.conflicts.verdicts import Verdict
from cortex_memory.store.database import Database

log = logging.getLogger(__name__)

CLAIM_SECONDS = 20.0  # Renewed while the judge works, so this is how long a dead one delays a pair.
# A replica's own writes and verdicts wake it at once. These two notice the other replicas'.
QUEUE_POLL_SECONDS = 5.0
VERDICT_POLL_SECONDS = 0.25
FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 120.0
LLM_ATTEMPTS = 3  # After these, a pair that the LLM cannot answer for goes to the local judge.


class Checker:
    def __init__(self, db: Database, models: MemoryModels, local: LocalJudge, gate: Gate) -> None:
        self._db = db
        self._models = models
        self._local = local
        self._gate = gate
        self._queued = asyncio.Event()
        self._judged = asyncio.Event()  # Replaced each time it is set.

    def wake(self) -> None:
        self._queued.set()

    @contextmanager
    def waking(self) -> Iterator[None]:
        """For a block that may queue checks."""
        yield
        self.wake()

    async def wait_until_done(self, pending: Callable[[], Awaitable[int]], wait: float) -> int:
        """Return how many checks are left when there are none, or after `wait` seconds."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + wait
        while True:
            judged = self._judged
            left = await pending()
            if not left or clock() >= deadline:
                return left
            await _wait(judged, min(VERDICT_POLL_SECONDS, deadline - clock()))

    async def run(self) -> None:
        while True:
            self._queued.clear()
            try:
                while checks := await self._db.run(queue.claim, CLAIM_SECONDS):
                    await self._settle(checks)
                if await self._db.run(backlog.advance, self._gate):
                    continue
                due = await self._db.run(queue.seconds_until_due)
            except Exception as error:
                _report(error)
                due = None
            await self._local.rest_if_idle()
            # The floor keeps this from spinning while another replica is claiming what is due.
            pause = QUEUE_POLL_SECONDS if due is None else min(max(due, 0.05), QUEUE_POLL_SECONDS)
            await _wait(self._queued, pause)

    async def _settle(self, checks: list[Check]) -> None:
        attempt = min(max(check.attempts for check in checks), 20)
        retry = min(FIRST_RETRY_SECONDS * 2 ** (attempt - 1), LONGEST_RETRY_SECONDS)
        found: dict[Check, Verdict] = {}
        try:
            found = await self._judge_while_claimed(checks)
        except asyncio.CancelledError:
            with suppress(CortexError):  # Stopping: let the next judge have them at once.
                await self._db.run(queue.postpone, checks, 0.0)
            raise
        except Exception as error:
            _report(error)
            retry = max(error.retry_after, 0.05) if isinstance(error, RateLimited) else retry
        if found:
            await self._db.run(verdicts.apply, checks[0].scope, found)
            self._judged.set()
            self._judged = asyncio.Event()
        if left := [check for check in checks if check not in found]:
            await self._db.run(queue.postpone, left, retry)

    async def _judge_while_claimed(self, checks: list[Check]) -> dict[Check, Verdict]:
        judging = asyncio.create_task(self._judge(checks))
        try:
            while not (await asyncio.wait([judging], timeout=CLAIM_SECONDS / 3))[0]:
                await self._db.run(queue.postpone, checks, CLAIM_SECONDS)
            return judging.result()
        finally:
            judging.cancel()
            await asyncio.wait([judging])

    async def _judge(self, checks: list[Check]) -> dict[Check, Verdict]:
        model = await self._models.memory_model()
        if model is None:
            return await self._local.judge(checks)
        try:
            found = await llm_judge.judge(self._models, model, checks)
        except (MalformedReply, IncompleteReply, RequestTooLarge) as error:
            _report(error)
            found = {}
        stuck = [c for c in checks if c not in found and c.attempts >= LLM_ATTEMPTS]
        return found | await self._local.judge(stuck)


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


def _report(error: Exception) -> None:
    # Only Cortex's own messages are known to hold no memory's text and no secret.
    cause = error if isinstance(error, CortexError) else type(error).__name__
    log.warning("Conflict checks are delayed: %s", cause)
