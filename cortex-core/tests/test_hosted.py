"""Postgres as hosts offer it: behind a pooler, over TLS, on a socket, and with a data API."""

from contextlib import suppress

import psycopg
import pytest
import sqlalchemy

from cortex_core.db import pooler
from cortex_core.db.address import standard_url
from cortex_core.db.connection import connect, open_database
from cortex_core.db.migrate import migrate
from cortex_core.errors import SetupError
from cortex_testing.graphs import clerk
from cortex_testing.pgbouncer import PASSWORD, pgbouncer
from cortex_testing.postgres import new_database

API_ROLES = ("anon", "authenticated", "service_role")


@pytest.fixture(scope="module")
def database(postgres_url):
    with new_database(postgres_url) as url:
        yield url


@pytest.fixture(scope="module")
def bouncer(database):
    with pgbouncer(database) as bouncer:
        yield bouncer


def address(bouncer, rest):
    return standard_url(f"postgres://app:{PASSWORD}@localhost:{bouncer.port}/{rest}")


@pytest.mark.parametrize(
    "pasted",
    [
        "postgres://app:{password}@localhost:{port}/session?sslmode=require&channel_binding=prefer",
        "postgresql://app:{password}@localhost:{port}/session?pgbouncer=true&connect_timeout=15",
        "postgresql://app:{password}@localhost:{port}/session?sslmode=verify-full",
        "postgresql://app:{password}@localhost:{port}/session?sslrootcert=system",
        "postgresql://app:{password}@/session?host={sockets}&port={port}",
        "postgresql+pg8000://app:{password}@/session?unix_sock={sockets}/.s.PGSQL.{port}",
        "host={sockets} port={port} user=app password={password} dbname=session",
    ],
)
async def test_every_driver_connects_with_a_pasted_address(bouncer, pasted, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(bouncer.certificate))
    url = standard_url(pasted.format(**vars(bouncer), password=PASSWORD))
    as_dbos_does = sqlalchemy.make_url(url).set(drivername="postgresql+psycopg")
    engine = sqlalchemy.create_engine(as_dbos_does, poolclass=sqlalchemy.NullPool)

    async with open_database(url) as db:
        assert await db.fetchval("SELECT 1") == 1
    with psycopg.connect(url) as conn:
        assert conn.execute("SELECT 1").fetchone() == (1,)
    with engine.connect() as conn:
        assert conn.scalar(sqlalchemy.text("SELECT 1")) == 1


async def test_a_certificate_that_nobody_vouches_for_is_explained(bouncer):
    with pytest.raises(SetupError, match=r"is not trusted .* sslrootcert"):
        await connect(address(bouncer, "session?sslmode=verify-full"))


async def test_a_transaction_pooler_is_refused_with_the_address_to_use(bouncer, monkeypatch):
    monkeypatch.setattr(pooler, "ECHO_SECONDS", 0.5)

    with pytest.raises(SetupError, match=r"transaction pooler.*direct address") as refusal:
        await migrate(address(bouncer, "transaction"))

    assert f"localhost:{bouncer.port}" in str(refusal.value)
    assert PASSWORD not in str(refusal.value)


async def test_cortex_works_through_a_session_pooler_and_a_data_api_sees_nothing(
    database, bouncer, launch, sign_up
):
    roles = ", ".join(API_ROLES)
    with psycopg.connect(database, autocommit=True) as admin:
        for role in API_ROLES:
            with suppress(psycopg.errors.DuplicateObject, psycopg.errors.UniqueViolation):
                admin.execute(f"CREATE ROLE {role}")
        admin.execute(f"CREATE SCHEMA extensions; GRANT USAGE ON SCHEMA public TO {roles}")
        # Supabase grants these in `public`. Here they hold everywhere, which is worse.
        for things in ("SCHEMAS", "TABLES", "FUNCTIONS", "SEQUENCES"):
            admin.execute(f"ALTER DEFAULT PRIVILEGES GRANT ALL ON {things} TO {roles}")
        pasted = f"postgres://app:{PASSWORD}@localhost:{bouncer.port}/session?sslmode=require"
        maya = await sign_up(launch(DATABASE_URL=f"{pasted}&pgbouncer=true"))
        canvas = await maya.create_canvas(clerk())

        run = await maya.run(canvas, "Odile keeps bees.")

        assert run.last["type"] == "EXECUTION_COMPLETE"
        assert "Odile keeps bees." in await maya.memories(canvas)
        in_public = """
            SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace
            UNION SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace"""
        assert admin.execute(in_public).fetchall() == []
        relations = admin.execute(
            """
            SELECT table_schema || '.' || table_name FROM information_schema.tables
            WHERE table_schema NOT IN ('pg_catalog', 'information_schema')"""
        ).fetchall()
        assert {("cortex.users",), ("cortex.run_access",), ("dbos.workflow_status",)} < {*relations}
        for role in API_ROLES:
            admin.execute(f"SET ROLE {role}")
            for source in [*(name for (name,) in relations), "dbos.enqueue_workflow('a', 'b')"]:
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    admin.execute(f"SELECT FROM {source}")
