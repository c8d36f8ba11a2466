"""From Markdown or plain text to plain sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "lheading"])
THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.S)
LIST_MARKER = re.compile(r"^(?:[•·▪\u2013—*+-]|\[[ xX]\]|\(?(?:\d{1,2}|[a-z])[.)])\s+")
BOUNDARY = re.compile(
    r"(?:(?<=[.!?।؟])|(?<=[.!?][\"\u201d)]))\s+|(?<=[。\uff01\uff1f])",
)
ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Sr|Jr|vs|approx|e\.g|i\.e)|(?:^|[ .])[A-Z])\.$"
)
ABBREVIATION_BEFORE_MORE = re.compile(
    r"\b(?:No|Inc|Ltd|Co|etc|[ap]\.m|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.$"
)


def sentences(text: str) -> Iterator[str]:
    """Headings, tables and code blocks hold none."""
    tokens = MARKDOWN.parse(THINKING.sub("", text))
    for opening, token in pairwise(tokens):
        if opening.type == "paragraph_open":
            # A line that starts in lower case continues a wrapped sentence.
            for line in re.sub(r"(?<![.!?:])\n(?=[a-z])", " ", _plain(token)).splitlines():
                yield from _split(LIST_MARKER.sub("", " ".join(line.split())))


def _plain(inline: Token) -> str:
    parts = inline.children or []
    return "".join("\n" if part.type.endswith("break") else part.content for part in parts)


def _split(line: str) -> list[str]:
    found: list[str] = []
    for piece in filter(None, BOUNDARY.split(line)):
        if found and _continues(found[-1][-12:], piece):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def _continues(ending: str, piece: str) -> bool:
    if ABBREVIATION.search(ending):
        return True
    is_ordinal = re.search(r"\b(?:am|der|den|vom|zum) \d\d?\.$", ending)  # German dates
    return bool(is_ordinal or (ABBREVIATION_BEFORE_MORE.search(ending) and not piece[0].isupper()))
