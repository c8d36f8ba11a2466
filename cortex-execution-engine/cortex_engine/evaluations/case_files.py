"""Cases from a file: CSV with one turn to a row, or JSON Lines, which can hold all of a case."""

import json
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import ValidationError

from cortex_core.errors import InvalidRequest
from cortex_core.files.plain_text import unpasted
from cortex_core.files.tables import column_key
from cortex_core.schema import Schema
from cortex_core.text import storable_json
from cortex_engine.batches.items import read_sheet
from cortex_engine.evaluations.cases import CaseTurn, EvaluationCase
from cortex_engine.executions.trials import Check
from cortex_engine.graph.conditions import as_text
from cortex_engine.graph.models import MAX_BATCH_ROWS

# A column, or a key beside `input`, that stands for a check.
CHECK_NAMES = {"expected": "contains"}
CHECK_NAMES |= {op: op for op in get_args(Check.model_fields["op"].annotation)}
KEYS = [*EvaluationCase.model_fields, *CaseTurn.model_fields, *CHECK_NAMES]


class CaseFile(Schema):
    cases: list[EvaluationCase]
    left_out: list[str]  # The columns and keys that mean nothing in a case.


def read_cases(name: str, text: str) -> CaseFile:
    bare = unpasted(text).strip()
    is_json = bare.startswith(("{", "[")) or name.lower().endswith((".json", ".jsonl"))
    cases, left_out = [], dict[str, None]()
    for place, written in _objects(name, unpasted(text)) if is_json else _rows(name, text):
        for key in [it for it in written if it not in KEYS] if isinstance(written, dict) else ():
            if key not in left_out:
                _require_not_misspelt(key, name)
            left_out[storable_json(key)] = None
            del written[key]
        try:
            cases.append(EvaluationCase.model_validate(_whole(storable_json(written))))
        except ValidationError as error:
            raise InvalidRequest(f"{place} of “{name}”: {_first_fault(error)}.") from None
        if len(cases) > MAX_BATCH_ROWS:
            raise InvalidRequest(f"“{name}” has more than {MAX_BATCH_ROWS:,} cases. Split it.")
    if not cases:
        raise InvalidRequest(f"“{name}” holds no cases.")
    return CaseFile(cases=cases, left_out=list(left_out))


def _require_not_misspelt(key: str, name: str) -> None:
    """A check that is passed over would let every case pass."""
    for meant in get_close_matches(key.lower()[:100], KEYS, n=1, cutoff=0.75):
        raise InvalidRequest(f"“{name}” has “{key}”, which means nothing. Did you mean “{meant}”?")


def _rows(name: str, text: str) -> Iterator[tuple[str, Any]]:
    sheet = read_sheet(name, text)
    known = {column_key(column): column for column in KEYS}
    sheet.column("input")
    for row in sheet.rows:
        cells = {
            known.get(column_key(it), it): cell for it, cell in sheet.cells(row).items() if cell
        }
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
