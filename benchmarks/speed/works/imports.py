"""An import of the usual size and of ten times that, until its conflict checks are done."""

import time

from benchmarks.speed import memory_answers
from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import Person, cortex_serving, person_at
from benchmarks.speed.facts import STATEMENTS, made_up
from benchmarks.speed.figures import Figure
from benchmarks.speed.servers import Failed
from benchmarks.speed.works.turns import until_learned

WARM_UP, USUAL, LARGE = 50, 500, 5_000


async def measure(bench: Bench) -> list[Figure]:
    url = await bench.new_database()
    serving = cortex_serving(bench, url, CORTEX_MEMORY_MODEL=memory_answers.MODEL)
    async with serving as server, person_at(server) as person:
        _, before, large, after = [
            await _seconds(person, n) for n in (WARM_UP, USUAL, LARGE, USUAL)
        ]
    work = f"Importing and checking {LARGE:,} facts"
    return [Figure(work, large, "s", f"{USUAL:,}", (before + after) / 2, at_most=11)]


async def _seconds(person: Person, count: int) -> float:
    pool_id = (await person.post("/pools", name=f"Import at {time.time_ns()}"))["id"]
    items, began = [{"text": text} for text in made_up(STATEMENTS, count)], time.perf_counter()
    await person.post("/memory/import", pool_id=pool_id, items=items)
    if (facts := await until_learned(person, pool_id)) != count:
        raise Failed(f"An import of {count} facts left {facts}.")
    return time.perf_counter() - began
