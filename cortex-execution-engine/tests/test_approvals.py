import asyncio

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Say


async def test_a_run_waits_across_a_restart_without_a_worker_and_takes_the_edit(
    launch, sign_up, model
):
    server = launch()
    maya = await sign_up(server)
    model.script(drafter="Dear Kenji")
    drawing = graph(
        "start drafter gate sender out", config={"gate": {"message": "Send to {{subject}}?"}}
    )
    run_id = await maya.start(await maya.create_canvas(drawing), "Write", subject="kenji")
    await maya.until_status(run_id, "waiting")
    assert server.sql("SELECT workflow_id FROM cortex.executions") == [(None,)]

    server.kill()
    server.start()
    (approval,) = (await maya.get("/api/approvals"))["items"]
    await maya.decide(approval, arguments={"text": "Dear Mr Sato"})
    run = await maya.watch(run_id)

    assert (approval["message"], approval["arguments"]) == (
        "Send to kenji?",
        {"text": "Dear Kenji"},
    )
    assert len(model.asked("drafter")) == len(run.of("APPROVAL_REQUESTED")) == 1
    assert run.last["output"].startswith("drafter wrote:\nDear Mr Sato")
    decided = run.of("APPROVAL_DECIDED")[0]["approval"]
    assert (decided["edited"], decided["decided_by"]) == (True, maya.email)
    assert (await maya.get("/api/approvals"))["items"] == []


async def test_a_decision_is_acted_on_while_another_branch_is_still_working(maya, model):
    model.script(slow=Say("Slow", gate=(gate := Gate())), after="After")
    canvas = await maya.create_canvas(graph("start slow out", "start gate after out"))
    run_id = await maya.start(canvas, "Go")

    await maya.decide(await maya.asked(run_id))
    await maya.watch(run_id, until=lambda event: event.get("output") == "After")
    gate.open()

    assert (await maya.watch(run_id)).last["output"] == "Slow\n\nAfter"
    assert len(model.asked("slow")) == 1


async def test_of_many_decisions_at_once_exactly_one_counts(maya, model):
    run_id = await maya.start(await maya.create_canvas(graph("start gate a out")), "Go")
    path = f"/api/approvals/{(await maya.asked(run_id))['id']}"

    answers = await asyncio.gather(
        *(maya.http.post(path, json={"decision": "approve"}) for _ in range(6))
    )
    run = await maya.watch(run_id)

    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409, 409, 409]
    assert len(run.of("APPROVAL_DECIDED")) == len(model.requests) == 1


async def test_a_rejection_stops_all_that_is_downstream_whatever_else_leads_there(maya, model):
    model.script(beside="Beside")
    canvas = await maya.create_canvas(
        graph("start gate join out", "start beside join", "beside out2")
    )
    run_id = await maya.start(canvas, "Go")

    await maya.decide(await maya.asked(run_id), "reject")
    run = await maya.watch(run_id)

    assert not model.asked("join")
    assert run.nodes("AGENT_SKIPPED") == ["join", "out"]
    assert (run.last["type"], run.last["output"]) == ("EXECUTION_COMPLETE", "Beside")


async def test_stopping_a_waiting_run_withdraws_its_approval(maya):
    run_id = await maya.start(await maya.create_canvas(graph("start gate out")), "Go")
    approval = await maya.asked(run_id)

    await maya.post(f"/api/execution/{run_id}/cancel")
    late = await maya.http.post(f"/api/approvals/{approval['id']}", json={"decision": "approve"})

    assert late.status_code == 409
    assert (await maya.get(f"/api/approvals/{approval['id']}"))["status"] == "withdrawn"
    assert (await maya.get("/api/approvals"))["items"] == []


async def test_an_edit_that_is_not_text_is_refused_and_decides_nothing(maya):
    run_id = await maya.start(await maya.create_canvas(graph("start gate out")), "Go")
    path = f"/api/approvals/{(await maya.asked(run_id))['id']}"

    for arguments in ({"text": " "}, {"text": 4}, {"body": "Hi"}):
        answer = await maya.http.post(path, json={"decision": "approve", "arguments": arguments})
        assert answer.status_code == 422
    assert (await maya.get(path))["status"] == "pending"
