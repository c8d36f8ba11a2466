"""The job that turns a hub repository into one GGUF file. Only its own process imports this."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors
from tqdm import tqdm

from cortex_cli.embedded.capacity import require_disk, streams_that_fit
from cortex_cli.embedded.convert import Checkpoint, converted_size, unsupported
from cortex_cli.embedded.jobs import Stage, serve, workshop
from cortex_core.errors import DownloadFailed, SetupError

DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
WHOLE_GGUF = re.compile(r"(?!mmproj)[^/]+(?<!-of-\d{5})\.gguf")
# llama.cpp's makers publish these. They are a third of the download, and need no converting.
READY_MADE = {"HuggingFaceTB/SmolLM3-3B": "ggml-org/SmolLM3-3B-GGUF"}
LOOKUP_SECONDS = 30


class Repository:
    """One revision of a hub repository, downloaded file by file into `folder`."""

    def __init__(self, name: str, folder: Path) -> None:
        info = hub.model_info(name, timeout=LOOKUP_SECONDS)
        self.files = sorted(file.rfilename for file in info.siblings or [])
        self._name = name
        self._revision = info.sha
        self._folder = folder

    def size_of(self, file: str) -> int:
        url = hub.hf_hub_url(self._name, file, revision=self._revision)
        return hub.get_hf_file_metadata(url, timeout=LOOKUP_SECONDS).size or 0

    def download(self, file: str, meter: type[Any] | None = None) -> None:
        hub.hf_hub_download(
            self._name, file, revision=self._revision, local_dir=self._folder, tqdm_class=meter
        )


def prepare(repository: str, name: str, file: str) -> None:
    target = Path(file)
    with workshop(target, name) as work:
        if target.exists():
            return
        for fragment in list(work.rglob("*.incomplete")):  # The hub's client never resumes these.
            fragment.unlink()
        (work / "converted").unlink(missing_ok=True)

        with _explaining_the_hub(repository), Stage(f"Looking up {name}"):
            source = _ready_made(repository, work) or Repository(repository, work)
            ready_made = _choose_gguf(source.files)
            files = [ready_made] if ready_made else _checkpoint_files(source, name, work)
            sizes = {file: source.size_of(file) for file in files}

        total = sum(sizes.values())
        converted = 0 if ready_made else converted_size(total)
        missing = sum(size for file, size in sizes.items() if not (work / file).exists())
        streams_that_fit(name, converted or total)
        require_disk(name, missing + converted, target.parent)

        with _explaining_the_hub(repository), Stage(f"Downloading {name}", total) as step:
            done = 0
            for weights, size in sizes.items():
                source.download(weights, _meter(step, done, size))
                done += size
        result = work / (ready_made or "converted")
        if not ready_made:
            with Stage(f"Converting {name}", total) as step:
                Checkpoint(work, name).convert(files, result, step.reach)
        with result.open("rb") as written:
            os.fsync(written.fileno())
        result.rename(target)
        shutil.rmtree(work)


def _ready_made(repository: str, work: Path) -> Repository | None:
    """None also where a mirror of the hub serves only the original."""
    with suppress(KeyError, errors.HfHubHTTPError):
        return Repository(READY_MADE[repository], work)
    return None


def _choose_gguf(files: list[str]) -> str | None:
    whole = [file for file in files if WHOLE_GGUF.fullmatch(file)]
    kinds = ("q4_k_m", "q4_0", "q8_0")  # Four bits write twice as fast as eight.
    preferred = [file for kind in kinds for file in whole if kind in file.lower()]
    return next(iter(preferred or whole), None)


def _checkpoint_files(source: Repository, name: str, work: Path) -> list[str]:
    """Name the weights, once the small files have shown that they can be converted."""
    weights = [file for file in source.files if WEIGHTS.fullmatch(file)]
    if not weights or "config.json" not in source.files:
        raise unsupported(name, "has neither safetensors nor a GGUF file")
    for file in DESCRIPTIONS:
        if file in source.files:
            source.download(file)
    Checkpoint(work, name).require_support()
    return weights


def _meter(step: Stage, before: int, size: int) -> type[Any]:
    """The hub's client reports bytes only to a progress bar, and may open two for one file."""
    furthest = 0

    class Meter(tqdm):  # type: ignore[type-arg]  # Generic only in its stubs.
        def __init__(self, initial: int = 0, **_: object) -> None:
            super().__init__(initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += n or 0
            furthest = max(furthest, min(int(self.n), size))
            step.reach(before + furthest)

    return Meter


@contextmanager
def _explaining_the_hub(repository: str) -> Iterator[None]:
    try:
        yield
    except SetupError:
        raise
    except errors.GatedRepoError as error:
        raise DownloadFailed(
            f"{repository} is gated; accept its terms on Hugging Face and set HF_TOKEN."
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise DownloadFailed(
            f"Hugging Face has no model called {repository}; correct CORTEX_LOCAL_MODEL, "
            "or set HF_TOKEN if the model is private."
        ) from error
    except errors.OfflineModeIsEnabled as error:
        raise DownloadFailed(
            f"{repository} is not downloaded yet; unset HF_HUB_OFFLINE."
        ) from error
    # The client lets through the errors of whichever HTTP library and storage it used.
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES):
            raise
        raise DownloadFailed(
            f"Could not download {repository}; check that this machine can reach huggingface.co "
            "(set HTTPS_PROXY if it needs a proxy), then try again."
        ) from error


if __name__ == "__main__":
    serve(prepare)
