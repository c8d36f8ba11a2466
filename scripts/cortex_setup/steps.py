"""Set-up steps that run one at a time, and only when their inputs have changed."""

import fcntl
import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCRATCH = ROOT / "build"
OUTPUT_LINES = 25


class SetupFailed(Exception):
    """The message is one sentence with the cure."""


class Stamp:
    """A file that records what a finished step was given."""

    def __init__(self, file: Path, *inputs: Path | str) -> None:
        self.file = file
        digest = hashlib.sha256()
        for item in inputs:
            content = item.read_bytes() if isinstance(item, Path) else item.encode()
            digest.update(hashlib.sha256(content).digest())
        self._digest = digest.hexdigest()

    @property
    def is_current(self) -> bool:
        return self.file.is_file() and self.file.read_text() == self._digest

    @contextmanager
    def renewing(self, announcement: str) -> Iterator[None]:
        """The stamp is gone while the step runs, so an interrupted step runs again."""
        say(announcement)
        self.file.unlink(missing_ok=True)
        yield
        self.write()

    def write(self) -> None:
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_text(self._digest)


@contextmanager
def exclusively() -> Iterator[None]:
    """Hold the checkout against other set-ups."""
    SCRATCH.mkdir(exist_ok=True)
    with (SCRATCH / "setup.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another set-up of this checkout")
            fcntl.flock(lock, fcntl.LOCK_EX)
        # Commands inherit the lock, so one that outlives a killed set-up still holds it.
        os.set_inheritable(lock.fileno(), True)
        try:
            yield
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)


def run(
    command: Sequence[str | Path],
    or_else: str,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
) -> None:
    """Run a command, showing its output only if it fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        status = subprocess.call(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            close_fds=False,
        )
        if status:
            output.seek(0)
            say("".join(output.readlines()[-OUTPUT_LINES:]))
            raise SetupFailed(or_else)


def output_of(*command: str | Path) -> str | None:
    """What a command prints, or None if it is missing or fails."""
    try:
        result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    except OSError:
        return None
    return None if result.returncode else result.stdout.strip()


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
