"""Where a stream of events stands, so that it can go on from there after a drop."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from cortex_sdk.errors import ApiError, Unreachable
from cortex_sdk.models import Event
from cortex_sdk.operations import OUTAGE_SECONDS

DONE, REFUSED = 1000, 4000  # The latter plus an HTTP status.
LONGEST_DELAY_SECONDS = 2.0
REFUSALS = {
    401: "The API key is not valid. Make a new one in Cortex.",
    404: "This run does not exist, or you do not have access to it.",
}


class EventStream:
    def __init__(self, url: str, key: str, run_id: str, after: int, direct: bool) -> None:
        self._url, self._run_id, self._after = url, run_id, after
        self._away_since: float | None = None
        self.greeting = json.dumps({"token": key})
        self.options: dict[str, Any] = {"max_size": None, "proxy": None if direct else True}
        self.is_over = False
        self.delay = 0.0

    @property
    def address(self) -> str:
        run = quote(self._run_id, safe="")
        return f"ws{self._url.removeprefix('http')}/ws/execution/{run}?after={self._after}"

    def take(self, frame: str | bytes) -> Event:
        event = Event.of(json.loads(frame))
        self._after, self.is_over = event.seq, event.is_last
        return event

    def connected(self) -> None:
        self._away_since, self.delay = None, 0.0

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Lets a drop pass, unless trying again is of no use."""
        from websockets.exceptions import ConnectionClosed, WebSocketException

        try:
            yield
        except (OSError, WebSocketException) as error:
            close = error.rcvd if isinstance(error, ConnectionClosed) else None
            if close and (status := close.code - REFUSED) > 0 and status != 429:
                raise ApiError(status, close.reason, REFUSALS.get(status, close.reason)) from None
            self.is_over = self.is_over or bool(close and close.code == DONE)
            self._away_since = self._away_since or time.monotonic()
            if time.monotonic() - self._away_since > OUTAGE_SECONDS:
                raise Unreachable(f"The events of {self._url} cannot be reached: {error}") from None
            self.delay = min(2 * self.delay + 0.25, LONGEST_DELAY_SECONDS)
