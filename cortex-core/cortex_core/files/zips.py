"""Zips: a Word file, or a folder of files. Nothing is unpacked onto the disk."""

import re
import zlib
from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from cortex_core.files.contents import MAX_FILES_IN_ZIP, MAX_UNPACKED_BYTES, Contents, Document
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.images import is_image
from cortex_core.files.pdf import is_pdf, read_pdf
from cortex_core.files.plain_text import decode
from cortex_core.files.word import read_word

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


def read_zip(name: str, data: bytes, nested: bool = False) -> Contents:
    try:
        with ZipFile(BytesIO(data)) as archive:
            paths = {_path(entry): entry for entry in archive.infolist() if not entry.is_dir()}
            wanted = {path: entry for path, entry in paths.items() if not CLUTTER.search(path)}
            _check_size(list(wanted.values()))
            if any(re.fullmatch(r"word/document\d*\.xml", path) for path in paths):
                return read_word(name, archive)
            if "[Content_Types].xml" in paths or "mimetype" in paths:  # Another office format.
                raise UnreadableFile("Save it as .docx or PDF, or a spreadsheet as CSV.")
            if nested:
                raise UnreadableFile("It is a zip inside a zip.")
            members = [_member(archive, *member) for member in sorted(wanted.items())]
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise UnreadableFile("The zip is damaged or packed unusually. Make it again.") from None
    reasons = [reason for member in members for reason in member.left_out]
    if len(reasons) > MOST_REASONS:
        reasons[MOST_REASONS:] = [f"{len(reasons) - MOST_REASONS} more files were left out."]
    documents = [d for member in members for d in member.documents if d.text.strip()]
    return Contents(documents=documents, left_out=reasons)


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


def _member(archive: ZipFile, path: str, entry: ZipInfo) -> Contents:
    try:
        if SECRETS.search(path):
            raise UnreadableFile("Such files hold secrets.")
        data = archive.read(entry)
        if is_image(data):
            raise UnreadableFile("Attach a picture by itself.")
        if is_pdf(data):
            return read_pdf(path, data)
        if data.startswith(b"PK\x03\x04"):
            return read_zip(path, data, nested=True)
        return Contents(documents=[Document(name=path, text=decode(data))])
    except UnreadableFile as error:
        return Contents(left_out=[f"“{path}” is left out. {error}"])
