"""A canvas that someone else edited asks before it uses one's accounts or pools."""

from cortex_testing.graphs import calling, graph

MY_TASKS = graph("start tool out", config={"tool": calling("task_list")})


async def edit(person, canvas, drawing):
    revision = (await person.get(f"/api/canvases/{canvas}"))["revision"]
    await person.http.put(f"/api/canvases/{canvas}", json={"graph": drawing, "revision": revision})


async def test_it_asks_once_and_again_after_each_of_their_edits(maya, noor):
    org = await maya.create_org(editor=noor)
    canvas = await maya.create_canvas(MY_TASKS, org_id=org)
    assert not (await maya.run(canvas, "Go")).of("APPROVAL_REQUESTED")

    run_id = await noor.start(canvas, "Go")
    approval = await noor.asked(run_id)
    assert maya.email in approval["message"]
    assert "List tasks" in approval["message"]
    assert (
        await maya.status_of("POST", f"/api/approvals/{approval['id']}", decision="approve") == 404
    )
    assert await noor.status_of("POST", "/api/comparisons", canvas_id=canvas) == 409
    await noor.decide(approval)
    assert (await noor.watch(run_id)).last["output"] == "You have no open tasks."
    await edit(noor, canvas, MY_TASKS | {"note": "hers"})
    assert not (await noor.run(canvas, "Go")).of("APPROVAL_REQUESTED")

    await edit(maya, canvas, MY_TASKS)
    run_id = await noor.start(canvas, "Go")
    await noor.decide(await noor.asked(run_id), "reject")
    refused = await noor.watch(run_id)

    assert refused.last["code"] == "cancelled"
    assert not refused.of("TOOL_CALL")
    assert await maya.status_of("GET", f"/api/execution/{run_id}") == 404


async def test_an_edit_of_a_sub_pipeline_that_reads_a_personal_pool_counts(maya, noor, model):
    pool = (await maya.post("/api/pools", name="Diary"))["id"]
    inner = await maya.create_canvas(graph("start out"))
    await noor.accept(
        await maya.post(f"/api/canvases/{inner}/shares", email=noor.email, permission="edit")
    )
    outer = await maya.create_canvas(graph("start sub out", config={"sub": {"canvas_id": inner}}))
    await edit(
        noor, inner, graph("start a out", memory={"a": {}}, config={"pool": {"pool_id": pool}})
    )

    approval = await maya.asked(await maya.start(outer, "Go"))

    assert "your pool “Diary”" in approval["message"]
    assert not model.requests
