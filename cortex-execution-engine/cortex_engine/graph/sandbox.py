"""A code node's Python. It runs in a process of its own, which has no files and no network."""

import asyncio
import json
import os
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from typing import Any

from anyio import CapacityLimiter, to_thread

from cortex_core.errors import CortexError
from cortex_core.text import storable, storable_json
from cortex_engine.graph.models import MAX_INPUT_CHARS, CodeNode, Graph
from cortex_engine.graph.problems import Problem, about

SECONDS = 5
MEGABYTES = 128
MOST_ERROR_CHARS = 500
LIMITS = {
    "TimeoutError": f"The code took more than {SECONDS} seconds.",
    "MemoryError": f"The code needed more than {MEGABYTES} MB of memory.",
}

_turns = CapacityLimiter(min(4, os.cpu_count() or 1))


class CodeFailed(CortexError):
    code = "code_failed"

    def __init__(self, message: str, line: int | None = None) -> None:
        self.cause, self.line = storable(message[:MOST_ERROR_CHARS]), line
        super().__init__(f"Line {line}: {self.cause}" if line else self.cause)


async def run_code(code: str, inputs: dict[str, Any], time_zone: str) -> str:
    """Its last expression, as JSON."""
    return await to_thread.run_sync(
        lambda: _written(_evaluate(code, storable_json(inputs), time_zone)),
        abandon_on_cancel=True,
        limiter=_turns,
    )


async def syntax_problems(graph: Graph) -> list[Problem]:
    return [
        about([node], f"{{}} has a mistake in its code. {fault}")
        for node in graph.nodes
        if isinstance(node, CodeNode)
        and (fault := await asyncio.to_thread(_syntax_fault, node.config.code))
    ]


@lru_cache(maxsize=1024)
def _syntax_fault(code: str) -> str | None:
    try:
        _evaluate(f"return None\n{code}", {}, "UTC")  # It is all parsed, and none of it runs.
    except CodeFailed as error:
        return str(CodeFailed(error.cause, error.line - 1)) if error.line else None
    return None


def _evaluate(code: str, inputs: dict[str, Any], time_zone: str) -> Any:
    import pydantic_monty as monty

    limits = monty.ResourceLimits(
        max_feed_duration_secs=SECONDS, max_total_sleep_secs=SECONDS, max_memory=MEGABYTES << 20
    )
    try:
        # Its asynchronous pool can abort the interpreter at exit.
        with (
            monty.Monty(max_processes=1) as pool,
            pool.checkout(limits=limits, os_policy={"timezone": time_zone}) as sandbox,
        ):
            return sandbox.feed_run(code, inputs={"inputs": inputs}, print_callback=lambda *_: None)
    except (monty.MontySyntaxError, monty.MontyRuntimeError) as error:
        said, frames = str(error), error.traceback()
        message = LIMITS.get(said.partition(":")[0], said)
        raise CodeFailed(message, frames[-1].line if frames else None) from None
    except monty.MontyError as error:
        raise CodeFailed(f"The sandbox gave up: {error}") from None


def _written(result: Any) -> str:
    """Piece by piece, since a small value that holds itself many times over has a vast text."""
    if result is None:
        raise CodeFailed("The code gave nothing. End it with the expression to pass on.")
    pieces, length = [], 0
    encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain)
    try:
        for piece in encoder.iterencode(result):
            pieces.append(piece)
            if (length := length + len(piece)) > MAX_INPUT_CHARS:
                raise CodeFailed(f"The result is longer than {MAX_INPUT_CHARS:,} characters.")
    except (TypeError, ValueError, RecursionError) as error:
        raise CodeFailed(f"The result cannot be passed on as JSON: {error}.") from None
    return storable("".join(pieces))


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise TypeError("use text, numbers, dates, lists and dictionaries")
