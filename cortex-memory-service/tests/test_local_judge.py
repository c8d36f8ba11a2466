"""The pairs here are model-labelled."""

from cortex_core.settings import Settings
from cortex_memory.conflicts import nli
from cortex_testing.memory import Pool, agent

CLASHES = [
    ("Kenji wants paper invoices.", "Kenji does not want paper invoices."),
    ("Ravi lives in Tartu.", "Ravi lives in Lisbon."),
    ("Ravi lives in Tartu.", "Ravi moved to Porto."),
    ("The warranty lasts 12 months.", "The warranty lasts 24 months."),
    ("Ines likes coriander.", "Ines hates coriander."),
    ("Odile is head baker at Fernhollow.", "Bram is head baker at Fernhollow."),
    ("Tove's seat is B14.", "Tove's seat is C22."),
    ("Priya paid $49 for order A-1042.", "Priya paid $94 for order A-1042."),
    ("Lena is vegetarian.", "Lena eats steak every week."),
    ("Elsa likes early meetings.", "Elsa dislikes meetings early in the day."),
    ("Bruno is billed monthly.", "Bruno is billed annually."),
    ("Ada Voss cancelled her plan.", "Ms Voss still has an active plan."),
    ("The team indents with tabs in Python.", "The team indents with spaces in Python."),
]
COMPATIBLE = [
    ("Ravi lives in Tartu.", "Ravi owns a canoe."),
    ("Ravi lives in Tartu.", "Mirela lives in Lisbon."),
    ("Order 4417 shipped on Monday.", "Order 4418 shipped on Friday."),
    ("Priya paid $49 for order A-1042.", "Priya paid $15 for order A-2077."),
    ("Noor lives in Leeds.", "Noor works at Brightwell."),
    ("Ines speaks Polish.", "Ines speaks Dutch."),
    ("Anneke grows tomatoes.", "Anneke grows beans."),
    ("Jesse's birthday is on 9 February.", "The user's birthday is on 23 July."),
    ("Bestellung 4410 wurde versandt.", "Bestellung 4522 wurde storniert."),
    ("Ines has a cat.", "Ines has a dog."),
    ("Mei's home phone is 555-0101.", "Mei's work phone is 555-0177."),
    ("Ravi lives in Estonia.", "Ravi lives in a flat in Estonia."),
    ("Odile is head baker at Fernhollow.", "Odile runs Fernhollow's newsletter."),
    ("Odile is head baker at Fernhollow.", "Bram is head baker at Larkmoor."),
    ("Odile runs Fernhollow's newsletter.", "Bram is head baker at Larkmoor."),
]
SAME = [
    ("Refunds take five days.", "A refund takes 5 days."),
    ("Tove is employed by Halden Marine.", "Tove works for Halden Marine."),
]


async def outcome(memory, a, b):
    pool, writer = Pool(memory), agent()
    await pool.seed(a)
    await pool.remember(b, writer=writer)
    verdicts = await memory.verdicts(writer.execution_id, 120)
    return await pool.count(), len(verdicts.conflicts), verdicts.pending


async def test_clashes_are_found(memory):
    assert [pair for pair in CLASHES if await outcome(memory, *pair) != (2, 1, 0)] == []


async def test_other_people_things_and_values_raise_no_alarm(memory):
    assert [pair for pair in COMPATIBLE if await outcome(memory, *pair) != (2, 0, 0)] == []


async def test_paraphrases_become_one_memory(memory):
    assert [pair for pair in SAME if await outcome(memory, *pair) != (1, 0, 0)] == []


async def test_the_model_leaves_memory_when_idle_and_comes_back(monkeypatch):
    monkeypatch.setattr(nli, "IDLE_SECONDS", -1)
    model = nli.Nli(Settings().cache, lambda _: None)
    pair = ("A man is eating pizza.", "A man eats something.")
    try:
        [before] = await model.infer([pair])
        process = model._process
        await model.stop_if_idle()

        assert process.returncode is not None
        assert await model.infer([pair]) == [before]
        assert before.entailment > 0.9
    finally:
        await model.stop()
