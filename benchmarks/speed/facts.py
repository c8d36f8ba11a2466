"""Made-up facts with real vectors, and putting many of them into Cortex quickly."""

import asyncio
import random
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import product
from pathlib import Path
from uuid import uuid4

import numpy as np
import orjson
import psycopg

from benchmarks.speed.bench import KEPT
from cortex_core.providers.chat import ignore
from cortex_core.settings import Settings
from cortex_core.words import fingerprint
from cortex_memory import embedder_choice
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.scopes import Scope
from cortex_memory.threads import Threads

COUNT = 120_000
WORDS = {
    "who": "Amara Boris Chen Dalia Emeka Farah Goran Hana Ivan Jamal Keiko Lars Mei Nadia Omar "
    "Priya Quinn Rosa Sven Tariq Uma Vera Wanjiru Ximena Yusuf Zofia",
    "thing": "laptop bicycle kettle sofa camera printer jacket guitar mattress drill tent monitor "
    "stroller blender telescope wardrobe scooter lamp backpack router",
    "city": "Lagos Lisbon Osaka Quito Oslo Pune Cairo Perth Denver Hanoi Krakow Nairobi",
    "month": "January February March April June July August September October November December",
}
STATEMENTS = (
    "{who} bought a {thing} in {city} under order {number}.",
    "{who} was refunded ${number} for a {thing} in {month}.",
    "The {thing} for {who} arrived damaged in {month}; see ticket {number}.",
    "{who} wants parcel {number} delivered to the {city} office.",
    "The warranty on {thing} {number} ends in {month}.",
    "{who} complained twice about invoice {number} from the {city} shop.",
    "The {city} warehouse holds {number} units of the {thing}.",
    "{who} cancelled subscription {number} before moving to {city}.",
)
QUESTIONS = (
    "What did {who} buy in {city}?",
    "Was {who} refunded for the {thing}?",
    "When does the warranty on the {thing} end?",
    "Where should the parcel for {who} be delivered?",
)
# These share no word with any fact, so only their vectors can rank the answers.
PARAPHRASES = [
    f"{wish} {thing}"
    for wish, thing in product(
        ("money back for", "broken", "guarantee for", "purchase of", "inventory of"),
        ("a computer", "a bike", "a couch", "a coat", "camping gear", "a musical instrument",
         "kitchen appliances", "furniture", "power tools", "bedding", "photography equipment",
         "a pram", "lighting", "a rucksack", "a screen", "network hardware", "a cupboard",
         "astronomy kit", "clothing", "electronics"),
    )
]  # fmt: skip


@dataclass(frozen=True)
class Facts:
    texts: list[str]
    vectors: Vectors
    paraphrases: Vectors
    embedder: str
    embedder_folder: Path

    def rows(self, span: range) -> Iterator[tuple[str, str]]:
        """Each text, and its vector as pgvector reads it."""
        for at in span:
            vector = orjson.dumps(self.vectors[at], option=orjson.OPT_SERIALIZE_NUMPY)
            yield self.texts[at], vector.decode()


def made_up(forms: tuple[str, ...], count: int) -> list[str]:
    chance, choices = random.Random(0), {name: words.split() for name, words in WORDS.items()}
    texts = []
    for number in range(1000, 1000 + count):
        words = {name: chance.choice(words) for name, words in choices.items()}
        texts.append(chance.choice(forms).format(number=number, **words))
    return texts


async def embedded_facts(settings: Settings) -> Facts:
    name, folder = await embedder_choice.locate(settings, ignore)
    threads, texts = Threads("embedding", 2), made_up(STATEMENTS, COUNT)
    embedder = Embedder(folder, threads, name)
    kept = KEPT / f"vectors-{sha256(orjson.dumps([name, texts])).hexdigest()[:16]}.npy"
    if not kept.exists():
        print(f"Embedding {COUNT:,} facts, once", file=sys.stderr)
        halves = map(embedder.embed, (texts[: COUNT // 2], texts[COUNT // 2 :]))
        vectors = np.concatenate(await asyncio.gather(*halves))
        KEPT.mkdir(parents=True, exist_ok=True)
        np.save(kept, vectors)
    paraphrases = await embedder.embed(PARAPHRASES)
    await threads.close()
    return Facts(texts, np.load(kept), paraphrases, name, folder)


def fill_cortex(database_url: str, facts: Facts, pools: Mapping[Scope, range]) -> None:
    """As an import leaves them, which would take a hundred times as long."""
    with psycopg.connect(database_url, autocommit=True) as conn, conn.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO cortex.memory_scopes (key, owner_id, pool_id) VALUES (%s, %s, %s)",
            [(scope.key, scope.owner_id, scope.pool_id) for scope in pools],
        )
        with cursor.copy(
            """
            COPY cortex.memories (id, scope, text, fingerprint, vector, embedded_by, category,
                pool_derived, created_at, changed_in) FROM STDIN
            """
        ) as copy:
            alike = (facts.embedder, "general", False, "now", 1)
            for scope, span in pools.items():
                for text, vector in facts.rows(span):
                    copy.write_row((uuid4(), scope.key, text, fingerprint(text), vector, *alike))
        cursor.execute(
            """
            INSERT INTO cortex.memory_sources
                (memory_id, writer, kind, name, pool_derived, stated_at)
            SELECT id, 'facts.jsonl', 'file', 'facts.jsonl', false, created_at FROM cortex.memories;
            INSERT INTO cortex.memory_history (memory_id, event, version, text)
            SELECT id, 'added', 1, text FROM cortex.memories
            """
        )
        cursor.execute("VACUUM ANALYZE")
