"""What a run did to memory, and taking it back."""

from itertools import permutations

import pytest

from cortex_memory.dashboard import lineage
from cortex_testing.memory import PERSON, agent, texts

BEES = "Anouk keeps bees."
MONDAY = "Marisol's delivery day is Monday."
THURSDAY = "Marisol's delivery day is now Thursday."
SATURDAY = "Marisol's delivery day is now Saturday."


@pytest.fixture
def undo(pool):
    async def undo(run):
        await pool.memory.undo_run(run, PERSON)
        await pool.judged()

    return undo


async def test_a_run_shows_what_it_added_repeated_superseded_and_disputed(pool, models, undo):
    nine, ten = "The shop opens at nine.", "The shop opens at ten."
    relations = {(MONDAY, THURSDAY): "update", (nine, ten): "contradiction"}
    models.judge_with(lambda a, b: relations.get((a, b), "compatible"))
    await pool.seed(BEES, MONDAY, nine)
    before = await pool.listed()

    run = await pool.run(models, BEES, THURSDAY, ten)

    did = await pool.memory.run_memory(run)
    assert [texts(did.added), texts(did.repeated)] == [[THURSDAY, ten], [BEES]]
    assert [texts(did.superseded), [c.b.text for c in did.disputed]] == [[MONDAY], [ten]]

    await undo(run)
    assert (await pool.listed(), await pool.conflicts()) == (before, [])
    assert [source.kind for source in (await pool.lineage(did.repeated[0])).sources] == ["person"]
    assert (did.undone, (await pool.memory.run_memory(run)).undone) == (False, True)

    once = await pool.export()
    await undo(run)
    assert await pool.export() == once


@pytest.mark.parametrize("order", list(permutations(range(3))))
async def test_a_chain_of_updates_unwinds_in_any_order(pool, models, undo, order):
    models.judge_with("update")
    standing = {await pool.run(models, fact): fact for fact in (MONDAY, THURSDAY, SATURDAY)}
    runs = list(standing)

    for place in order:
        await undo(runs[place])
        del standing[runs[place]]

        assert texts(await pool.listed()) == list(standing.values())[-1:]


async def test_what_people_edited_merged_or_kept_stays(pool, models, undo):
    models.judge_with(lambda a, b: "contradiction" if a[:8] == b[:8] else "compatible")
    await pool.seed(MONDAY, "The shop opens at nine.")
    run = await pool.run(models, BEES, THURSDAY, "The shop opens at ten.", "Ravi owns a canoe.")
    hours, day = await pool.conflicts()
    await pool.edit((await pool.listed(query="bees"))[0], text="Anouk keeps ants.")
    await pool.resolve(day, "keep_b")
    await pool.resolve(hours, "merge", "The shop opens late.")

    await undo(run)

    assert set(texts(await pool.listed())) == {
        "Anouk keeps ants.",
        THURSDAY,
        "The shop opens late.",
    }


@pytest.mark.parametrize(("restated", "current"), [(False, MONDAY), (True, THURSDAY)])
async def test_a_pending_verdict_applies_only_if_another_run_said_it_too(
    pool, models, restated, current
):
    models.judge_with("update")
    judge = models.hold("judge")
    await pool.seed(MONDAY)
    run = await pool.run(models, THURSDAY, wait=False)
    await judge.reached.wait()
    if restated:
        await pool.run(models, THURSDAY, wait=False)

    await pool.memory.undo_run(run, PERSON)
    assert (await pool.memory.learned(run, 0)).checks_pending == 0
    judge.open.set()
    await pool.add(BEES)
    await pool.add("Anouk sells the honey of her bees.", subject="anouk")  # Judged after that pair.

    assert texts(await pool.listed(query="Marisol", limit=1)) == [current]
    assert len(await pool.listed(status="superseded")) == restated


async def test_another_run_can_teach_an_undone_fact_again(pool, models, undo):
    await undo(await pool.run(models, BEES))

    await pool.run(models, BEES, origin="output")

    assert texts(await pool.listed()) == [BEES]


async def test_reads_are_paged_and_show_the_wording_that_was_read(pool, monkeypatch):
    monkeypatch.setattr(lineage, "RUNS_A_PAGE", 2)
    memory = (await pool.add(BEES)).memory
    readers = [agent() for _ in range(3)]
    for reader in readers:
        await pool.recall("bees", reader=reader)
    await pool.edit(memory, text="Anouk keeps ants.")

    first = await pool.lineage(memory)
    rest = await pool.memory.lineage(memory.id, first.reads_cursor)

    runs = [read.execution_id for read in first.reads + rest.reads]
    assert (runs, rest.reads_cursor) == ([r.execution_id for r in reversed(readers)], None)
    [clerk] = (await pool.memory.run_memory(runs[0])).read
    assert (clerk.name, texts(clerk.memories)) == ("Clerk", [BEES])
