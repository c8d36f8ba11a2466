"""An Excel workbook: each sheet as CSV, with its values as they are shown."""

import csv
import re
import warnings
from datetime import datetime, time
from io import BytesIO, StringIO
from typing import Any

from cortex_core.files import markup
from cortex_core.files.contents import Contents, Document
from cortex_core.files.errors import UnreadableFile
from cortex_core.text import counted

MOST_CELLS = 2_000_000
CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$€£¥₹])")


def read_workbook(name: str, data: bytes) -> Contents:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # About features that hold no values.
        book = load_workbook(BytesIO(data), data_only=True, rich_text=True)
        formulas = load_workbook(BytesIO(data), read_only=True)
    sheets, left_out = {}, []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            left_out.append(f"The hidden sheet “{sheet.title}” of “{name}” is left out.")
            continue
        if sheet.max_row * sheet.max_column > MOST_CELLS:
            raise UnreadableFile(f"“{sheet.title}” has more than {MOST_CELLS:,} cells. Split it.")
        rows = [[_shown(cell) for cell in row] for row in sheet.iter_rows(min_row=1, min_col=1)]
        if unknown := _without_result(sheet, formulas[sheet.title]):
            left_out.append(
                f"“{sheet.title}” has {counted(unknown, 'formula')} with no saved result. "
                f"Open “{name}” in a spreadsheet program, and save it again."
            )
        # A value that is merged downward holds for each row. One merged across is mostly a title.
        for merged in sheet.merged_cells.ranges:
            for row in rows[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
        if any(map(any, rows)):
            sheets[sheet.title] = _as_csv(rows)
    documents = [
        Document(name=name, part=title if len(sheets) > 1 else None, text=text, form="table")
        for title, text in sheets.items()
    ]
    return Contents(documents=documents, left_out=left_out)


def _without_result(sheet: Any, formulas: Any) -> int:
    cells = (cell for row in formulas.iter_rows() for cell in row if cell.data_type == "f")
    results = (sheet.cell(cell.row, cell.column) for cell in cells)
    return sum(it.value is None and it.data_type == "n" for it in results)


def _shown(cell: Any) -> str:
    value, pattern = cell.value, cell.number_format or ""
    if isinstance(value, list):  # Text in several fonts.
        return "".join(map(_run, value))
    if isinstance(value, datetime):
        return (
            value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
        )
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    if pattern.endswith("%"):
        return f"{value * 100:.15g}%"
    if set(pattern) == {"0"} and value == int(value):  # Such as a postcode.
        return f"{int(value):0{len(pattern)}}"
    number = str(value) if isinstance(value, int) else f"{value:.15g}"
    sign = CURRENCY.search(pattern)
    return f"{number} {sign[1] or sign[2]}" if sign else number


def _run(run: Any) -> str:
    height = None if isinstance(run, str) else run.font.vertAlign
    is_shifted = height in ("superscript", "subscript")
    return markup.shifted(str(run), up=height == "superscript") if is_shifted else str(run)


def _as_csv(rows: list[list[str]]) -> str:
    # Quotes keep another sign in the cells from being taken for the delimiter.
    is_unclear = any(sign in cell for row in rows for cell in row for sign in ";|\t")
    out = StringIO()
    writer = csv.writer(
        out, lineterminator="\n", quoting=csv.QUOTE_ALL if is_unclear else csv.QUOTE_MINIMAL
    )
    writer.writerows(row if any(row) else [] for row in rows)
    return out.getvalue().rstrip("\n")
