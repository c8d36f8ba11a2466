"""A PowerPoint file as Markdown, with a page for each slide."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from cortex_core.files import markup
from cortex_core.files.contents import Contents
from cortex_core.text import listed


def read_slides(name: str, data: bytes) -> Contents:
    from pptx import Presentation

    pages, hidden, unread = [], [], []
    for number, slide in enumerate(Presentation(BytesIO(data)).slides, start=1):
        if slide.element.get("show") in ("0", "false"):
            pages.append("")
            hidden.append(str(number))
            continue
        title = slide.shapes.title
        named = "" if title is None else _text(title.text_frame)
        blocks = [markup.heading(named or f"Slide {number}", 2)]
        blocks += _blocks([shape for shape in slide.shapes if shape != title])
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and (said := _text(notes)):
            blocks.append(f"Notes: {said}")
        pages.append("\n\n".join(filter(None, blocks)))
        if slide.element.xpath(".//p:pic | .//*[local-name() = 'relIds']"):
            unread.append(str(number))
    left_out = [f"Hidden slides of “{name}” are left out: {listed(hidden)}."] if hidden else []
    if unread:
        left_out.append(f"Pictures and diagrams are not read, on these slides: {listed(unread)}.")
    return Contents(documents=[markup.paged(name, pages)], left_out=left_out)


def _blocks(shapes: list[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda it: (it.top or 0, it.left or 0)):
        if hasattr(shape, "shapes"):
            yield from _blocks(list(shape.shapes))
        elif shape.has_text_frame:
            yield _text(shape.text_frame)
        elif getattr(shape, "has_table", False):
            yield _table(shape.table)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)
        elif described := shape.element.xpath(".//p:cNvPr/@descr"):
            yield f"Picture: {' '.join(described[0].split())}"


def _text(frame: Any) -> str:
    return "\n".join(filter(None, (_line(paragraph) for paragraph in frame.paragraphs)))


def _line(paragraph: Any) -> str:
    pieces = []
    for run in paragraph._p.content_children:
        height = "".join(run.xpath("a:rPr/@baseline")).rstrip("%")
        text = run.text.replace("\v", " ")
        pieces.append(markup.shifted(text, up=float(height) > 0) if float(height or 0) else text)
    line = "".join(pieces).strip()
    return f"{'  ' * (paragraph.level - 1)}- {line}" if line and paragraph.level else line


def _table(table: Any) -> str:
    rows = [[_text(cell.text_frame) for cell in row.cells] for row in table.rows]
    for r, row in enumerate(table.rows):
        for c, cell in enumerate(row.cells):
            for spanned in rows[r : r + cell.span_height] if cell.is_merge_origin else ():
                spanned[c : c + cell.span_width] = [rows[r][c]] * cell.span_width
    return markup.table(rows)


def _chart(chart: Any) -> Iterator[str]:
    if chart.has_title:
        yield _text(chart.chart_title.text_frame)
    for plot in chart.plots:
        values = [
            [it.name, *("" if value is None else f"{value:.15g}" for value in it.values)]
            for it in plot.series
        ]
        yield markup.table([["Series", *map(str, plot.categories)], *values])
