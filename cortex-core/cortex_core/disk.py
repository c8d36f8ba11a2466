"""Telling a full disk from a database that is away. Postgres often shows the one as the other."""

import errno
import shutil
from dataclasses import dataclass
from pathlib import Path

import asyncpg

from cortex_core.db.connection import Database
from cortex_core.errors import Away

LEAST_FREE_BYTES = 16 * 2**20  # One file of Postgres's log. Without room for it, Postgres stops.
TRIAL_WRITE = """
    CREATE TEMPORARY TABLE trial ON COMMIT DROP AS SELECT generate_series(1, 25000) AS filler
"""


class DiskFull(Away):
    code = "disk_full"

    def __init__(self) -> None:
        super().__init__(
            "The server's disk is full, so nothing can be stored. Whoever runs this Cortex must "
            "make room; it then goes on by itself."
        )


@dataclass
class Disk:
    db: Database
    home: Path | None  # Set when the database is the embedded one.
    _has_refused: bool = False

    def explains(self, error: BaseException) -> bool:
        """Whether a failure comes from a full disk."""
        if isinstance(error, DiskFull | asyncpg.DiskFullError):
            self._has_refused = True
            return True
        return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or self._is_full()

    async def check(self) -> None:
        """Another machine's disk cannot be measured, so once it has refused a write, try one."""
        if self._is_full():
            raise DiskFull
        if self._has_refused:
            try:
                await self.db.execute(TRIAL_WRITE)
            except asyncpg.DiskFullError as error:
                raise DiskFull from error
            except asyncpg.InsufficientPrivilegeError:
                pass  # Then only the next request can tell.
            self._has_refused = False

    def _is_full(self) -> bool:
        return self.home is not None and shutil.disk_usage(self.home).free < LEAST_FREE_BYTES
