"""One Postgres for the test run, and a database of its own for whoever asks."""

import os
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
from anyio.from_thread import start_blocking_portal

from cortex_cli.embedded.cluster import SERVER_SETTINGS
from cortex_cli.embedded.postgres import embedded_postgres
from cortex_core.db.migrate import migrate
from cortex_core.settings import Settings


@pytest.fixture(scope="session")
def postgres_url():
    if url := os.environ.get("CORTEX_TEST_DATABASE_URL"):
        yield url
        return
    # Each test has an event loop of its own, and the server must outlast them all.
    with TemporaryDirectory(prefix="cortex-tests-") as home, start_blocking_portal() as portal:
        postgres = embedded_postgres(Settings(home=home, _env_file=None), lambda progress: None)
        with ExitStack() as running:
            # Nothing has to outlast a power cut, and each new database would wait for the disk.
            with patch.dict(SERVER_SETTINGS, fsync="off"):
                url = running.enter_context(portal.wrap_async_context_manager(postgres))
            yield url


@contextmanager
def new_database(postgres_url):
    name = f"test_{uuid4().hex}"
    with psycopg.connect(postgres_url, autocommit=True) as conn:
        conn.execute(f"CREATE DATABASE {name}")
        try:
            parts = urlsplit(postgres_url)
            yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}".rstrip("?")
        finally:
            conn.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def empty_database_url(postgres_url):
    with new_database(postgres_url) as url:
        yield url


@pytest.fixture
async def database_url(empty_database_url):
    await migrate(empty_database_url)
    return empty_database_url
