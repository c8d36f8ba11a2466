"""Runs a second of a pipeline that passes its input to its output, beside Langflow."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from statistics import median
from uuid import uuid4

import aiohttp

from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import Person, cortex_serving, person_at
from benchmarks.speed.figures import Figure
from benchmarks.speed.langflow import input_to_output, langflow_serving
from benchmarks.speed.servers import Failed

Client = Callable[[str], Awaitable[str]]

CLIENTS = 10
TURNS = 3
SECONDS = 10
WARM_UP_SECONDS = 5


async def measure(bench: Bench) -> list[Figure]:
    async with AsyncExitStack() as stack:
        start, folder = stack.enter_async_context, bench.new_folder()
        langflow = await start(langflow_serving(folder, await bench.new_database()))
        http = await start(aiohttp.ClientSession(langflow.url))
        flow = await input_to_output(http, folder)
        cortex = await start(cortex_serving(bench, await bench.new_database()))
        people = [await start(person_at(cortex)) for _ in range(CLIENTS)]
        drawn = [(person, await person.draw([[]])) for person in people]
        contenders: list[list[Client]] = [
            [partial(_over_a_socket, person, canvas) for person, canvas in drawn],
            [partial(person.answer, canvas) for person, canvas in drawn],
            [partial(flow.answer, http)] * CLIENTS,
        ]
        for clients in contenders:
            await rate_of(clients, WARM_UP_SECONDS)
        turns = [[await rate_of(clients, SECONDS) for clients in contenders] for _ in range(TURNS)]
    streamed, awaited, theirs = map(median, zip(*turns, strict=True))
    work = f"Input to output, {CLIENTS} clients"
    return [
        Figure(
            f"{work}, a socket for each run", streamed, "runs/s", "Langflow", theirs, at_least=10
        ),
        Figure(f"{work} that wait for the output", awaited, "runs/s", "Langflow", theirs),
    ]


async def rate_of(clients: Sequence[Client], seconds: float) -> float:
    """Each client starts a run as soon as its last has answered."""
    began = time.perf_counter()

    async def keep_asking(client: Client) -> int:
        answered = 0
        while time.perf_counter() < began + seconds:
            text = f"Order {uuid4()}"
            if (output := await client(text)) != text:
                raise Failed(f"A run turned “{text}” into “{output}”.")
            answered += 1
        return answered

    return sum(await asyncio.gather(*map(keep_asking, clients))) / (time.perf_counter() - began)


async def _over_a_socket(person: Person, canvas_id: str, text: str) -> str:
    return str((await person.run(canvas_id, input=text))["output"])
