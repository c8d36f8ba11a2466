"""One Postgres for the test run, and a database of its own for whoever asks."""

import os
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest

from cortex_core.db.migrate import migrate


@pytest.fixture(scope="session")
def postgres_url():
    return os.environ["CORTEX_TEST_DATABASE_URL"]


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
