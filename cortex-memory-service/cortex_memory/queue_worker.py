"""Working off one of the queues that wait for the memory model."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from psycopg.rows import DictRow

from cortex_core.errors import CortexError, SetupError
from cortex_core.providers.chat import MemoryModel, MemoryModels
from cortex_core.providers.errors import (
    KeyRejected,
    ModelNotFound,
    ModelUnreachable,
    RateLimited,
    UnknownProvider,
)
from cortex_core.providers.meter import metered
from cortex_memory.errors import MemoryUnavailable, only_cortex_errors
from cortex_memory.store import queues, usage
from cortex_memory.store.database import Connection, Database
from cortex_memory.threads import is_queued_work

log = logging.getLogger(__name__)

Item = TypeVar("Item")
State = TypeVar("State")

CLAIM_SECONDS = 20.0  # Renewed during the work, so this is how long a dead replica delays an item.
# A replica's own writes and results wake it at once. These two notice the other replicas'.
QUEUE_POLL_SECONDS = 5.0
RESULT_POLL_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 120.0
AT_ONCE = 8  # With a provider. The local model takes one item at a time.
FAILING = 3  # So many failures in a row were the model's fault, and not the items'.
OUTAGES = (KeyRejected, UnknownProvider, ModelNotFound, ModelUnreachable, RateLimited, SetupError)


class Work(Protocol[Item]):
    @property
    def table(self) -> queues.Table: ...

    @property
    def lane(self) -> str:
        """SQL on a row. Rows with the same value are worked on in order."""

    def load(self, conn: Connection, head: DictRow, local: bool) -> dict[int, Item]:
        """By row id: the row whose turn it is, and any that go to the model along with it."""

    async def do(self, items: list[Item]) -> None:
        """Delete each row along with storing its result. Raise if any is left."""

    async def when_idle(self) -> bool:
        """Say whether this has queued more."""


class Results:
    """Tells those who wait that some queued work has ended, well or badly."""

    def __init__(self) -> None:
        self._next = asyncio.Event()  # Replaced each time it is set.

    def announce(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def wait_for(
        self, look: Callable[[], Awaitable[State]], is_final: Callable[[State], bool], wait: float
    ) -> State:
        clock = asyncio.get_running_loop().time
        deadline = clock() + wait
        while True:
            news = self._next
            state = await look()
            if is_final(state) or clock() >= deadline:
                return state
            await _wait(news, min(RESULT_POLL_SECONDS, deadline - clock()))


@dataclass(frozen=True)
class _Claim(Generic[Item]):
    owner: str
    lane: str
    head: DictRow
    items: dict[int, Item]


class QueueWorker(Generic[Item]):
    def __init__(
        self, db: Database, models: MemoryModels, work: Work[Item], on_result: Callable[[], None]
    ) -> None:
        self._db = db
        self._models = models
        self._work = work
        self._on_result = on_result
        self._woken = asyncio.Event()
        self._working: dict[str, asyncio.Task[None]] = {}  # By lane.
        self._last_owner = ""
        self._model: MemoryModel | None = None
        self._failures = 0  # In a row.
        self._paused = False

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        is_queued_work.set(True)
        try:
            while True:
                self._woken.clear()
                pause = QUEUE_POLL_SECONDS
                try:
                    with only_cortex_errors():
                        pause = min(await self._start_what_is_due(), pause)
                except CortexError as error:
                    log.warning("Memory work is delayed: %s", error)
                await _wait(self._woken, pause)
        finally:
            tasks = list(self._working.values())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _start_what_is_due(self) -> float:
        """Return how long there is nothing more to do, unless woken."""
        due = await self._db.run(queues.seconds_until_due, self._work.table)
        if due is not None and await self._model_has_changed():
            await self._db.run(queues.revive, self._work.table, True)
            due = 0
        local = self._model is not None and self._model.is_local
        while due == 0:
            if len(self._working) >= (1 if local else AT_ONCE):
                return QUEUE_POLL_SECONDS
            claim = await self._db.run(self._claim, list(self._working), local)
            if claim is None:
                due = RESULT_POLL_SECONDS  # Its lane is busy, or another replica is claiming it.
                break
            self._last_owner = claim.owner
            self._working[claim.lane] = asyncio.create_task(self._see_through(claim))
        if await self._work.when_idle():
            return 0
        return QUEUE_POLL_SECONDS if due is None else due

    async def _model_has_changed(self) -> bool:
        before = self._model
        with suppress(CortexError):  # The work itself meets that error, and records it.
            self._model = await self._models.memory_model()
        return self._model != before

    def _claim(self, conn: Connection, busy: Sequence[str], local: bool) -> _Claim[Item] | None:
        work = self._work
        with conn.transaction():
            head = queues.next_due(conn, work.table, self._last_owner, work.lane, busy)
            if head is None:
                return None
            items = work.load(conn, head, local)
            queues.postpone(conn, work.table, [head["id"], *items], CLAIM_SECONDS)
        return _Claim(head["owner"], head["lane"], head, items)

    async def _see_through(self, claim: _Claim[Item]) -> None:
        ids = list(claim.items)
        try:
            with suppress(CortexError), only_cortex_errors():  # The claim runs out by itself.
                try:
                    with only_cortex_errors():
                        await self._while_claimed(claim)
                except asyncio.CancelledError:
                    with suppress(CortexError):  # Stopping: let the next worker have them at once.
                        await self._db.run(queues.postpone, self._work.table, ids, 0.0)
                    raise
                except CortexError as error:
                    await self._failed(ids, error)
                else:
                    await self._succeeded()
        finally:
            del self._working[claim.lane]
            self._on_result()
            self.wake()

    async def _while_claimed(self, claim: _Claim[Item]) -> None:
        with metered() as spent:
            doing = asyncio.create_task(self._work.do(list(claim.items.values())))
        ids = list(claim.items)
        try:
            while not (await asyncio.wait([doing], timeout=CLAIM_SECONDS / 3))[0]:
                await self._db.run(queues.postpone, self._work.table, ids, CLAIM_SECONDS)
            doing.result()
        finally:
            doing.cancel()
            await asyncio.wait([doing])
            if spent:
                head = claim.head
                about = head.get("part_id") or head.get("b_id") or head["memory_id"]
                with suppress(CortexError), only_cortex_errors():
                    run_id = head.get("execution_id")
                    await self._db.run(usage.record, spent, head["scope"], about, run_id)

    async def _succeeded(self) -> None:
        was_failing = self._paused or self._failures >= FAILING
        self._failures, self._paused = 0, False
        if was_failing:
            await self._db.run(queues.revive, self._work.table, False)

    async def _failed(self, ids: list[int], error: CortexError) -> None:
        self._failures += 1
        # A provider's own words may quote the text, so they go to the pool and not to the log.
        plain = isinstance(error, (*OUTAGES, MemoryUnavailable))
        log.warning("Memory work is delayed: %s", error if plain else error.code)
        if isinstance(error, OUTAGES):
            self._paused = True
            seconds = min(2.0 ** min(self._failures - 1, 10), LONGEST_PAUSE_SECONDS)
            seconds = error.retry_after if isinstance(error, RateLimited) else seconds
            await self._db.run(queues.pause, self._work.table, ids, str(error), seconds)
        else:
            await self._db.run(queues.refuse, self._work.table, ids, str(error))


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
