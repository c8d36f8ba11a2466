"""Corrections, erasure, undo, time and export reach the words as well as the facts."""

from datetime import UTC, datetime

import pytest

from cortex_memory.message_models import NewMessage
from cortex_memory.models import SubjectPool
from cortex_memory.transfer import message_records
from cortex_testing.memory import PERSON, Pool, agent, tables_with, texts

BEES, CANOE, SECRET = "Anouk keeps bees.", "Ravi owns a canoe.", "Noor takes Zyxby daily."
DENVER, SEATTLE = "Noor lives in Denver.", "Noor lives in Seattle."


def on(month, day=1):
    return datetime(2026, month, day, tzinfo=UTC)


def said_on(month, text):
    return NewMessage(role="user", content=text, at=on(month))


async def fact_about(pool, word):
    return (await pool.listed(query=word, status="any"))[0]


@pytest.mark.parametrize("change", [{"status": "retired"}, {"text": "Anouk keeps ants."}])
async def test_a_corrected_facts_sentence_is_left_out_of_every_copy(pool, private, change):
    await pool.remember(f"{BEES} {CANOE}", scopes=[pool.scope, private.scope])
    await pool.tell(BEES, learn=False)

    await pool.edit(await fact_about(pool, "bees"), **change)

    for holder in (pool, private):
        assert await holder.words("bees and canoe") == [f"[…] {CANOE}"]
    record = (await pool.messages())[-1]
    assert (record.text, [s.outdated for s in record.sentences]) == (
        f"{BEES} {CANOE}",
        [True, False],
    )


async def test_restoring_a_fact_restores_its_words(pool):
    await pool.remember(BEES)
    [fact] = await pool.listed()
    await pool.edit(fact, status="retired")
    assert await pool.recall("bees") == []

    await pool.edit(fact, status="active")

    assert await pool.words("bees") == [BEES]


async def test_erasing_a_fact_erases_each_sentence_that_stated_it(pool, private, memory, sql):
    await pool.remember(f"{SECRET} {CANOE}", f"So {SECRET}", scopes=[pool.scope, private.scope])
    await pool.remember(SECRET)
    await pool.tell(SECRET, learn=False)
    await pool.recall("Zyxby")

    await memory.erase([(await fact_about(pool, "Zyxby")).id])

    assert tables_with(sql, "Zyxby") == set()
    assert await pool.words("Zyxby canoe") == [f"[erased] {CANOE}"]


async def test_erasing_a_message_takes_the_facts_that_rest_on_it_alone(pool, private, memory, sql):
    await pool.remember(CANOE)
    await pool.remember(f"{SECRET} {CANOE}", scopes=[pool.scope, private.scope])

    await memory.erase_message((await pool.messages())[0].id)

    assert tables_with(sql, "Zyxby") == set()
    assert texts(await pool.listed()) == texts(await pool.messages()) == [CANOE]


async def test_erasing_a_message_takes_its_wording_of_a_fact_that_stays(pool, memory, models, sql):
    models.judge_with("same")
    await pool.remember("Noor takes a pill daily.")
    await pool.remember("Noor takes a Zyxby pill daily.")

    await memory.erase_message((await pool.messages())[0].id)

    assert tables_with(sql, "Zyxby") == set()
    assert texts(await pool.listed()) == ["Noor takes a pill daily."]


@pytest.mark.parametrize("erased", ["fact", "message", "subject", "pool"])
async def test_erasing_cancels_the_extraction_under_way(pool, memory, models, sql, erased):
    fact = (await pool.add(SECRET, subject="noor")).memory
    writer, checking = agent(), models.hold("support")
    await pool.turn(SECRET, writer=writer, subject="noor")
    await checking.reached.wait()

    if erased == "subject":
        await memory.erase_subject([SubjectPool(pool=pool.scope)], "noor")
    elif erased == "pool":
        await memory.erase_pool(pool.scope.owner_id, pool.scope.pool_id)
    else:
        if erased == "message":
            await memory.erase_message((await pool.messages())[0].id)
        await memory.erase([fact.id])
    checking.open.set()
    await pool.remember(BEES, writer=writer)  # Read after what was under way.

    assert tables_with(sql, "Zyxby") == set()
    assert texts(await pool.listed()) == [BEES]


@pytest.mark.parametrize("under_way", [True, False])
async def test_undoing_a_run_withdraws_its_words_and_what_they_would_give(pool, models, under_way):
    writer, reading = agent(), models.hold("stated")
    run = await pool.turn(BEES, writer=writer)
    await reading.reached.wait()
    if not under_way:
        reading.open.set()
        await pool.judged()
    assert await pool.words("bees") == [BEES]

    await pool.memory.undo_run(run, PERSON)
    reading.open.set()
    await pool.remember("Is that all?", writer=writer)

    assert (await pool.recall("bees"), await pool.listed()) == ([], [])


async def test_as_of_gives_what_held_then_and_known_at_what_was_believed(pool, models, sql):
    def now():
        return sql("SELECT clock_timestamp()").fetchone()[0]

    models.judge_with("update")
    moments = [now()]
    for month, text in ((1, DENVER), (6, SEATTLE)):
        await pool.tell(said_on(month, text))
        await pool.judged()
        moments.append(now())
    await pool.edit(await fact_about(pool, "Seattle"), text="Noor lives near Seattle.")

    [then] = await pool.listed(as_of=on(3))
    assert (then.text, then.valid_from, then.valid_to) == (DENVER, on(1), on(6))
    assert texts(await pool.listed(as_of=on(7))) == ["Noor lives near Seattle."]
    assert texts(await pool.recall("Where does Noor live?", as_of=on(3))) == [DENVER, DENVER]
    believed = [texts(await pool.listed(known_at=moment)) for moment in moments]
    assert believed == [[], [DENVER], [SEATTLE]]
    assert texts(await pool.listed(as_of=on(7), known_at=moments[1])) == [DENVER]


async def test_an_export_brings_messages_back_with_their_quotes(pool, memory, monkeypatch):
    monkeypatch.setattr(message_records, "PAGE", 2)
    long = "Is it still raining over the northern hills today? " * 30 + SECRET
    await pool.tell(said_on(1, f"{BEES} {CANOE}"), said_on(2, long), time_zone="Asia/Tokyo")
    await pool.judged()
    await pool.edit(await fact_about(pool, "bees"), text="Anouk keeps ants.")
    records, copy = await pool.export(), Pool(memory)

    assert (await copy.load(*records)).rejected == []

    def shown(messages):
        return [
            (it.text, it.at, it.time_zone, [(len(s.fact_ids), s.outdated) for s in it.sentences])
            for it in messages
        ]

    assert shown(await copy.messages()) == shown(await pool.messages())
    assert (await copy.words("bees and canoe"))[0] == f"[…] {CANOE}"
    assert [(await it.load(*records)).added for it in (pool, copy)] == [0, 0]


async def test_an_export_of_one_subject_holds_nobody_elses(pool):
    for subject, text in (("anouk", BEES), ("ravi", CANOE), (None, DENVER)):
        await pool.remember(text, subject=subject)

    records = await pool.export("ravi")

    assert [(record.kind, record.text) for record in records] == [
        ("fact", CANOE),
        ("message", CANOE),
    ]
