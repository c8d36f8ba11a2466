"""Splitting a text into passages, along its structure."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from statistics import median
from typing import Literal

from cortex_core.files.contents import Document, Span

PASSAGE_CHARS = 900  # About what the embedding model takes in at once.
WHOLE_CHARS = 2_400  # A table or a piece of code is cut only beyond this.
MAX_HEADING_CHARS = 200
BREAKS = ("\n\n", "\n", ". ", "。", " ")
PARAGRAPH_END = re.compile(r"\n\s*\n(?=\S)")
FILLED_CELL = re.compile(r'"[^"]+"|[^",;|\t]+')
COMMENT = re.compile(r"<!--.*?-->", re.S)


@dataclass(frozen=True)
class _Block:
    start: int
    end: int
    kind: Literal["prose", "heading", "table", "code", "note"] = "prose"
    title: str = ""
    level: int = 0
    lead: str = ""


def split(document: Document) -> list[Span]:
    """In order, and together the whole text. None reaches over a heading or into another page."""
    text, spans = document.text, list[Span]()
    above: dict[int, str] = {}
    has_body = False
    for block in (piece for whole in _blocks(document) for piece in _pieces(text, whole)):
        page = bisect_right(document.pages, block.start) or None
        last = spans[-1] if spans else None
        if block.kind == "heading":
            goes_on = not has_body and block.level > max(above, default=0)
            above = {level: it for level, it in above.items() if level < block.level}
            above[block.level] = block.title[:MAX_HEADING_CHARS]
        else:
            # A table, code or a note stays with the words that lead up to it.
            room = PASSAGE_CHARS if block.kind == "prose" else WHOLE_CHARS
            fits = last is not None and block.end - last.start <= room and not block.lead
            goes_on = not has_body or (fits and last is not None and last.page == page)
        place = {"end": block.end, "headings": list(above.values()), "page": page}
        if last and goes_on:
            spans[-1] = last.model_copy(update=place)
        else:
            spans.append(Span.model_validate({"start": block.start, "lead": block.lead, **place}))
        has_body = block.kind != "heading"
    return spans


def with_passages(document: Document) -> Document:
    return document.model_copy(update={"passages": split(document)})


def heading_of(span: Span) -> str | None:
    return " › ".join(filter(None, span.headings)) or None


def searched_text(document: Document, span: Span) -> str:
    """With its file's name and its headings on the first line."""
    return f"{document.label}: {heading_of(span) or ''}\n{text_of(document, span)}"


def text_of(document: Document, span: Span) -> str:
    """Without the comments that a reader of the Markdown would not see."""
    text = span.lead + document.text[span.start : span.end]
    if document.form == "markdown":
        parts = text.split("```")  # Every other one is code.
        text = "```".join(it if n % 2 else COMMENT.sub("", it) for n, it in enumerate(parts))
        text = re.sub(r"\n{3,}", "\n\n", text)
    return text.strip("\n")


def _blocks(document: Document) -> list[_Block]:
    text = document.text
    if document.form == "table":
        return [_Block(0, len(text), "table", lead=_header(text))]
    if document.form == "markdown":
        found = list(_markdown_blocks(text))
    else:
        kind: Literal["code", "prose"] = "code" if document.form == "code" else "prose"
        found = [
            _Block(0, 0, kind),
            *(_Block(it.end(), 0, kind) for it in PARAGRAPH_END.finditer(text)),
        ]
    found = [replace(found[0], start=0), *found[1:]] if found else [_Block(0, 0)]
    ended = pairwise([*found, _Block(len(text), 0)])
    return [replace(it, end=after.start) for it, after in ended if after.start > it.start]


def _header(table: str) -> str:
    """With any titles above it. They fill few of their row's cells."""
    lines = table[: 4 * PASSAGE_CHARS].split("\n")
    filled = [len(FILLED_CELL.findall(line)) for line in lines]
    usual = median(count for count in [*filled, 1] if count)
    last = next((n for n, count in enumerate(filled) if 2 * count > usual), 0)
    return "\n".join(lines[: last + 1])[-PASSAGE_CHARS:] + "\n"


def _markdown_blocks(text: str) -> Iterator[_Block]:
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    tokens = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"]).parse(text)
    for at, token in enumerate(tokens):
        is_item = token.type == "list_item_open" and token.level == 1
        if not token.map or (token.level and not is_item) or token.type.endswith("list_open"):
            continue
        line = token.map[0]
        block = _Block(starts[line], 0)
        if token.type == "heading_open":
            title = " ".join(tokens[at + 1].content.split())
            yield replace(block, kind="heading", title=title, level=int(token.tag[1]))
        elif token.type == "table_open":
            header = "\n".join(lines[line : line + 2])[:PASSAGE_CHARS]
            yield replace(block, kind="table", lead=f"{header}\n")
        elif token.type in ("fence", "code_block"):
            yield replace(block, kind="code")
        else:
            yield replace(block, kind="note") if lines[line].startswith(("[^", "<!--")) else block


def _pieces(text: str, block: _Block) -> Iterator[_Block]:
    """Cut at the end of a paragraph, line or sentence, where there is one."""
    most = PASSAGE_CHARS * 3 // 2 if block.kind == "prose" else WHOLE_CHARS
    if block.end - block.start <= most:
        yield replace(block, lead="")
        return
    start = block.start
    while start < block.end:
        end = start + PASSAGE_CHARS
        if end < block.end:
            breaks = ((text.rfind(mark, start + PASSAGE_CHARS // 3, end), mark) for mark in BREAKS)
            end = next((at + len(mark) for at, mark in breaks if at >= 0), end)
        lead = block.lead if start > block.start else ""
        yield _Block(start, min(end, block.end), lead=lead)
        start = end
