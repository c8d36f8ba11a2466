"""How much one account may ask of one API process. Counting costs no database write."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic_ns
from uuid import UUID

from cortex_core.errors import TooManyRequests
from cortex_core.telemetry import metrics

MOST_SOCKETS = 1_000
SECOND = 10**9  # Whole nanoseconds add up exactly.
MINUTE = 60 * SECOND


class Allowances:
    def __init__(self, requests_a_minute: int) -> None:
        self._most = requests_a_minute
        # When each account's allowance will be whole again. The least recently seen come first.
        self._whole_at: dict[UUID, int] = {}
        self._sockets: Counter[UUID] = Counter()

    def count_request(self, user_id: UUID) -> None:
        """A minute's allowance can be spent at once, and comes back evenly."""
        now = monotonic_ns()
        owed = max(self._whole_at.get(user_id, now) - now, 0) + MINUTE // self._most
        if owed > MINUTE:
            raise TooManyRequests(
                f"An account can make {self._most:,} requests a minute. Slow down, or raise "
                "CORTEX_RATE_LIMIT.",
                math.ceil((owed - MINUTE) / SECOND),
            )
        self._whole_at.pop(user_id, None)
        self._whole_at[user_id] = now + owed
        if self._whole_at[oldest := next(iter(self._whole_at))] < now:
            del self._whole_at[oldest]

    @contextmanager
    def socket(self, user_id: UUID) -> Iterator[None]:
        self.count_request(user_id)
        if self._sockets[user_id] >= MOST_SOCKETS:
            raise TooManyRequests(f"An account can keep {MOST_SOCKETS:,} sockets open.", 1)
        self._sockets[user_id] += 1
        try:
            with metrics.SOCKETS.track_inprogress():
                yield
        finally:
            self._sockets[user_id] -= 1
            if not self._sockets[user_id]:
                del self._sockets[user_id]
