"""Choosing the reader for a file. The content decides, more than the name does."""

from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import is_zipfile

from cortex_core.files.contents import Contents, Document, Form
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.html_page import read_page
from cortex_core.files.images import is_image, read_image
from cortex_core.files.mail import read_mail
from cortex_core.files.pdf import is_pdf, read_pdf
from cortex_core.files.plain_text import decode
from cortex_core.files.zips import read_zip

OTHER_PICTURES = {".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff"}
NEVER_TEXT = {".pdf": "PDF", ".docx": "Word file", ".xlsx": "workbook", ".zip": "zip"}
NEVER_TEXT |= {".pptx": "presentation"} | dict.fromkeys([".jpg", ".jpeg", ".png", ".webp"], "image")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # Also what Office wraps a password-protected file in.
PAGES = (".html", ".htm", ".xhtml")
FORMS: dict[str, Form] = {".md": "markdown", ".markdown": "markdown", ".mdx": "markdown"}
FORMS |= {".csv": "table", ".tsv": "table", ".txt": "text", ".rst": "text", "": "text"}
MOST_NESTED = 3


def is_plain(name: str, data: bytes) -> bool:
    """Whether its bytes are its text, or else it is nothing that Cortex reads."""
    is_packed = is_image(data) or is_pdf(data) or data.startswith(b"PK\x03\x04")
    return not is_packed and not name.lower().endswith((*PAGES, ".eml"))


def contents_of(name: str, data: bytes, encoding: str | None = None, depth: int = 0) -> Contents:
    suffix = PurePosixPath(name).suffix.lower()
    inner = partial(contents_of, depth=depth + 1)
    if not data:
        raise UnreadableFile("It is empty.")
    if depth > MOST_NESTED:
        raise UnreadableFile("It is nested too deeply.")
    if is_image(data):
        if depth:
            raise UnreadableFile("Attach a picture by itself.")
        return read_image(data)
    if is_pdf(data):
        return read_pdf(name, data)
    if data.startswith(b"PK") and is_zipfile(BytesIO(data)):
        return read_zip(name, data, None if depth else inner)
    if data.startswith(OLD_OFFICE):
        raise UnreadableFile(
            "It is an older or password-protected Office file. "
            "Save it as .docx, .xlsx, .pptx or .eml, with no password."
        )
    if suffix in OTHER_PICTURES:
        raise UnreadableFile("Save this picture as .jpg, .png or .webp.")
    if suffix in NEVER_TEXT:
        raise UnreadableFile(f"It is not a whole {NEVER_TEXT[suffix]}. Save or download it again.")
    if suffix == ".eml":
        return read_mail(name, data, inner)
    text = decode(data, encoding)
    if suffix in PAGES:
        return read_page(name, text)
    return Contents(documents=[Document(name=name, text=text, form=FORMS.get(suffix, "code"))])
