"""A tool node's arguments, with its variables replaced."""

import math
import re
from typing import Any
from urllib.parse import quote

from cortex_core.text import storable
from cortex_engine.executions.inputs import Inputs, needed
from cortex_engine.graph.conditions import ABSENT, as_json
from cortex_engine.graph.models import ToolConfig
from cortex_engine.graph.variables import VARIABLE, fill, fill_text_or_json
from cortex_engine.tools.tool import AnyTool, BadArguments

Spot = tuple[str | int, ...]  # Where a value stands among the arguments.
INTEGERS = range(-(2**63), 2**64)  # Those that a call can be stored and sent with.


def arguments_for(config: ToolConfig, inputs: Inputs, tool: AnyTool | None) -> dict[str, Any]:
    """A variable stays within its string, or its place, so no text can add an argument."""
    typed: dict[Spot, str] = {}  # Each with its text, in case the tool takes nothing else there.

    def filled(value: Any, spot: Spot) -> Any:
        if isinstance(value, dict):
            return {key: filled(part, (*spot, key)) for key, part in value.items()}
        if isinstance(value, list):
            return [filled(part, (*spot, place)) for place, part in enumerate(value)]
        if not isinstance(value, str):
            return value
        whole = VARIABLE.fullmatch(value.strip())
        if tool and spot == (tool.url_argument,) and not whole:
            return _address(value, inputs)
        found = inputs.lookup(whole["name"], whole["field"]) if whole else None
        if found is None or found.typed is ABSENT:
            return fill_text_or_json(value, inputs.lookup)
        if not isinstance(found.typed, str):
            typed[spot] = found.text
        return _sendable(found.typed)

    arguments = {
        name: value if name in config.literal else filled(value, (name,))
        for name, value in config.arguments.items()
    }
    if absent := next((result for result in inputs.quoted if result.outcome != "completed"), None):
        raise needed(absent)
    if tool and typed:
        _fall_back_to_text(arguments, typed, tool)
    return arguments


def _sendable(value: Any) -> Any:
    """A number that is too large, such as a parcel's 22 digits, goes as text and loses none."""
    if isinstance(value, dict):
        return {storable(key): _sendable(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_sendable(part) for part in value]
    if isinstance(value, int) and value not in INTEGERS:
        return str(value)
    if isinstance(value, float) and not math.isfinite(value):
        return as_json(value)
    return storable(value) if isinstance(value, str) else value


def _fall_back_to_text(arguments: dict[str, Any], typed: dict[Spot, str], tool: AnyTool) -> None:
    """An order's number is a fine title, although a title is text."""
    from jsonschema import Draft202012Validator
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    def misfits() -> set[Spot]:
        faults = Draft202012Validator(tool.schema(), registry=Registry()).iter_errors(arguments)
        kinds = (fault for fault in faults if fault.validator in ("type", "anyOf", "oneOf"))
        return {tuple(fault.absolute_path) for fault in kinds}

    try:
        wrong = misfits()
    except Unresolvable:  # Its server is the judge.
        return
    for spot, text in typed.items():
        if any(spot[: len(misfit)] == misfit for misfit in wrong):
            holder: Any = arguments
            for key in spot[:-1]:
                holder = holder[key]
            if holder[spot[-1]] is None and isinstance(holder, dict):
                del holder[spot[-1]]  # Null leaves an argument out.
            else:
                holder[spot[-1]] = text


def _address(written: str, inputs: Inputs) -> str:
    """Dots alone climb a path, encoded or not, and a missing id names the whole collection."""
    filled = fill(written, inputs.lookup, lambda value: quote(value.text.strip(), safe=""))
    paths = (re.split("[?#]", url)[0].split("/") for url in (written, filled))
    is_complete = all(result.outcome == "completed" for result in inputs.quoted)
    for was, now in zip(*paths, strict=False):
        if was != now and not now.strip(".") and is_complete:
            raise BadArguments(f"{was} is empty or only dots, which would make another address.")
    return filled
