"""Retries, error edges, stopping, and hiding the input."""

import json

import pytest

from cortex_testing.graphs import calling, graph
from cortex_testing.model import Refuse

IBAN = "DE89370400440532013000"
SAID = f"Refund me at {IBAN}, please."
AT_ONCE = {"times": 2, "seconds": 0}


async def test_a_read_is_retried_and_a_lasting_error_takes_the_error_edge(maya, shop):
    shop.statuses |= {"/once": [503], "/gone": [404] * 9}
    config = {
        "tool1": calling("http_get", url=f"{shop.url}/once"),
        "tool2": calling("http_get", url=f"{shop.url}/gone"),
        "text1": {"text": "Fine"},
        "text2": {"text": "{{tool1.days}} days, but: {{tool2.error}}"},
    }
    paths = ("start tool1 tool2 text1 out", "tool2:error text2 out", "tool1:error sorry out")

    run = await maya.run(await maya.create_canvas(graph(*paths, config=config)), "Go")

    assert [it.path for it in shop.received] == ["/once", "/once", "/gone"]
    assert run.last["output"].startswith(f"3 days, but: GET {shop.url}/gone answered 404")
    assert sorted(run.nodes("AGENT_SKIPPED")) == ["sorry", "text1"]
    (failure,) = (await maya.get(f"/api/execution/{run.id}"))["failures"]
    assert (failure["path"], failure["handled"]) == ("tool2", True)


@pytest.mark.parametrize(
    ("status", "retry", "sent"), [(429, AT_ONCE, 2), (429, None, 1), (503, AT_ONCE, 1)]
)
async def test_a_write_is_retried_only_if_asked_and_surely_not_done(
    maya, shop, status, retry, sent
):
    shop.statuses["/in"] = [status]
    config = {"tool": calling("http_request", url=f"{shop.url}/in") | {"retry": retry}}
    run_id = await maya.start(
        await maya.create_canvas(graph("start tool out", config=config)), "Go"
    )

    await maya.decide(await maya.asked(run_id))
    run = await maya.watch(run_id)

    assert (len(shop.received), len(run.of("APPROVAL_REQUESTED"))) == (sent, 1)
    assert run.last["type"] == ("EXECUTION_COMPLETE" if sent == 2 else "EXECUTION_ERROR")


async def test_a_sub_pipelines_retry_is_for_the_nodes_in_it(maya, model):
    model.script(first="One", second=[Refuse(400), "Two"])
    inner = await maya.create_canvas(graph("start first second out"))
    outer = graph("start sub out", config={"sub": {"canvas_id": inner, "retry": AT_ONCE}})

    run = await maya.run(await maya.create_canvas(outer), "Go")

    assert run.last["output"] == "Two"
    assert [request.system for request in model.requests] == ["first", "second", "second"]


async def test_stop_ends_the_run_after_its_error_path_and_frees_an_approval(maya, model):
    model.script(vital=Refuse(400, message="No such thing."))
    paths = ("start vital next out", "start gate out", "vital:error alarm")
    canvas = await maya.create_canvas(graph(*paths, config={"vital": {"on_error": "stop"}}))

    run = await maya.run(canvas, "Go")

    assert (run.last["code"], run.last["message"][:13]) == ("failed", "vital failed:")
    assert not model.asked("next")
    assert "No such thing." in model.asked("alarm")[0].user
    assert (await maya.get("/api/approvals"))["items"] == []


async def hiding_canvas(maya):
    inner = await maya.create_canvas(graph("start inner out"))
    config = {
        "redactor": {"hides_input": True},
        "writer": {"prompt": "writer {{input}} {{start}}"},
        "code": {"code": "str(inputs)"},
        "sub": {"canvas_id": inner},
    }
    paths = ("start redactor writer code sub out", "start writer", "redactor:error sorry out2")
    memory = {"redactor": {}, "writer": {}}
    return await maya.create_canvas(graph(*paths, memory=memory, config=config))


def told_after_the_redactor(model):
    return json.dumps([it.body for it in model.requests if it.system != "redactor"])


async def test_nothing_after_a_node_that_hides_the_input_gets_it_nor_does_the_pool(maya, model):
    model.script(redactor="Refund me at [account], please.")
    canvas, file = await hiding_canvas(maya), await maya.upload("statement.txt", f"Account {IBAN}")

    for _ in range(2):  # The second has the first as history, and can recall it.
        run = await maya.run(
            canvas, SAID, attachment_ids=[file], conversation_id="c", subject="ada"
        )

    assert IBAN in model.asked("redactor")[0].user
    assert "[account]" in model.asked("writer")[0].system
    assert model.asked("inner")
    stored = [await maya.messages(canvas), await maya.memories(canvas), run.last]
    assert IBAN not in told_after_the_redactor(model) + json.dumps(stored)


async def test_its_failure_stops_what_follows_and_its_error_stays_hidden(maya, model):
    model.script(redactor=Refuse(400, message=f"Cannot read {IBAN}."))
    canvas = await hiding_canvas(maya)

    await maya.run(canvas, SAID)

    assert [request.system for request in model.requests] == ["redactor", "sorry"]
    assert IBAN not in told_after_the_redactor(model) + json.dumps(await maya.messages(canvas))


async def test_an_agent_that_reaches_the_output_only_by_failing_is_not_streamed(maya, model):
    model.script(checker="Private notes", writer="Hello")
    canvas = await maya.create_canvas(graph("start checker:error out", "checker writer out"))
    asked = {"model": canvas, "stream": True, "messages": [{"role": "user", "content": "Hi"}]}

    streamed = (await maya.http.post("/v1/chat/completions", json=asked)).text

    assert ("Hello" in streamed, "Private" in streamed) == (True, False)


async def test_a_sub_pipeline_hides_the_input_from_its_caller_and_code_cannot_reach_back(
    maya, model
):
    model.script(redactor="Refund me.")
    inner = await maya.create_canvas(
        graph("start redactor out", config={"redactor": {"hides_input": True}})
    )
    config = {
        "text": {"text": "{{input}}"},
        "sub": {"canvas_id": inner},
        "code": {"code": "inputs"},
    }

    run = await maya.run(
        await maya.create_canvas(graph("start text sub code writer out", config=config)), SAID
    )

    assert "Refund me." in run.last["output"]
    assert IBAN not in told_after_the_redactor(model)


async def test_a_stop_inside_a_loop_ends_the_run_unless_an_error_edge_takes_it_up(maya, model):
    dividing = {"code": {"code": "10 // inputs['input']", "on_error": "stop"}}
    inner = await maya.create_canvas(graph("start code out", config=dividing))
    config = {"loop": {"canvas_id": inner, "mode": "each", "concurrency": 1}}
    bare, handled = (
        graph("start loop next out", *more, config=config) for more in ([], ["loop:error out"])
    )

    stopped, taken_up = [
        await maya.run(await maya.create_canvas(it), "[1, 0, 2]") for it in (bare, handled)
    ]

    assert (stopped.last["code"], len(stopped.of("PIPELINE_STARTED"))) == ("failed", 2)
    assert taken_up.last["output"].startswith("“loop” failed: Item 2")
    assert not model.requests
