"""Work on users' data that could hang or crash, kept out of the serving process."""

import asyncio
import os
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

# Waiting for a turn must not count toward a caller's time.
_turns = CapacityLimiter(min(4, os.cpu_count() or 1))


class TooMuchWork(Exception):
    """The work ran out of time, or took its process down."""


async def isolated(
    seconds: float, work: Callable[[*Arguments], Result], *arguments: *Arguments
) -> Result:
    """Call a module-level function in a worker process, which is killed after `seconds`."""
    try:
        async with _turns, asyncio.timeout(seconds):
            return await to_process.run_sync(work, *arguments, cancellable=True)
    except (TimeoutError, BrokenWorkerProcess) as error:
        raise TooMuchWork from error
