"""Slow preparation in a process of its own.

Solving, downloading and converting need large libraries and much memory, and cannot be cancelled
in a thread. A job is a module that calls `serve`; it reports to `run_job` in lines of JSON.
"""

import asyncio
import errno
import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cortex_cli.embedded.child import Child
from cortex_core.errors import DownloadFailed, SetupError
from cortex_core.progress import OnProgress, Progress

REPORT_SECONDS = 0.1


async def run_job(
    module: str,
    arguments: Mapping[str, Any],
    on_progress: OnProgress,
    environment: Mapping[str, str] | None = None,
) -> None:
    """Run the job to its end, raising the `SetupError` it raised. Cancelling this ends the job."""
    child = Child(
        [sys.executable, "-P", "-m", module, json.dumps(arguments, default=str)],
        stop_signal=signal.SIGKILL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # A build hook finds these packages through sys.path alone.
        env={**os.environ, **(environment or {}), "PYTHONPATH": os.pathsep.join(sys.path)},
        umask=0o022,  # Under root, Postgres runs as another user and must read its own files.
    )
    try:
        last_words = await asyncio.to_thread(_relay, child, on_progress)
        status = await child.wait()
    finally:
        await child.stop()
    if status:
        reason = last_words if status > 0 else signal.strsignal(-status)
        raise SetupError(
            f"Set-up stopped unexpectedly ({reason}); check free memory and disk, then try again."
        )


def _relay(child: Child, on_progress: OnProgress) -> str:
    """Pass on the job's reports, and return the last thing it printed besides them."""
    assert child.process.stdout
    last_words = ""
    with child.process.stdout as lines:
        for line in lines:
            try:
                message = json.loads(line)
            except ValueError:
                message = None
            match message:
                case {"progress": progress}:
                    on_progress(Progress(**progress))
                case {"error": text, "code": DownloadFailed.code}:
                    raise DownloadFailed(text)
                case {"error": text}:
                    raise SetupError(text)
                case _:
                    last_words = line.decode(errors="replace").strip() or last_words
    return last_words


def serve(job: Callable[..., None]) -> None:
    """The other end of `run_job`."""
    try:
        with _explaining_the_disk():
            job(**json.loads(sys.argv[1]))
    except SetupError as error:
        _send({"error": str(error), "code": error.code})
        sys.exit(1)


class Stage:
    """One stage of a job. It ends as finished unless the block raises."""

    def __init__(self, label: str, total: int | None = None) -> None:
        self._progress = Progress(label=label, total=total)
        self._reported_at = 0.0

    def __enter__(self) -> "Stage":
        self._report()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self._report(done=self._progress.total or 0, finished=True)

    def reach(self, done: int) -> None:
        if time.monotonic() - self._reported_at >= REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self._report(done=done)

    def _report(self, **changes: object) -> None:
        _send({"progress": self._progress.model_dump() | changes})


@contextmanager
def workshop(target: Path, name: str) -> Iterator[Path]:
    """A folder beside `target` to prepare it in, held by one job at a time.

    What an interrupted job left there is kept, so that its downloads can be used again.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.with_name(f"{target.name}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            with Stage(f"Waiting for another Cortex to fetch {name}"):
                fcntl.flock(lock, fcntl.LOCK_EX)
        yield target.with_name(f"{target.name}.partial")


def disk_full() -> SetupError:
    return SetupError("The disk is full; free some space, or set CORTEX_CACHE to a larger disk.")


@contextmanager
def _explaining_the_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise disk_full() from error
        raise SetupError(
            f"Cannot write to the cache ({error}); set CORTEX_CACHE to a folder of your own."
        ) from error


def _send(message: Mapping[str, Any]) -> None:
    # One write on a fresh line, so that neither threads nor libraries' warnings can split it.
    os.write(sys.stdout.fileno(), f"\n{json.dumps(message)}\n".encode())
