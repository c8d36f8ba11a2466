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


async def test_of_two_saves_from_one_revision_the_second_is_refused(maya):
    canvas = await maya.create_canvas({})
    drafts = [{"graph": graph(f"start {name}"), "revision": 1, "name": name} for name in "ab"]

    answers = await asyncio.gather(
        *(maya.http.put(f"/api/canvases/{canvas}", json=d) for d in drafts)
    )

    won, lost = sorted(answers, key=lambda answer: answer.status_code)
    assert (lost.status_code, lost.json()["code"]) == (409, "stale_canvas")
    assert await maya.get(f"/api/canvases/{canvas}") == won.json()
    assert won.json()["revision"] == 2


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
    (example,) = (await maya.get("/api/examples"))["items"]
    first, second = await maya.use_demo(), await maya.use_demo()

    await maya.post("/api/memory", pool_id=first, text="Anouk keeps bees.")

    assert (await maya.get(f"/api/canvases/{first}"))["graph"] == example["graph"]
    assert set(await maya.memories(first)) - set(await maya.memories(second)) == {
        "Anouk keeps bees."
    }
    assert "58213" in (await maya.memories(second, q="order 58213"))[0]
