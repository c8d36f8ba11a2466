"""The job that installs one program with rattler. Only its own process imports this module."""

import asyncio
import errno
import os
import platform
import shutil
from contextlib import suppress
from pathlib import Path

import rattler
from rattler import exceptions
from rattler.install import InstallerReporter

from cortex_cli.embedded.jobs import Stage, disk_full, serve, workshop
from cortex_core.errors import DownloadFailed, SetupError

TRANSFER_ERRORS = (
    exceptions.FetchRepoDataError,
    exceptions.GatewayError,
    exceptions.InstallerError,
    exceptions.IoError,
    TimeoutError,
)
# rattler's own timeout covers a whole download, so it would fail a slow line that works.
SILENCE_SECONDS = 300


class Downloads(InstallerReporter):
    """Adds up rattler's parallel downloads, and puts off the deadline while they advance.

    Each is known by the token returned at its start. rattler calls from threads of its own.
    """

    def __init__(self, step: Stage, deadline: asyncio.Timeout) -> None:
        self._step = step
        self._deadline = deadline
        self._loop = asyncio.get_running_loop()
        self._bytes: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bytes[download_idx] = progress
        self._step.reach(sum(self._bytes.values()))
        self._loop.call_soon_threadsafe(self._extend)

    def _extend(self) -> None:
        with suppress(RuntimeError):  # The install has ended meanwhile.
            self._deadline.reschedule(self._loop.time() + SILENCE_SECONDS)


def install(name: str, specs: list[str], channel: str, prefix: str) -> None:
    target = Path(prefix)
    with workshop(target, name) as work:
        if target.exists():
            return
        shutil.rmtree(work / "prefix", ignore_errors=True)
        try:
            asyncio.run(_fetch(name, specs, channel, work, target))
        except exceptions.SolverError as error:
            raise SetupError(
                f"conda-forge has no {name} for this system ({platform.platform()}); use a recent "
                "Linux or macOS, or see docs/embedded.md for how to bring your own."
            ) from error
        except TRANSFER_ERRORS as error:
            if os.strerror(errno.ENOSPC) in str(error):
                raise disk_full() from error
            raise DownloadFailed(
                f"Could not download {name} from conda-forge; check that this machine can reach "
                "conda.anaconda.org (set HTTPS_PROXY if it needs a proxy), then try again."
            ) from error
        (work / "prefix").rename(target)
        shutil.rmtree(work)


async def _fetch(name: str, specs: list[str], channel: str, work: Path, target: Path) -> None:
    client = rattler.Client([rattler.networking.RetryMiddleware(2)])
    async with asyncio.timeout(SILENCE_SECONDS) as deadline:
        with Stage(f"Looking up {name}"):
            records = await rattler.solve(
                [channel],
                specs,
                gateway=rattler.Gateway(cache_dir=work / "index", client=client),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
        with Stage(f"Downloading {name}", sum(record.size or 0 for record in records)) as step:
            await rattler.install(
                records,
                target_prefix=work / "prefix",
                alternative_target_prefix=target,
                cache_dir=work / "packages",
                client=client,
                reporter=Downloads(step, deadline),  # type: ignore[abstract]  # Hooks are optional.
            )


if __name__ == "__main__":
    serve(install)
