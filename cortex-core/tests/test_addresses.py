"""Connection strings as hosts' dashboards and guides write them."""

import pytest
from psycopg.conninfo import conninfo_to_dict

from cortex_core.db.address import standard_url
from cortex_core.errors import SetupError
from cortex_core.settings import load_settings

NEON = "ep-cool-sun-a1b2c3.eu-central-1.aws.neon.tech"
NEON_POOLED = NEON.replace("a1b2c3", "a1b2c3-pooler")
SUPABASE = "aws-0-eu-west-2.pooler.supabase.com"
SOCKETS = "/cloudsql/shop:europe-west1:main"
ME = {"user": "me", "password": "pw", "dbname": "db"}
SECURE = {"sslmode": "require"}


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        (
            f"psql 'postgresql://me:pw@{NEON_POOLED}/db?sslmode=require&channel_binding=require'\n",
            {**SECURE, "host": NEON, "channel_binding": "require"},
        ),
        (
            f"postgres://me:pw@{NEON_POOLED}/db?options=endpoint%3Dep-cool-sun-a1b2c3-pooler",
            {"host": NEON, "options": "endpoint=ep-cool-sun-a1b2c3"},
        ),
        (
            f"jdbc:postgresql://{NEON}/db?user=me&password=pw&sslmode=require",
            {**SECURE, "host": NEON},
        ),
        (
            f'"postgres://me.abc:pw@{SUPABASE}:6543/db?pgbouncer=true&connection_limit=1"',
            {"user": "me.abc", "host": SUPABASE, "port": "5432"},
        ),
        (
            "postgres://me:pw@db.abc.supabase.co:6543/db?sslmode=require&supa=base-pooler.x",
            {**SECURE, "host": "db.abc.supabase.co", "port": "5432"},
        ),
        (f"postgresql://me:pw@/db?host={SOCKETS}", {"host": SOCKETS}),
        (f"postgresql://me:pw@localhost/db?host={SOCKETS}&schema=public", {"host": SOCKETS}),
        (
            f"postgresql+pg8000://me:pw@/db?unix_sock={SOCKETS}/.s.PGSQL.5432",
            {"host": SOCKETS, "port": "5432"},
        ),
        (f"host={SOCKETS} user=me password='p w' dbname=db", {"host": SOCKETS, "password": "p w"}),
        ("postgresql://h/db?user=me@x.iam&password=pw", {"host": "h", "user": "me@x.iam"}),
        (
            "postgresql+asyncpg://me:pw@[::1]:6543/db?ssl=true",
            {**SECURE, "host": "::1", "port": "6543"},
        ),
        ("postgresql://me:pw@a,b:5433/db", {"host": "a,b", "port": "5432,5433"}),
        ("postgresql://me:pw@my-pooler.example", {"host": "my-pooler.example", "dbname": "me"}),
    ],
)
def test_a_pasted_address_means_what_its_host_meant(pasted, meant):
    url = standard_url(pasted)

    assert conninfo_to_dict(url) == ME | meant
    assert standard_url(url) == url


@pytest.mark.parametrize("password", ["a@b", "a/b#c", "12?x=y", "12/ab", "100%", "a:b+c d", "[é]"])
def test_a_password_needs_no_encoding(password):
    url = standard_url(f"postgresql://me:{password}@host:5432/db?sslmode=require")

    assert conninfo_to_dict(url) == ME | SECURE | {
        "password": password,
        "host": "host",
        "port": "5432",
    }


@pytest.mark.parametrize(
    ("pasted", "cure"),
    [
        ("postgresql://hunter2:[YOUR-PASSWORD]@host/db", "in place of the dashboard's placeholder"),
        ("mysql://me:hunter2@host/db", "write it like postgresql://"),
        ("postgresql://me:hunter2@host:port/db", "write it like postgresql://"),
        ("postgresql://me:hunter2@host:99999/db", "write it like postgresql://"),
        ("host=x password='hunter2", "write it like postgresql://"),
        ("postgresql://me:hunter2@host/db?colour=red", "an option that postgres does not know"),
    ],
)
def test_a_bad_address_is_explained_without_quoting_it(monkeypatch, pasted, cure):
    monkeypatch.setenv("DATABASE_URL", pasted)

    with pytest.raises(SetupError, match=f"DATABASE_URL: .*{cure}") as refusal:
        load_settings()

    assert "hunter2" not in str(refusal.value)
