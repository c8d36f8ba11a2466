"""What a run costs Postgres. No test: `pytest -s tests/split/measure_postgres.py` prints it."""

import asyncio
from collections import Counter
from contextlib import suppress
from time import monotonic

import psutil
import psycopg
import pytest

from cortex_testing.graphs import graph
from cortex_testing.model import Say

RUNS, AT_ONCE = 400, 20
WORDS, WORDS_A_SECOND = 100, 250
POOL = {"access": "read_write"}
WORKLOADS = {
    "empty": graph("start out"),
    "three agents": graph("start agent1 agent2 agent3 out"),
    "three agents with memory": graph(
        "start agent1 agent2 agent3 out", memory={f"agent{n}": POOL for n in (1, 2, 3)}
    ),
}
COUNTS = """
    SELECT (SELECT sum(calls) FROM pg_stat_statements) AS statements,
        (SELECT sum(calls) FROM pg_stat_statements WHERE query LIKE '%pg_notify%') AS notifying,
        pg_current_xact_id()::text::bigint AS writing_commits,
        (SELECT count(*) FROM cortex.events) AS events,
        (SELECT count(*) FROM cortex.events WHERE body ->> 'type' = 'AGENT_THINKING') AS tokens,
        (SELECT count(*) FROM cortex.checkpoints) AS checkpoints,
        pg_database_size(current_database()) AS stored_bytes,
        pg_current_wal_lsn() - '0/0' AS wal_bytes
"""
COMMIT_SECONDS, COMMITTERS = 3, 16


def cpu_ms(processes):
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += 1_000 * sum(process.cpu_times()[:4])
    return total


def reading(cluster, postgres):
    with psycopg.connect(postgres.url, row_factory=psycopg.rows.dict_row) as conn:
        counts = {name: float(n or 0) for name, n in conn.execute(COUNTS).fetchone().items()}
    for service in cluster.services:
        counts[f"{service.kind}_cpu_ms"] = cpu_ms([psutil.Process(service.process.pid)])
    return Counter(counts, postgres_cpu_ms=cpu_ms(postgres.processes))


async def drive(people, drawn, runs):
    numbers = iter(range(runs))

    async def keep_running(person):
        canvas = await person.create_canvas(drawn)
        for n in numbers:
            run = await person.run(canvas, f"Customer C{n} lives in Lisbon.", subject=f"C{n}")
            assert run.last["type"] == "EXECUTION_COMPLETE"

    await asyncio.gather(*map(keep_running, people))


async def commits_a_second(url, notify):
    loop = f"""
        DO $$ DECLARE stop timestamptz := clock_timestamp() + interval '{COMMIT_SECONDS} s'; BEGIN
            WHILE clock_timestamp() < stop LOOP
                INSERT INTO ticks DEFAULT VALUES;
                IF {notify} THEN PERFORM pg_notify('elsewhere', 'tick'); END IF;
                COMMIT;
            END LOOP;
        END $$
    """

    async def commit():
        async with await psycopg.AsyncConnection.connect(url, autocommit=True) as conn:
            await conn.execute(loop)

    with psycopg.connect(url, autocommit=True) as conn:
        conn.execute("DROP TABLE IF EXISTS ticks; CREATE TABLE ticks ()")
        await asyncio.gather(*(commit() for _ in range(COMMITTERS)))
        return conn.execute("SELECT count(*) FROM ticks").fetchone()[0] / COMMIT_SECONDS


@pytest.mark.timeout(1_200)
async def test_measure(unstarted, postgres, model, sign_up):
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        conn.execute("ALTER SYSTEM SET shared_preload_libraries = 'pg_stat_statements'")
        conn.execute("CREATE EXTENSION pg_stat_statements")
    await postgres.restart(crash=False)
    for notify in (False, True):
        rate = await commits_a_second(postgres.url, notify)
        print(f"\n{COMMITTERS} connections, NOTIFY {notify}: {rate:.0f} commits a second", end="")

    cluster = unstarted.start()
    model.script(agent=Say("why " * (WORDS - 1) + "not?", word_seconds=1 / WORDS_A_SECOND))
    people = [await sign_up(cluster.apis[0], quickly=True) for _ in range(AT_ONCE)]
    for name, drawn in WORKLOADS.items():
        await drive(people, drawn, 2 * AT_ONCE)
        before, began = reading(cluster, postgres), monotonic()
        await drive(people, drawn, RUNS)
        seconds, after = monotonic() - began, reading(cluster, postgres)
        print(f"\n{name}: {RUNS / seconds:.1f} runs a second; for each run:")
        print({what: round((after[what] - before[what]) / RUNS, 1) for what in after})
    query = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
    print("Connections:", cluster.apis[0].sql(query)[0][0], "; load:", psutil.getloadavg())
    for service in cluster.services:
        print(service.kind, psutil.Process(service.process.pid).memory_info().rss // 10**6, "MB")
