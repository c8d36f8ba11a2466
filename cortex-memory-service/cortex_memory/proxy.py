"""A `MemoryService` whose every call goes through one function, however the interface grows."""

import inspect
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, cast

from cortex_core.telemetry import metrics
from cortex_core.telemetry.traces import span
from cortex_memory.interface import MemoryService

METHODS = dict(inspect.getmembers(MemoryService, inspect.iscoroutinefunction))

Call = Callable[[], Awaitable[Any]]


class _Proxy:
    def __init__(self, handle: Callable[..., Awaitable[Any]]) -> None:
        self._handle = handle

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        if name not in METHODS:
            raise AttributeError(name)
        return partial(self._handle, name)


def proxy(handle: Callable[..., Awaitable[Any]]) -> MemoryService:
    """`handle` gets the method's name, and then its arguments."""
    return cast(MemoryService, _Proxy(handle))


def wrapped(memory: MemoryService, around: Callable[[str, Call], Awaitable[Any]]) -> MemoryService:
    """`around` gets the method's name, and a function that makes the call."""

    async def handle(name: str, /, *args: Any, **options: Any) -> Any:
        return await around(name, partial(getattr(memory, name), *args, **options))

    return proxy(handle)


def observed(memory: MemoryService) -> MemoryService:
    async def observe(name: str, call: Call) -> Any:
        with span(f"memory {name}"), metrics.timed(metrics.MEMORY_CALLS, name):
            return await call()

    return wrapped(memory, observe)
