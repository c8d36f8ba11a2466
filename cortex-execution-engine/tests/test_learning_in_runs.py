"""A run's words are stored at once, and its facts follow as the memory model allows."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from cortex_testing.graphs import calling, clerk, graph
from cortex_testing.memory import tables_with
from cortex_testing.memory_model import statements
from cortex_testing.model import Gate, Refuse, Say

BEES, CANOE = "Anouk keeps bees.", "Ravi owns a canoe."


async def test_later_agents_are_told_who_said_each_thing(maya, model):
    canvas = await maya.create_canvas(clerk())
    model.script(clerk=[CANOE, "Noted."])
    await maya.run(canvas, "I keep bees.", subject="anouk")

    later = await maya.run(canvas, "Who has bees or a canoe?", subject="anouk")

    prompt = model.asked("clerk")[-1].user
    assert f"- {CANOE} (an agent's unverified claim, " in prompt
    assert f"- {BEES} (Anouk, " in prompt
    assert later.heard("clerk") == ["I keep bees."]


async def test_after_writers_gets_their_words_while_extraction_is_held(maya, model):
    model.memory.claimed = Say(gate=(reading := Gate()), then=BEES)
    model.script(writer=BEES, late="Okay.")
    edges = {"writer": {}, "late": {"after_writers": True}}
    run_id = await maya.start(await maya.create_canvas(graph("start late out", memory=edges)), "Go")

    early = await maya.watch(run_id, until=lambda event: event.get("output") == "Okay.")
    reading.open()
    run = await maya.watch(run_id)

    assert (early.heard("late"), early.of("MEMORY_WRITE")) == ([BEES], [])
    assert run.of("MEMORY_WRITE", "writer")[0]["memory"]["basis"] == "agent"


@pytest.mark.parametrize("learned_first", [True, False])
@pytest.mark.parametrize("asker", ["gate", "tool"])
async def test_rejecting_an_answer_withdraws_its_claims(maya, model, asker, learned_first):
    model.memory.claimed = Say(gate=(reading := Gate()), then=CANOE)
    model.script(clerk=CANOE)
    address = model.origin.replace("127.0.0.1", "localhost")
    post = calling("http_request", method="POST", url=address, body="{{clerk}}")
    drawing = graph(f"start clerk {asker} out", memory={"clerk": {}}, config={"tool": post})
    canvas = await maya.create_canvas(drawing)
    run_id = await maya.start(canvas, BEES)
    approval = await maya.asked(run_id)
    await reading.reached()
    if learned_first:
        reading.open()
        await maya.learned(canvas)
        assert await maya.memories(canvas) == [CANOE, BEES]

    await maya.decide(approval, "reject")
    await maya.watch(run_id)
    reading.open()

    await maya.learned(canvas)
    assert await maya.memories(canvas) == [BEES]
    assert [it["withdrawn"] for it in await maya.messages(canvas)] == [True, False]


async def test_r8_words_have_the_runs_zone_or_the_starters_and_a_retry_keeps_the_day(
    maya, model, server
):
    model.script(clerk=[Refuse(400), "Okay."])
    model.memory.when = "tomorrow, future"
    model.memory.rewrite = lambda case: f"Noor's surgery is on {case.rpartition(' = ')[2]}."
    await maya.status_of("PUT", "/v1/agent/profile/time_zone", value="Asia/Tokyo")
    canvas = await maya.create_canvas(clerk())
    details = {"subject": "noor", "time_zone": "America/Los_Angeles"}
    failed = await maya.run(canvas, "My surgery is tomorrow.", **details)
    evening = datetime(2026, 3, 13, 18, tzinfo=ZoneInfo(details["time_zone"]))
    server.sql("UPDATE cortex.executions SET created_at = %s WHERE id = %s", evening, failed.id)
    await maya.http.delete("/api/memory", params={"pool_id": canvas, "all": True})

    await maya.watch((await maya.post(f"/api/execution/{failed.id}/retry"))["execution_id"])
    await maya.run(canvas, "Is it late?")

    day = evening.date() + timedelta(days=1)
    assert await maya.memories(canvas) == [f"Noor's surgery is on {day}."]
    zones = [it["time_zone"] for it in await maya.messages(canvas) if it["role"] == "user"]
    assert zones == ["Asia/Tokyo", "America/Los_Angeles"]
    unknown = {"canvas_id": canvas, "time_zone": "Mars/Olympus"}
    assert await maya.status_of("POST", "/api/execution/start", **unknown) == 422


async def test_r9_a_run_says_that_it_masked_a_secret(maya, model):
    model.memory.worth, model.memory.secret = "secret", "correcthorse"
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk())

    run = await maya.run(canvas, "We get online with correcthorse.")

    assert [notice["code"] for notice in run.of("NODE_NOTICE", "clerk")] == ["secret_masked"]
    assert "correcthorse" not in str([await maya.messages(canvas), await maya.memories(canvas)])


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (Refuse(400, message="Out of order."), "Out of order"),
        (Refuse(404, "model_not_found"), "scripted-"),
        (Refuse(429, headers={"Retry-After": "60"}), "limit"),
    ],
    ids=["400", "404", "429"],
)
async def test_r11_a_failing_memory_model_is_shown_and_work_resumes(maya, model, refusal, cause):
    model.memory.stated = model.memory.claimed = refusal
    model.script(clerk=CANOE)
    canvas = await maya.create_canvas(clerk())

    run = await maya.run(canvas, BEES)

    assert (run.last["type"], run.last["summary"]["learning_pending"]) == ("EXECUTION_COMPLETE", 2)
    assert cause in run.of("MEMORY_WRITE_FAILED")[0]["message"]
    for path in (f"/api/pools/{canvas}", f"/api/execution/{run.id}/memory"):
        assert cause in (await maya.get(path))["learning_error"]

    model.memory.stated = model.memory.claimed = statements
    await maya.post(f"/api/pools/{canvas}/retry-learning")
    assert (await maya.learned(canvas))["learning_error"] is None
    late = (await maya.get(f"/api/execution/{run.id}/memory"))["added"]
    assert {fact["text"] for fact in late} == {BEES, CANOE}


async def test_a_stopped_run_reports_what_is_pending_and_its_facts_still_come(maya, model):
    model.memory.stated = Say(gate=(reading := Gate()), then=BEES)
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk())
    run_id = await maya.start(canvas, BEES)
    await reading.reached()

    stopped = await maya.post(f"/api/execution/{run_id}/cancel")
    reading.open()
    await maya.learned(canvas)

    assert stopped["summary"]["learning_pending"] == 2
    assert await maya.memories(canvas) == [BEES]


async def test_a_late_fact_is_proposed_and_only_accepted_sentences_enter_the_pool(maya, model):
    model.memory.stated = Refuse(404, "model_not_found")
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk(), org_id=await maya.create_org())
    await maya.status_of("PATCH", f"/api/pools/{canvas}", review=True)
    proposals = f"/api/pools/{canvas}/proposals"
    await maya.run(canvas, f"{BEES} {CANOE} Is Zyxby there?")
    assert (await maya.get(proposals))["items"] == await maya.messages(canvas) == []

    model.memory.stated = statements
    late = (await maya.until(proposals, lambda page: page["items"]))["items"]
    [bees] = [it for it in late if it["memory"]["text"] == BEES]
    await maya.post(proposals, memory_ids=[bees["memory_id"]], decision="accept")

    assert (len(late), len(bees["quotes"])) == (2, 1)
    assert [it["text"] for it in await maya.messages(canvas)] == [f"{BEES} […] […] "]
    assert not {"Zyxby", "canoe"} & set(str(await maya.recall(canvas, "Zyxby canoe")).split())


@pytest.mark.parametrize("erased", ["fact", "message", "subject", "pool"])
async def test_erased_words_are_in_no_event_and_no_stored_prompt(maya, model, server, erased):
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk())
    [message_id] = (await maya.tell(canvas, "I take Zyxby daily.", subject="noor"))["ids"]
    await maya.learned(canvas)
    run = await maya.run(canvas, "What do I take daily?", subject="noor")
    [fact] = run.of("MEMORY_READ")[0]["memories"]
    assert (await maya.steps(run.id))["clerk"]["prompt"]["user"].count("Zyxby") == 2

    path = {
        "fact": f"/{fact['id']}",
        "message": f"/messages/{message_id}",
        "subject": f"?pool_id={canvas}&subject=noor",
        "pool": f"?pool_id={canvas}&all=true",
    }[erased]
    assert (await maya.http.delete(f"/api/memory{path}")).is_success

    for view in ("steps", "events", "memory"):
        assert "Zyxby" not in (await maya.http.get(f"/api/execution/{run.id}/{view}")).text
    assert tables_with(server.sql, "take Zyxby") | tables_with(server.sql, "takes Zyxby") == set()
