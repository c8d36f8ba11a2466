"""A later start and the memory held when idle, beside Langflow. Each brings its own database."""

import asyncio
import time
from statistics import median

import aiohttp

from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import INPUT, cortex_serving, person_at
from benchmarks.speed.figures import Figure
from benchmarks.speed.langflow import input_to_output, langflow_serving
from benchmarks.speed.servers import Failed, Server

TURNS = 3
IDLE_SECONDS = 15  # By then both have loaded what they load after a start.


async def measure(bench: Bench) -> list[Figure]:
    our_folder, their_folder = bench.new_folder(), bench.new_folder()
    async with cortex_serving(bench, None, our_folder) as server, person_at(server) as account:
        canvas = await account.draw([[]])
    async with (
        langflow_serving(their_folder, None) as server,
        aiohttp.ClientSession(server.url) as http,
    ):
        flow = await input_to_output(http, their_folder)
    ours, theirs = [], []
    for _ in range(TURNS):
        async with (
            cortex_serving(bench, None, our_folder) as server,
            person_at(server, account) as person,
        ):
            ours.append(await _after(server, await person.answer(canvas, INPUT)))
        async with (
            langflow_serving(their_folder, None) as server,
            aiohttp.ClientSession(server.url) as http,
        ):
            theirs.append(await _after(server, await flow.answer(http, INPUT)))
    seconds, held = map(median, zip(*ours, strict=True))
    their_seconds, they_held = map(median, zip(*theirs, strict=True))
    return [
        Figure("Warm start to first answer", seconds, "s", "Langflow", their_seconds, at_most=0.2),
        Figure("Idle memory", held, "MB", "Langflow", they_held, at_most=0.6),
    ]


async def _after(server: Server, answer: str) -> tuple[float, float]:
    seconds = time.perf_counter() - server.launched_at
    if answer != INPUT:
        raise Failed(f"The first answer was “{answer}”.")
    await asyncio.sleep(IDLE_SECONDS)
    return seconds, server.megabytes()
