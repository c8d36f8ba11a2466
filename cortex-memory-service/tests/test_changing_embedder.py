"""M7: another embedding model on a filled installation."""

import asyncio

import numpy as np
import pytest

from cortex_core.errors import SetupError
from cortex_core.settings import Settings
from cortex_memory import embedder
from cortex_memory.errors import MemoryUnavailable
from cortex_memory.model_hub import fetch
from cortex_memory.service import open_memory
from cortex_memory.store import embedder_change
from cortex_testing.memory import Pool, texts

FACTS = ["Anouk keeps bees.", "Ravi owns a canoe.", "Refunds take five days.", "Noor likes figs."]
STORED = "SELECT vector_dims(vector), count(*) FROM cortex.memories GROUP BY 1 ORDER BY 1"


@pytest.fixture
async def narrow_model(start, tmp_path, monkeypatch):
    """A folder with the usual weights, whose output is cut to 128 dimensions."""
    usual = await fetch(embedder.EMBEDDING_MODEL, Settings().cache, lambda _: None)
    folder = tmp_path / "narrow"
    folder.symlink_to(usual)
    load = embedder._load

    def load_narrow(path):
        tokenizer, session = load(path)
        if path == folder:
            run = session.run
            session.run = lambda *args: [np.asarray(run(*args)[0])[:, :, :128]]
        return tokenizer, session

    monkeypatch.setattr(embedder, "_load", load_narrow)
    return folder


@pytest.fixture
def start_with(memory_database, models, tmp_path):
    def start(model, on_progress=lambda _: None):
        settings = Settings(home=tmp_path, embedding_model=str(model))
        return open_memory(memory_database, settings, models, on_progress)

    return start


async def test_m7_memories_are_embedded_again_and_an_interrupted_start_goes_on(
    pool, start_with, narrow_model, sql, monkeypatch
):
    monkeypatch.setattr(embedder_change, "BATCH", 1)
    await pool.seed(*FACTS)
    await pool.recall("bees")

    def interrupt(progress):
        if progress.done and not progress.finished:
            raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        async with start_with(narrow_model, interrupt):
            pass
    assert sql(STORED).fetchall() == [(128, 1), (384, 3)]
    for refused in (pool.recall("bees"), pool.add("Bram bakes.")):
        with pytest.raises(MemoryUnavailable, match="CORTEX_EMBEDDING_MODEL"):
            await refused

    seen = []
    async with start_with(narrow_model, seen.append) as memory:
        changed = Pool(memory, pool.scope)
        await changed.seed("Bram bakes.")
        assert texts(await changed.recall("Who has a boat?", limit=1)) == ["Ravi owns a canoe."]

    assert sql(STORED).fetchall() == [(128, 5)]
    assert (seen[0].label, seen[0].done) == ("Embedding 3 memories again", 0)
    assert (seen[-1].done, seen[-1].finished) == (seen[-1].total, True)


async def test_a_model_that_does_not_work_changes_nothing(pool, start_with, tmp_path):
    await pool.seed(*FACTS)
    broken = tmp_path / "broken"
    (broken / "onnx").mkdir(parents=True)
    for file in embedder.EMBEDDING_MODEL.files:
        (broken / file).write_text("Not a model.")

    for model, cause in ((broken, "cannot embed"), (tmp_path / "absent", "no embedding model")):
        with pytest.raises(SetupError, match=cause):
            async with start_with(model):
                pass

    await pool.seed("Bram bakes.")
    assert texts(await pool.recall("bees", limit=1)) == ["Anouk keeps bees."]
    assert await pool.count() == 5


async def test_messages_are_embedded_again_too(pool, start_with, narrow_model, sql):
    await pool.tell(*FACTS, learn=False)

    async with start_with(narrow_model) as memory:
        changed = Pool(memory, pool.scope)
        assert await changed.words("Who has a boat?", limit=1) == ["Ravi owns a canoe."]

    assert sql(STORED.replace("memories", "memory_messages")).fetchall() == [(128, 4)]
