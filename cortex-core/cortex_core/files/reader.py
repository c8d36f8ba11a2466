"""From an uploaded file to what agents get. The content decides, more than the name does."""

import asyncio
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import is_zipfile

from cortex_core.files.contents import MAX_CHARACTERS, Contents, Document
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.images import is_image, read_image
from cortex_core.files.pdf import is_pdf, read_pdf
from cortex_core.files.plain_text import decode
from cortex_core.files.zips import read_zip
from cortex_core.isolation import TooMuchWork, isolated
from cortex_core.text import storable

READING_SECONDS = 60
OTHER_PICTURES = {".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff"}
NEVER_TEXT = {".pdf": "PDF", ".docx": "Word file", ".zip": "zip"} | dict.fromkeys(
    [".jpg", ".jpeg", ".png", ".webp"], "image"
)
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # Also what Office wraps a password-protected file in.


async def read_file(name: str, data: bytes, encoding: str | None) -> Contents:
    """Raise an error that names the file, unless some of it can be given to a model."""
    try:
        contents = await _contents(name, data, encoding)
        if sum(len(document.text) for document in contents.documents) > MAX_CHARACTERS:
            raise UnreadableFile(f"It holds more than {MAX_CHARACTERS:,} characters. Split it.")
        if not contents.image_url and not any(d.text.strip() for d in contents.documents):
            raise UnreadableFile(" ".join(["It holds no text.", *contents.left_out[:3]]))
    except UnreadableFile as error:
        raise UnreadableFile(f"“{name}” cannot be read. {error}") from None
    except TooMuchWork:
        raise UnreadableFile(
            f"“{name}” could not be read in {READING_SECONDS} seconds. Save it again, or split it."
        ) from None
    documents = [Document(name=storable(d.name), text=storable(d.text)) for d in contents.documents]
    left_out = [storable(reason) for reason in contents.left_out]
    return Contents(documents=documents, image_url=contents.image_url, left_out=left_out)


async def _contents(name: str, data: bytes, encoding: str | None) -> Contents:
    suffix = PurePosixPath(name).suffix.lower()
    if not data:
        raise UnreadableFile("It is empty.")
    if is_image(data):
        return await isolated(READING_SECONDS, read_image, data)
    if is_pdf(data):
        return await isolated(READING_SECONDS, read_pdf, name, data)
    if data.startswith(b"PK") and is_zipfile(BytesIO(data)):
        return await isolated(READING_SECONDS, read_zip, name, data)
    if data.startswith(OLD_OFFICE):
        raise UnreadableFile(
            "It is an older or password-protected Office file. Save it as .docx, PDF or CSV."
        )
    if suffix in OTHER_PICTURES:
        raise UnreadableFile("Save this picture as .jpg, .png or .webp.")
    if suffix in NEVER_TEXT:
        raise UnreadableFile(f"It is not a whole {NEVER_TEXT[suffix]}. Save or download it again.")
    text = await asyncio.to_thread(decode, data, encoding)
    return Contents(documents=[Document(name=name, text=text)])
