"""DBOS waits up to 90 seconds between tries of an absent database, and has no setting for that."""

import logging
import time
from threading import Event
from typing import Any

from dbos import _sys_db

from cortex_core.db.connection import LONGEST_RETRY_DELAY


class ShortBackoff:
    """Stands in for the `time` module where DBOS retries."""

    def __init__(self) -> None:
        self._given_up = Event()
        vars(_sys_db)["time"] = self
        logging.getLogger("dbos").addFilter(_is_no_retry)

    def __getattr__(self, name: str) -> Any:
        return getattr(time, name)

    def sleep(self, seconds: float) -> None:
        if self._given_up.wait(min(seconds, LONGEST_RETRY_DELAY)):
            raise ConnectionError("Cortex is stopping, and waits no longer for the database.")

    def give_up(self) -> None:
        """Otherwise DBOS waits 10 seconds for each thread that is still trying."""
        self._given_up.set()


def _is_no_retry(record: logging.LogRecord) -> bool:
    """The heartbeat reports an outage, once."""
    return not record.getMessage().startswith("Database connection failed")
