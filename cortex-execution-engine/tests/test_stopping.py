"""Cancelling, timing out and waiting."""

import asyncio

import pytest
from websockets.exceptions import ConnectionClosedError

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Refuse, Say


def rate_limit(seconds):
    return Refuse(429, "rate_limit_exceeded", "Rate limit reached.", {"retry-after": str(seconds)})


async def status_becomes(person, run_id, status):
    while (await person.get(f"/api/execution/{run_id}"))["status"] != status:  # noqa: ASYNC110
        await asyncio.sleep(0.02)


async def test_cancelling_ends_the_run_and_drops_the_model_call(maya, model):
    gate = Gate()
    model.script(first="Done.", second=Say("Half", gate=gate))
    run_id = await maya.start(await maya.create_canvas(graph("start first second third out")), "Go")
    await gate.reached()

    cancelled = await maya.post(f"/api/execution/{run_id}/cancel")
    await gate.abandoned()
    again = await maya.post(f"/api/execution/{run_id}/cancel")

    run = await maya.watch(run_id)
    assert cancelled["status"] == "cancelled"
    assert again == cancelled
    assert (run.last["type"], run.last["code"]) == ("EXECUTION_ERROR", "cancelled")
    assert run.last["summary"]["agents_run"] == 1
    assert (await maya.get(f"/api/execution/{run_id}/events"))["items"] == run.events
    assert not model.asked("third")


async def test_cancelling_a_finished_run_changes_nothing(maya):
    run = await maya.run(await maya.create_canvas(graph("start out")), "Kept")

    execution = await maya.post(f"/api/execution/{run.id}/cancel")

    assert (execution["status"], execution["output"]) == ("completed", "Kept")


async def test_deleting_a_canvas_stops_its_run_and_closes_the_socket(maya, model):
    gate = Gate()
    model.script(slow=Say(gate=gate))
    canvas = await maya.create_canvas(graph("start slow out"))
    run_id = await maya.start(canvas, "Go")
    await gate.reached()

    async with maya.socket(run_id) as socket:
        await socket.recv()
        await maya.http.delete(f"/api/canvases/{canvas}")
        with pytest.raises(ConnectionClosedError):
            [frame async for frame in socket]

    await gate.abandoned()
    assert socket.close_code == 4404


async def test_the_timeout_counts_work_but_not_waiting(launch, sign_up, model):
    maya = await sign_up(launch(CORTEX_RUN_TIMEOUT=2))
    gate = Gate()
    model.script(stuck=Say("Half", gate=gate), limited=[rate_limit(3), "Through."])
    stuck = await maya.start(await maya.create_canvas(graph("start stuck out")), "Go")
    limited = await maya.start(await maya.create_canvas(graph("start limited out")), "Go")

    timed_out, waited = await maya.watch(stuck), await maya.watch(limited)

    assert (timed_out.last["type"], timed_out.last["code"]) == ("EXECUTION_ERROR", "timeout")
    assert "CORTEX_RUN_TIMEOUT" in timed_out.last["message"]
    assert (await maya.get(f"/api/execution/{stuck}"))["status"] == "failed"
    await gate.abandoned()
    assert waited.last["output"] == "Through."


async def test_p2_a_rate_limited_agent_shows_its_wait_and_finishes(maya, model):
    model.script(a="A.", b=[rate_limit(2), "B."], c="C.")
    canvas = await maya.create_canvas(graph("start a out", "start b out", "start c out"))

    run = await maya.run(canvas, "Go")

    (wait,) = run.of("AGENT_WAITING")
    assert (wait["node_id"], wait["reason"], wait["seconds"]) == ("b", "rate_limit", 2)
    first, second = model.asked("b")
    assert second.at - first.at >= 2
    assert run.last["output"] == "A.\n\nB.\n\nC."


async def test_a_spent_daily_allowance_parks_the_run_until_it_is_back(maya, model, server):
    model.script(free="Free.", spent=[rate_limit(3600), "Back."], after="After.")
    canvas = await maya.create_canvas(graph("start free out", "start spent after out"))
    run_id = await maya.start(canvas, "Go")

    await status_becomes(maya, run_id, "waiting")
    assert not model.asked("after")
    server.sql(  # An hour passes.
        """
        UPDATE dbos.workflow_status SET delay_until_epoch_ms = 0 WHERE status = 'DELAYED'
        AND workflow_uuid = (SELECT workflow_id FROM cortex.executions WHERE id = %s)
        """,
        run_id,
    )
    run = await maya.watch(run_id)

    (wait,) = run.of("AGENT_WAITING")
    assert wait["seconds"] == 3600
    assert run.last["output"] == "Free.\n\nAfter."
    assert len(model.asked("free")) == len(run.of("EXECUTION_STARTED")) == 1
