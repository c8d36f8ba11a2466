"""One page of a PDF as Markdown.

liteparse finds its columns, headings and tables. It loses raised text, joins narrow columns of a
table that has no lines, tears a column out of one that has them, drops the indentation of
code, and leaves a form's answers apart, so those come from the page's phrases.
"""

from dataclasses import dataclass, replace
from itertools import chain, pairwise
from math import inf
from statistics import median
from typing import Any

from cortex_core.files import markup
from cortex_core.files.pdf_lines import Box, Phrase, lines_of

NEAR = 200  # Points between a form's field and its label.
FULL = 0.75  # Of a column's width.


@dataclass(frozen=True)
class _Block:
    found: Any
    phrases: list[Phrase]
    is_grid: bool  # Every line has gaps in it.
    is_redone: bool = False


def page_markdown(parsed: Any, phrases: list[Phrase]) -> str:
    blocks: list[_Block] = []
    for found in _with_cells_refilled(parsed.blocks or [], phrases):
        if found.kind in ("figure", "rule"):
            continue
        box = found.bbox and Box.of(found.bbox)
        own = [it for it in phrases if box.holds(it)] if box else []
        is_grid = found.kind == "table" or (bool(own) and min(map(len, lines_of(own))) > 1)
        block = _Block(found, own, is_grid, found.kind == "table" and _joins_columns(found, own))
        if blocks and _are_one_table(blocks[-1], block):
            together = list(dict.fromkeys(blocks[-1].phrases + own))
            blocks[-1] = replace(blocks[-1], phrases=together, is_redone=True)
        else:
            blocks.append(block)
    answers = [line for field in parsed.form_fields or () if (line := _answer(field, phrases))]
    return "\n\n".join(filter(None, [*map(_markdown, blocks), "\n".join(answers)]))


def _cells(table: Any) -> list[list[Any]]:
    return [*([table.header] if table.header else []), *(table.rows or ())]


def _within(cell: Any, phrases: list[Phrase]) -> list[Phrase]:
    return [it for it in phrases if Box.of(cell.bbox).holds(it)] if cell.bbox else []


def _with_cells_refilled(blocks: list[Any], phrases: list[Phrase]) -> list[Any]:
    """Moves the words that stand in an empty cell there, out of the block that was given them."""
    parts = [list(chain(*_cells(it))) if it.kind == "table" else [it] for it in blocks]
    had_text = [any(it.text for it in own) for own in parts]
    for table, cells in zip(blocks, parts, strict=True):
        if table.kind != "table" or not any(cell.text for cell in cells):
            continue
        others = [it for own in parts if own is not cells for it in own if it.text and it.bbox]
        for cell in [it for it in cells if not it.text]:
            for phrase in chain(*lines_of(_within(cell, phrases))):
                for other in others:
                    if phrase.text in other.text and Box.of(other.bbox).holds(phrase):
                        other.text = other.text.replace(phrase.text, "", 1).strip()
                        cell.text = f"{cell.text} {phrase.text}".strip()
                        break
    return [
        block
        for block, own, had in zip(blocks, parts, had_text, strict=True)
        if not had or any(it.text for it in own)
    ]


def _joins_columns(table: Any, phrases: list[Phrase]) -> bool:
    cells = (cell for row in _cells(table) for cell in row if " " in cell.text)
    return any(len(line) > 1 for cell in cells for line in lines_of(_within(cell, phrases)))


def _are_one_table(above: _Block, below: _Block) -> bool:
    """A row without lines is often taken for a paragraph."""
    are_tables = [it.found.kind == "table" for it in (above, below)]
    if not (above.is_grid and below.is_grid and above.phrases and below.phrases) or all(are_tables):
        return False
    gap = min(it.top for it in below.phrases) - max(it.bottom for it in above.phrases)
    apart = max(len(_columns(it.phrases)) for it in (above, below))
    together = len(_columns(above.phrases + below.phrases))
    return 0 <= gap < 1.5 * below.phrases[0].height and apart <= together and together > 2


def _columns(phrases: list[Phrase]) -> list[float]:
    """Their right edges. No phrase reaches over one."""
    edges: list[float] = []
    for phrase in sorted(phrases, key=lambda it: it.left):
        if edges and phrase.left < edges[-1]:
            edges[-1] = max(edges[-1], phrase.right)
        else:
            edges.append(phrase.right)
    return edges


