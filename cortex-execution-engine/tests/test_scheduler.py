"""Seeded properties of the scheduler, on random graphs whose steps end in random order."""

import asyncio
from random import Random

import pytest

from cortex_engine.worker.attempt.scheduler import News, run_steps

SEEDS = range(100)


def random_order(random):
    names = [f"n{number}" for number in range(random.randint(1, 30))]
    density = random.choice([0.05, 0.2, 0.6])
    pairs = [
        (name, [earlier for earlier in names[:place] if random.random() < density])
        for place, name in enumerate(names)
    ]
    random.shuffle(pairs)
    return dict(pairs)


async def quiet():
    for _ in range(100):  # More turns of the loop than the longest chain of settled steps.
        await asyncio.sleep(0)


async def drive(after, random, settled=frozenset(), postponed=frozenset(), most=None):
    """End running steps one at a time, checking that exactly the ready ones are running."""
    running, started, finished, left = {}, [], set(settled), set()

    async def perform(path):
        started.append(path)
        running[path] = asyncio.Event()
        await running[path].wait()
        return path not in postponed

    scheduler = asyncio.create_task(run_steps(after, settled, perform, News()))
    while most is None or len(finished) < most:
        await quiet()
        ready = {path for path, before in after.items() if finished.issuperset(before)}
        assert set(running) == ready - finished - left
        if not running:
            assert scheduler.done()
            assert await scheduler == (finished >= after.keys())
            break
        path = random.choice(sorted(running))
        running.pop(path).set()
        (left if path in postponed else finished).add(path)
    scheduler.cancel()
    await asyncio.wait([scheduler])
    return started, finished


@pytest.mark.parametrize("seed", SEEDS)
async def test_each_step_runs_once_and_as_soon_as_its_own_inputs_settle(seed):
    random = Random(seed)
    after = random_order(random)

    started, _ = await drive(after, random)

    assert sorted(started) == sorted(after)


@pytest.mark.parametrize("seed", SEEDS)
async def test_resuming_runs_exactly_what_had_not_finished(seed):
    random = Random(seed)
    after = random_order(random)
    _, checkpointed = await drive(after, random, most=random.randint(0, len(after)))

    started, _ = await drive(after, random, settled=checkpointed)

    assert sorted(started) == sorted(after.keys() - checkpointed)


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_postponed_step_holds_back_only_what_follows_it(seed):
    random = Random(seed)
    after = random_order(random)
    postponed = {path for path in after if random.random() < 0.15}

    def held(path):
        return any(before in postponed or held(before) for before in after[path])

    started, _ = await drive(after, random, postponed=postponed)

    assert set(started) == {path for path in after if not held(path)}


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_waiting_step_goes_on_at_news_while_other_work_runs(seed):
    random = Random(seed)
    after = random_order(random)
    undecided = {path for path in after if random.random() < 0.3}
    news, slow, finished = News(), asyncio.Event(), []

    async def perform(path):
        if path == "slow":
            await slow.wait()
        waits = path in undecided
        for _ in range(random.randrange(3)):  # News may come between looking and answering.
            await asyncio.sleep(0)
        if not waits:
            finished.append(path)
        return not waits

    scheduler = asyncio.create_task(run_steps({**after, "slow": []}, set(), perform, news))
    for path in random.sample(sorted(undecided), len(undecided)):
        for _ in range(random.randrange(6)):
            await asyncio.sleep(0)
        undecided.remove(path)
        news.ring()
    await quiet()
    await quiet()

    assert sorted(finished) == sorted(after)
    slow.set()
    assert await scheduler


async def test_a_fault_in_one_step_stops_the_others_and_is_raised_as_it_is():
    stopped = []

    async def perform(path):
        if path == "faulty":
            raise KeyError(path)
        try:
            await asyncio.Event().wait()
        finally:
            stopped.append(path)

    with pytest.raises(KeyError):
        await run_steps({"slow": [], "faulty": [], "later": ["faulty"]}, set(), perform, News())

    assert stopped == ["slow"]
