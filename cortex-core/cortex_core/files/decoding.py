"""From a text file's bytes to its text."""

import codecs
import re
from contextlib import suppress

from cortex_core.files.errors import AmbiguousFile, Choice, UnreadableFile

MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark begins the same way.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet, a Word file or a zip",
    b"\xd0\xcf\x11\xe0": "an older Excel or Word file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
}
BINARY = "This file is not text. Save it as CSV or plain text first."
CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
NON_ASCII_LINE = re.compile(rb"^.*[\x80-\xff].*$", re.MULTILINE)
COLOUR = re.compile(r"\x1b\[[\d;]*m")
FENCED = re.compile(r"(\s*)```\w*(\n(?:(?!```).*\n)*)```\s*")
SAMPLE_BYTES = 100_000
SAMPLE_LINES = 500
# A short file gives a detector little to go on, so how common an encoding is must count too.
COMMONNESS = {"cp1252": 1.3}
RARE = re.compile(r"mac|hp|iso8859|cp[4-8]\d\d$(?<!cp874)|cp1[01]\d\d$|kz|ptcp|johab")
RARE_WEIGHT = 0.75
CLEAR_LEAD = 1.1
MOST_CHOICES = 5


def decode(data: bytes, encoding: str | None = None) -> str:
    """The file's text, with `\\n` line ends."""
    for signature, kind in NOT_TEXT.items():
        if data.startswith(signature):
            raise UnreadableFile(f"This file is {kind}. Save it as CSV or plain text first.")
    encoding = encoding or _marked(data) or _unmarked_utf16(data) or _detected(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise UnreadableFile(f"“{encoding}” is not a text encoding that Cortex knows.") from None
    except UnicodeError as error:
        raise UnreadableFile(f"This file is not whole {encoding} text: {error}.") from None
    text = text.rstrip("\0\x1a")  # Padding, and DOS's end-of-file mark.
    if len(CONTROL.findall(text[:SAMPLE_BYTES])) > min(len(text), SAMPLE_BYTES) / 20:
        raise UnreadableFile(BINARY)
    # Files joined with `cat` have a byte order mark at each seam.
    text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    return re.sub("^\ufeff+", "", text, flags=re.MULTILINE)


def unpasted(text: str) -> str:
    """Undo copying from a terminal or a chat, without moving any line."""
    text = COLOUR.sub("", text)
    fenced = FENCED.fullmatch(text)
    return fenced[1] + fenced[2] if fenced else text


def _marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in MARKS if data.startswith(mark)), None)


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces, digits and line ends leave a zero in every other byte, in any script."""
    head = data[:SAMPLE_BYTES].rstrip(b"\0")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < max(2, len(head) / 50) or min(even, odd) > max(even, odd) / 2:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _detected(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf-8"
    if b"\0" in data[:SAMPLE_BYTES].rstrip(b"\0"):
        raise UnreadableFile(BINARY)
    return _likeliest(data)


def _likeliest(data: bytes) -> str:
    import chardet

    lines = NON_ASCII_LINE.findall(data)
    _refuse_damaged_utf8(data, lines)
    sample = data if len(data) <= SAMPLE_BYTES else b"\n".join(lines[:SAMPLE_LINES])
    readings: dict[str, tuple[float, str]] = {}
    for guess in chardet.detect_all(sample, ignore_threshold=True):
        with suppress(UnicodeError, LookupError):
            name = codecs.lookup(str(guess["encoding"])).name
            weight = RARE_WEIGHT if RARE.match(name) else COMMONNESS.get(name, 1.0)
            text = sample.decode(name)
            score = guess["confidence"] * weight * _wordliness(text)
            readings[text] = max(readings.get(text, (0.0, "")), (score, name))
    ranked = sorted(readings.values(), reverse=True)
    if not ranked:
        raise UnreadableFile("This file's encoding is unknown. Save it again as UTF-8.")
    if len(ranked) == 1 or ranked[0][0] >= CLEAR_LEAD * ranked[1][0]:
        return ranked[0][1]
    names = [name for _, name in ranked[:MOST_CHOICES]]
    telling = max(
        lines[:SAMPLE_LINES], key=lambda line: len({line.decode(n, "replace") for n in names})
    )
    choices = [Choice(value=n, preview=telling.decode(n, "replace").strip()[:200]) for n in names]
    raise AmbiguousFile("This file's encoding is unclear. Which reads right?", "encoding", choices)


def _refuse_damaged_utf8(data: bytes, lines: list[bytes]) -> None:
    """Reading mostly-UTF-8 text as a code page would garble all of it for one bad line."""
    broken = [line for line in lines if "\ufffd" in line.decode(errors="replace")]
    if broken and len(broken) <= len(lines) / 2:
        number = data.count(b"\n", 0, data.index(broken[0])) + 1
        raise UnreadableFile(
            f"This file is UTF-8, but line {number} is in another encoding. Correct that line."
        )


def _wordliness(text: str) -> float:
    """A wrong code page puts symbols and capitals inside words: "K÷ln", "HŽlne"."""
    inside = re.findall(r"(?<=[a-z])[^\x00-\x7f](?=[a-z])", text)
    odd = [char for char in inside if not char.islower() and char not in "’‘–—…·\xa0\xad"]
    return 1 - 0.5 * len(odd) / len(inside) if inside else 1.0
