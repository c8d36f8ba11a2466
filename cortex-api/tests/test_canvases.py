import asyncio

from cortex_testing.graphs import clerk, graph


async def test_a_graph_comes_back_as_it_was_written(maya):
    drawing = {
        "format": 1,
        "nodes": [
            {"id": "a", "kind": "agent", "colour": "teal", "config": {"later": {"x": [1, None]}}},
            {"id": "pool", "kind": "memory", "position": {"x": 1.5, "y": -2}},
        ],
        "edges": [{"kind": "memory", "source": "a", "target": "pool"}],
    }

    canvas = await maya.create_canvas(drawing, "Büro <b>")

    assert (await maya.get(f"/api/canvases/{canvas}"))["graph"] == drawing
    assert await maya.get(f"/api/canvases/{canvas}/export") == {
        "name": "Büro <b>",
        "graph": drawing,
    }


async def test_of_two_clashing_saves_the_second_is_refused(maya):
    canvas = await maya.create_canvas({})
    drafts = [{"graph": graph(f"start {name}"), "revision": 1, "name": name} for name in "ab"]

    answers = await asyncio.gather(
        *(maya.http.put(f"/api/canvases/{canvas}", json=d) for d in drafts)
    )

    won, lost = sorted(answers, key=lambda answer: answer.status_code)
    assert (lost.status_code, lost.json()["code"]) == (409, "stale_canvas")
    assert await maya.get(f"/api/canvases/{canvas}") == won.json()
    assert won.json()["revision"] == 2


async def save(person, canvas, drawing, revision, **more):
    body = {"graph": drawing, "revision": revision, **more}
    return await person.http.put(f"/api/canvases/{canvas}", json=body)


async def test_two_tabs_that_change_different_nodes_both_keep_their_change(maya):
    canvas = await maya.create_canvas(graph("start a out"))
    moved = graph("start a out")
    moved["nodes"][1]["position"] = {"x": 9, "y": 9}

    await save(maya, canvas, graph("start a out", "b"), 1)
    merged = (await save(maya, canvas, moved, 1)).json()

    assert merged["graph"]["nodes"] == [*moved["nodes"], *graph("b")["nodes"]]
    assert await maya.get(f"/api/canvases/{canvas}") == merged
    assert merged["revision"] == 3


async def test_a_real_clash_names_its_node_and_can_be_overruled(maya):
    canvas = await maya.create_canvas(graph("start a out"))
    await save(maya, canvas, graph("start a out", "b", config={"a": {"prompt": "Theirs"}}), 1)
    mine = {"a": {"prompt": "Mine"}}

    refused = await save(maya, canvas, graph("start a out", config=mine), 1)
    unknown = await save(maya, canvas, graph("start a out"), 99)
    forced = await save(maya, canvas, graph("start a out", config=mine), 1, overwrite=True)

    assert (refused.status_code, refused.json()["node_ids"]) == (409, ["a"])
    assert unknown.status_code == 409
    assert forced.json()["graph"] == graph("start a out", "b", config=mine)


async def test_a_version_can_be_restored_and_old_autosaves_are_thinned(maya, server):
    canvas = await maya.create_canvas(graph("start out"))
    path = f"/api/canvases/{canvas}/versions"
    for revision in range(1, 206):
        await save(maya, canvas, graph(f"start a{revision} out"), revision)
        if revision == 2:  # Revision 3 then stands for an hour.
            aged = "UPDATE cortex.canvas_versions SET saved_at = saved_at - interval '1 hour'"
            server.sql(f"{aged} WHERE canvas_id = %s", canvas)

    restored = await maya.post(f"{path}/3/restore")

    assert (restored["graph"], restored["revision"]) == (graph("start a2 out"), 207)
    recent = await maya.get(path, limit=200)
    older = await maya.get(path, cursor=recent["next_cursor"])
    assert [version["revision"] for version in older["items"]] == [3, 1]
    assert (await maya.get(f"{path}/206"))["graph"] == graph("start a205 out")


async def test_an_export_carries_its_sub_pipelines_but_no_files(maya, noor):
    inner = await maya.create_canvas(graph("start a out"), "Inner")
    file = await maya.upload("cv.txt", "Amara rows.")
    config = {"sub": {"canvas_id": inner}, "start": {"attachment_ids": [file]}}
    outer = await maya.create_canvas(graph("start sub out", config=config))

    exported = await maya.get(f"/api/canvases/{outer}/export")
    imported = await noor.post("/api/canvases", **exported)

    assert file not in str(exported)
    assert (await noor.run(imported["id"], "Go")).last["output"] == "Go"


async def test_every_example_can_run_as_it_comes(maya):
    examples = (await maya.get("/api/examples"))["items"]

    assert [e["id"] for e in examples] == [
        "customer-support",
        "job-screener",
        "codebase-qa",
        "morning-briefing",
        "order-desk",
    ]
    for example in examples:
        canvas = await maya.post(f"/api/examples/{example['id']}/use")
        check = f"/api/canvases/{canvas['id']}/check"
        findings = await maya.post(check, graph=canvas["graph"])
        assert findings == {"problems": [], "idle_settings": []}
        assert await maya.memories(canvas["id"])


async def test_canvases_are_listed_newest_first_in_pages(maya):
    made = [await maya.create_canvas({}) for _ in range(3)]

    first = await maya.get("/api/canvases", limit=2)
    second = await maya.get("/api/canvases", limit=2, cursor=first["next_cursor"])

    assert [canvas["id"] for canvas in first["items"] + second["items"]] == made[::-1]
    assert second["next_cursor"] is None


async def test_deleting_a_canvas_takes_its_runs_and_memories(maya, model, server):
    canvas = await maya.create_canvas(clerk())
    model.script(clerk="Noted.")
    run = await maya.run(canvas, "Ravi lives in Tartu.")
    count = ("SELECT count(*) FROM cortex.memories m WHERE m::text LIKE %s", f"%{canvas}%")
    assert server.sql(*count) == [(1,)]

    await maya.http.delete(f"/api/canvases/{canvas}")

    assert (await maya.http.get(f"/api/execution/{run.id}")).status_code == 404
    assert server.sql(*count) == [(0,)]


async def test_each_use_of_an_example_has_its_own_starting_memories(maya):
    example, *_ = (await maya.get("/api/examples"))["items"]
    first, second = await maya.use_demo(), await maya.use_demo()

    await maya.post("/api/memory", pool_id=first, text="Anouk keeps bees.")

    assert (await maya.get(f"/api/canvases/{first}"))["graph"] == example["graph"]
    assert set(await maya.memories(first)) - set(await maya.memories(second)) == {
        "Anouk keeps bees."
    }
    assert "58213" in (await maya.memories(second, q="order 58213"))[0]
