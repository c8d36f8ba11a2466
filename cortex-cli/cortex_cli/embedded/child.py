"""Child processes that Ctrl+C does not reach and that never outlive Cortex."""

import asyncio
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# The watcher waits on a pipe that only Cortex holds open, so it wakes however Cortex ends. It
# signals its own process group rather than a pid, which could have been reused by then.
# Linux's PR_SET_PDEATHSIG would follow the starting thread, and macOS has nothing like it.
TETHER = """
exec 3<&0 </dev/null
signal=$1; shift
( (read -r _ <&3; kill -s "$signal" 0) >/dev/null 2>&1 & )
exec "$@" 3<&-
"""
POLL_SECONDS = 0.01


class Child:
    """A running program. `options` are those of `subprocess.Popen`.

    asyncio's own subprocesses are avoided because uvloop's cannot change user.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        stop_signal: signal.Signals = signal.SIGTERM,
        **options: Any,
    ) -> None:
        self._stop_signal = stop_signal
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", TETHER, "cortex", stop_signal.name.removeprefix("SIG"), *command],
            stdin=subprocess.PIPE,
            start_new_session=True,
            **options,
        )

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    async def wait(self, interval: float = POLL_SECONDS) -> int:
        while (status := self.process.poll()) is None:  # noqa: ASYNC110
            await asyncio.sleep(interval)
        return status

    async def stop(self, patience: float = 5) -> None:
        """Ask the program to end, and kill it after `patience` seconds."""
        try:
            self.process.send_signal(self._stop_signal)
            await asyncio.wait_for(self.wait(), patience)
        except TimeoutError:
            self.process.kill()
            await self.wait()
        finally:
            if self.process.stdin:
                self.process.stdin.close()


def last_line(log: Path, containing: Sequence[str] = ()) -> str:
    """What a program said before it gave up, preferring a line that holds one of the words."""
    lines = log.read_text(errors="replace").strip().splitlines() or ["no message"]
    telling = [line for line in lines if any(word in line for word in containing)]
    return (telling or lines)[-1].strip().rstrip(".")
