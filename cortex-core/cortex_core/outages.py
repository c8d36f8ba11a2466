"""Waiting for a database or a service that is away."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import TypeVar

from cortex_core.db.connection import CONNECTION_LOST
from cortex_core.errors import Away

log = logging.getLogger(__name__)

Result = TypeVar("Result")

AWAY = (Away, *CONNECTION_LOST)
FIRST_RETRY_SECONDS = 0.05
LONGEST_RETRY_SECONDS = 2.0


@dataclass
class OutageWait:
    """All of its calls share `most_seconds` for one outage. After that they fail at once."""

    most_seconds: float = inf
    errors: tuple[type[Exception], ...] = AWAY
    # Made before the first attempt, and entered once that has failed.
    while_waiting: Callable[[], AbstractContextManager[object]] = nullcontext
    _away_since: float | None = None

    async def __call__(self, work: Callable[[], Awaitable[Result]]) -> Result:
        """`work` must be safe to repeat."""
        waiting, delay = self.while_waiting(), 0.0
        with ExitStack() as entered:
            while True:
                try:
                    result = await work()
                except self.errors:
                    self._away_since = self._away_since or monotonic()
                    if monotonic() - self._away_since >= self.most_seconds:
                        raise
                else:
                    self._away_since = None
                    return result
                if not delay:
                    entered.enter_context(waiting)
                delay = min(2 * delay or FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
                await asyncio.sleep(delay)


until_reachable = OutageWait(errors=CONNECTION_LOST)
"""Repeats a statement for as long as the database is away."""


@contextmanager
def tried_again_later(work: str) -> Iterator[None]:
    """For one round of a background loop, which no failure may end."""
    try:
        yield
    except AWAY:
        pass
    except Exception:
        log.exception("%s failed", work)
