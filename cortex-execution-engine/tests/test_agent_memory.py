"""What agents read and write, with the real memory service."""

import pytest

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say

LOCKER = "My locker is number 417."
POOL_DETAILS = ("$49", "58213", "5 business days")


def everything_in(run, model):
    """Every prompt, answer and memory text, without the ids and times where digits are chance."""
    texts = [event.get(field, "") for event in run.events for field in ("text", "output")]
    texts += [text for node in run.nodes("MEMORY_READ") for text in run.recalled(node)]
    texts += [text for node in run.nodes("MEMORY_READ") for text in run.heard(node)]
    texts += [event["memory"]["text"] for event in run.of("MEMORY_WRITE")]
    return str([texts, [request.body for request in model.requests]])


async def test_the_demo_knows_the_pools_details_only_with_shared_memory_on(maya, model):
    canvas = await maya.use_demo()

    on = await maya.run(canvas)
    model.reset()
    before = await maya.memories(canvas)
    off = await maya.run(canvas, shared_memory=False)

    assert all(detail in on.last["output"] for detail in POOL_DETAILS)
    assert not any(detail in everything_in(off, model) for detail in POOL_DETAILS)
    assert off.nodes("AGENT_COMPLETE")[-1] == "resolution"
    assert await maya.memories(canvas) == before


async def test_private_notes_do_not_carry_the_pool_into_a_run_without_it(maya, model):
    drawing = graph(
        "start clerk out", memory={"clerk": {}}, config={"clerk": {"private_memory": True}}
    )
    canvas = await maya.create_canvas(drawing)
    await maya.post("/api/memory", pool_id=canvas, text="Odile's order is 58213.")
    model.script(clerk="The parcel for order 58213 left the Tartu depot in van 12.")
    on = await maya.run(canvas, "Where is Odile's order?")
    model.reset()

    off = await maya.run(canvas, "Where is Odile's order?", shared_memory=False)

    assert any(write["memory"]["scope"].endswith("::clerk") for write in on.of("MEMORY_WRITE"))
    assert "58213" not in everything_in(off, model)


async def test_m1_pools_are_separate_for_each_person_and_canvas(maya, noor, model):
    first, second = [await maya.create_canvas(clerk(), "Support") for _ in range(2)]
    theirs = await noor.create_canvas(clerk(), "Support")
    model.script(clerk="Noted.")
    await maya.run(first, LOCKER)

    for person, canvas in [(noor, theirs), (maya, second)]:
        model.reset()
        run = await person.run(canvas, "Which locker is mine?")
        assert "417" not in everything_in(run, model)

    assert "417" in (await maya.run(first, "Which locker is mine?")).last["output"]


async def test_m9_a_run_without_a_subject_is_not_the_demos_customer(maya, model):
    canvas = await maya.use_demo()
    before = await maya.memories(canvas)

    first = await maya.run(canvas, "My card ends in 4417.")

    assert "priya" not in everything_in(first, model).lower()
    assert "5 business days" in everything_in(first, model)
    assert await maya.memories(canvas) == before
    for subject in (None, "bram", "priya"):
        model.reset()
        later = await maya.run(canvas, "Which card do you have for me?", subject=subject)
        assert "4417" not in everything_in(later, model)


async def test_subjects_share_general_memories_and_keep_their_own(maya, model):
    canvas = await maya.create_canvas(clerk())
    await maya.post("/api/memory", pool_id=canvas, text="Lockers are cleared every Friday.")
    model.script(clerk="Noted.")
    await maya.run(canvas, LOCKER, subject="ada")

    known = {
        subject: str((await maya.run(canvas, "Which locker?", subject=subject)).recalled("clerk"))
        for subject in ("ada", "bram", None)
    }

    assert all("Friday" in texts for texts in known.values())
    assert [subject for subject, texts in known.items() if "417" in texts] == ["ada"]


async def test_an_agent_reads_and_writes_only_along_its_edges(maya, model):
    access = {"reader": {"access": "read"}, "writer": {"access": "write"}}
    canvas = await maya.create_canvas(graph("start outsider out", memory=access))
    await maya.post("/api/memory", pool_id=canvas, text="The gate code is 9021.")
    model.script(
        reader="Ravi lives in Tartu.", writer="Anouk keeps bees.", outsider="Kenji owns a canoe."
    )

    run = await maya.run(canvas, "What is the gate code?")

    assert [request.system for request in model.requests if "9021" in request.user] == ["reader"]
    assert run.nodes("MEMORY_WRITE") == ["writer"]
    assert set(await maya.memories(canvas)) == {"The gate code is 9021.", "Anouk keeps bees."}
    summary = run.last["summary"]
    assert (summary["memories_read"], summary["memories_written"]) == (1, 1)


