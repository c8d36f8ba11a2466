"""Variables, such as `{{order.items.0.price}}`: finding them, and putting values in their place."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cortex_engine.graph.conditions import ABSENT, as_json, as_text
from cortex_engine.graph.models import AgentNode, ApprovalNode, Node, TextNode, ToolNode

VARIABLE = re.compile(r'\{\{(?P<name>[A-Za-z0-9_-]{1,64})(?:\.(?P<field>[^{}"/?#\n]{1,200}))?\}\}')
GIVEN = ("input", "subject")  # The variables that name no node.
JSON_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")')


@dataclass(frozen=True)
class Value:
    text: str  # As it reads inside other text.
    typed: Any = ABSENT  # Set for a field, and for what code has worked out.

    @classmethod
    def of(cls, typed: Any) -> "Value":
        return cls("" if typed is None else as_text(typed), typed)


Lookup = Callable[[str, str | None], Value | None]
"""From a variable's name and field to its value. With None the braces stay text."""


def fill(template: str, lookup: Lookup, write: Callable[[Value], str] = lambda it: it.text) -> str:
    """In one pass, so that braces in the values stay text."""

    def replacement(found: re.Match[str]) -> str:
        value = lookup(found["name"], found["field"])
        return found[0] if value is None else write(value)

    return VARIABLE.sub(replacement, template)


def fill_text_or_json(template: str, lookup: Lookup) -> str:
    """JSON that is written as text stays valid, whatever its variables hold."""
    if not is_json_template(template):
        return fill(template, lookup)
    return "".join(
        fill(part, lookup, _inside_quotes if place % 2 else _outside_quotes)
        for place, part in enumerate(JSON_STRING.split(template))
    )


def is_json_template(template: str) -> bool:
    """It must hold a string, since "[{{topic}}]" is a subject line and no list."""
    skeleton = VARIABLE.sub("1", template)
    return '"' in skeleton and isinstance(parsed(skeleton), dict | list)


def parsed(text: str) -> Any:
    """Its value if it is JSON, also in the fence that models put round it; otherwise itself."""
    bare = text.strip()
    if bare.startswith("```") and bare.endswith("```"):
        bare = bare.strip("`").removeprefix("json")
    with suppress(ValueError, RecursionError):
        return json.loads(bare, parse_constant=int, strict=False)  # `int` refuses NaN.
    return text


def templates_of(node: Node) -> Iterator[str]:
    """Each of its texts in which variables are replaced."""
    if isinstance(node, AgentNode):
        yield node.config.prompt
    elif isinstance(node, TextNode):
        yield node.config.text
    elif isinstance(node, ApprovalNode):
        yield node.config.message or ""
    elif isinstance(node, ToolNode):
        written = node.config.arguments
        yield from _strings([written[name] for name in written if name not in node.config.literal])


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _inside_quotes(value: Value) -> str:
    return as_json(value.text)[1:-1]


def _outside_quotes(value: Value) -> str:
    return as_json(parsed(value.text) if value.typed is ABSENT else value.typed)
