"""A saved web page as Markdown, with its headings, tables and code."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cortex_core.files import markup
from cortex_core.files.contents import Contents, Document
from cortex_core.files.html import Text, walk

MOST_TAGS = 500_000
MOST_SPANNED = 100
HEADINGS = {f"h{level}": level for level in range(1, 7)}

Attributes = Mapping[str, str | None]


def read_page(name: str, html: str) -> Contents:
    text = _Markdown()
    is_whole = walk(html, text, MOST_TAGS)
    left_out = [] if is_whole else [f"“{name}” is cut off after {MOST_TAGS:,} tags."]
    document = Document(name=name, text=text.whole(), form="markdown")
    return Contents(documents=[document], left_out=left_out)


@dataclass
class _Table:
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    row: int = -1
    column: int = 0
    spans: tuple[int, int] = (1, 1)  # Of the cell that is open.
    is_layout: bool = False  # It holds another table, or headings.

    def add(self, text: str) -> None:
        while (self.row, self.column) in self.cells:
            self.column += 1
        for down in range(self.spans[0]):
            for across in range(self.spans[1]):
                self.cells[self.row + down, self.column + across] = text

    def markdown(self) -> str:
        width = max((column + 1 for _, column in self.cells), default=0)
        if self.is_layout or width < 2 or self.row < 1:
            return "\n\n".join(filter(None, dict.fromkeys(self.cells.values())))
        rows = range(self.row + 1)
        return markup.table([[self.cells.get((r, c), "") for c in range(width)] for r in rows])


class _Markdown(Text):
    captured = Text.captured | {*HEADINGS, "nav", "pre", "td", "th"}

    def __init__(self) -> None:
        super().__init__()
        self._tables: list[_Table] = []
        self._numbers: list[int | None] = []  # The next item's, for each list that is open.

    def open(self, tag: str, given: Attributes) -> None:
        super().open(tag, given)
        if self._tables and (tag == "table" or tag in HEADINGS):
            self._tables[-1].is_layout = True
        if tag == "table":
            self._tables.append(_Table())
        elif tag == "tr" and self._tables:
            self._tables[-1].row, self._tables[-1].column = self._tables[-1].row + 1, 0
        elif tag in ("td", "th") and self._tables:
            down, across = (_number(given.get(it)) for it in ("rowspan", "colspan"))
            self._tables[-1].spans = min(down, MOST_SPANNED), min(across, MOST_SPANNED)
        elif tag in ("ol", "ul"):
            self._numbers.append(_number(given.get("start")) if tag == "ol" else None)
        elif tag == "li":
            number = self._numbers[-1] if self._numbers else None
            self.lead = "- " if number is None else f"{number}. "
            if number is not None:
                self._numbers[-1] = number + 1

    def close(self, tag: str) -> None:
        if tag == "table":
            self.add(self._tables.pop().markdown(), "pre")
        elif tag in ("ol", "ul"):
            self._numbers.pop()
        super().close(tag)

    def written(self, tag: str, inside: str) -> str:
        if tag in ("td", "th") and self._tables:
            self._tables[-1].add(inside.strip())
            return ""
        if tag == "nav" or not inside.strip():
            return ""
        if tag in HEADINGS:
            return markup.heading(inside, HEADINGS[tag])
        return markup.code(inside) if tag == "pre" else super().written(tag, inside)


def _number(text: str | None) -> int:
    return max(int(text), 1) if text and text.isdecimal() and len(text) < 10 else 1
