"""Log lines that name the run they are about, as text or as JSON."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from cortex_core.settings import Settings

current_run: ContextVar[str | None] = ContextVar("current_run", default=None)


@contextmanager
def about_run(execution_id: object) -> Iterator[None]:
    """Whatever the block logs, in tasks that it starts too, carries this id."""
    token = current_run.set(str(execution_id) if execution_id else None)
    try:
        yield
    finally:
        current_run.reset(token)


def configure_logs(settings: Settings, service: str) -> None:
    """`cortex serve` has a person at its terminal; a separate service has a log collector."""
    attended = service == "serve"
    as_json = settings.log_format == "json" if settings.log_format else not attended
    level = logging.getLevelNamesMapping()[
        (settings.log_level or ("warning" if attended else "info")).upper()
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(_Json(service) if as_json else _Text())
    handler.setLevel(level)
    # Below warnings, libraries log addresses, statements and memories' text.
    handler.addFilter(lambda it: it.levelno >= logging.WARNING or it.name.startswith("cortex"))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # DBOS prints in a format of its own unless its logger already has a handler.
    dbos = logging.getLogger("dbos")
    dbos.handlers, dbos.propagate = [handler], False


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        run = f" run={current_run.get()}" if current_run.get() else ""
        return f"{self.formatTime(record)} {record.levelname}{run} {record.message}"


class _Json(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "severity": record.levelname,
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage(),
            "execution_id": current_run.get(),
            "exception": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: value for name, value in line.items() if value is not None})
