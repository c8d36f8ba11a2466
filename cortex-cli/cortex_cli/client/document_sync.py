"""`cortex documents sync`: a folder's files as a pool's documents."""

import asyncio
import unicodedata
from collections import Counter
from hashlib import sha256
from pathlib import Path

from cortex_cli.client.output import note, show
from cortex_core.errors import InvalidRequest
from cortex_core.files.contents import MAX_UPLOAD_BYTES
from cortex_core.files.zips import CLUTTER, SECRETS
from cortex_core.text import counted
from cortex_sdk import ApiError, AsyncCortex

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".svg", ".ico")
REFUSALS = (409, 413, 422)


async def sync_folder(
    cortex: AsyncCortex, pool_id: str, folder: Path, subject: str | None, is_sure: bool
) -> None:
    """It removes only what a folder of the same name has put there."""
    files, origin = await asyncio.to_thread(_files_in, folder)
    if not files:
        raise InvalidRequest(f"{folder} has no documents in it, so nothing was changed.")
    listed = await cortex.list_documents(pool_id, subject=subject)
    known = {it.name: it for it in listed if it.subject == subject}
    own = [name for name, it in known.items() if it.origin == origin]
    gone = [name for name in own if name not in files]
    if 2 * len(gone) > len(own) and not is_sure:
        raise InvalidRequest(
            f"A folder called “{origin[:-1]}” has put {counted(len(own), 'document')} here, "
            f"and {folder} lacks {len(gone):,} of them, so nothing was changed. If it is another "
            "folder, sync one above both, or rename it. To remove them, add --yes."
        )
    tally = Counter[str]()
    for name, file in files.items():
        try:
            data = await asyncio.to_thread(_read, file)
            old = known.get(name)
            if old and (old.file_digest, old.origin) == (sha256(data).hexdigest(), origin):
                tally["unchanged"] += 1
                continue
            stored = await cortex.put_document(pool_id, name, data, subject=subject, origin=origin)
        except (ApiError, OSError) as error:
            if isinstance(error, ApiError) and error.status not in REFUSALS:
                raise
            tally["refused"] += 1
            note(f"{name}: {error}")
            continue
        is_changed = any(it["added"] or it["removed"] for it in stored["documents"])
        tally["unchanged" if not is_changed else "changed" if old else "added"] += 1
        for reason in stored["left_out"]:
            note(reason)
    for name in gone:
        await cortex.remove_document(pool_id, name, subject=subject)
        tally["removed"] += 1
        note(f"Removed {name}.")
    kinds = ("added", "changed", "unchanged", "removed")
    show(f"{', '.join(f'{tally[kind]:,} {kind}' for kind in kinds)}.")
    if tally["refused"]:
        raise InvalidRequest("Some files were refused, as said above. Their old versions stay.")


def _files_in(folder: Path) -> tuple[dict[str, Path], str]:
    """By name, with the folder's own. A link could lead out of the folder, and is passed over."""
    files = {}
    for file in sorted(folder.rglob("*")):
        name = unicodedata.normalize("NFC", file.relative_to(folder).as_posix())
        is_unwanted = "/." in f"/{name}" or CLUTTER.search(name) or SECRETS.search(name)
        is_document = file.is_file() and not file.is_symlink() and file.stat().st_size
        if is_document and not (is_unwanted or name.lower().endswith((*PICTURES, ".zip"))):
            files["/".join(" ".join(part.split()) for part in name.split("/"))] = file
    return files, f"{folder.resolve().name}/"


def _read(file: Path) -> bytes:
    if file.stat().st_size > MAX_UPLOAD_BYTES:
        raise OSError(f"It has more than {MAX_UPLOAD_BYTES // 2**20} MB. Split it.")
    return file.read_bytes()
