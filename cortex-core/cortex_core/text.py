"""Small things done to text in more than one package."""

import re
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Any
from uuid import UUID

from cortex_core.errors import NotFound

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace what Postgres and UTF-8 cannot hold: NUL and lone surrogates."""
    return UNSTORABLE.sub("\ufffd", text)


def storable_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): storable_json(part) for key, part in value.items()}
    if isinstance(value, list):
        return [storable_json(part) for part in value]
    return storable(value) if isinstance(value, str) else value


def listed(names: Sequence[str], most: int = 8) -> str:
    """Join names for a sentence: "A, B and C"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def counted(number: int, one: str, many: str | None = None) -> str:
    """As in "no tasks", "1 task" and "1,200 tasks"."""
    return f"{f'{number:,}' if number else 'no'} {one if number == 1 else many or f'{one}s'}"


def read_id(text: str, thing: str) -> UUID:
    """Ids are opaque to clients, so a malformed one is simply unknown."""
    try:
        return UUID(text)
    except ValueError:
        raise NotFound(thing) from None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def estimated_tokens(text: str) -> int:
    """By bytes, since other scripts take more tokens a character than Latin does."""
    return -(-len(text.encode(errors="replace")) // 4)
