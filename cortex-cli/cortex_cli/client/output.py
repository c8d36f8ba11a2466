"""Results go to standard output, and all else to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """Text from a model or a colleague must not steer the terminal."""
    return CONTROL.sub("", text)


def show(text: str) -> None:
    print(harmless(text) if sys.stdout.isatty() else text, flush=True)


def note(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    show(json.dumps(value, ensure_ascii=not (sys.stdout.encoding or "").lower().startswith("utf")))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], if_empty: str) -> None:
    """In a pipe: a line for each row, with tabs between its cells."""
    cells = [[" ".join(harmless(str(cell or "")).split()) for cell in row] for row in rows]
    if not cells:
        note(if_empty)
    elif not sys.stdout.isatty():
        show("\n".join("\t".join(row) for row in cells))
    else:
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        columns = (Column(name, no_wrap=name == "Id", overflow="fold") for name in header)
        table = Table(*columns, box=None, pad_edge=False)
        for row in cells:
            table.add_row(*map(Text, row))
        Console().print(table)
