"""The Customer Support demo on the embedded chat model."""

import sys
import time
from statistics import median

from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import Event, Person, cortex_serving, person_at
from benchmarks.speed.figures import Figure
from benchmarks.speed.servers import Failed

TURNS = 2
KNOWN_TO_THE_POOL = ("58213", "5 business days")


async def measure(bench: Bench) -> list[Figure]:
    await _first_and_second_run(bench)  # This may download the models.
    turns = [await _first_and_second_run(bench) for _ in range(TURNS)]
    first, second = (median(times) for times in zip(*turns, strict=True))
    return [
        Figure("The demo on the embedded model, loading it included", first, "s"),
        Figure("The demo again", second, "s"),
    ]


async def _first_and_second_run(bench: Bench) -> list[float]:
    serving = cortex_serving(bench, await bench.new_database(), CORTEX_LLM_BASE_URL=None)
    async with serving as server, person_at(server) as person:
        (await person.http.put("/api/provider", json={"kind": "local"})).raise_for_status()
        canvas = await person.post("/examples/customer-support/use")
        return [await _time_to_reply(person, canvas["id"]) for _ in range(2)]


async def _time_to_reply(person: Person, canvas_id: str) -> float:
    """The run goes on after its reply, while facts are learned."""
    times = [time.perf_counter()]

    def note(event: Event) -> None:
        if event["type"] == "OUTPUT_REACHED":
            times.append(time.perf_counter())

    reply = (await person.run(canvas_id, note))["output"]
    print(f"  {reply}", file=sys.stderr)
    if not all(fact in reply for fact in KNOWN_TO_THE_POOL):
        raise Failed("The demo's reply lacks the order number or the deadline.")
    return times[-1] - times[0]
