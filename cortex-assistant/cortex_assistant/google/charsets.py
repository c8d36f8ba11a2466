"""From a mail's bytes to its text. Declared charsets are often wrong."""

import codecs
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header

from cortex_core.errors import CortexError
from cortex_core.files.decoding import decode

# Mail programs write the superset and name the subset, or use a name that Python lacks.
MEANT = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso-8859-8-i": "iso8859-8",
    "tis-620": "cp874",
    "windows-874": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "x-sjis": "cp932",
    "windows-31j": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
# Text in these can also be valid UTF-8, so there the declaration comes first.
LOOKS_LIKE_UTF8 = ("iso2022", "utf-7", "hz")
META = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]+)", re.I)
ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.I)


def text_of(data: bytes, declared: str | None) -> str:
    if not declared and (meta := META.search(data[:2_000])):
        declared = meta[1].decode()
    codec = _codec(declared or "utf-8")
    is_wide = codec.startswith(("utf-16", "utf-32")) and re.search(rb"[\x00-\x08]", data)
    first = [codec] if is_wide or codec.startswith(LOOKS_LIKE_UTF8) else []
    for name in (*first, "utf-8-sig", codec):
        with suppress(ValueError, LookupError):
            return data.decode(name)
    with suppress(CortexError):
        return decode(data)
    damaged = data.decode(errors="replace")
    is_mostly_utf8 = damaged.count("\ufffd") < len(re.findall(r"[^\x00-\x7f\ufffd]", damaged))
    return damaged if is_mostly_utf8 else data.decode("cp1252", "replace")


def header_text(value: str) -> str:
    """Gmail decodes most headers itself, so encoded words may stand beside any other text."""
    return " ".join(ENCODED_WORDS.sub(_decoded, value).split())


def _decoded(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0])
    except (HeaderParseError, ValueError):
        return words[0]
    return "".join(
        data if isinstance(data, str) else text_of(data, charset) for data, charset in pieces
    )


def _codec(declared: str) -> str:
    name = declared.strip().lower().partition("*")[0]
    with suppress(LookupError, ValueError):
        name = codecs.lookup(name).name
    return MEANT.get(name, name)
