"""The memory service's errors, and the boundary that lets no others out."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from traceback import format_tb
from typing import Any, TypeVar

from cortex_core.disk import DiskFull
from cortex_core.errors import Away, CortexError

log = logging.getLogger(__name__)

Service = TypeVar("Service", bound=type)


class MemoryUnavailable(CortexError):
    status = 503
    code = "memory_unavailable"


class MemoryAway(MemoryUnavailable, Away):
    """The service, or its database, is not answering. Runs wait for it."""


class AlreadyResolved(CortexError):
    status = 409
    code = "already_resolved"

    def __init__(self) -> None:
        super().__init__(
            "This conflict is no longer open: it was resolved, or one of its facts changed. "
            "Look for it among the resolved ones."
        )


class CannotUndo(CortexError):
    status = 409
    code = "cannot_undo"


@contextmanager
def only_cortex_errors() -> Iterator[None]:
    try:
        yield
    except CortexError:
        raise
    except Exception as error:
        # Without its message, in which Postgres may quote a memory.
        log.error(
            "%s in memory:\n%s", type(error).__name__, "".join(format_tb(error.__traceback__))
        )
        raise MemoryUnavailable(
            "Memory failed unexpectedly. Try again, and see the server's log if it goes on."
        ) from None


def guarded(service: Service) -> Service:
    """Put every coroutine of a class behind `only_cortex_errors`, so that none is forgotten."""
    for name, method in inspect.getmembers(service, inspect.iscoroutinefunction):
        setattr(service, name, _guard(method))
    return service


def _guard(method: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    @wraps(method)
    async def call(*args: Any, **options: Any) -> Any:
        with only_cortex_errors():
            return await method(*args, **options)

    return call


class MemoryDiskFull(DiskFull, MemoryAway):
    pass
