"""Counting what model calls cost, for whoever they are made for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.providers.chat import Reply, Usage

Spent = dict[tuple[str, str], Usage]  # By provider and model.

COLUMNS = """owner_id, canvas_id, execution_id, memory_id, purpose, provider, model, prompt_tokens,
    completion_tokens, cost_usd"""
# Follow this with a FROM that has `jsonb_populate_recordset(NULL::cortex.usage, …)` of `rows_of`.
INSERT = f"INSERT INTO cortex.usage ({COLUMNS}) SELECT {COLUMNS}"

_meter: ContextVar[Spent] = ContextVar("meter")


@contextmanager
def metered() -> Iterator[Spent]:
    """Every reply that the block and its tasks get, also one that is then found wanting."""
    spent: Spent = {}
    token = _meter.set(spent)
    try:
        yield spent
    finally:
        _meter.reset(token)


def count(reply: Reply) -> None:
    spent, key = _meter.get({}), (reply.provider, reply.model)
    spent[key] = spent[key] + reply.usage if key in spent else reply.usage


def rows_of(spent: Spent, **common: object) -> list[dict[str, object]]:
    """For the table `usage`."""
    common = {name: value and str(value) for name, value in common.items()}
    return [
        {"provider": provider, "model": model, **dict(usage), **common}
        for (provider, model), usage in spent.items()
    ]


async def record(db: Queries, spent: Spent, owner_id: UUID, purpose: str) -> None:
    rows = rows_of(spent, owner_id=owner_id, purpose=purpose)
    await db.execute(f"{INSERT} FROM jsonb_populate_recordset(NULL::cortex.usage, $1)", rows)
