"""Cases from a file: CSV with one turn to a row, or JSON Lines, which can hold all of a case."""

import json
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import ValidationError

from cortex_core.errors import InvalidRequest
from cortex_core.files.plain_text import unpasted
from cortex_core.files.tables import column_key
from cortex_core.text import listed, storable_json
from cortex_engine.batches.items import read_sheet
from cortex_engine.evaluations.cases import CaseTurn, EvaluationCase
from cortex_engine.executions.trials import Check
from cortex_engine.graph.conditions import as_text
from cortex_engine.graph.models import MAX_BATCH_ROWS

# A column, or a key beside `input`, that stands for a check.
CHECK_NAMES = {op: op for op in get_args(Check.model_fields["op"].annotation)}
CHECK_NAMES |= {"expected": "contains"}
COLUMNS = ["input", "subject", "name", "memories", *reversed(CHECK_NAMES)]


def read_cases(name: str, text: str) -> list[EvaluationCase]:
    bare = unpasted(text).strip()
    is_json = bare.startswith(("{", "[")) or name.lower().endswith((".json", ".jsonl"))
    cases = []
    for place, written in _objects(name, unpasted(text)) if is_json else _rows(name, text):
        try:
            cases.append(EvaluationCase.model_validate(_whole(storable_json(written))))
        except ValidationError as error:
            raise InvalidRequest(f"{place} of “{name}”: {_first_fault(error)}.") from None
        if len(cases) > MAX_BATCH_ROWS:
            raise InvalidRequest(f"“{name}” has more than {MAX_BATCH_ROWS:,} cases. Split it.")
    if not cases:
        raise InvalidRequest(f"“{name}” holds no cases.")
    return cases


def _rows(name: str, text: str) -> Iterator[tuple[str, Any]]:
    sheet = read_sheet(name, text)
    known = {column_key(column): column for column in COLUMNS}
    sheet.column("input")
    filled = {column for row in sheet.rows for column, cell in sheet.cells(row).items() if cell}
    # A misspelt check would let every case pass.
    if unknown := [
        f"“{it}”" for it in sheet.columns if it in filled and column_key(it) not in known
    ]:
        raise InvalidRequest(
            f"“{name}” has the column {listed(unknown)}, which means nothing in a case. "
            f"Use {listed(COLUMNS, 30)}."
        )
    for row in sheet.rows:
        cells = {known[column_key(it)]: cell for it, cell in sheet.cells(row).items() if cell}
        memories = [line for line in cells.get("memories", "").splitlines() if line.strip()]
        yield f"Line {row.line}", {**cells, "memories": memories}


def _objects(name: str, text: str) -> Iterator[tuple[str, Any]]:
    """One after another, however they are spread over lines, or in one list."""
    decoder, at, line = json.JSONDecoder(), 0, 1
    while rest := text[at:].lstrip():
        start = len(text) - len(rest)
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
            storable_json(value)
        except (ValueError, RecursionError) as error:
            why = error.msg if isinstance(error, json.JSONDecodeError) else "it is too large"
            place = getattr(error, "lineno", line)
            raise InvalidRequest(f"Line {place} of “{name}” is not JSON: {why}.") from None
        if isinstance(value, list):
            yield from ((f"Case {number}", case) for number, case in enumerate(value, start=1))
        else:
            yield f"Line {line}", value
        line += text.count("\n", start, at)


def _whole(written: Any) -> Any:
    """A case of one turn may hold that turn's fields itself."""
    if not isinstance(written, dict):
        return written
    case = {key: value for key, value in written.items() if value is not None}
    if isinstance(case.get("subject"), int):
        case["subject"] = str(case["subject"])
    if "turns" not in case:
        own = [key for key in case if key in CaseTurn.model_fields or key in CHECK_NAMES]
        case["turns"] = [{key: case.pop(key) for key in own}]
    if isinstance(case["turns"], list):
        case["turns"] = [_with_checks(it) if isinstance(it, dict) else it for it in case["turns"]]
    return case


def _with_checks(written: dict[str, Any]) -> dict[str, Any]:
    turn = {key: value for key, value in written.items() if key not in CHECK_NAMES}
    if turn.get("input") is not None:
        turn["input"] = as_text(turn["input"])  # A webhook's payload can stand as it is.
    short = [
        {"op": CHECK_NAMES[key], "value": as_text(value)}
        for key, values in written.items()
        if key in CHECK_NAMES and values is not None
        for value in (values if isinstance(values, list) else [values])
    ]
    checks = turn.get("checks", [])
    return turn | {"checks": [*short, *checks] if isinstance(checks, list) else checks}


def _first_fault(error: ValidationError) -> str:
    faults = error.errors()
    fault = next((it for it in faults if it["type"] == "extra_forbidden"), faults[0])
    name = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), None)
    if fault["type"] == "extra_forbidden":
        return f"“{name}” means nothing in a case"
    if fault["type"] == "missing":
        return f"it has no “{name}”"
    said = fault["msg"].removeprefix("Value error, ")
    return f"“{name}”: {said}" if name else said
