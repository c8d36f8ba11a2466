"""Kahn's algorithm, run live: a step starts the moment its own predecessors have settled."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterable, Mapping
from graphlib import TopologicalSorter


class News:
    """Says that a step which could not settle may be able to now."""

    def __init__(self) -> None:
        self.next = asyncio.Event()

    def ring(self) -> None:
        self.next.set()
        self.next = asyncio.Event()


async def run_steps(
    after: Mapping[str, Iterable[str]],
    settled: Container[str],
    perform: Callable[[str], Awaitable[bool]],
    news: News,
) -> bool:
    """Perform the steps that are not `settled` yet, and say whether all of them are now.

    `perform` returns False for a step that has to wait. What follows it is left alone and
    everything else goes on; for as long as anything does, the step is tried again on news.
    If a step raises, the others are cancelled.
    """
    order = TopologicalSorter(after)
    order.prepare()
    working = 0
    waiting: set[asyncio.Task[None]] = set()

    def start(paths: Iterable[str]) -> None:
        nonlocal working
        for path in paths:
            working += 1
            group.create_task(settle(path))

    async def settle(path: str) -> None:
        nonlocal working
        next_news = news.next  # Taken first, since it may come while the step is being performed.
        if path in settled or await perform(path):
            order.done(path)
            start(order.get_ready())
        elif next_news.is_set():
            start([path])
        else:
            waiting.add(group.create_task(retry(path, next_news)))
        working -= 1
        if not working:
            for task in waiting:
                task.cancel()

    async def retry(path: str, next_news: asyncio.Event) -> None:
        await next_news.wait()
        start([path])

    try:
        async with asyncio.TaskGroup() as group:
            start(order.get_ready())
    except ExceptionGroup as failures:
        raise failures.exceptions[0]  # noqa: B904 (it keeps the cause it has)
    return not order.is_active()
