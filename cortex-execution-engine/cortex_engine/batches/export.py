"""A batch's table as a spreadsheet."""

from collections.abc import Sequence

from cortex_core.files.tables import start_table, write_rows
from cortex_engine.batches.models import BatchRow
from cortex_engine.graph.conditions import as_text

COLUMNS = ["row", "item", "subject", "status", "approval", "output", "error"]
MOST_FIELDS = 100


def as_csv(rows: Sequence[BatchRow]) -> str:
    """Each field of a structured output gets a column."""
    fields = list(dict.fromkeys(name for row in rows for name in row.fields or {}))[:MOST_FIELDS]
    header = [*COLUMNS, *(f"output.{name}" if name in COLUMNS else name for name in fields)]
    lines = [
        [
            str(row.row),
            row.label,
            row.subject or "",
            row.result,
            row.approval.status if row.approval else "",
            row.text,
            row.error or "\n".join(row.troubles),
            *(_cell((row.fields or {}).get(name)) for name in fields),
        ]
        for row in rows
    ]
    return start_table(header) + write_rows(lines)


def _cell(value: object) -> str:
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return "; ".join(map(as_text, value))
    return "" if value is None else as_text(value)
