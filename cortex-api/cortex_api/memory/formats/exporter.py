"""Exports. JSON Lines holds everything; CSV holds the facts, as far as they fit a spreadsheet."""

from collections.abc import Sequence

from cortex_core.files.tables import start_table, write_rows
from cortex_memory.records import Record

CSV_START = start_table(
    ["text", "subject", "category", "status", "created_at", "private_to", "sources"]
)


def json_lines(records: Sequence[Record]) -> str:
    return "".join(f"{record.model_dump_json()}\n" for record in records)


def csv_rows(records: Sequence[Record]) -> str:
    return write_rows(
        [
            [
                record.text,
                record.subject or "",
                record.category or "",
                record.status,
                record.created_at.isoformat() if record.created_at else "",
                record.agent_id or "",
                "; ".join(dict.fromkeys(source.name for source in record.sources)),
            ]
            for record in records
            if record.kind == "fact"
            if not any(change.event == "folded" for change in record.history)  # Another wording.
        ]
    )