async def test_private_memory_belongs_to_one_agent(maya, model):
    private = {"private_memory": True}
    drawing = graph("start keeper out", "other", config={"keeper": private, "other": private})
    canvas = await maya.create_canvas(drawing)
    model.script(keeper="Anouk keeps bees.", other="Okay.")
    first = await maya.run(canvas, "Who keeps bees?")

    second = await maya.run(canvas, "Who keeps bees?", shared_memory=False)

    assert first.of("MEMORY_WRITE")[0]["memory"]["scope"] == f"{maya.id}::{canvas}::keeper"
    assert (second.recalled("keeper"), second.recalled("other")) == (["Anouk keeps bees."], [])
    assert await maya.memories(canvas) == []


@pytest.mark.parametrize("shared_memory", [True, False])
async def test_an_agent_marked_after_writers_waits_and_gets_their_words_first(
    maya, model, shared_memory
):
    edges = {"slow": {}, "broken": {}, "late": {"after_writers": True}}
    canvas = await maya.create_canvas(graph("start late out", memory=edges))
    await maya.post("/api/memory", pool_id=canvas, text="Refunds take five days.")
    gate = Gate()
    model.script(slow=Say(gate=gate, then="Anouk keeps bees."), broken=Refuse(400), late="Okay.")
    run_id = await maya.start(canvas, "How long do refunds take?", shared_memory=shared_memory)

    await maya.watch(run_id, until=lambda event: event["type"] == "AGENT_ERROR")
    assert not model.asked("late")
    gate.open()
    run = await maya.watch(run_id)

    assert run.heard("late") == (["Anouk keeps bees."] if shared_memory else [])
    assert ("Refunds take five days." in run.recalled("late")) == shared_memory
    assert run.nodes("AGENT_COMPLETE") == ["slow", "late"]


@pytest.mark.parametrize("end", ["error", "cut", "eof"])
async def test_p4_half_an_answer_is_neither_complete_nor_remembered(maya, model, end):
    model.script(clerk=Say("Anouk keeps bees. Ravi lives in", end=end))
    canvas = await maya.create_canvas(clerk())

    run = await maya.run(canvas, "Tell me about them?")

    assert run.of("AGENT_ERROR")[0]["code"] == "incomplete_reply"
    assert not run.of("AGENT_COMPLETE")
    assert run.last["code"] == "failed"
    assert await maya.memories(canvas) == []


async def test_a_contradiction_is_announced_and_later_recalled_as_disputed(maya, model):
    canvas = await maya.create_canvas(clerk())
    await maya.post("/api/memory", pool_id=canvas, text="Kenji wants paper invoices.")
    model.script(clerk="Kenji does not want paper invoices.")

    run = await maya.run(canvas, "How does Kenji want invoices?")

    (event,) = run.of("CONFLICT_DETECTED", "clerk")
    assert event["conflict"]["a"]["text"] == "Kenji wants paper invoices."
    assert event["conflict"]["b"]["text"] == "Kenji does not want paper invoices."
    assert event["conflict"]["reason"]
    assert (run.last["summary"]["conflicts"], run.last["summary"]["checks_pending"]) == (1, 0)
    (listed,) = (await maya.get("/api/conflicts", pool_id=canvas))["items"]
    assert listed["id"] == event["conflict"]["id"]
    await maya.run(canvas, "How does Kenji want invoices?")
    assert model.asked("clerk")[-1].user.count("disputed") == 2


async def test_stored_events_hold_no_copy_of_a_memorys_text(maya, model, server):
    canvas = await maya.create_canvas(clerk())
    await maya.post("/api/memory", pool_id=canvas, text="Anouk keeps bees.")
    model.script(clerk="Okay.")

    run = await maya.run(canvas, "Who keeps insects?")

    assert run.recalled("clerk") == ["Anouk keeps bees."]
    for table in ("events", "checkpoints"):
        rows = server.sql(f"SELECT body FROM cortex.{table} WHERE execution_id = %s", run.id)
        assert rows
        assert "Anouk" not in str(rows)
