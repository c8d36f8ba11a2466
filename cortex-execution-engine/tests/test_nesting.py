from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say

AGREED = {"op": "contains", "value": "agreed"}


async def nest(person, inner, node="loop", **config):
    config = {node: {"canvas_id": await person.create_canvas(inner, name="Inner"), **config}}
    return await person.create_canvas(graph(f"start {node} out", config=config))


async def refusal(person, canvas):
    answer = await person.http.post("/api/execution/start", json={"canvas_id": canvas})
    assert answer.status_code == 422
    return answer.json()


async def test_a_cycle_is_refused_but_the_same_as_a_loop_stops_at_its_cap(maya, model):
    model.script(writer="A draft", critic=["Too long", "Too short", "Still no"])
    cycle = await maya.create_canvas(graph("start writer critic writer", "critic out"))
    looped = await nest(maya, graph("start writer critic out"), until=AGREED, max_rounds=3)

    assert set((await refusal(maya, cycle))["problems"][0]["node_ids"]) == {"writer", "critic"}
    assert not model.requests
    run = await maya.run(looped, "A poem")

    (end,) = run.of("PIPELINE_COMPLETE")
    assert end["message"] == "Stopped at its cap of 3 rounds; its condition was never met."
    assert (end["reason"], run.last["output"]) == ("cap", "Still no")
    assert [e["path"] for e in run.of("AGENT_COMPLETE", "critic")] == [
        f"loop/{number}/critic" for number in (1, 2, 3)
    ]
    assert model.asked("writer")[1].user == "The last round wrote:\nToo long\n\nInput:\nA poem"


async def test_a_loop_ends_when_its_condition_holds(maya, model):
    model.script(critic=["No", "Agreed"], Choose=['{"case": "else"}', '{"case": "yes"}'])
    inner = graph("start critic out")

    tested = await maya.run(await nest(maya, inner, until=AGREED, max_rounds=9), "Go")
    by_model = {"op": "model", "value": "praises the work"}
    judged = await maya.run(await nest(maya, inner, until=by_model, max_rounds=9), "Go")

    for run in (tested, judged):
        assert run.of("PIPELINE_COMPLETE")[0]["message"] == "The condition was met in round 2."


async def test_for_each_keeps_order_bounds_concurrency_and_outlives_a_failed_item(maya, model):
    gates = {item: Gate() for item in "abd"}
    model.script(
        each=lambda r: Say(r.user.upper(), gates[r.user]) if r.user in gates else Refuse(400)
    )
    canvas = await nest(maya, graph("start each out"), mode="each", concurrency=2)
    run_id = await maya.start(canvas, "a\nb\nc\nd")

    await gates["a"].reached()
    await gates["b"].reached()
    assert len(model.requests) == 2
    gates["b"].open()
    await gates["d"].reached()
    gates["d"].open()
    gates["a"].open()
    run = await maya.watch(run_id)

    assert run.last["output"] == "A\n\nB\n\nD"
    assert run.of("NODE_NOTICE")[0]["message"].startswith("Item 3: each failed")
    assert run.of("PIPELINE_COMPLETE")[0]["message"] == "3 of 4 items finished."


async def test_more_items_than_the_cap_fail_the_loop_before_any_work(maya, model):
    canvas = await nest(maya, graph("start each out"), mode="each", max_rounds=2)

    run = await maya.run(canvas, '["a", "b", "c"]')

    assert "It got 3 items, and its cap is 2" in run.last["message"]
    assert not model.requests


async def test_each_item_has_its_own_approval_and_a_waiting_one_takes_no_turn(maya, model):
    canvas = await nest(maya, graph("start echo gate out"), mode="each", concurrency=1)
    run_id = await maya.start(canvas, "a\nb\nc")
    await maya.until_status(run_id, "waiting")

    asked = {a["path"]: a for a in (await maya.get("/api/approvals"))["items"]}
    for number, decision in ((3, "approve"), (2, "reject"), (1, "approve")):
        await maya.decide(asked[f"loop/{number}/gate"], decision)
    run = await maya.watch(run_id)

    assert run.last["output"] == "a\n\nc"
    assert len(model.requests) == len(run.of("PIPELINE_STARTED")) == 3


async def test_a_killed_loop_goes_on_in_the_round_that_it_had_reached(launch, sign_up, model):
    server = launch()
    maya = await sign_up(server)
    model.script(critic=["One", Say("Tw", gate=(gate := Gate())), "Two", "Agreed"])
    run_id = await maya.start(
        await nest(maya, graph("start writer critic out"), until=AGREED), "Go"
    )
    await gate.reached()

    server.kill()
    server.start()
    run = await maya.watch(run_id)

    assert [event["output"] for event in run.of("AGENT_COMPLETE", "critic")] == [
        "One",
        "Two",
        "Agreed",
    ]
    assert len(model.asked("writer")) == len(run.of("PIPELINE_STARTED")) == 3


async def test_a_sub_pipeline_uses_its_own_pool_and_the_runs_subject(maya, model):
    model.script(clerk="Noted.")
    inner = await maya.create_canvas(clerk())
    await maya.post("/api/memory", pool_id=inner, text="Lockers close at nine.")
    outer = await maya.create_canvas(graph("start sub out", config={"sub": {"canvas_id": inner}}))

    run = await maya.run(outer, "My locker is number 417.", subject="ravi")

    assert run.recalled("clerk") == ["Lockers close at nine."]
    assert "417" in (await maya.memories(inner, subject="ravi"))[0]
    assert await maya.memories(outer) == []


async def test_a_sub_pipeline_is_copied_when_the_run_starts(maya, model):
    inner = await maya.create_canvas(graph("start out"))
    drawing = graph("start gate sub out", config={"sub": {"canvas_id": inner}})
    run_id = await maya.start(await maya.create_canvas(drawing), "Go")
    approval = await maya.asked(run_id)

    await maya.http.delete(f"/api/canvases/{inner}")
    await maya.decide(approval)

    assert (await maya.watch(run_id)).last["output"] == "Go"


async def test_a_pipeline_that_includes_itself_is_refused(maya):
    first = await maya.create_canvas(graph("start out"))
    second = await maya.create_canvas(
        graph("start sub out", config={"sub": {"canvas_id": first}}), name="Second"
    )
    drawing = graph("start loop out", config={"loop": {"canvas_id": second}})
    await maya.http.put(f"/api/canvases/{first}", json={"graph": drawing, "revision": 1})

    refused = await refusal(maya, first)

    assert "makes this canvas include itself, by way of “Second”" in refused["message"]
    assert refused["problems"][0]["node_ids"] == ["loop"]


async def test_nesting_too_deep_or_too_wide_is_refused(maya):
    deep = wide = await maya.create_canvas(graph("start out"))
    for _ in range(9):
        deep = await maya.create_canvas(graph("start sub out", config={"sub": {"canvas_id": deep}}))
    for _ in range(2):
        config = {"loop": {"canvas_id": wide, "max_rounds": 1_000}}
        wide = await maya.create_canvas(graph("start loop out", config=config))

    assert "more than 8 deep" in (await refusal(maya, deep))["message"]
    assert "past 200,000 steps" in (await refusal(maya, wide))["message"]
