"""Support turns that recall, answer and learn."""

import asyncio
import time
from collections.abc import Iterator
from functools import partial
from itertools import count, cycle
from statistics import median
from uuid import uuid4

from benchmarks.speed import memory_answers
from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import PROMPT, Event, Person, cortex_serving, graph_of, person_at
from benchmarks.speed.facts import WORDS
from benchmarks.speed.figures import Figure
from benchmarks.speed.model import Pace
from benchmarks.speed.peers import ask_peer
from benchmarks.speed.servers import Failed
from cortex_core.providers.chat import ignore
from cortex_memory import embedder_choice

PACE = Pace(20, 0.2, in_words=True)
ROUNDS = 3
TIMED_TURNS = 15
CUSTOMERS, TURNS_EACH = 100, 3
BACKLOG, AT_ONCE = 10_000, 2_000
DIMENSIONS = 384
PEER = "LangGraph with Mem0"


def purchases() -> Iterator[str]:
    return map(memory_answers.purchase, cycle(WORDS["thing"].split()), count(1000))


async def measure(bench: Bench) -> list[Figure]:
    ours, said = await bench.new_database(), purchases()
    serving = cortex_serving(bench, ours, CORTEX_MEMORY_MODEL=memory_answers.MODEL)
    async with serving as server, person_at(server) as person, person_at(server) as other:
        bare, desk = await person.draw([[PACE]]), await support_desk(person)
        await _reply_time(person, desk, said)  # This loads the embedding model.
        without, idle = [], []
        for _ in range(ROUNDS):
            without.append(await _reply_time(person, bare, said))
            idle.append(await _reply_time(person, desk, said))
        rates = [(await _rate(person, said), await _peers_rate(bench, said)) for _ in range(ROUNDS)]
        busy = await _while_learning(person, other, desk, said)
    alone, beside_model = await _while_the_local_model_learns(bench, said)
    rate, peers_rate = map(median, zip(*rates, strict=True))
    reply, crowd = "The reply of a turn with memory", f"Turns with memory, {CUSTOMERS} customers"
    local = "That reply while the local model learns"
    learning = f"That reply while another account's {BACKLOG:,} messages are learned"
    return [
        Figure(reply, median(idle), "ms", "No memory", median(without), at_most=1.15),
        Figure(local, beside_model, "ms", "No memory", alone, at_most=1.15),
        Figure(crowd, rate, "turns/s", PEER, peers_rate, at_least=3),
        Figure(learning, busy, "ms", "Idle", median(idle), at_most=1.5),
    ]


async def support_desk(person: Person) -> str:
    graph = graph_of([[PACE]])
    graph["nodes"].append({"id": "pool", "kind": "memory"})
    graph["edges"].append({"kind": "memory", "source": "agent0_0", "target": "pool"})
    return str((await person.post("/canvases", name="Support", graph=graph))["id"])


async def until_learned(person: Person, pool_id: object) -> int:
    """Returns how many facts the pool has then."""
    while True:
        pool = await person.get(f"/pools/{pool_id}")
        if pool["learning_error"]:
            raise Failed(pool["learning_error"])
        if not pool["learning_pending"] + pool["checks_pending"]:
            return int(pool["memories"])
        await asyncio.sleep(0.2)


async def _reply_time(
    person: Person, canvas_id: str, said: Iterator[str], in_conversation: bool = False
) -> float:
    """The median over one customer's turns. Outside a conversation, each waits for its facts."""
    customer, taken = uuid4().hex, []

    def note(began: float, event: Event) -> None:
        if event["type"] == "OUTPUT_REACHED":
            taken.append(1000 * (time.perf_counter() - began))

    for _ in range(TIMED_TURNS):
        on_event = partial(note, time.perf_counter())
        about = {"subject": customer, "conversation_id": customer if in_conversation else None}
        await person.run(canvas_id, on_event, input=next(said), **about)
    return median(taken)


def _customers(said: Iterator[str]) -> dict[str, list[str]]:
    return {uuid4().hex: [next(said) for _ in range(TURNS_EACH)] for _ in range(CUSTOMERS)}


async def _rate(person: Person, said: Iterator[str]) -> float:
    desk = await support_desk(person)

    async def talk(customer: str, messages: list[str]) -> None:
        for text in messages:
            await person.run(desk, input=text, subject=customer, conversation_id=customer)

    began = time.perf_counter()
    await asyncio.gather(*(talk(*it) for it in _customers(said).items()))
    if (facts := await until_learned(person, desk)) != CUSTOMERS * TURNS_EACH:
        raise Failed(f"{CUSTOMERS * TURNS_EACH} turns left {facts} facts.")
    return facts / (time.perf_counter() - began)


async def _peers_rate(bench: Bench, said: Iterator[str]) -> float:
    _, embedder = await embedder_choice.locate(bench.settings, ignore)
    rate: float = await ask_peer(
        "support",
        bench.new_folder(),
        database_url=await bench.new_database(),
        model_url=bench.model_url,
        model=PACE.model,
        memory_model=memory_answers.MODEL,
        prompt=PROMPT,
        embedder=str(embedder),
        dimensions=DIMENSIONS,
        warm_up=["first", [next(said), next(said)]],
        customers=_customers(said),
    )
    return rate


async def _while_the_local_model_learns(bench: Bench, said: Iterator[str]) -> tuple[float, float]:
    """A conversation with no memory before the model starts, and one with memory after."""
    serving = cortex_serving(bench, await bench.new_database(), CORTEX_MEMORY_MODEL="local")
    async with serving as server, person_at(server) as person:

        async def reply_time(canvas_id: str) -> float:
            return median([await _reply_time(person, canvas_id, said, True) for _ in range(ROUNDS)])

        alone, desk = await reply_time(await person.draw([[PACE]])), await support_desk(person)
        await _reply_time(person, desk, said, True)
        while (await person.get("/provider"))["local"]["state"] != "running":
            if error := (await person.get(f"/pools/{desk}"))["learning_error"]:
                raise Failed(error)
            await asyncio.sleep(1)
        busy, pool = await reply_time(desk), await person.get(f"/pools/{desk}")
        if pool["learning_error"] or not pool["learning_pending"]:
            raise Failed("The local model was not learning throughout.")
        return alone, busy


async def _while_learning(person: Person, other: Person, desk: str, said: Iterator[str]) -> float:
    pool_id = (await other.post("/pools", name="History"))["id"]
    for _ in range(BACKLOG // AT_ONCE):
        messages = [{"role": "user", "content": next(said)} for _ in range(AT_ONCE)]
        await other.post(
            "/memory/messages", pool_id=pool_id, messages=messages, subject=uuid4().hex
        )
    taken = median([await _reply_time(person, desk, said) for _ in range(ROUNDS)])
    if not (await other.get(f"/pools/{pool_id}"))["learning_pending"]:
        raise Failed("The other account's messages were all learned before the turns had ended.")
    return taken
