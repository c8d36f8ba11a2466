import asyncio
from functools import cache, partial

import psycopg
import pytest

from cortex_core.db.migrate import migrate
from cortex_core.settings import Settings
from cortex_memory import embedder
from cortex_memory.remote.app import create_memory_app
from cortex_memory.remote.client import open_remote_memory
from cortex_memory.service import open_memory
from cortex_testing.memory import Pool, ScriptedMemoryModels
from cortex_testing.postgres import new_database
from cortex_testing.split import KEYS, served

# These run against both forms of the service. The others are about what happens inside it.
CONTRACT = {"test_contract", "test_correcting", "test_dashboard", "test_importing", "test_scopes"}
load = embedder._load


@cache
def load_once(folder):
    """Loading the model, and embedding the categories' examples, take longer than most tests."""
    tokenizer, session = load(folder)
    run, results = session.run, {}

    def remembering(outputs, inputs):
        key = inputs["input_ids"].shape, inputs["input_ids"].tobytes()
        if key not in results:
            results[key] = run(outputs, inputs)
        return results[key]

    session.run = remembering
    return tokenizer, session


@pytest.fixture(scope="session")
def memory_database(postgres_url):
    with new_database(postgres_url) as url:
        asyncio.run(migrate(url))
        yield url


@pytest.fixture
def sql(memory_database):
    """Runs a statement in the memory tests' database, which it first empties."""
    with psycopg.connect(memory_database, autocommit=True) as conn:
        conn.execute("DELETE FROM cortex.memory_scopes")
        yield conn.execute


@pytest.fixture
def models():
    return ScriptedMemoryModels()


@pytest.fixture
def start(memory_database, sql, models, tmp_path, monkeypatch):
    """Opens one more replica of the service."""
    monkeypatch.setattr(embedder, "_load", load_once)
    return partial(open_memory, memory_database, Settings(home=tmp_path), models, lambda _: None)


def pytest_generate_tests(metafunc):
    if "memory" in metafunc.fixturenames and metafunc.definition.path.stem in CONTRACT:
        metafunc.parametrize("form", ["in_process", "over_http"])


@pytest.fixture
def form():
    return "in_process"


@pytest.fixture
async def memory(form, start):
    async with start() as service:
        if form == "in_process":
            yield service
        else:
            app = create_memory_app(service, KEYS)
            async with served(app) as url, open_remote_memory([url], KEYS) as remote:
                yield remote


@pytest.fixture
def pool(memory):
    return Pool(memory)


@pytest.fixture
def private(pool):
    return Pool(pool.memory, pool.scope.model_copy(update={"agent_id": "clerk"}))
