"""Kahn's algorithm, run live: a step starts the moment its own predecessors have settled."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterable, Mapping
from graphlib import TopologicalSorter


async def run_steps(
    after: Mapping[str, Iterable[str]],
    settled: Container[str],
    perform: Callable[[str], Awaitable[bool]],
) -> None:
    """Perform, once each, the steps that are not `settled` yet.

    `perform` returns False for a step that cannot settle in this segment. What follows that step
    is left alone, and everything else goes on. If a step raises, the others are cancelled.
    """
    order = TopologicalSorter(after)
    order.prepare()

    async def settle(path: str) -> None:
        if path in settled or await perform(path):
            order.done(path)
            start_ready()

    def start_ready() -> None:
        for path in order.get_ready():
            group.create_task(settle(path))

    try:
        async with asyncio.TaskGroup() as group:
            start_ready()
    except ExceptionGroup as failures:
        raise failures.exceptions[0]  # noqa: B904 (it keeps the cause it has)
