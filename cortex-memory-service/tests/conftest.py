import asyncio
from functools import partial

import psycopg
import pytest

from cortex_core.db.migrate import migrate
from cortex_core.settings import Settings
from cortex_memory.service import open_memory
from cortex_testing.memory import Pool, ScriptedMemoryModels
from cortex_testing.postgres import new_database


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
def start(memory_database, sql, models, tmp_path):
    """Opens one more replica of the service."""
    return partial(open_memory, memory_database, Settings(home=tmp_path), models, lambda _: None)


@pytest.fixture
async def memory(start):
    async with start() as service:
        yield service


@pytest.fixture
def pool(memory):
    return Pool(memory)
