"""From a mail's bytes and encoded headers to its text."""

import re
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

from cortex_core.files.plain_text import encoding_of

# Programs declare UTF-8 by habit, and the detector has no such names as the others.
UNTELLING = ("utf-8", "euc-jp", "iso-2022-jp", "replacement", "x-user-defined")
ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.I)


def text_of(data: bytes, declared: str | None) -> str:
    named = webencodings.lookup(declared or "")  # As browsers do, who take Latin-1 for cp1252.
    codec = named.codec_info.name if named and named.name not in UNTELLING else None
    return data.decode(encoding_of(data, codec), "replace")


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
