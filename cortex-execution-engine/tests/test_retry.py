import pytest

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say


async def retry(person, run_id, **options):
    answer = await person.http.post(f"/api/execution/{run_id}/retry", json=options or None)
    assert answer.is_success, answer.text
    return await person.watch(answer.json()["execution_id"])


async def test_a_retry_redoes_the_failed_node_and_what_it_affects(maya, model):
    model.script(first="One", flaky=[Refuse(400), "Two"], beside="Beside")
    canvas = await maya.create_canvas(graph("start first flaky last out", "start beside out"))
    run = await maya.run(canvas, "Go")

    again = await retry(maya, run.id)

    calls = {name: len(model.asked(name)) for name in ("first", "beside", "flaky", "last")}
    assert calls == {"first": 1, "beside": 1, "flaky": 2, "last": 2}
    assert again.last["output"] == "flaky wrote:\nTwo\n\nInput:\nGo\n\nBeside"
    assert again.of("AGENT_COMPLETE", "first")[0]["reused"]
    assert (again.last["summary"]["agents_run"], again.last["summary"]["tokens"]) == (2, 20)
    assert (await maya.get(f"/api/execution/{again.id}"))["retry_of"] == run.id


async def test_a_retry_takes_the_canvas_as_it_is_now_unless_told_otherwise(maya, model):
    canvas = await maya.create_canvas(graph("start a b out", config={"b": {"model": "retired"}}))
    run = await maya.run(canvas, "Go")
    await maya.http.put(
        f"/api/canvases/{canvas}", json={"graph": graph("start a b out"), "revision": 1}
    )

    original, fixed = await retry(maya, run.id, original_graph=True), await retry(maya, run.id)

    assert (original.last["type"], fixed.last["type"]) == ("EXECUTION_ERROR", "EXECUTION_COMPLETE")
    assert len(model.asked("a")) == 1


async def test_an_agent_that_waited_for_a_failed_writer_is_asked_again(maya, model):
    model.script(good="Ravi owns a canoe.", flaky=[Refuse(400), "Odile keeps bees."])
    memory = {"good": {}, "flaky": {}, "late": {"after_writers": True, "access": "read"}}
    canvas = await maya.create_canvas(graph("start late out", memory=memory))
    run = await maya.run(canvas, "Hello")

    again = await retry(maya, run.id)

    assert sorted(again.heard("late")) == ["Odile keeps bees.", "Ravi owns a canoe."]
    assert (len(model.asked("good")), again.last["summary"]["memories_written"]) == (1, 1)


async def test_a_reused_answer_is_shown_with_the_memories_behind_it(maya, model):
    canvas = await maya.create_canvas(graph("start a out", memory={"a": {"access": "read"}}))
    await maya.post("/api/memory", pool_id=canvas, text="Odile keeps bees.")
    run = await maya.run(canvas, "Who keeps bees?")

    third = await retry(maya, (await retry(maya, run.id)).id)

    step = (await maya.steps(third.id))["a"]
    assert step["reused"]
    assert [memory["text"] for memory in step["memories"]] == ["Odile keeps bees."]


async def test_an_approved_text_is_not_put_to_anyone_again(maya, model):
    model.script(flaky=[Refuse(400), lambda request: request.user])
    run_id = await maya.start(await maya.create_canvas(graph("start gate flaky out")), "Go")
    await maya.decide(await maya.asked(run_id), arguments={"text": "Edited"})
    await maya.watch(run_id)

    again = await retry(maya, run_id)

    assert not again.of("APPROVAL_REQUESTED")
    assert "Edited" in again.last["output"]


async def test_a_run_that_has_not_ended_cannot_be_retried(maya, model):
    model.script(slow=Say(gate=Gate()))
    run_id = await maya.start(await maya.create_canvas(graph("start slow out")), "Go")

    assert (await maya.http.post(f"/api/execution/{run_id}/retry")).status_code == 409
    await maya.post(f"/api/execution/{run_id}/cancel")


@pytest.mark.parametrize("change", ["none", "reworded", "retired", "erased", "added"])
async def test_an_agent_whose_memories_have_changed_is_asked_again(maya, model, change):
    model.script(clerk=["Five days", "Seven days"])
    canvas = await maya.create_canvas(clerk())
    added = await maya.post("/api/memory", pool_id=canvas, text="Refunds take five days.")
    first = await maya.run(canvas, "I want my refund. How long do refunds take?", subject="noor")
    path = f"/api/memory/{added['memory']['id']}"
    changes = {
        "none": ("GET", path, {}),
        "reworded": ("PATCH", path, {"text": "Refunds take seven days."}),
        "retired": ("PATCH", path, {"status": "retired"}),
        "erased": ("DELETE", path, {}),
        "added": ("POST", "/api/memory", {"pool_id": canvas, "text": "Refunds need a receipt."}),
    }
    method, address, body = changes[change]
    assert await maya.status_of(method, address, **body) < 300

    again = await maya.watch((await maya.post(f"/api/execution/{first.id}/retry"))["execution_id"])

    assert again.last["output"] == ("Five days" if change == "none" else "Seven days")
