"""Model files: fetched from the model hub once, then read from the cache with no network call."""

import errno
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cortex_core.errors import DownloadFailed
from cortex_core.progress import OnProgress, Progress
from cortex_memory.threads import Threads

DISK_PROBLEMS = {errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.ENOTDIR}


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str  # Pinned, because other weights would give other vectors and verdicts.
    files: tuple[str, ...]
    size: int  # Of all the files, in bytes.

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


class Abandoned(Exception):
    """Ends a download that nobody waits for, since a thread cannot be cancelled."""


async def fetch(model: HubModel, cache: Path, on_progress: OnProgress) -> Path:
    """Return the folder that holds the model's files."""
    hub = cache / "hub"
    folder = hub / f"models--{model.repository.replace('/', '--')}" / "snapshots" / model.revision
    if all((folder / file).exists() for file in model.files):
        return folder

    label = f"Downloading {model.name}"
    abandoned = threading.Event()
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        if abandoned.is_set():
            raise Abandoned
        done = min(done + count, model.size)
        on_progress(Progress(label=label, done=done, total=model.size))

    thread = Threads("download", 1)
    try:
        advance(0)
        await thread.run(_download, model, hub, advance)
    except Exception as error:
        raise DownloadFailed(_cure(model, cache, error)) from error
    finally:
        abandoned.set()
        await thread.close()
        on_progress(Progress(label=label, done=done, total=model.size, finished=True))
    return folder


def _download(model: HubModel, hub: Path, advance: Callable[[int], None]) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_XET_CACHE", str(hub / "xet"))
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(disable=True)
            advance(options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            advance(int(n or 0))

    for file in model.files:
        hf_hub_download(
            model.repository, file, revision=model.revision, cache_dir=hub, tqdm_class=Reporter
        )


def _cure(model: HubModel, cache: Path, error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in DISK_PROBLEMS:
        return (
            f"Cannot save {model.name} in {cache}; set CORTEX_CACHE to a folder that you can "
            f"write to, with {model.size // 10**6} MB free."
        )
    return (
        f"Cannot download {model.name} from the model hub; check the connection to "
        "huggingface.co, or set HF_ENDPOINT to a mirror, and try again."
    )
