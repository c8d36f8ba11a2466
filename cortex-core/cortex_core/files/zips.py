"""Zips: an Office file, or a folder of files. Nothing is unpacked onto the disk."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from cortex_core.files.contents import MAX_FILES_IN_ZIP, MAX_UNPACKED_BYTES, Contents
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.slides import read_slides
from cortex_core.files.word import read_word
from cortex_core.files.workbook import read_workbook

# What tools leave in a project's folder. It would crowd out the project itself.
CLUTTER = re.compile(
    r"(^|/)(\.git|\.hg|\.svn|\.?venv|node_modules|__pycache__|__MACOSX|\.\w+_cache|\.idea)/"
    r"|(^|/)(\.DS_Store|Thumbs\.db|desktop\.ini|~\$[^/]*|[^/]*\.lock|(package|pnpm)-lock\.\w+)$"
    r"|\.(min\.js|min\.css|map|pyc)$"
)
SECRETS = re.compile(
    r"(^|/)(\.env(\.(?!example|sample)\w+)?|\.netrc|\.npmrc|id_(rsa|ecdsa|ed25519))$|\.(pem|key)$"
)
UTF8_NAME = 0x800
ENCRYPTED = 0x1
MOST_REASONS = 50

Reader = Callable[[str, bytes], Contents]
OFFICE: dict[str, Reader] = {
    r"word/document\d*\.xml": read_word,
    r"xl/workbook\.xml": read_workbook,
    r"ppt/presentation\.xml": read_slides,
}


def read_zip(name: str, data: bytes, read_member: Reader | None) -> Contents:
    """Without `read_member`, it must be an Office file."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            paths = {_path(entry): entry for entry in archive.infolist() if not entry.is_dir()}
            wanted = {path: entry for path, entry in paths.items() if not CLUTTER.search(path)}
            _check_size(list(wanted.values()))
            for main, read in OFFICE.items():
                if any(re.fullmatch(main, path) for path in paths):
                    return _office(read, name, data)
            if "[Content_Types].xml" in paths or "mimetype" in paths:  # Another office format.
                raise UnreadableFile("Save it as .docx, .xlsx, .pptx or PDF.")
            if read_member is None:
                raise UnreadableFile("It is a zip inside another file.")
            members = [_member(archive, *it, read_member) for it in sorted(wanted.items())]
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise UnreadableFile("The zip is damaged or packed unusually. Make it again.") from None
    reasons = [reason for member in members for reason in member.left_out]
    if len(reasons) > MOST_REASONS:
        reasons[MOST_REASONS:] = [f"{len(reasons) - MOST_REASONS} more files were left out."]
    documents = [d for member in members for d in member.documents if d.text.strip()]
    unread = [path for member in members for path in member.unread]
    return Contents(documents=documents, left_out=reasons, unread=unread)


def _office(read: Reader, name: str, data: bytes) -> Contents:
    try:
        return read(name, data)
    except UnreadableFile:
        raise
    except Exception:  # Its libraries raise whatever a damaged part leads them to.
        raise UnreadableFile("It is damaged. Open it in Office, and save it again.") from None


def _check_size(entries: list[ZipInfo]) -> None:
    # The sizes that a zip states can be trusted: Python reads no further than they say.
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise UnreadableFile(f"It unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Split it.")
    if len(entries) > MAX_FILES_IN_ZIP:
        raise UnreadableFile(f"It holds more than {MAX_FILES_IN_ZIP:,} files. Split it.")
    if any(entry.flag_bits & ENCRYPTED for entry in entries):
        raise UnreadableFile("It is protected by a password. Make it again without.")


def _path(entry: ZipInfo) -> str:
    path = entry.filename.replace("\\", "/")
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return path.encode("cp437").decode()
    return path


def _member(archive: ZipFile, path: str, entry: ZipInfo, read: Reader) -> Contents:
    try:
        if SECRETS.search(path):
            raise UnreadableFile("Such files hold secrets.")
        return read(path, archive.read(entry)) if entry.file_size else Contents()
    except UnreadableFile as error:
        return Contents(left_out=[f"“{path}” is left out. {error}"], unread=[path])
