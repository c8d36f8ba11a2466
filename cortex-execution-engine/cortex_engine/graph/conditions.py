"""The tests that branches and loops apply to text. Nothing a user writes is evaluated as code."""

import json
import operator
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from cortex_core.errors import CortexError
from cortex_core.text import storable
from cortex_engine.graph.models import Condition

COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "equals": operator.eq,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
# A comma groups thousands where it can ("1,200"), and is a decimal point elsewhere ("7,5").
# Digits in a name ("gpt4") are no number, but Chinese and Japanese put no space before one.
NUMBER = re.compile(
    r"(?<![A-Za-z\d.])(?<![A-Za-z\d]_)(?P<minus>[-\u2212][$€£]?)?"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?)|(?P<plain>\d+(?:[.,]\d+)?|\.\d+))"
)
FENCED = re.compile(r"```(?:json)?\s*+(.*?)```", re.DOTALL | re.IGNORECASE)
LIST_MARKER = re.compile(r"^(?:[-*•]|\d{1,4}[.)])\s+")
ABSENT: Any = object()


class Untestable(CortexError):
    """The text is not of the kind that a condition is about."""

    code = "untestable"


def holds(condition: Condition, text: str, data: str | None = None) -> bool:
    """For every op but "model". A field that is missing or null matches only the negations."""
    value = field_in(text, data, condition.field) if condition.field else text
    op = condition.op.removeprefix("not_")
    found = value is not ABSENT and value is not None and _test(op, value, condition)
    return found != condition.op.startswith("not_")


def items_in(text: str, field: str | None, data: str | None = None) -> list[str]:
    """A JSON list's elements, or else the lines that are not blank."""
    items: Any = None
    if field:
        items = field_in(text, data, field)
        if not isinstance(items, list):
            raise Untestable(f"The text has no list in its field “{field}”.")
    elif text.lstrip().startswith(("[", "{", "```")) or "```json" in text:
        with suppress(Untestable):
            items = read_json(text)
    if isinstance(items, dict):
        lists = [value for value in items.values() if isinstance(value, list)]
        if len(lists) != 1:
            raise Untestable("The text is a JSON object. Name the field that holds its list.")
        items = lists[0]
    if not isinstance(items, list):
        items = [LIST_MARKER.sub("", line.strip()) for line in text.splitlines()]
    return [written for item in items if (written := as_text(item)).strip()]


def field_in(text: str, data: str | None, path: str) -> Any:
    """Among the data that came with a text, or else in the text."""
    whole = json.loads(data or "null")
    if not isinstance(whole, dict | list):
        return field_of(read_json(text), path)
    if (value := field_of(whole, path)) is ABSENT:
        with suppress(Untestable):
            return field_of(read_json(text), path)
    return value


def read_json(text: str) -> Any:
    """Models put JSON in fences and between remarks, and break lines inside its strings."""
    fenced = FENCED.search(text)
    braced = text[text.find("{") : text.rfind("}") + 1]
    opening = text.find("[")
    last_list = text[opening:] if opening >= 0 and "{" not in text[:opening] else ""
    for candidate in (text, fenced[1] if fenced else "", last_list, braced):
        with suppress(ValueError, RecursionError):
            return json.loads(candidate, parse_constant=str, strict=False)
    raise Untestable("The text is not JSON. Give the agent before it an output schema.")


def field_of(value: Any, path: str) -> Any:
    if isinstance(value, dict) and path in value:
        return value[path]
    for key in re.findall(r"[^.\[\]]+", path):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        else:
            return ABSENT
    return value


def as_text(value: Any) -> str:
    # JSON can spell what Postgres cannot store.
    return storable(value) if isinstance(value, str) else as_json(value)


def as_json(value: Any) -> str:
    return storable(json.dumps(value, ensure_ascii=False))


def first_number(value: Any) -> Decimal | None:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(str(value))
    found = NUMBER.search(value) if isinstance(value, str) else None
    if found is None:
        return None
    digits = (found["grouped"] or "").replace(",", "") or found["plain"].replace(",", ".")
    return -Decimal(digits) if found["minus"] else Decimal(digits)


def _test(op: str, value: Any, condition: Condition) -> bool:
    if op in COMPARISONS:
        number, bound = first_number(value), first_number(condition.value)
        if number is None or bound is None:
            place = f"The field “{condition.field}”" if condition.field else "The text"
            raise Untestable(f"{place} holds no number to compare with {condition.value}.")
        return bool(COMPARISONS[op](number, bound))
    if op == "contains" and isinstance(value, list):
        return any(_test("equals", element, condition) for element in value)
    text, wanted = (_plain(side, condition.match_case) for side in (value, condition.value))
    if op == "equals":
        if NUMBER.fullmatch(wanted) and not isinstance(value, str):
            return first_number(value) == first_number(wanted)
        # A model that is asked for one word gives "Yes." or "**yes**".
        return wanted in (text, text.strip("*_`\"'.!。"))
    return TEXT_TESTS[op](text, wanted)


def _plain(value: Any, match_case: bool) -> str:
    text = unicodedata.normalize("NFC", as_text(value)).strip()
    return text if match_case else text.casefold()
