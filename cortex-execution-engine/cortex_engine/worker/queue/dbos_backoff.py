"""DBOS waits up to 90 seconds between tries of an absent database, and has no setting for that."""

import logging
import time
from threading import Event
from typing import Any

from dbos import _sys_db

from cortex_core.outages import LONGEST_RETRY_SECONDS

QUIET_SECONDS = 60
STOPPING = "Cortex is stopping, and waits no longer for the database."


class ShortBackoff:
    """Stands in for the `time` module where DBOS retries."""

    def __init__(self) -> None:
        self._given_up = Event()
        self._quiet_until = 0.0
        vars(_sys_db)["time"] = self
        logging.getLogger("dbos").addFilter(self._is_news)

    def __getattr__(self, name: str) -> Any:
        return getattr(time, name)

    def sleep(self, seconds: float) -> None:
        if self._given_up.wait(min(seconds, LONGEST_RETRY_SECONDS)):
            raise ConnectionError(STOPPING)

    def give_up(self) -> None:
        """Otherwise DBOS waits 10 seconds for each thread that is still trying."""
        self._given_up.set()

    def _is_news(self, record: logging.LogRecord) -> bool:
        """Each of DBOS's threads reports each failed try, some with a traceback."""
        message = record.getMessage()
        if STOPPING in message:
            return False
        if "connection failed" in message:
            if time.monotonic() < self._quiet_until:
                return False
            self._quiet_until = time.monotonic() + QUIET_SECONDS
        return True
