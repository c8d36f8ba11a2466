"""Choosing an extractor, and the checks that apply to the facts of either."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import UTC, date, datetime

from cortex_core.errors import CortexError
from cortex_core.gateway.chat import MemoryModels
from cortex_core.text import storable
from cortex_core.words import fingerprint, names, numbers
from cortex_memory.embedding import Embedder, Vectors
from cortex_memory.extraction import echoes, llm, local
from cortex_memory.extraction.echoes import Told
from cortex_memory.extraction.facts import MAX_FACTS, Fact, Origin
from cortex_memory.extraction.people import display_name
from cortex_memory.extraction.sentences import sentences
from cortex_memory.models import Exchange
from cortex_memory.store.mem0_adapter import Draft
from cortex_memory.threads import Threads

log = logging.getLogger(__name__)

LLM_TIMEOUT = 20.0  # Later agents may be waiting for these facts, so no rate limit is sat out.
MAX_OUTPUT_CANDIDATES = 15


@dataclass(frozen=True)
class Found:
    facts: list[Fact]
    failures: list[str]
    by_llm: bool

    @property
    def is_final_and_empty(self) -> bool:
        """An LLM might find something on a replay, so its silence has to be recorded."""
        return not (self.facts or self.failures or self.by_llm)


@dataclass(frozen=True)
class Extracted:
    drafts: list[Draft]
    failures: list[str]


class Extractor:
    def __init__(self, models: MemoryModels, embedder: Embedder, threads: Threads) -> None:
        self._models = models
        self._embedder = embedder
        self._threads = threads

    async def find(self, exchange: Exchange) -> Found:
        texts: dict[Origin, str] = {
            "input": storable(exchange.input),
            "output": storable(exchange.output),
        }
        today = datetime.now(UTC).date()
        model = await self._models.memory_model()
        problem = None
        if model is not None and any(text.strip() for text in texts.values()):
            name = display_name(exchange.subject)
            try:
                async with asyncio.timeout(LLM_TIMEOUT):
                    facts, failures = await llm.extract(self._models, model, texts, name, today)
                return Found(facts, failures + _unread(texts, llm.MAX_CHARS), by_llm=True)
            except (CortexError, TimeoutError) as error:
                problem = str(error) or "It took too long."
                log.warning("The memory model failed, so facts are extracted locally: %s", problem)

        facts = await self._threads.run(_extract_locally, texts, exchange.subject, today)
        failures = _unread(texts, local.MAX_CHARS)
        if problem and not facts:
            failures.append(f"The memory model could not look for facts. {problem}")
        return Found(facts, failures, by_llm=False)

    async def refine(self, found: Found, exchange: Exchange, recalled: list[Told]) -> Extracted:
        """Embed the facts, leaving out echoes and whatever is over the cap."""
        name = display_name(exchange.subject)
        stated, concluded = await self._threads.run(_candidates, found.facts, exchange.prompt, name)
        failures = list(found.failures)
        if len(stated) > MAX_FACTS["input"]:
            stated = stated[: MAX_FACTS["input"]]
            failures.append(f"Only the first {len(stated)} facts in the input were stored.")

        vectors = await self._embed(stated + concluded, failures)
        kept = [fact for fact in stated if fact in vectors]
        told = recalled + [Told(fact.text, vectors[fact]) for fact in kept]
        findings = {fact: vectors[fact] for fact in concluded if fact in vectors}
        kept += await self._threads.run(_new_findings, findings, told, name)
        drafts = [
            Draft(
                fact.text,
                vectors[fact],
                exchange.subject,
                fact.category,
                pool_derived=exchange.saw_pool and fact.origin == "output",
                from_input=fact.origin == "input",
            )
            for fact in kept
        ]
        return Extracted(drafts, failures)

    async def _embed(self, facts: list[Fact], failures: list[str]) -> dict[Fact, Vectors]:
        """If the batch fails, each fact gets a second try of its own."""
        try:
            return dict(
                zip(facts, await self._embedder.embed([f.text for f in facts]), strict=True)
            )
        except Exception as error:
            log.warning("Embedding failed with %s; trying each fact.", type(error).__name__)
        vectors = {}
        for fact in facts:
            try:
                [vectors[fact]] = await self._embedder.embed([fact.text])
            except Exception:
                failures.append(f'"{fact.text}" was not stored, because it could not be embedded.')
        return vectors


def _extract_locally(texts: dict[Origin, str], subject: str | None, today: date) -> list[Fact]:
    return [
        fact
        for origin, text in texts.items()
        for fact in local.extract(text, origin, subject, today)
    ]


def _candidates(facts: list[Fact], prompt: str, name: str) -> tuple[list[Fact], list[Fact]]:
    """The input's facts; and the output's, less the prompt's words, the detailed ones first."""
    distinct: dict[bytes, Fact] = {}
    for fact in sorted(facts, key=lambda fact: fact.origin != "input"):
        distinct.setdefault(fingerprint(fact.text), fact)
    stated = [fact for fact in distinct.values() if fact.origin == "input"]
    concluded = [fact for fact in distinct.values() if fact.origin == "output"]
    concluded.sort(key=lambda fact: not (numbers(fact.text) or names(fact.text)))
    instructions = list(sentences(storable(prompt[: local.MAX_CHARS]))) if concluded else []
    return stated, [
        fact
        for fact in concluded[:MAX_OUTPUT_CANDIDATES]
        if not any(echoes.repeats_wording(fact.text, line, name) for line in instructions)
    ]


def _new_findings(findings: dict[Fact, Vectors], told: list[Told], name: str) -> list[Fact]:
    new = [f for f, vector in findings.items() if not echoes.is_echo(f.text, vector, told, name)]
    return new[: MAX_FACTS["output"]]


def _unread(texts: dict[Origin, str], limit: int) -> list[str]:
    return [
        f"Only the first {limit:,} characters of the {origin} were read for facts."
        for origin, text in texts.items()
        if len(text) > limit
    ]
