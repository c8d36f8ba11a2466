"""Ten times the usual nodes, memories, runs, file size and pages, each on a new Cortex."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from io import BytesIO
from statistics import median
from uuid import uuid4

import aiohttp
from reportlab.pdfgen.canvas import Canvas

from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import INPUT, Person, cortex_serving, person_at
from benchmarks.speed.facts import STATEMENTS, embedded_facts, fill_cortex, made_up
from benchmarks.speed.figures import Figure, timed
from benchmarks.speed.model import Pace
from benchmarks.speed.servers import MB, Failed, Server, json_of
from benchmarks.speed.works.recall import new_pool, search
from cortex_core.tasks import in_background

Work = Callable[[Person], Awaitable[None]]
Prepare = Callable[[Bench, str, Person, int], Awaitable[Work]]

FACTOR = 10
TIMES = 5
SETTLE_SECONDS = 6  # Cortex loads the embedding model just after it starts.
LEAST_MB = 1.0  # Less cannot be told from the allocator's own doings.
CLIENTS = 10
LINES_A_PAGE = 40


async def _nodes(_: Bench, __: str, ___: Person, agents: int) -> Work:
    async def draw_and_run(person: Person) -> None:
        await person.run(await person.draw([[Pace(20)] * agents]), input=INPUT)

    return draw_and_run


async def _memories(bench: Bench, database_url: str, person: Person, count: int) -> Work:
    scope, facts = await new_pool(person), await embedded_facts(bench.settings)
    await asyncio.to_thread(fill_cortex, database_url, facts, {scope: range(count)})

    async def search_list_and_export(person: Person) -> None:
        pool = {"pool_id": str(scope.pool_id)}
        await search(person, scope, INPUT)
        await person.get("/memory", **pool)
        async with person.http.get("/api/memory/export", params=pool) as response:
            if (lines := (await response.read()).count(b"\n")) != count:
                raise Failed(f"An export of {count} memories has {lines} lines.")

    return search_list_and_export


async def _past_runs(_: Bench, __: str, person: Person, count: int) -> Work:
    canvas = await person.draw([[]])

    async def run_some() -> None:
        for _ in range(count // CLIENTS):
            await person.answer(canvas, f"Order {uuid4()}")

    await asyncio.gather(*(run_some() for _ in range(CLIENTS)))

    async def run_list_and_search(person: Person) -> None:
        await person.run(canvas, input=INPUT)
        await person.get("/execution")
        await person.get("/execution", q="a word that no run holds")

    return run_list_and_search


async def _file(_: Bench, __: str, person: Person, kilobytes: int) -> Work:
    canvas, size = await person.draw([[Pace(20)]]), 1000 * kilobytes
    text = "\n".join(made_up(STATEMENTS, size // 40))[:size]

    async def upload_and_ask(person: Person) -> None:
        form = aiohttp.FormData()
        form.add_field("file", f"{uuid4()}\n{text}".encode(), filename="orders.txt")
        file = await json_of(await person.http.post("/api/attachments", data=form))
        await person.run(canvas, input=INPUT, attachment_ids=[file["id"]])

    return upload_and_ask


async def _pages(_: Bench, __: str, ___: Person, count: int) -> Work:
    lines = list(made_up(STATEMENTS, count * LINES_A_PAGE))
    pdf = Canvas(out := BytesIO())
    for page in range(count):
        text = pdf.beginText(72, 760)
        text.textLines(lines[page * LINES_A_PAGE : (page + 1) * LINES_A_PAGE])
        pdf.drawText(text)
        pdf.showPage()
    pdf.save()

    async def put_in_a_new_pool(person: Person) -> None:
        await person.put_document((await new_pool(person)).pool_id, "orders.pdf", out.getvalue())

    return put_in_a_new_pool


USUAL: dict[str, tuple[Prepare, int]] = {
    "agents": (_nodes, 20),
    "memories": (_memories, 2_000),
    "past runs": (_past_runs, 1_000),
    "kB of file": (_file, 100),
    "pages of PDF": (_pages, 50),
}


async def measure(bench: Bench) -> list[Figure]:
    figures = []
    for things, (prepare, size) in USUAL.items():
        took, added = await _cost(bench, prepare, size)
        large_took, large_added = await _cost(bench, prepare, FACTOR * size)
        work, usual = f"{FACTOR * size:,} {things}", f"{size:,}"
        figures += [
            Figure(f"{work}, time", large_took, "ms", usual, took, at_most=FACTOR),
            Figure(f"{work}, added memory", large_added, "MB", usual, added, at_most=FACTOR),
        ]
    return figures


async def _cost(bench: Bench, prepare: Prepare, size: int) -> tuple[float, float]:
    """The median time, and the most memory that the server held beyond what it had before."""
    url, folder = await bench.new_database(), bench.new_folder()
    serving = partial(cortex_serving, bench, url, folder, CORTEX_RATE_LIMIT=10**6)
    async with serving() as server, person_at(server) as account:
        work = await prepare(bench, url, account, size)
    async with serving() as server, person_at(server, account) as person:
        await asyncio.sleep(SETTLE_SECONDS)
        held = [_resident(server)]

        async def weigh() -> None:
            while True:
                await asyncio.sleep(0.005)
                held.append(_resident(server))

        async with in_background(weigh()):
            took = median(await timed(partial(work, person), TIMES))
    return took, max(max(held) - held[0], LEAST_MB)


def _resident(server: Server) -> float:
    return server.process.memory_info().rss / MB
