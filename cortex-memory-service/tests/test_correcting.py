"""Editing, retiring and erasing."""

from uuid import uuid4

import pytest

from cortex_core.errors import InvalidRequest, NotFound
from cortex_memory.models import Edit, MemoryVersion, SubjectPool
from cortex_memory.records import Record
from cortex_testing.memory import PERSON, Pool, tables_with, texts

BEES = "Anouk keeps bees."
NINE = "The shop opens at nine."
TEN = "The shop opens at ten."


async def test_an_edit_is_embedded_again_and_keeps_the_old_wording_in_history(pool, start):
    memory = (await pool.add(BEES, category="hobby")).memory
    await pool.seed("Refunds take five days.")
    async with start() as replica:
        await Pool(replica, pool.scope).recall("bees")

        edited = await pool.edit(memory, text="Anouk owns a canoe.")

        [best] = await Pool(replica, pool.scope).recall("Who has a boat?", limit=1)
    assert (best.id, best.version, best.category) == (memory.id, 2, "hobby")
    assert best.source == memory.source
    history = [(c.event, c.text, c.by) for c in (await pool.lineage(memory)).history]
    assert history == [("added", BEES, None), ("edited", edited.text, PERSON.name)]


async def test_an_edit_lapses_its_conflicts_and_is_checked_afresh(pool, models):
    models.judge_with(lambda a, b: "compatible" if "ten" in a else "update")
    await pool.seed(NINE)
    [first] = (await pool.add(TEN, subject="priya")).conflicts

    await pool.edit(first.a, text="The shop opens at eight.")
    [second] = await pool.conflicts()
    await pool.edit(first.a, text=TEN)

    assert (second.a.version, await pool.conflicts()) == (2, [])
    assert [c.resolution for c in await pool.conflicts(resolved=True)] == ["lapsed"] * 2


async def test_no_verdict_supersedes_what_a_person_has_just_written(pool, models):
    models.judge_with("update")
    await pool.seed(BEES, TEN)
    [_, older] = await pool.listed()

    await pool.edit(older, text=NINE)

    assert texts(await pool.listed(flag="disputed")) == [TEN, NINE]


async def test_a_bulk_change_is_all_or_nothing(pool, memory):
    await pool.seed(BEES, NINE)
    ids = [held.id for held in await pool.listed()]

    with pytest.raises(NotFound):
        await memory.edit([*ids, uuid4()], Edit(status="retired"), PERSON)
    with pytest.raises(InvalidRequest, match="blank"):
        await memory.edit(ids, Edit(status="retired", text=" "), PERSON)
    assert await pool.count() == 2

    await memory.edit(ids, Edit(status="retired"), PERSON)
    assert await pool.recall("bees") == []


@pytest.mark.parametrize("origin", ["said", "output"])
async def test_no_run_and_no_import_brings_back_what_a_person_retired(pool, origin):
    memory = (await pool.add(BEES)).memory
    await pool.edit(memory, status="retired")

    result = await pool.remember(**{origin: BEES})
    await pool.load(Record(text=BEES))

    assert (result.facts, await pool.recall("bees")) == ([], [])
    assert [remark.kind for remark in result.remarks] == ["repeats_retired"]
    assert [source.kind for source in (await pool.lineage(memory)).sources] == ["person", "agent"]
    assert (await pool.add(BEES)).memory.status == "active"


@pytest.mark.parametrize("change", [{"status": "retired"}, {"text": "Anouk keeps ants."}])
async def test_an_agents_private_copy_follows_a_correction_in_the_pool(pool, private, change):
    both = [pool.scope, private.scope]
    await pool.remember(BEES, scopes=both)
    await private.remember(NINE)

    await pool.edit((await pool.listed())[0], **change)

    assert set(texts(await private.recall("bees, shop"))) == {NINE}


async def test_m8_an_erased_memory_is_in_no_table_and_on_no_replica(
    pool, private, memory, models, start, sql
):
    secret, reworded = "The Zyxby shop opens at nine.", "Zyxby's shop is open from nine."
    models.judge_with(lambda a, b: "same" if "Zyxby" in a and "Zyxby" in b else "contradiction")
    await pool.run(models, secret, scopes=[pool.scope, private.scope])
    [doomed] = await pool.listed()
    await pool.run(models, reworded)
    [conflict] = (await pool.add(TEN)).conflicts
    await pool.edit(doomed, text="The Zyxby shop opens at eight.")
    sql("UPDATE cortex.memory_conflicts SET reason = %s", [f"{secret} is earlier."])

    async with start() as service:
        replica = Pool(service, pool.scope)
        assert len(await replica.facts("Zyxby")) == 2

        await memory.erase([doomed.id])

        assert texts(await replica.recall("Zyxby shop")) == [TEN]
    assert tables_with(sql, "Zyxby") == set()
    wording = await memory.wording([MemoryVersion(id=doomed.id, version=1)], [conflict.id])
    assert (wording.memories, wording.reasons) == ({}, {})


async def test_erasing_a_subject_spares_everybody_else(pool, private, memory, models, sql):
    models.judge_with("contradiction")
    await pool.seed(NINE)
    for subject in ("wanda", "bram"):
        await pool.run(models, TEN, subject=subject, scopes=[pool.scope, private.scope])

    await memory.erase_subject([SubjectPool(pool=pool.scope)], "wanda")

    assert tables_with(sql, "wanda") == set()
    assert texts(await pool.recall("opening time", subject="wanda")) == [NINE]
    assert [conflict.b.subject for conflict in await pool.conflicts()] == ["bram"]
