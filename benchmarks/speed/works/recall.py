"""Searching a small and a large pool in a big store, beside Mem0 on pgvector."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from hashlib import md5
from statistics import mean, median
from uuid import UUID, uuid4

import numpy as np
import orjson
import psycopg

from benchmarks.scratch import gateway_for
from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import Person, cortex_serving, person_at
from benchmarks.speed.facts import (
    COUNT,
    PARAPHRASES,
    QUESTIONS,
    Facts,
    embedded_facts,
    fill_cortex,
    made_up,
)
from benchmarks.speed.figures import Figure
from benchmarks.speed.peers import ask_peer
from cortex_core.providers.chat import ignore
from cortex_memory.interface import MemoryService
from cortex_memory.models import Recall, Source
from cortex_memory.recall.index import SEARCH_COSINE
from cortex_memory.scopes import Scope
from cortex_memory.service import open_memory

Result = tuple[float, list[str]]  # Seconds, and the texts found.

LIMIT = 5
TURNS = 3
WARM_UP = 20
SMALL, LARGE = range(100), range(100, 20_100)
OTHERS = [range(start, start + 100) for start in range(LARGE.stop, COUNT, 100)]
QUERIES = made_up(QUESTIONS, WARM_UP + 100) + PARAPHRASES
STOCK, BOTH, EXACT = "Mem0, stock HNSW", "Mem0, HNSW and scope index", "Mem0, scope index"
SCOPE_INDEX = "CREATE INDEX by_scope ON mem0 ((payload ->> 'user_id')); ANALYZE mem0"
# What is done before each one's turn. HNSW is slow to build, so two databases serve the three.
SETUPS = {BOTH: SCOPE_INDEX, STOCK: "DROP INDEX by_scope", EXACT: "ANALYZE mem0"}
TARGETS = {SMALL: 1.0, LARGE: 1 / 3}


async def measure(bench: Bench) -> list[Figure]:
    facts = await embedded_facts(bench.settings)
    ours = await bench.new_database()
    theirs = {hnsw: await bench.new_database() for hnsw in (True, False)}

    async def ask_mem0(hnsw: bool, queries: list[tuple[str, str]]) -> list[Result]:
        results: list[Result] = await ask_peer(
            "mem0",
            bench.new_folder(),
            database_url=theirs[hnsw],
            hnsw=hnsw,
            model_url=bench.model_url,
            embedder=str(facts.embedder_folder),
            dimensions=facts.vectors.shape[1],
            limit=LIMIT,
            queries=queries,
        )
        return results

    turns: defaultdict[tuple[str, range], list[list[Result]]] = defaultdict(list)
    async with (
        cortex_serving(bench, ours) as server,
        person_at(server) as person,
        gateway_for(ours, bench.settings) as gateway,
        open_memory(ours, bench.settings, gateway, ignore) as memory,
    ):
        asked = {span: await new_pool(person) for span in TARGETS}
        pools = {scope: span for span, scope in asked.items()}
        pools |= {Scope(owner_id=uuid4(), pool_id=uuid4()): span for span in OTHERS}
        await asyncio.to_thread(fill_cortex, ours, facts, pools)
        for hnsw, url in theirs.items():
            await ask_mem0(hnsw, [])
            await asyncio.to_thread(_fill_mem0, url, facts, pools)
        await asyncio.to_thread(_execute, theirs[False], SCOPE_INDEX)
        for _ in range(TURNS):
            for setup, change in SETUPS.items():
                hnsw = setup != EXACT
                await asyncio.to_thread(_execute, theirs[hnsw], change)
                for span, scope in asked.items():
                    queries = [(scope.key, query) for query in QUERIES]
                    turns[setup, span].append(await ask_mem0(hnsw, queries))
            for span, scope in asked.items():
                turns["Cortex", span].append([await search(person, scope, it) for it in QUERIES])
                turns["agent", span].append([await _as_agent(memory, scope, it) for it in QUERIES])
    figures = []
    for span, target in TARGETS.items():
        work, took = f"Search in a pool of {len(span):,}", _milliseconds(turns["Cortex", span])
        found = _recall(facts, span, turns["Cortex", span][-1])
        figures.append(Figure(f"{work}, vector recall@{LIMIT}", found, "", at_least=0.99))
        for setup in (EXACT, BOTH, STOCK):
            beside = f"{setup} (recall {_recall(facts, span, turns[setup, span][-1]):.2f})"
            other, at_most = _milliseconds(turns[setup, span]), target if setup == EXACT else None
            figures.append(Figure(work, took, "ms", beside, other, at_most))
        direct, other = _milliseconds(turns["agent", span]), _milliseconds(turns[EXACT, span])
        figures.append(Figure(f"{work}, as an agent, with no HTTP", direct, "ms", EXACT, other))
    first = 1000 * turns["Cortex", LARGE][0][0][0]
    return [*figures, Figure(f"The first search in a pool of {len(LARGE):,}", first, "ms")]


async def new_pool(person: Person) -> Scope:
    pool = await person.post("/pools", name=uuid4().hex)
    return Scope(owner_id=UUID(person.id), pool_id=pool["id"])


async def search(person: Person, scope: Scope, query: str) -> Result:
    began = time.perf_counter()
    page = await person.get("/memory", pool_id=str(scope.pool_id), q=query, limit=LIMIT)
    return time.perf_counter() - began, [memory["text"] for memory in page["items"]]


async def _as_agent(memory: MemoryService, scope: Scope, query: str) -> Result:
    began, reader = time.perf_counter(), Source(kind="agent", name="Benchmark")
    recall = Recall(scopes=[scope], query=query, subject=None, limit=LIMIT, reader=reader)
    found = await memory.recall(recall)
    return time.perf_counter() - began, [memory.text for memory in found]


def _milliseconds(turns: list[list[Result]]) -> float:
    return 1000 * median(took for turn in turns for took, _ in turn[WARM_UP : -len(PARAPHRASES)])


def _recall(facts: Facts, span: range, turn: list[Result]) -> float:
    """The share of the truly nearest that were found. One that ties with them counts."""
    place = {facts.texts[at]: at - span.start for at in span}
    shares = []
    for vector, (_, texts) in zip(facts.paraphrases, turn[-len(PARAPHRASES) :], strict=True):
        cosines = facts.vectors[span.start : span.stop] @ vector
        nearest = np.sort(cosines[cosines >= SEARCH_COSINE])[-LIMIT:]  # A search has a floor.
        if len(nearest):
            found = sum(bool(cosines[place[text]] >= nearest[0] - 1e-5) for text in set(texts))
            shares.append(found / len(nearest))
    return mean(shares)


def _fill_mem0(database_url: str, facts: Facts, pools: Mapping[Scope, range]) -> None:
    """Rows as `Memory.add` writes them. Mem0's own indexes are rebuilt after, which is quicker."""
    now = datetime.now(UTC).isoformat()
    with psycopg.connect(database_url, autocommit=True) as conn, conn.cursor() as cursor:
        indexes = cursor.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE indexname LIKE 'mem0%idx'"
        ).fetchall()
        for name, _ in indexes:
            cursor.execute(f"DROP INDEX {name}")
        with cursor.copy("COPY mem0 (id, vector, payload) FROM STDIN") as copy:
            for scope, span in pools.items():
                for text, vector in facts.rows(span):
                    payload = {"user_id": scope.key, "data": text, "text_lemmatized": text}
                    payload |= {"hash": md5(text.encode()).hexdigest(), "role": "user"}
                    payload |= {"created_at": now, "updated_at": now}
                    copy.write_row((uuid4(), vector, orjson.dumps(payload).decode()))
        cursor.execute("SET maintenance_work_mem = '512MB'")
        for statement in (*(definition for _, definition in indexes), "VACUUM ANALYZE"):
            cursor.execute(statement)
        cursor.execute("CHECKPOINT")


def _execute(database_url: str, statement: str) -> None:
    with psycopg.connect(database_url, autocommit=True) as conn:
        conn.execute(statement)
