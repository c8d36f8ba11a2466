"""Whether what has failed is tried again, and how soon."""

from cortex_core.address_guard import Unreached
from cortex_core.errors import CortexError, InvalidRequest
from cortex_engine.graph.models import MAX_RETRY_SECONDS, Retry
from cortex_engine.tools.tool import Effect, ToolBusy, ToolError

FOR_READS = Retry(times=2, seconds=0.5)


class TryAgain(Exception):
    """The node has failed, and has attempts left."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


def wait_before(retry: Retry | None, failures: int, error: CortexError) -> float | None:
    """None if that was the last attempt. What was asked wrongly would be asked wrongly again."""
    if retry is None or failures > retry.times or isinstance(error, InvalidRequest):
        return None
    asked = error.retry_after if isinstance(error, ToolBusy) else 0
    if asked > MAX_RETRY_SECONDS:
        return None
    return min(max(retry.seconds * 2.0 ** (failures - 1), asked), MAX_RETRY_SECONDS)


def retry_for_call(written: Retry | None, effect: Effect, error: CortexError) -> Retry | None:
    """A write is made again only when it is certain that nothing was done."""
    if effect == "read":
        return written or (FOR_READS if isinstance(error, ToolBusy | Unreached) else None)
    never_arrived = isinstance(error, Unreached) and not error.may_have_arrived
    return written if isinstance(error, ToolError) or never_arrived else None


def retry_message(error: CortexError, failures: int, seconds: float) -> str:
    return f"Attempt {failures} failed, and it is tried again in {seconds:g} s. {error}"
