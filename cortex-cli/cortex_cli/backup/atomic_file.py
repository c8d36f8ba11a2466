"""Writing a file that has no name until it is whole, so that a killed process leaves nothing."""

import fcntl
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PRIVATE = 0o600


@contextmanager
def drafting(file: Path) -> Iterator[BinaryIO]:
    """What the block writes replaces the file, which only its owner can ever read."""
    named = file.with_name(f"{file.name}.{secrets.token_hex(4)}.partial")
    with _nameless_file(file.parent) as draft:
        yield draft
        try:
            _give_name(draft, named)
            named.replace(file)
        finally:
            named.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> BinaryIO:
    if sys.platform == "linux":
        with suppress(OSError):  # Some file systems cannot. Unlike tempfile's, it can be linked.
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, PRIVATE), "w+b")
    return tempfile.TemporaryFile(dir=folder)


def _give_name(draft: BinaryIO, name: Path) -> None:
    _flush(draft)
    try:
        # Only with a folder's descriptor, though it goes unused, does Python follow the link.
        os.link(f"/proc/self/fd/{draft.fileno()}", name, src_dir_fd=draft.fileno())
    except OSError:
        with os.fdopen(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE), "wb") as copy:
            draft.seek(0)
            shutil.copyfileobj(draft, copy)
            _flush(copy)


def _flush(out: BinaryIO) -> None:
    out.flush()
    os.fsync(out.fileno())
    if full_flush := getattr(fcntl, "F_FULLFSYNC", None):  # macOS's fsync stops at the cache.
        with suppress(OSError):  # Network drives have none.
            fcntl.fcntl(out.fileno(), full_flush)
