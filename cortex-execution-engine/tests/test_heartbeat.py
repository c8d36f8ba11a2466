"""When a worker may take another for dead, and what a run's clock leaves out."""

import pytest
import sqlalchemy
from dbos import _sys_db

from cortex_core import outages
from cortex_core.db.connection import open_database
from cortex_core.errors import Away
from cortex_engine.worker import heartbeat as heartbeat_module
from cortex_engine.worker.attempt import clock as clock_module
from cortex_engine.worker.attempt.clock import WorkClock
from cortex_engine.worker.heartbeat import Heartbeat
from cortex_engine.worker.queue import dbos_backoff as backoff_module
from cortex_engine.worker.queue.dbos_backoff import ShortBackoff


class Time:
    now = 1.0


@pytest.fixture
def time(monkeypatch):
    time = Time()
    for module in (clock_module, heartbeat_module, outages):
        monkeypatch.setattr(module, "monotonic", lambda: time.now)
    monkeypatch.setattr(outages, "LONGEST_RETRY_SECONDS", 0.001)
    return time


async def test_silence_counts_only_while_the_judge_gets_through(database_url, time):
    async with open_database(database_url) as db:
        await db.execute("INSERT INTO cortex.workers VALUES ('dead', now() - interval '1 hour')")
        judge, slow = (Heartbeat(db, name, timeout=15) for name in ("judge", "slow"))

        async def after(*gaps):
            for gap in gaps:
                time.now += gap
                await judge.beat()
            return {row["id"] for row in await db.fetch("SELECT id FROM cortex.workers")}

        assert await after(5, 5, 5) == {"judge", "dead"}
        await slow.beat()
        assert await after(1, 60) == {"judge", "dead", "slow"}  # It was frozen itself, or cut off.
        assert await after(5) == {"judge", "slow"}  # The count went on from where it was.
        assert await after(5, 5) == {"judge", "slow"}
        await slow.beat()
        assert await after(5, 5, 5) == {"judge", "slow"}


def test_dbos_does_not_back_off_for_long_and_gives_up_at_a_stop(monkeypatch):
    monkeypatch.setattr(_sys_db, "time", _sys_db.time)
    monkeypatch.setattr(backoff_module, "LONGEST_RETRY_SECONDS", 0.001)
    backoff, tries = ShortBackoff(), []

    @_sys_db.db_retry(initial_backoff=3_600)
    def statement():
        tries.append(True)
        if len(tries) == 3:
            backoff.give_up()
        raise sqlalchemy.exc.TimeoutError

    with pytest.raises(ConnectionError):
        statement()
    assert len(tries) == 3


async def test_waiting_for_memory_is_off_the_clock_and_has_an_end(time):
    clock = WorkClock(limit=120, spent=0)
    wait = outages.OutageWait(100, while_waiting=clock.paused_from_now)
    tries = 0

    async def answers_on_try(number):
        nonlocal tries
        tries += 1
        time.now += 10
        if tries < number:
            raise Away
        return "answer"

    with clock.working("agent"):
        assert await wait(lambda: answers_on_try(1)) == "answer"
        assert await wait(lambda: answers_on_try(9)) == "answer"
        assert clock.spent == 10
        for tries_made in (20, 21):  # The second call does not wait all over again.
            with pytest.raises(Away):
                await wait(lambda: answers_on_try(1_000))
            assert tries == tries_made


async def test_postgres_is_told_to_end_the_transaction_of_a_frozen_process(database_url):
    async with open_database(database_url) as db:
        assert await db.fetchval("SHOW idle_in_transaction_session_timeout") == "10s"
