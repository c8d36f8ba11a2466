"""Case E3: clients come and go, servers die, and every event still arrives once."""

import pytest

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Say

CHAIN = graph("start first second third out")


def shown_text(run, node_id):
    """What the canvas shows: each activation starts the text afresh."""
    text = ""
    for event in run.events:
        if event.get("node_id") == node_id:
            text = "" if event["type"] == "AGENT_ACTIVATED" else text + event.get("text", "")
    return text


def halfway(event):
    return event["type"] == "AGENT_THINKING" and event["node_id"] == "second"


async def test_e3_a_dropped_and_a_late_client_both_see_the_whole_run(maya, model):
    gate = Gate()
    model.script(first="One.", second=Say("Half", gate=gate, then=" and half."), third="Three.")
    run_id = await maya.start(await maya.create_canvas(CHAIN), "Go")

    before = await maya.watch(run_id, until=halfway)
    gate.open()
    after = await maya.watch(run_id, after=before.last["seq"])
    late = await maya.watch(run_id)

    assert before.events + after.events == late.events
    assert [event["seq"] for event in late.events] == list(range(1, len(late.events) + 1))
    assert late.last["type"] == "EXECUTION_COMPLETE"
    assert (await maya.watch(run_id, after=late.last["seq"])).events == []


@pytest.mark.parametrize("end", ["kill", "stop"])
async def test_e3_a_run_goes_on_after_the_server_ends_in_mid_answer(launch, sign_up, model, end):
    server = launch()
    maya = await sign_up(server)
    model.script(
        first="One.", second=[Say("Half of", gate=Gate()), "Whole answer."], third="Three."
    )
    run_id = await maya.start(await maya.create_canvas(CHAIN), "Go")
    before = await maya.watch(run_id, until=halfway)

    getattr(server, end)()
    assert "Traceback" not in server.log
    server.start()
    after = await maya.watch(run_id, after=before.last["seq"])

    whole = await maya.watch(run_id)
    assert before.events + after.events == whole.events
    assert [len(model.asked(agent)) for agent in ("first", "second", "third")] == [1, 2, 1]
    assert [event["attempt"] for event in whole.of("AGENT_ACTIVATED", "second")] == [1, 2]
    assert shown_text(whole, "second") == "Whole answer."
    assert "Half" not in model.asked("third")[0].user
    assert len(whole.of("EXECUTION_STARTED")) == 1
    assert (whole.last["output"], whole.last["summary"]["agents_run"]) == ("Three.", 3)


async def test_an_attempt_that_was_replaced_commits_nothing(maya, model, server):
    stale = Gate()
    model.script(first="One.", second=[Say(gate=stale, then="Stale."), "Fresh."], third="Three.")
    run_id = await maya.start(await maya.create_canvas(CHAIN), "Go")
    await stale.reached()

    # As if another worker had claimed the run and then lost its workflow.
    server.sql("UPDATE cortex.executions SET attempt = attempt + 1 WHERE id = %s", run_id)
    stale.open()
    run = await maya.watch(run_id)

    assert "Stale" not in str(run.events)
    assert run.output("second") == "Fresh."
    assert len(model.asked("first")) == len(model.asked("third")) == 1


async def test_a_run_outlasts_the_loss_of_every_database_connection(launch, sign_up, model):
    server = launch()
    maya = await sign_up(server)
    gate = Gate()
    model.script(first="One.", second=Say("Half", gate=gate, then=" and half."), third="Three.")
    run_id = await maya.start(await maya.create_canvas(CHAIN), "Go")
    await gate.reached()

    server.sql(
        """
        SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()
        """
    )
    gate.open()
    run = await maya.watch(run_id)

    assert run.last["output"] == "Three."
    assert shown_text(run, "second") == "Half and half."
    assert len(model.asked("first")) == 1
