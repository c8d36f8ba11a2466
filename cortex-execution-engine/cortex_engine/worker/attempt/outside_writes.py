"""Outside writes under way. Cut short, one would have an outcome that nobody knows."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID


class OutsideWrites:
    def __init__(self) -> None:
        self._under_way: dict[asyncio.Event, UUID] = {}

    @contextmanager
    def under_way(self, execution_id: UUID) -> Iterator[None]:
        over = asyncio.Event()
        self._under_way[over] = execution_id
        try:
            yield
        finally:
            del self._under_way[over]
            over.set()

    async def until_none(self, execution_id: UUID) -> None:
        while ours := [over for over, run in self._under_way.items() if run == execution_id]:
            await ours[0].wait()
