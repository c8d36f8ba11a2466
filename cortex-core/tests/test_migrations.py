import asyncio
import json
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from cortex_core.db.migrate import PREAMBLE, migrate, migrations, whole_schema
from cortex_core.errors import SetupError
from cortex_testing.postgres import new_database

SCHEMA_FILE = Path(__file__).parents[2] / "supabase_schema.sql"
CATALOG = [
    """SELECT table_name, column_name, udt_name, is_nullable, column_default
       FROM information_schema.columns WHERE table_schema = 'cortex'""",
    "SELECT indexdef FROM pg_indexes WHERE schemaname = 'cortex'",
    """SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
       WHERE connamespace = 'cortex'::regnamespace""",
    "SELECT name FROM cortex.migrations",
]


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as conn:
        cursor = conn.execute(statement)
        return cursor.fetchall() if cursor.description else None


def shape(url):
    return [sorted(execute(url, query), key=str) for query in CATALOG]


def test_the_schema_file_is_current():
    assert SCHEMA_FILE.read_text() == whole_schema(), "Run scripts/generate."


async def test_the_schema_file_builds_the_database_that_migrations_do(postgres_url, database_url):
    with new_database(postgres_url) as from_file:
        # Supabase keeps pgvector in a schema of its own.
        execute(from_file, "CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions")
        execute(from_file, SCHEMA_FILE.read_text())
        built = shape(from_file)
        await migrate(from_file)

        assert built == shape(from_file) == shape(database_url)
        assert execute(from_file, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


async def test_processes_that_start_together_migrate_once(empty_database_url):
    await asyncio.gather(*(migrate(empty_database_url) for _ in range(4)))

    applied = execute(empty_database_url, "SELECT name FROM cortex.migrations ORDER BY name")
    assert applied == [(migration.name,) for migration in migrations()]


async def test_a_database_from_a_newer_cortex_is_refused_untouched(database_url):
    execute(database_url, "INSERT INTO cortex.migrations (name) VALUES ('9999_future')")
    before = shape(database_url)

    with pytest.raises(SetupError, match="newer Cortex"):
        await migrate(database_url)

    assert shape(database_url) == before


async def test_a_server_without_pgvector_is_explained(empty_database_url):
    # The server is shared, so its list of extensions is shadowed in this database alone.
    name = execute(empty_database_url, "SELECT current_database()")[0][0]
    execute(
        empty_database_url,
        f"""
        CREATE VIEW public.pg_available_extensions AS
            SELECT * FROM pg_catalog.pg_available_extensions WHERE name <> 'vector';
        ALTER DATABASE {name} SET search_path = public, pg_catalog
        """,
    )

    with pytest.raises(SetupError, match="no pgvector; install"):
        await migrate(empty_database_url)


async def test_a_user_who_may_not_create_the_extension_is_told_who_can(empty_database_url):
    role = f"plain_{uuid4().hex}"
    execute(empty_database_url, f"CREATE ROLE {role}")
    joiner = "&" if "?" in empty_database_url else "?"

    with pytest.raises(SetupError, match="CREATE EXTENSION vector"):
        await migrate(f"{empty_database_url}{joiner}role={role}")

    execute(empty_database_url, f"DROP ROLE {role}")


def test_settings_that_meant_nothing_in_a_stored_graph_still_do(empty_database_url):
    before = [it for it in migrations() if it.name < "0021"]
    nodes = [
        {"id": "a", "config": {"retry": 3, "prompt": "p"}},
        {"id": "b", "config": {}},
        {"id": "c"},
    ]
    execute(empty_database_url, PREAMBLE + "".join(it.script for it in before))
    execute(
        empty_database_url,
        f"""
        WITH person AS (
            INSERT INTO cortex.users (email, is_admin) VALUES ('a@example.com', true) RETURNING id)
        INSERT INTO cortex.canvases (id, owner_id, name, graph)
        SELECT id, id, 'Old', '{json.dumps({"nodes": nodes})}' FROM person
        """,
    )

    asyncio.run(migrate(empty_database_url))

    nodes[0]["config"] = {"old_retry": 3, "prompt": "p"}
    assert execute(empty_database_url, "SELECT graph FROM cortex.canvases") == [({"nodes": nodes},)]