def _prose_columns(phrases: list[Phrase]) -> list[list[Phrase]] | None:
    """Columns whose lines are level look like a table. But their lines fill them, and run on."""
    edges = _columns(phrases)
    columns = [
        [it for it in phrases if before <= it.left < edge]
        for before, edge in pairwise([-inf, *edges])
    ]
    widths = [
        edge - min(it.left for it in own) for edge, own in zip(edges, columns, strict=True) if own
    ]
    if len(widths) < 2 or min(widths) < FULL * max(widths):
        return None
    full = sum(it.right - it.left > FULL * max(widths) and it.text.count(" ") > 2 for it in phrases)
    running_on = sum(not it.text[:1].isupper() and it.text[:1].isalpha() for it in phrases)
    is_prose = full > max(4, 0.7 * len(phrases)) and running_on > 0.4 * len(phrases)
    return columns if is_prose else None


def _grid(phrases: list[Phrase]) -> str:
    lines = lines_of(phrases)
    # A title over several columns would make them one.
    edges = max(_columns(phrases), _columns([p for line in lines[1:] for p in line]), key=len)
    rows = [[""] * len(edges) for _ in lines]
    for row, line in zip(rows, lines, strict=True):
        for phrase in line:
            column = next((n for n, edge in enumerate(edges) if phrase.left < edge), -1)
            row[column] += f" {phrase.text}"
    return markup.table(rows)


def _markdown(block: _Block) -> str:
    found, phrases = block.found, block.phrases
    lines = lines_of(phrases)
    if block.is_grid and (columns := _prose_columns(phrases)):
        return "\n".join(map(_joined, columns))
    is_missed_table = (
        block.is_grid and len(lines) > 1 and found.kind in ("paragraph", "grid_fallback")
    )
    if block.is_redone or (is_missed_table and len(_columns(phrases)) > 1):
        return _grid(phrases)
    marked = [it for it in phrases if it.is_marked]
    if found.kind == "table":
        return markup.table(
            [
                [_joined(_within(it, phrases)) if _within(it, marked) else it.text for it in row]
                for row in _cells(found)
            ]
        )
    if found.lines:
        return markup.code("\n".join(_indented(found.lines, lines)))
    if marked:
        text = _joined(phrases)
    elif found.kind == "list_item":
        text = f"{found.marker if found.ordered else '-'} {found.text}"
    else:
        text = found.text or ""
    return markup.heading(text, found.level or 1) if found.kind == "heading" else text


def _indented(texts: list[str], lines: list[list[Phrase]]) -> list[str]:
    """Code's letters are all as wide, so where a line begins tells how many spaces it has."""
    firsts = [line[0] for line in lines]
    if len(firsts) != len(texts):
        return texts
    margin = min(it.left for it in firsts)
    letter = median((it.right - it.left) / len(it.text) for it in firsts)
    if letter < 1:
        return texts
    return [
        " " * round((first.left - margin) / letter) + text.lstrip()
        for text, first in zip(texts, firsts, strict=True)
    ]


def _joined(phrases: list[Phrase]) -> str:
    return "\n".join(" ".join(it.text for it in line) for line in lines_of(phrases))


def _answer(field: Any, phrases: list[Phrase]) -> str | None:
    if field.rect is None or field.type in ("pushbutton", "button", "signature"):
        return None
    is_tick = field.type in ("checkbox", "radio")
    label = _label(Box.of(field.rect), phrases, is_tick) or field.alternate_name or field.name or ""
    if is_tick:
        return f"- [{'x' if field.checked else ' '}] {label}"
    value = ", ".join(field.selected_options or ()) or field.value or "(not filled in)"
    return f"- {label.rstrip(': ')}: {' '.join(value.split())}"


def _label(box: Box, phrases: list[Phrase], is_tick: bool) -> str | None:
    """The words before it on its line, or else those just above it. A tick's come after it."""
    level = [it for it in phrases if abs(it.middle - box.middle) < max(it.height, box.height) / 2]
    before = [(box.left - it.right, it.text) for it in level if it.left < box.left]
    after = [(it.left - box.right, it.text) for it in level if it.right > box.right]
    above = [
        (box.top - it.bottom, it.text)
        for it in phrases
        if -2 < box.top - it.bottom < 2 * it.height and it.left < box.right and it.right > box.left
    ]
    for near in [before + after] if is_tick else [before, above]:
        if near and min(near)[0] < NEAR:
            return min(near)[1]
    return None
