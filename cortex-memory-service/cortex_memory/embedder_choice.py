"""Finding the embedding model that `CORTEX_EMBEDDING_MODEL` names."""

import asyncio
import hashlib
import os
import re
from pathlib import Path

from cortex_core.errors import SetupError
from cortex_core.progress import OnProgress
from cortex_core.settings import Settings
from cortex_memory.embedder import EMBEDDING_MODEL
from cortex_memory.model_hub import HubModel, fetch

FILES = EMBEDDING_MODEL.files
ON_THE_HUB = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?")
CURE = f"set CORTEX_EMBEDDING_MODEL to a hub repository or a folder that has {' and '.join(FILES)}"


async def locate(settings: Settings, on_progress: OnProgress) -> tuple[str, Path]:
    """Return a name that changes whenever the weights do, and the folder that holds them."""
    named = settings.embedding_model
    if named == EMBEDDING_MODEL.repository:
        model = EMBEDDING_MODEL
    elif found := await asyncio.to_thread(_in_folder, named):
        return found
    elif match := ON_THE_HUB.fullmatch(named):
        model = await asyncio.to_thread(_pinned, match[1], match[2] or "main", settings.cache)
    else:
        raise SetupError(f"There is no embedding model at {named}; {CURE}.")
    return f"{model.repository}@{model.revision}", await fetch(model, settings.cache, on_progress)


def _in_folder(named: str) -> tuple[str, Path] | None:
    folder = Path(named).expanduser()
    if not all((folder / file).is_file() for file in FILES):
        return None
    digest = hashlib.sha256()
    for file in FILES:
        with (folder / file).open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return f"sha256:{digest.hexdigest()}", folder


def _pinned(repository: str, revision: str, cache: Path) -> HubModel:
    """The hub is asked once. Later starts need no network, and a moved branch changes nothing."""
    pin = cache / "embedders" / f"{repository.replace('/', '--')}@{revision}"
    if not pin.exists():
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        try:
            urls = [hf_hub_url(repository, file, revision=revision) for file in FILES]
            files = [get_hf_file_metadata(url) for url in urls]
        except Exception as error:
            raise SetupError(
                f"Cannot get {repository} from the model hub; check the connection, or {CURE}."
            ) from error
        pin.parent.mkdir(parents=True, exist_ok=True)
        draft = pin.with_name(f"{pin.name}.{os.getpid()}")
        draft.write_text(f"{files[0].commit_hash} {sum(file.size or 0 for file in files)}")
        draft.replace(pin)
    commit, size = pin.read_text().split()
    return HubModel(repository, commit, FILES, int(size))
