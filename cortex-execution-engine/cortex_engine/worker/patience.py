"""A run waits out a restart of the memory service, or of its database."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from time import monotonic
from typing import Any

from cortex_core.errors import Away
from cortex_engine.worker.clock import WorkClock
from cortex_memory.proxy import Call

FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 2.0

Patience = Callable[[str, Call], Awaitable[Any]]


def patience(clock: WorkClock, most_seconds: float) -> Patience:
    """One outage gets `most_seconds` from the whole run. After that, its calls fail at once."""
    away_since: float | None = None

    async def until_answered(_: str, call: Call) -> Any:
        nonlocal away_since
        spent, delay = clock.spent, 0.0
        with ExitStack() as waiting:
            while True:
                try:
                    result = await call()
                except Away:
                    away_since = away_since or monotonic()
                    if monotonic() - away_since >= most_seconds:
                        raise
                else:
                    away_since = None
                    return result
                if not delay:
                    waiting.enter_context(clock.paused(back_to=spent))
                delay = min(2 * delay or FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)
                await asyncio.sleep(delay)

    return until_answered
