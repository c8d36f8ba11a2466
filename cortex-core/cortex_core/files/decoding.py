"""From a text file's bytes to its text."""

import codecs
import re
from contextlib import suppress
from itertools import islice

from cortex_core.files.errors import AmbiguousFile, Choice, UnreadableFile
from cortex_core.files.plausibility import (
    STAND_INS,
    is_japanese,
    is_plain_but_for_typography,
    plausibility,
)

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
ASCII = bytes(range(128))
JIS_SHIFT = re.compile(rb"\x1b\$[@B]")
WORD_END = re.compile(rb"[ ,.]")  # No encoding has these in the second half of a character.
COLOUR = re.compile(r"\x1b\[[\d;]*m")
FENCED = re.compile(r"(\s*)```\w*(\n(?:(?!```).*\n)*)```\s*")
SAMPLE_BYTES = 100_000
SAMPLE_LINES = 500
LEAD_IN_BYTES = 80
PART_BYTES = 300
WESTERN_WEIGHT = 1.3
STAND_IN_WEIGHT = 0.95
KANA_WEIGHT = 1.05
RARE = re.compile(r"mac|hp|iso8859|cp[4-8]\d\d$(?<!cp874)|cp1[01]\d\d$|koi8|kz|ptcp|johab")
RARE_WEIGHT = 0.6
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
    if max(even, odd) >= max(2, len(head) / 50) and min(even, odd) <= max(even, odd) / 2:
        return "utf-16-le" if odd > even else "utf-16-be"
    # Chinese, Japanese and Thai have no spaces, which leaves only the line ends to go by.
    for encoding in ("utf-16-le", "utf-16-be") if even + odd else ():
        with suppress(UnicodeError):
            text = data.decode(encoding)[:SAMPLE_BYTES]
            if "\n" in text and "".join(text.split()).isprintable() and not _is_utf8(data, text):
                return encoding
    return None


def _is_utf8(data: bytes, as_utf16: str) -> bool:
    """With a stray zero, it can pass for UTF-16 that has swallowed the other line ends."""
    with suppress(UnicodeDecodeError):
        return data.decode()[: 2 * SAMPLE_BYTES].count("\n") > as_utf16.count("\n")
    return False


def _detected(data: bytes) -> str:
    if data.isascii() and JIS_SHIFT.search(data) and _decodes(data, "iso2022_jp_ext"):
        return "iso2022_jp_ext"
    if _decodes(data, "utf-8"):
        return "utf-8"
    if b"\0" in data[:SAMPLE_BYTES].rstrip(b"\0"):
        raise UnreadableFile(BINARY)
    return _likeliest(data)


def _decodes(data: bytes, encoding: str) -> bool:
    with suppress(UnicodeError):
        data.decode(encoding)
        return True
    return False


def _likeliest(data: bytes) -> str:
    lines = [line for line in data.splitlines() if not line.isascii()]
    _refuse_damaged_utf8(data, lines)
    parts = [_telling_part(line) for line in islice(dict.fromkeys(lines), SAMPLE_LINES)]
    sample = data if len(data) <= SAMPLE_BYTES else b"\n".join(parts)
    readings: dict[str, tuple[float, str]] = {}
    for name, confidence in _guesses(sample).items():
        text = sample.decode(name, "ignore")
        score = confidence * _commonness(name, text) * plausibility(text)
        readings[text] = max(readings.get(text, (0.0, "")), (score, name))
    best_first = sorted(readings.values(), reverse=True)
    ranked = list(islice((one for one in best_first if _decodes(data, one[1])), MOST_CHOICES))
    if not ranked:
        raise UnreadableFile("This file's encoding is unknown. Save it again as UTF-8.")
    if len(ranked) == 1 or ranked[0][0] >= CLEAR_LEAD * ranked[1][0]:
        return ranked[0][1]
    names = [name for _, name in ranked]
    telling = max(parts, key=lambda part: len({part.decode(n, "replace") for n in names}))
    choices = [Choice(value=n, preview=telling.decode(n, "ignore").strip()[:200]) for n in names]
    raise AmbiguousFile("This file's encoding is unclear. Which reads right?", "encoding", choices)


def _telling_part(line: bytes) -> bytes:
    """From just before its first byte beyond ASCII, since one line can be a whole file."""
    start = max(0, len(line) - len(line.lstrip(ASCII)) - LEAD_IN_BYTES)
    end = WORD_END.search(line, start + PART_BYTES, start + 10 * PART_BYTES)
    return line[start : end.start() if end else start + 10 * PART_BYTES]


def _guesses(sample: bytes) -> dict[str, float]:
    import chardet

    guesses: dict[str, float] = {}
    for guess in chardet.detect_all(sample, ignore_threshold=True):
        with suppress(LookupError):
            guesses.setdefault(codecs.lookup(str(guess["encoding"])).name, guess["confidence"])
    best = max(guesses.values(), default=1.0)
    for name in ("cp932", "euc_jp"):  # The detector overlooks a short text that is mostly kana.
        if _decodes(sample, name) and is_japanese(sample.decode(name)):
            guesses[name] = best * KANA_WEIGHT
    if is_plain_but_for_typography(sample.decode("cp1252", "replace")):  # It goes by letters.
        guesses["cp1252"] = best
    return guesses


def _commonness(name: str, text: str) -> float:
    """A short file gives a detector little to go on, so how common an encoding is counts too."""
    if name == "cp1252":
        return STAND_IN_WEIGHT if STAND_INS.search(text) else WESTERN_WEIGHT
    return RARE_WEIGHT if RARE.match(name) else 1.0


def _refuse_damaged_utf8(data: bytes, lines: list[bytes]) -> None:
    """Reading mostly-UTF-8 text as a code page would garble all of it for one bad line."""
    broken = [line for line in lines if "\ufffd" in line.decode(errors="replace")]
    if broken and len(broken) <= len(lines) / 2:
        number = data.count(b"\n", 0, data.index(broken[0])) + 1
        raise UnreadableFile(
            f"This file is UTF-8, but line {number} is in another encoding. Correct that line."
        )
