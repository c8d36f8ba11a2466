"""Recall among a million messages, and among 200,000 passages."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from statistics import mean, median

import numpy as np

from benchmarks.speed import bulk
from benchmarks.speed.bench import Bench
from benchmarks.speed.cortex import Person, cortex_serving, person_at
from benchmarks.speed.facts import PARAPHRASES, Facts, embedded_facts
from benchmarks.speed.figures import Figure
from benchmarks.speed.servers import MB, Server
from benchmarks.speed.works.recall import new_pool
from cortex_core.words import terms
from cortex_memory.embedder import Vectors
from cortex_memory.recall.context import CONVERSATION, LENGTH, USUAL_TERMS
from cortex_memory.recall.index import KEYWORD_SHARE, MESSAGE_FLOOR
from cortex_memory.recall.passage_index import HIGHEST_FLOOR
from cortex_memory.scopes import Scope

LIMIT = 10
SUBJECTS, EACH = 10_000, 100
SMALL_POOLS = len(PARAPHRASES)
VISITED = 1_000  # Subjects that are recalled before the process is weighed.
FEW_PASSAGES, MANY_PASSAGES = 20_000, 200_000
TIE = 1e-5

Found = tuple[float, list[str]]  # Milliseconds, and the texts.


async def measure(bench: Bench) -> list[Figure]:
    facts, figures = await embedded_facts(bench.settings), []
    for work in (_messages, _passages):
        url = await bench.new_database()
        async with cortex_serving(bench, url) as server, person_at(server) as person:
            figures += await work(url, facts, server, person)
    return figures


def _history(facts: Facts, subject: int) -> tuple[list[str], Vectors]:
    places = (subject * EACH + np.arange(EACH)) % len(facts.texts)
    return [facts.texts[at] for at in places], bulk.scattered(facts.vectors[places], subject)


def _said(facts: Facts, subjects: Sequence[int]) -> Iterator[bulk.Said]:
    """In turns, as customers write, so that one subject's rows lie on many pages."""
    for start in range(0, len(subjects), 500):
        histories = {it: _history(facts, it) for it in subjects[start : start + 500]}
        for turn in range(EACH):
            for subject, (texts, vectors) in histories.items():
                yield f"customer {subject}", texts[turn], vectors[turn]


async def _messages(url: str, facts: Facts, server: Server, person: Person) -> list[Figure]:
    """Every recall is the first for its subject, or for its pool of 100."""
    large, *small = [await new_pool(person) for _ in range(1 + SMALL_POOLS)]
    asked = range(0, SUBJECTS, SUBJECTS // SMALL_POOLS)
    pools = {
        large: range(SUBJECTS),
        **{it: range(n, n + 1) for it, n in zip(small, asked, strict=True)},
    }
    for scope, subjects in pools.items():
        await asyncio.to_thread(
            bulk.add_messages, url, scope, facts.embedder, _said(facts, subjects)
        )
    await _recall(person, large, "Ready?", "nobody")
    among, alone, shares = [], [], []
    for query, vector, subject, pool in zip(
        PARAPHRASES, facts.paraphrases, asked, small, strict=True
    ):
        among.append(await _recall(person, large, query, f"customer {subject}"))
        alone.append(await _recall(person, pool, query, f"customer {subject}"))
        texts, vectors = _history(facts, subject)
        # The questions share no word with the messages, so these two make a message's score.
        lengths = np.log2(np.array([len(terms(text)) for text in texts]) / USUAL_TERMS)
        scores = (1 - KEYWORD_SHARE) * (vectors @ vector) + LENGTH * lengths / (1 + CONVERSATION)
        shares += _share(among[-1], dict(zip(texts, scores, strict=True)), scores, MESSAGE_FLOOR)
    for subject in range(1, VISITED):
        await _recall(person, large, PARAPHRASES[0], f"customer {subject}")
    work, held = f"Cold recall among {SUBJECTS * EACH:,} messages", server.process.memory_info().rss
    return [
        Figure(work, _median(among), "ms", f"A pool of {EACH}", _median(alone), at_most=3),
        Figure(f"{work}, recall@{LIMIT}", mean(shares), "", at_least=0.99),
        Figure(f"The process after {VISITED:,} such subjects", held / MB, "MB", at_most=1_000),
    ]


async def _passages(url: str, facts: Facts, _: Server, person: Person) -> list[Figure]:
    places = np.arange(MANY_PASSAGES) % len(facts.texts)
    vectors = bulk.scattered(facts.vectors[places], 0)
    texts = [f"{facts.texts[at]} ({number})" for number, at in enumerate(places)]
    pools = {count: await new_pool(person) for count in (FEW_PASSAGES, MANY_PASSAGES)}
    for count, scope in pools.items():
        passages = zip(texts[:count], vectors, strict=False)
        await asyncio.to_thread(bulk.add_passages, url, scope, facts.embedder, passages)
        first, _texts = await _recall(person, scope, "Ready?")
    few, many, shares = [], [], []
    place = {text: at for at, text in enumerate(texts)}
    for query in PARAPHRASES:
        few.append(await _recall(person, pools[FEW_PASSAGES], query))
        many.append(await _recall(person, pools[MANY_PASSAGES], query))
    for found, vector in zip(many, facts.paraphrases, strict=True):
        cosines = vectors @ vector
        shares += _share(found, {it: cosines[place[it]] for it in found[1]}, cosines, HIGHEST_FLOOR)
    work = f"Recall among {MANY_PASSAGES:,} passages"
    return [
        Figure(work, _median(many), "ms", f"{FEW_PASSAGES:,}", _median(few), at_most=3),
        Figure(f"{work}, recall@{LIMIT}", mean(shares), "", at_least=0.95),
        Figure(f"{work}, the first after a start", first / 1000, "s"),
    ]


async def _recall(person: Person, scope: Scope, query: str, subject: str | None = None) -> Found:
    began, asked = time.perf_counter(), {"query": query, "subject": subject, "limit": LIMIT}
    found = await person.post("/memory/recall", pool_id=str(scope.pool_id), **asked)
    return 1000 * (time.perf_counter() - began), [item["text"] for item in found["items"]]


def _share(found: Found, by_text: dict[str, float], scores: Vectors, floor: float) -> list[float]:
    """Of the best by an exact search, or nothing if none of them is above recall's floor."""
    if not len(best := np.sort(scores[scores >= floor + TIE])[-LIMIT:]):
        return []
    return [min(sum(by_text[text] >= best[0] - TIE for text in set(found[1])) / len(best), 1)]


def _median(found: list[Found]) -> float:
    return median(took for took, _ in found)
