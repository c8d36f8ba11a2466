"""One run at a time, beside LangGraph: a long chain, and uneven branches."""

from collections import defaultdict
from statistics import median

from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import INPUT, PROMPT, Branches, cortex_serving, person_at
from benchmarks.speed.figures import Figure, timed
from benchmarks.speed.model import Pace
from benchmarks.speed.peers import ask_peer

TURNS = 3
CHAIN = [[Pace(20)] * 20]
UNEVEN = [[Pace(20, 1.0)], [Pace(20, 0.2)] * 5]
CRITICAL_PATH = 1000 * max(sum(pace.seconds for pace in branch) for branch in UNEVEN)
USUAL, BARE, NESTED = "LangGraph", "LangGraph, bare OpenAI SDK", "LangGraph, a subgraph each"


async def measure(bench: Bench) -> list[Figure]:
    chain = await _in_turns(bench, CHAIN, [USUAL, BARE], warm_up=5, runs=20)
    uneven = await _in_turns(bench, UNEVEN, [USUAL, NESTED], warm_up=1, runs=3)
    long, forked = "Chain of 20 agents", "Uneven branches"
    return [
        Figure(long, chain["Cortex"], "ms", USUAL, chain[USUAL], at_most=0.33),
        Figure(long, chain["Cortex"], "ms", BARE, chain[BARE]),
        Figure(forked, uneven["Cortex"], "ms", "Critical path", CRITICAL_PATH, at_most=1.1),
        Figure(forked, uneven["Cortex"], "ms", USUAL, uneven[USUAL]),
        Figure(forked, uneven["Cortex"], "ms", NESTED, uneven[NESTED]),
    ]


async def _in_turns(
    bench: Bench, branches: Branches, setups: list[str], warm_up: int, runs: int
) -> dict[str, float]:
    taken: defaultdict[str, list[float]] = defaultdict(list)
    ours, theirs = await bench.new_database(), await bench.new_database()
    async with cortex_serving(bench, ours) as server, person_at(server) as person:
        canvas = await person.draw(branches)
        for _ in range(TURNS):
            for setup in setups:
                seconds = await ask_peer(
                    "langgraph",
                    bench.new_folder(),
                    model_url=bench.model_url,
                    database_url=theirs,
                    branches=[[pace.model for pace in branch] for branch in branches],
                    tokens=sum(pace.tokens for branch in branches for pace in branch),
                    prompt=PROMPT,
                    input=INPUT,
                    runs=warm_up + runs,
                    bare_sdk=setup == BARE,
                    subgraphs=setup == NESTED,
                )
                taken[setup] += [1000 * each for each in seconds[warm_up:]]
            times = await timed(lambda: person.run(canvas, input=INPUT), warm_up + runs)
            taken["Cortex"] += times[warm_up:]
    return {name: median(times) for name, times in taken.items()}
