from collections.abc import Iterator
from contextlib import contextmanager

from cortex_core.errors import InvalidRequest
from cortex_core.providers.errors import ModelError


@contextmanager
def as_callers_fault() -> Iterator[None]:
    """The fault is in the caller's choice. A CDN would also hide a 502's message behind its own."""
    try:
        yield
    except ModelError as error:
        vars(error)["status"] = InvalidRequest.status
        raise
