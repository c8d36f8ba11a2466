import json

from cortex_testing.graphs import cases, graph
from cortex_testing.model import Say

SCORE = {
    "type": "object",
    "properties": {"score": {"type": "integer", "maximum": 10}, "why": {"type": "string"}},
    "required": ["score"],
}


async def test_only_the_first_matching_case_runs_and_the_join_runs_once(maya, model):
    model.script(money="Refunded.", join=lambda request: request.user)
    routes = cases(refund=("contains", "refund"), angry=("contains", "now"))
    drawing = graph(
        "start route:refund money join out",
        "route:angry calm later join",
        "route:else other join",
        config={"route": routes},
    )

    run = await maya.run(await maya.create_canvas(drawing), "A refund, now")

    assert run.of("BRANCH_TAKEN")[0]["case"] == "refund"
    assert sorted(run.nodes("AGENT_SKIPPED")) == ["calm", "later", "other"]
    assert [request.user for request in model.asked("money")] == ["A refund, now"]
    assert run.last["output"] == "money wrote:\nRefunded.\n\nInput:\nA refund, now"
    assert run.last["summary"]["agents_run"] == 2


async def test_a_model_chooses_once_and_only_when_no_earlier_test_has_matched(maya, model):
    model.script(Choose='{"case": "Sad"}')
    routes = cases(spam=("contains", "$$$"), glad=("model", "is happy"), sad=("model", "is upset"))
    canvas = await maya.create_canvas(graph("start route:sad out", config={"route": routes}))

    spam, sad = await maya.run(canvas, "$$$"), await maya.run(canvas, "My parcel is lost")

    assert (spam.last["output"], sad.last["output"]) == ("", "My parcel is lost")
    (request,) = model.requests
    assert "- sad: is upset" in request.system
    assert sad.last["summary"]["tokens"] == 10


async def test_a_branch_that_cannot_test_its_text_fails_and_skips_what_follows(maya, model):
    drawing = graph(
        "start route:high a out", "route:else b out", config={"route": cases(high=("gt", 5))}
    )

    run = await maya.run(await maya.create_canvas(drawing), "No idea")

    assert not model.requests
    assert run.last["code"] == "failed"
    assert "route failed: The text holds no number" in run.last["message"]


async def test_structured_output_is_checked_corrected_and_branched_on(maya, model):
    model.script(rater=['{"score": 80}', 'Sorry:\n```json\n{"score": 8}\n```'])
    drawing = graph(
        "start rater route:high writer out",
        config={"rater": {"output_schema": SCORE}, "route": cases(high=("gte", 7, "score"))},
    )

    run = await maya.run(await maya.create_canvas(drawing), "Rate this")

    first, second = model.asked("rater")
    # Strict mode would make "why" compulsory.
    assert first.body["response_format"]["json_schema"]["strict"] is False
    assert "$.score: 80 is greater than the maximum of 10" in second.user
    assert json.loads(run.output("rater")) == {"score": 8}
    assert run.of("AGENT_COMPLETE", "rater")[0]["usage"]["total_tokens"] == 20
    assert model.asked("writer")[0].user.startswith('rater wrote:\n{"score": 8}')


async def test_an_answer_that_never_fits_its_schema_is_the_agents_failure(maya, model):
    model.script(chatty="I would say eight.", wordy=Say('{"score": 8, "why": "Bec', end="length"))
    config = {name: {"output_schema": SCORE} for name in ("chatty", "wordy")}
    canvas = await maya.create_canvas(graph("start chatty out", "start wordy out", config=config))

    run = await maya.run(canvas, "Rate this")

    assert "do not fit the output schema" in run.of("AGENT_ERROR", "chatty")[0]["message"]
    assert "Raise the limit" in run.of("AGENT_ERROR", "wordy")[0]["message"]
    assert (len(model.asked("chatty")), len(model.asked("wordy"))) == (3, 1)
