"""The account that Postgres runs as, since it refuses to run as root."""

import os
import pwd
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cortex_core.errors import SetupError

UNPRIVILEGED = ("cortex", "nobody")
WITHOUT_ROOT = "start Cortex as an ordinary user, or set DATABASE_URL to a Postgres of your own."


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @property
    def is_borrowed(self) -> bool:
        """Whether this is someone other than the user running Cortex."""
        return self.uid != os.geteuid()

    def process_options(self) -> dict[str, Any]:
        if not self.is_borrowed:
            return {}
        return {"user": self.uid, "group": self.gid, "extra_groups": []}

    def name_for(self, working_folder: Path) -> str:
        """The path by which this account's process reaches the folder it was started in.

        A process enters its working folder before it gives up root, and Linux's link leads
        straight back there. So the folders above can stay closed to the account.
        """
        return "/proc/self/cwd" if self.is_borrowed else str(working_folder)

    def can_reach(self, path: Path) -> bool:
        """Whether the account can enter `path`, or the nearest folder above it that exists."""
        if not self.is_borrowed:
            return True
        existing = next(folder for folder in (path, *path.parents) if folder.exists())
        # Asking the kernel takes access lists and symbolic links into account.
        probe = ["/bin/sh", "-c", 'test -x "$0"', str(existing)]
        return subprocess.run(probe, cwd="/", **self.process_options()).returncode == 0

    def take(self, folder: Path) -> None:
        """Hand over a folder that Cortex made, with all it holds."""
        if not self.is_borrowed or folder.stat().st_uid == self.uid:
            return
        # The folder itself goes last, so an interrupted handover is done again.
        for path in (*folder.rglob("*"), folder):
            os.chown(path, self.uid, self.gid, follow_symlinks=False)


def postgres_account() -> Account:
    if os.geteuid() != 0:
        return Account(os.geteuid(), os.getegid())
    if sys.platform != "linux":
        raise SetupError(f"Postgres does not run as root; {WITHOUT_ROOT}")
    for name in UNPRIVILEGED:
        # A container may lack the account, or the right to become it.
        with suppress(KeyError, OSError):
            entry = pwd.getpwnam(name)
            account = Account(entry.pw_uid, entry.pw_gid)
            if account.is_borrowed and account.can_reach(Path("/")):
                return account
    raise SetupError(f"Postgres does not run as root and cannot become nobody here; {WITHOUT_ROOT}")
