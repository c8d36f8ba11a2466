"""Runs as a client sees them, on a real server with a scripted model."""

from random import Random

import pytest

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Refuse, Say

BROKEN = Refuse(400, message="The model is broken.")


async def test_a_run_streams_its_events_in_order_and_ends_with_its_output(maya, model):
    model.script(writer=Say("Refunds take five days.", word_seconds=0.02))
    canvas = await maya.create_canvas(graph("start writer out"))

    run = await maya.run(canvas, "Where is my refund?")

    kinds = list(dict.fromkeys(event["type"] for event in run.events))
    assert kinds == [
        "EXECUTION_STARTED",
        "AGENT_ACTIVATED",
        "AGENT_THINKING",
        "AGENT_COMPLETE",
        "OUTPUT_REACHED",
        "EXECUTION_COMPLETE",
    ]
    assert [event["seq"] for event in run.events] == list(range(1, len(run.events) + 1))
    assert {event["execution_id"] for event in run.events} == {run.id}
    assert "".join(event["text"] for event in run.of("AGENT_THINKING")) == "Refunds take five days."
    assert model.asked("writer")[0].user == "Where is my refund?"
    execution = await maya.get(f"/api/execution/{run.id}")
    assert execution["status"] == "completed"
    assert execution["output"] == run.last["output"] == "Refunds take five days."
    assert execution["summary"] == run.last["summary"]
    assert (execution["summary"]["agents_run"], execution["summary"]["tokens"]) == (1, 10)


async def test_e1_a_join_runs_once_after_its_slowest_input(maya, model):
    slow = Gate()
    model.script(a="From A.", b="From B.", c=Say(gate=slow, then="From C."), join="Joined.")
    canvas = await maya.create_canvas(graph("start a join out", "start b c join"))
    run_id = await maya.start(canvas, "Go")

    await slow.reached()
    await maya.watch(run_id, until=lambda event: event.get("output") == "From A.")
    assert not model.asked("join")
    slow.open()
    run = await maya.watch(run_id)

    (request,) = model.asked("join")
    assert "From A." in request.user
    assert "From C." in request.user
    assert "From B." not in request.user
    assert run.last["output"] == "Joined."


async def test_a_branch_does_not_wait_for_a_slow_neighbour(maya, model):
    slow = Gate()
    model.script(slow=Say(gate=slow, then="Late."), third="Early.")
    canvas = await maya.create_canvas(graph("start slow out", "start first second third out"))
    run_id = await maya.start(canvas, "Go")

    early = await maya.watch(run_id, until=lambda event: event.get("output") == "Early.")
    slow.open()

    assert early.nodes("AGENT_COMPLETE") == ["first", "second", "third"]
    assert (await maya.watch(run_id)).last["output"] == "Late.\n\nEarly."


async def test_a_failed_agent_stops_neither_its_neighbour_nor_its_successor(maya, model):
    model.script(triage=BROKEN, knowledge="Refunds take five days.")
    canvas = await maya.create_canvas(graph("start triage reply out", "start knowledge reply"))

    run = await maya.run(canvas, "Where is my refund?")

    assert run.nodes("AGENT_ERROR") == ["triage"]
    assert "Refunds take five days." in run.output("reply")
    assert "broken" not in run.output("reply")
    assert run.last["type"] == "EXECUTION_COMPLETE"
    assert (run.last["summary"]["agents_run"], run.last["summary"]["agents_failed"]) == (3, 1)


async def test_errors_that_leave_the_output_empty_fail_the_run(maya, model):
    model.script(only=BROKEN)

    run = await maya.run(await maya.create_canvas(graph("start only out")), "Go")

    assert run.nodes("AGENT_SKIPPED") == ["out"]
    assert (run.last["type"], run.last["code"]) == ("EXECUTION_ERROR", "failed")
    assert "The model is broken" in run.last["message"]
    assert (await maya.get(f"/api/execution/{run.id}"))["status"] == "failed"


async def test_input_can_go_straight_to_an_output(maya):
    run = await maya.run(await maya.create_canvas(graph("start out")), "As it is 🙂")

    assert run.last["output"] == "As it is 🙂"


async def test_variables_are_replaced_once_and_other_braces_are_text(maya, model):
    prompt = 'second {{input}}|{{subject}}|{{first}}|{{aside}}|{{ input }}|{"a": {b}}'
    model.script(first="{{subject}}")
    drawing = graph("start first second out", "aside", config={"second": {"prompt": prompt}})

    await maya.run(await maya.create_canvas(drawing), r"{{first}} \1", subject="ada")

    (request,) = model.asked("second")
    assert request.system == r'second {{first}} \1|ada|{{subject}}|{{aside}}|{{ input }}|{"a": {b}}'


async def test_a_nul_from_the_model_harms_no_run(maya, model):
    model.script(odd="before\0after")

    run = await maya.run(await maya.create_canvas(graph("start odd out")), "Go")

    assert run.last["output"] == "before\ufffdafter"


async def test_an_invalid_graph_saves_but_is_refused_before_any_model_call(maya, model):
    canvas = await maya.create_canvas(graph("start writer critic writer", "critic out"))

    response = await maya.http.post("/api/execution/start", json={"canvas_id": canvas})

    assert (response.status_code, response.json()["code"]) == (422, "invalid_graph")
    assert set(response.json()["problems"][0]["node_ids"]) == {"writer", "critic"}
    assert not model.requests


async def test_editing_a_canvas_does_not_change_its_running_run(maya, model):
    gate = Gate()
    model.script(first=Say(gate=gate, then="One."), second="Two.")
    canvas = await maya.create_canvas(graph("start first second out"))
    run_id = await maya.start(canvas, "Go")
    await gate.reached()

    saved = await maya.http.put(f"/api/canvases/{canvas}", json={"graph": {}, "revision": 1})
    gate.open()

    assert saved.is_success
    assert (await maya.watch(run_id)).last["output"] == "Two."


@pytest.mark.parametrize("seed", range(15))
async def test_random_graphs_follow_the_graph_rules(maya, model, seed):
    random = Random(seed)
    agents = [f"agent{letter}" for letter in "ABCDEFGHIJ"[: random.randint(1, 10)]]
    senders = {
        agent: [earlier for earlier in agents[:place] if random.random() < 0.3]
        for place, agent in enumerate(agents)
    }
    last = random.sample(agents, random.randint(1, min(3, len(agents))))
    failing = {agent for agent in agents if random.random() < 0.3}
    model.script(
        {
            agent: BROKEN
            if agent in failing
            else Say(f"<{agent}>", word_seconds=random.random() / 50)
            for agent in agents
        }
    )
    edges = [f"{sender} {agent}" for agent in agents for sender in senders[agent]]
    drawing = graph("start", *agents, *edges, *(f"{agent} out" for agent in last))

    run = await maya.run(await maya.create_canvas(drawing), "Go")

    settled = {e["node_id"]: e["seq"] for e in run.of("AGENT_COMPLETE") + run.of("AGENT_ERROR")}
    for agent in agents:
        (request,) = model.asked(agent)
        (activated,) = run.of("AGENT_ACTIVATED", agent)
        assert all(settled[sender] < activated["seq"] for sender in senders[agent])
        heard = {other for other in agents if f"<{other}>" in request.user}
        assert heard == set(senders[agent]) - failing
    assert set(run.nodes("AGENT_ERROR")) == failing
    expected = "\n\n".join(f"<{agent}>" for agent in last if agent not in failing)
    execution = await maya.get(f"/api/execution/{run.id}")
    assert execution["output"] == expected
    assert execution["status"] == ("completed" if expected else "failed")
