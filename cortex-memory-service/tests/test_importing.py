"""Importing in bulk, and what a file cannot do. The round trip is in `test_invariants.py`."""

from datetime import UTC, datetime
from uuid import uuid4

from cortex_memory.conflicts.gate import MAX_NEIGHBOURS
from cortex_memory.records import Record
from cortex_memory.reports import Change
from cortex_memory.store.conflict_checks import BATCH
from cortex_memory.transfer import exporter
from cortex_testing.memory import PATIENCE, PERSON, Pool, texts

MONDAY = "Marisol's delivery day is Monday."
THURSDAY = "Marisol's delivery day is now Thursday."


def on(day, text):
    return Record(text=text, created_at=datetime(2026, 3, day, tzinfo=UTC))


async def test_an_import_is_searchable_at_once_and_lets_runs_be_checked_first(pool, memory, models):
    models.judge_with(
        lambda a, b: "contradiction" if "Marisol" in a and "Marisol" in b else "compatible"
    )
    judge = models.hold("judge")
    shelves = [Record(text=f"Shelf {n} holds part P{n}.") for n in range(40)]
    await pool.load(*shelves, on(1, MONDAY), on(2, THURSDAY))
    await judge.reached.wait()
    assert texts(await pool.recall("P17", limit=1)) == ["Shelf 17 holds part P17."]

    other = Pool(memory)
    await other.seed(MONDAY)
    run = await other.run(models, THURSDAY, wait=False)
    judge.open.set()

    assert len((await memory.learned(run, PATIENCE)).conflicts) == 1
    await pool.judged()
    assert [THURSDAY] in [[pair["b"] for pair in batch] for batch in models.batches[:-2]]
    assert [(c.a.text, c.b.text) for c in await pool.conflicts()] == [(MONDAY, THURSDAY)]
    assert len(models.batches) < 2 * len(shelves) * MAX_NEIGHBOURS / BATCH + 3


async def test_an_old_file_changes_nothing_but_a_later_date_brings_a_fact_back(pool, models):
    models.judge_with("update")
    rows = [on(1, MONDAY), Record(text="Anouk keeps bees.", subject="anouk"), on(2, THURSDAY)]
    await pool.load(rows[0], rows[2])
    await pool.judged()
    models.judge_with("compatible")
    await pool.load(*rows)
    await pool.judged()
    before = await pool.export()

    assert (await pool.load(*rows)).added == 0
    assert await pool.export() == before

    models.judge_with("update")
    await pool.load(on(3, MONDAY))
    await pool.judged()
    assert texts(await pool.recall("Marisol")) == [MONDAY]


async def test_a_record_that_cannot_be_stored_is_rejected_alone(pool):
    textless = Change(event="retired", at=datetime.now(UTC), version=1)

    result = await pool.load(
        Record(text=MONDAY, agent_id="*"),
        Record(text=MONDAY, history=[textless]),
        Record(text=MONDAY, created_at=datetime(1, 1, 1, tzinfo=UTC)),
        Record(text=MONDAY),
    )

    assert result.added == 1
    for index, cause in enumerate(["agent's id", "history", "date"]):
        assert (result.rejected[index].index, cause in result.rejected[index].reason) == (
            index,
            True,
        )


async def test_ids_in_a_file_reach_nothing_outside_the_pool_it_goes_into(pool, memory, models):
    models.judge_with("update")
    await pool.run(models, MONDAY)
    run = await pool.run(models, THURSDAY)
    theirs = old, new, *_ = await pool.export()
    did = await memory.run_memory(run)
    other = Pool(memory)

    await other.load(old, new.model_copy(update={"id": uuid4(), "predecessor_ids": []}))

    copies = await other.listed(status="any")
    assert {copy.id for copy in copies}.isdisjoint({old.id, new.id})
    assert (await other.lineage(copies[1])).successor is None
    assert await other.conflicts(resolved=True) == []
    assert (await pool.export(), await memory.run_memory(run)) == (theirs, did)
    await memory.undo_run(run, PERSON)
    assert await other.listed(status="any") == copies


async def test_a_file_cannot_set_two_subjects_against_each_other(pool, memory, models):
    models.judge_with("contradiction")
    for fact in (MONDAY, THURSDAY):
        await pool.add(fact, subject="priya")
    old, new = await pool.export()
    other = Pool(memory)

    await other.load(old, new.model_copy(update={"subject": "bram"}))

    assert (await other.count(), await other.conflicts()) == (2, [])


async def test_an_export_keeps_date_order_across_pages_statuses_and_agents(pool, monkeypatch):
    monkeypatch.setattr(exporter, "PAGE", 2)
    records = [
        Record(
            text=f"Locker {day} is free.",
            created_at=datetime(2026, 3, day, tzinfo=UTC),
            status=("active", "retired", "superseded")[day % 3],
            agent_id="clerk" if day % 2 else None,
        )
        for day in range(1, 10)
    ]
    await pool.load(*reversed(records))

    assert texts(await pool.export()) == texts(records)
