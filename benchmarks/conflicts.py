"""Scores the conflict check, gate and judge together, by writing facts to the memory service."""

import argparse
import asyncio
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from benchmarks.scratch import gateway_for, scratch_database
from cortex_core.errors import CortexError, SetupError
from cortex_core.gateway.chat import ignore
from cortex_core.settings import load_settings
from cortex_memory.conflicts.nli import NLI_MODEL
from cortex_memory.interface import MemoryService
from cortex_memory.models import Listing, NewMemory, Source
from cortex_memory.scopes import Scope
from cortex_memory.service import open_memory

DATA = Path(__file__).parent / "data"
CUSTOMARY_GATE = 0.85
PATIENCE_SECONDS = 600.0  # For one write's verdicts, a model's download or rate limit included.

Outcome = Literal["flagged", "merged", "kept"]


class Pair(BaseModel, frozen=True):
    a: str
    b: str
    label: Literal["contradiction", "compatible", "duplicate"]


@dataclass(frozen=True)
class Score:
    found: list[Pair]
    missed: list[Pair]
    false_alarms: list[Pair]
    wrongly_merged: list[Pair]

    def __str__(self) -> str:
        found = len(self.found)
        return (
            f"precision {_share(found, found + len(self.false_alarms))}, "
            f"recall {_share(found, found + len(self.missed))}, "
            f"wrongly merged {len(self.wrongly_merged)}"
        )


async def score_pairs(memory: MemoryService, pairs: Sequence[Pair]) -> Score:
    """Each pair has a pool of its own."""
    score = Score([], [], [], [])
    for pair in pairs:
        pool = _new_pool()
        await _write(memory, pool, pair.a)
        outcome = await _write(memory, pool, pair.b)
        if pair.label == "contradiction":
            (score.found if outcome == "flagged" else score.missed).append(pair)
        elif outcome == "flagged":
            score.false_alarms.append(pair)
        if outcome == "merged" and pair.label != "duplicate":
            score.wrongly_merged.append(pair)
    return score


async def false_alarms(memory: MemoryService, facts: Sequence[str]) -> list[str]:
    """Write facts that agree to one pool, in order. Return those whose write raised an alarm."""
    pool = _new_pool()
    return [fact for fact in facts if await _write(memory, pool, fact) == "flagged"]


def read_pairs(file: Path) -> list[Pair]:
    pairs = []
    for number, line in enumerate(_lines(file), 1):
        try:
            if line.strip():
                pairs.append(Pair.model_validate_json(line))
        except ValidationError as error:
            problem = error.errors()[0]
            where = " ".join([f"{file}, line {number}", *map(str, problem["loc"])])
            raise SetupError(f"{where}: {problem['msg']}.") from None
    return pairs


def read_facts(file: Path) -> list[str]:
    return [line for line in _lines(file) if line.strip() and not line.startswith("#")]


async def _write(memory: MemoryService, pool: Scope, fact: str) -> Outcome:
    """Superseding counts as flagging: either way the judge saw a clash."""
    run = uuid4()
    source = Source(kind="agent", name="Benchmark", execution_id=run, node_id="benchmark")
    active, superseded = await _active(memory, pool), await _superseded(memory, pool)
    await memory.add(pool, NewMemory(text=fact), source)
    verdicts = await memory.verdicts(run, PATIENCE_SECONDS)
    if verdicts.pending:
        raise SetupError("The judge gave no verdict in ten minutes; see the warnings above.")
    if verdicts.conflicts or await _superseded(memory, pool) > superseded:
        return "flagged"
    return "kept" if await _active(memory, pool) > active else "merged"


async def _active(memory: MemoryService, pool: Scope) -> int:
    [stats] = await memory.pool_stats([pool])
    return stats.memories


async def _superseded(memory: MemoryService, pool: Scope) -> int:
    listing = Listing(scope=pool, status="superseded", limit=1_000)
    return len((await memory.list_memories(listing)).items)


def _new_pool() -> Scope:
    return Scope(owner_id=uuid4(), pool_id=uuid4())


def _lines(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise SetupError(f"Cannot read {file} as UTF-8 text: {error}.") from None


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "undefined (0/0)"


async def _report(
    memory: MemoryService, sets: dict[str, list[Pair]], facts: list[str], show_errors: bool
) -> None:
    for name, pairs in sets.items():
        score = await score_pairs(memory, pairs)
        print(f"  {name}: {score}", flush=True)
        if show_errors:
            for pair in dict.fromkeys(score.missed + score.false_alarms + score.wrongly_merged):
                print(f"    labelled {pair.label}: {pair.a} | {pair.b}")
    if facts:
        started = time.monotonic()
        alarms = await false_alarms(memory, facts)
        each = (time.monotonic() - started) / len(facts)
        print(
            f"  pool: false alarms per write {_share(len(alarms), len(facts))}, {each:.2f} s each"
        )
        for fact in alarms if show_errors else []:
            print(f"    {fact}")


async def _run(options: argparse.Namespace) -> None:
    sets = {file.name: read_pairs(file) for file in options.pairs}
    facts = [] if options.no_pool else read_facts(DATA / "pool.txt")
    async with (
        scratch_database(load_settings()) as (url, settings),
        gateway_for(url, settings) as gateway,
    ):
        print(f"Judge: {await gateway.memory_model() or NLI_MODEL.repository}")
        for gate in dict.fromkeys([settings.conflict_gate, CUSTOMARY_GATE]):
            print(f"Gate {gate}", flush=True)
            gated = settings.model_copy(update={"conflict_gate": gate})
            async with open_memory(url, gated, gateway, ignore) as memory:
                await _report(memory, sets, facts, options.errors)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.conflicts", description=__doc__)
    parser.add_argument(
        "pairs",
        nargs="*",
        type=Path,
        default=[DATA / "conflict-pairs.jsonl"],
        help="JSON Lines files of a, b and label (default: conflict-pairs.jsonl)",
    )
    parser.add_argument("--no-pool", action="store_true", help="skip the pool of 500 facts")
    parser.add_argument("--errors", action="store_true", help="list what was judged wrongly")
    try:
        asyncio.run(_run(parser.parse_args()))
    except CortexError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
