"""Which of the passages that an agent was given its answer rests on.

It is worked out from the answer, so no model has to write marks, and none can cite what it never
saw. A sentence rests on the passage that it is nearest to, if that has its substance.
"""

from collections.abc import Sequence
from uuid import UUID

import numpy as np

from cortex_core.words import numbers
from cortex_memory.embedder import Embedder, Vectors
from cortex_memory.messages.sentences import split_sentences
from cortex_memory.recall.passage_index import search_terms
from cortex_memory.store import passages
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.vectors import decode

MOST_SENTENCES = 40
SUPPORTED = 0.45  # The mean of a sentence's cosine and of the share of its words in the passage.


async def cited(db: Database, embedder: Embedder, answer: str, given: Sequence[UUID]) -> list[UUID]:
    sentences = [it for it in split_sentences(answer) if search_terms(it)][:MOST_SENTENCES]
    if not sentences or not (candidates := await db.run(_load, given)):
        return []
    found = []
    for sentence, vector in zip(sentences, await embedder.embed(sentences), strict=True):
        words, figures = search_terms(sentence), numbers(sentence)
        scores = [
            (float(own @ vector) + len(words & its_words) / len(words)) / 2
            # With figures of which the passage has none, it says something else.
            if (not figures or figures & its_figures) and (figures or len(words) > 1)
            else 0
            for _, its_words, its_figures, own in candidates
        ]
        if max(scores) >= SUPPORTED:
            found.append(candidates[int(np.argmax(scores))][0])
    return list(dict.fromkeys(found))


def _load(conn: Connection, ids: Sequence[UUID]) -> list[tuple[UUID, set[str], set[str], Vectors]]:
    rows = conn.execute(
        f"""
        SELECT p.id, {passages.SEARCHED} AS text, vector FROM {passages.JOINED}
        WHERE p.id = ANY(%s) ORDER BY p.id
        """,
        (list(ids),),
        binary=True,
    )
    return [
        (it["id"], search_terms(it["text"]), numbers(it["text"]), decode(it["vector"]))
        for it in rows
    ]
