"""What the adapter assumes about Mem0's insides. An upgrade of Mem0 has to pass these."""

import logging
from uuid import uuid4

import numpy as np
import pytest

from cortex_memory.store.mem0_adapter import Hit, Mem0


@pytest.fixture
def mem0(tmp_path):
    return Mem0(tmp_path)


async def test_mem0_writes_the_row_and_its_history_through_our_transaction(pool, sql):
    added = (await pool.add("Anouk keeps bees.")).memory

    rows = sql(
        """
        SELECT m.id, m.scope, h.event, h.text, m.xmin = h.xmin AND m.xmin = s.xmin
        FROM cortex.memories m, cortex.memory_history h, cortex.memory_sources s
        """
    )
    assert rows.fetchall() == [(added.id, pool.scope.key, "added", "Anouk keeps bees.", True)]


def test_mem0_passes_our_scope_vectors_and_scores_through_unchanged(mem0):
    hits = [Hit(uuid4(), "Strong.", 0.9), Hit(uuid4(), "Weak.", 0.0)]
    vectors = np.ones((2, 384), np.float32)
    calls = []

    def rank(*arguments):
        calls.append(arguments)
        return hits

    assert mem0.search(rank, "owner::pool", "Is Anouk in Ghent?", vectors, 2) == hits
    [(key, query, given, limit)] = calls
    assert (key, query, limit) == ("owner::pool", "Is Anouk in Ghent?", 2)
    assert given is vectors


def test_mem0_never_looks_for_spacy(mem0, monkeypatch):
    mem0.load()
    from mem0.utils import spacy_models

    attempts = []
    monkeypatch.setattr(spacy_models, "_ensure_model_available", lambda: attempts.append(1))

    assert (spacy_models.get_nlp_full(), spacy_models.get_nlp_lemma()) == (None, None)
    assert attempts == []


async def test_no_fact_reaches_the_log(pool, caplog):
    caplog.set_level(logging.DEBUG)

    await pool.add("Anouk keeps bees.")

    assert "Anouk" not in caplog.text
