"""A replica that froze in the middle of a call must not finish its write on waking.

The caller has turned to another replica by then, and may since have erased or replaced what the
call would write.
"""

from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic

from cortex_memory.errors import MemoryAway

SILENCE_SECONDS = 10.0  # After this, a caller gives up on a replica.
SAFE_SHARE = 0.8  # Of that time. The caller's clock began a little earlier.


@dataclass
class Call:
    is_over: bool = False  # Work that a call leaves behind has no caller to lose.
    _answered_at: float = field(default_factory=monotonic)

    @property
    def is_given_up(self) -> bool:
        silent = monotonic() - self._answered_at
        return not self.is_over and silent > SAFE_SHARE * SILENCE_SECONDS

    def pulse(self) -> None:
        if not self.is_given_up:
            self._answered_at = monotonic()


current_call: ContextVar[Call | None] = ContextVar("current_call", default=None)


def require_caller() -> None:
    """Call it last in a transaction: while that holds its locks, no later change can pass it."""
    if (call := current_call.get()) and call.is_given_up:
        raise MemoryAway("The memory service stalled in the middle of this. Try again.")
