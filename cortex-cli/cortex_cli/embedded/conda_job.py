"""The job that installs one program with rattler. Only its own process imports this module."""

import asyncio
import errno
import os
import platform
import shutil
from pathlib import Path

import rattler
from rattler import exceptions
from rattler.install import InstallerReporter

from cortex_cli.embedded.jobs import Step, disk_full, serve, workshop
from cortex_core.errors import DownloadFailed, SetupError

TRANSFER_ERRORS = (
    exceptions.FetchRepoDataError,
    exceptions.GatewayError,
    exceptions.InstallerError,
    exceptions.IoError,
)
TIMEOUT_SECONDS = 60


class Downloads(InstallerReporter):
    """Adds up rattler's parallel downloads. Each is known by the token returned at its start."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self._bytes: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bytes[download_idx] = progress
        self._step.reach(sum(self._bytes.values()))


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
    client = rattler.Client([rattler.networking.RetryMiddleware(2)], timeout=TIMEOUT_SECONDS)
    with Step(f"Looking up {name}"):
        records = await rattler.solve(
            [channel],
            specs,
            gateway=rattler.Gateway(cache_dir=work / "index", client=client),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    with Step(f"Downloading {name}", sum(record.size or 0 for record in records)) as step:
        await rattler.install(
            records,
            target_prefix=work / "prefix",
            alternative_target_prefix=target,
            cache_dir=work / "packages",
            client=client,
            reporter=Downloads(step),  # type: ignore[abstract]  # The other hooks do nothing.
        )


if __name__ == "__main__":
    serve(install)
