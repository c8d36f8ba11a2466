"""Many runs streaming at once, a socket each, beside the same run alone."""

import asyncio
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from statistics import median, quantiles

from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import INPUT, Event, Person, cortex_serving, person_at
from benchmarks.speed.figures import Figure, timed
from benchmarks.speed.model import Pace, read_tokens

PEOPLE = 10
RUNS = 200
TURNS = 3
AGENTS = [Pace(100, 2.0)] * 3


@dataclass
class Watch:
    """A gap in the events' numbers ends the benchmark. This also follows the model's tokens."""

    delays: list[float] = field(default_factory=list)  # In milliseconds.
    lost: int = 0

    async def run(self, person: Person, canvas_id: str) -> None:
        heard: defaultdict[str, list[int]] = defaultdict(list)

        def on_event(event: Event) -> None:
            if event["type"] == "AGENT_THINKING":
                now = time.monotonic_ns()
                for number, sent in read_tokens(event["text"]):
                    heard[event["node_id"]].append(number)
                    self.delays.append((now - sent) / 1e6)

        await person.run(canvas_id, on_event, input=INPUT)
        in_place = sum(at == number for it in heard.values() for at, number in enumerate(it))
        self.lost += max(sum(pace.tokens for pace in AGENTS), sum(map(len, heard.values())))
        self.lost -= in_place

    @property
    def p99(self) -> float:
        return quantiles(self.delays, n=100)[-1]


async def measure(bench: Bench) -> list[Figure]:
    quiet, busy = Watch(), Watch()
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(cortex_serving(bench, await bench.new_database()))
        people = [await stack.enter_async_context(person_at(server)) for _ in range(PEOPLE)]
        drawn = [(person, await person.draw([AGENTS])) for person in people]
        await Watch().run(*drawn[0])

        async def all_at_once() -> None:
            await asyncio.gather(*(busy.run(*it) for it in drawn * (RUNS // PEOPLE)))

        alone, together = [], []
        for _ in range(TURNS):
            alone += await timed(partial(quiet.run, *drawn[0]))
            together += await timed(all_at_once)
    work, took, one_took = f"{RUNS} runs at once", median(together) / 1000, median(alone) / 1000
    return [
        Figure(f"{work}, first start to last end", took, "s", "One alone", one_took, at_most=1.5),
        Figure(f"{work}, tokens lost or out of order", busy.lost, "", at_most=0),
        Figure(f"{work}, p99 from token to socket", busy.p99, "ms", "One alone", quiet.p99),
    ]
