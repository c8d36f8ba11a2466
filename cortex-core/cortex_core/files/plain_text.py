"""From a text file's or a mail's bytes to its text."""

import re

from cortex_core.files.errors import UnreadableFile

OTHER_FORMATS = {
    b"PK\x03\x04": "a spreadsheet, a Word file or a zip",
    b"\xd0\xcf\x11\xe0": "an older Excel or Word file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
}
NOT_TEXT = "This file is not text, or is damaged. Save it as CSV or plain text first."
COLOUR = re.compile(r"\x1b\[[\d;]*m")
FENCED = re.compile(r"(\s*)```\w*(\n(?:(?!```).*\n)*)```\s*")


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """Mail often is UTF-8 whatever it declares, so a declaration only narrows the choice."""
    import chardet

    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.ALL if declared else chardet.EncodingEra.MODERN_WEB,
        include_encodings=["utf-8", declared] if declared else None,
        no_match_encoding=declared or "cp1252",
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )
    return found["encoding"] or declared or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    """The file's text, with `\\n` line ends."""
    for signature, kind in OTHER_FORMATS.items():
        if data.startswith(signature):
            raise UnreadableFile(f"This file is {kind}. Save it as CSV or plain text first.")
    try:
        text = data.decode(encoding or encoding_of(data))
    except LookupError:
        raise UnreadableFile(f"“{encoding}” is not a text encoding that Cortex knows.") from None
    except UnicodeError as error:
        damaged = f"This file is not whole {encoding} text: {error}."
        raise UnreadableFile(damaged if encoding else NOT_TEXT) from None
    text = text.rstrip("\0\x1a")  # Padding, and DOS's end-of-file mark.
    if text.count("\0") > len(text) / 20:
        raise UnreadableFile(NOT_TEXT)
    # Files joined with `cat` have a byte order mark at each seam.
    text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    return re.sub("^\ufeff+", "", text, flags=re.MULTILINE)


def unpasted(text: str) -> str:
    """Undo copying from a terminal or a chat, without moving any line."""
    text = COLOUR.sub("", text)
    fenced = FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text
