"""Group commit: every run in the process writes through one statement at a time."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from uuid import UUID, uuid4

from cortex_core.db.connection import Database
from cortex_core.outages import until_reachable
from cortex_core.telemetry import metrics
from cortex_core.telemetry.logs import about_run
from cortex_engine.events import AgentThinking, Event, ExecutionComplete
from cortex_engine.executions.append import RunUpdate, append
from cortex_engine.executions.checkpoints import Checkpoint

log = logging.getLogger(__name__)

COALESCE_SECONDS = 0.025
# With many runs streaming, each one's tokens wait longer, so that their cost stays bounded.
ENTRIES_A_SECOND = 800
LONGEST_COALESCE_SECONDS = 0.25
SURE_SECONDS = 2.0  # No worker is taken for dead sooner.


class Fenced(Exception):
    """The run is no longer this attempt's to write: it was stopped, deleted or taken over."""


class Journal:
    """One attempt's writes to one run. They are stored in the order they were made."""

    def __init__(self, writer: "JournalWriter", execution_id: UUID, attempt: int) -> None:
        self._writer = writer
        self._entry = RunUpdate(execution_id, attempt)
        self._tokens: defaultdict[str, list[str]] = defaultdict(list)
        self._stored = asyncio.Event()  # Set when the entry being filled has been dealt with.
        self._refused = asyncio.Event()
        self._ours_at = monotonic()
        self._announced_at = 0.0
        self.completed = False  # Whether the latest thing added is the run's success.

    def add(self, *events: Event, checkpoint: Checkpoint | None = None) -> None:
        """What one call adds is stored together, soon."""
        self._gather_tokens()
        self._entry.events += events
        self.completed = any(isinstance(event, ExecutionComplete) for event in events)
        if checkpoint:
            self._entry.checkpoints.append(checkpoint)
        self._writer.schedule(self)

    def add_usage(self, rows: list[dict[str, object]]) -> None:
        """They are stored with whatever is added next."""
        self._entry.usage += rows

    def add_text(self, path: str, text: str) -> None:
        self._tokens[path].append(text)
        self._writer.schedule(self)

    async def commit(self, quietly: bool = False) -> None:
        """Return once everything added so far is durable, or raise `Fenced`.

        `quietly` spares readers that have only just been woken. The next write wakes them.
        """
        stored = self._stored
        is_recent = monotonic() - self._announced_at < COALESCE_SECONDS
        self._entry.quiet = quietly and is_recent and not self._writer.is_urgent(self)
        self._writer.schedule(self, now=True)
        await stored.wait()
        if self._refused.is_set():
            raise Fenced

    async def confirm(self) -> None:
        """Raise `Fenced` before something costly, if the run has moved on during a freeze."""
        if monotonic() - self._ours_at > SURE_SECONDS:
            await self.commit()

    def hurry(self) -> None:
        """Write at once, without waiting for it. That also shows whether the run is still ours."""
        self._entry.quiet = False
        self._writer.schedule(self, now=True)

    async def until_fenced(self) -> None:
        await self._refused.wait()
        raise Fenced

    def _gather_tokens(self) -> None:
        for path, parts in self._tokens.items():
            node_id = path.rpartition("/")[2]
            self._entry.events.append(
                AgentThinking(
                    node_id=node_id, path=path, attempt=self._entry.attempt, text="".join(parts)
                )
            )
        self._tokens.clear()

    def _take(self) -> tuple[RunUpdate, asyncio.Event]:
        self._gather_tokens()
        entry, self._entry = self._entry, RunUpdate(self._entry.execution_id, self._entry.attempt)
        stored, self._stored = self._stored, asyncio.Event()
        if not entry.quiet:
            self._announced_at = monotonic()
        if self._refused.is_set():  # What follows a lost write must not be stored without it.
            entry = RunUpdate(entry.execution_id, entry.attempt)
        return entry, stored


class JournalWriter:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._due: dict[Journal, None] = {}
        self._due_since = 0.0
        self._urgent: dict[Journal, None] = {}
        self._news = asyncio.Event()

    def schedule(self, journal: Journal, now: bool = False) -> None:
        if not self._due:
            self._due_since = monotonic()
            self._news.set()
        self._due[journal] = None
        if now:
            self._urgent[journal] = None
            self._news.set()

    def is_urgent(self, journal: Journal) -> bool:
        return journal in self._urgent

    async def run(self) -> None:
        while True:
            taken = {journal: journal._take() for journal in await self._next_batch()}
            self._urgent.clear()
            for journal in taken:
                del self._due[journal]
            sent_at = monotonic()
            accepted = await self._write([entry for entry, _ in taken.values()])
            for (journal, (entry, stored)), ok in zip(taken.items(), accepted, strict=True):
                if ok:
                    journal._ours_at = sent_at
                    if entry.quiet:
                        self.schedule(journal)
                else:
                    journal._refused.set()
                stored.set()

    async def _next_batch(self) -> Iterable[Journal]:
        """All that are due, once they have waited their time; until then, only the urgent."""
        while True:
            pause = max(COALESCE_SECONDS, len(self._due) / ENTRIES_A_SECOND)
            left = self._due_since + min(pause, LONGEST_COALESCE_SECONDS) - monotonic()
            if self._due and left <= 0:
                return self._due
            if self._urgent:
                return self._urgent
            self._news.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left if self._due else None):
                    await self._news.wait()

    async def _write(self, entries: list[RunUpdate]) -> list[bool]:
        batch_id = uuid4()
        try:
            with metrics.COMMITS.time():
                return await until_reachable(lambda: append(self._db, batch_id, entries))
        except Exception:
            if len(entries) == 1:
                with about_run(entries[0].execution_id):
                    log.exception("The run could not be written")
                return [False]
        # One run's bad data must not take the others down.
        return [(await self._write([entry]))[0] for entry in entries]
