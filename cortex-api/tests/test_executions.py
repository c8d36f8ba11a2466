import asyncio

from cortex_testing.graphs import graph

SAMPLE = graph("start out", config={"start": {"input": "Sample", "subject": "priya"}})


async def test_the_triggers_subject_goes_only_with_the_triggers_input(maya):
    canvas = await maya.create_canvas(SAMPLE)

    async def used(**request):
        run = await maya.run(canvas, **request)
        return run.last["output"], (await maya.get(f"/api/execution/{run.id}"))["subject"]

    assert await used() == ("Sample", "priya")
    assert await used(text="Mine") == ("Mine", None)
    assert await used(text="") == ("", None)
    assert await used(text="Mine", subject=" bram ") == ("Mine", "bram")


async def test_an_idempotency_key_starts_one_run(maya, noor):
    canvas, theirs = await maya.create_canvas(SAMPLE), await noor.create_canvas(SAMPLE)

    def start(person, **body):
        return person.http.post("/api/execution/start", json=body, headers={"Idempotency-Key": "k"})

    twins = await asyncio.gather(*(start(maya, canvas_id=canvas) for _ in range(4)))

    (run,) = (await maya.get("/api/execution", canvas_id=canvas))["items"]
    assert all(t.json() == {"execution_id": run["id"], "session_id": run["id"]} for t in twins)
    assert (await start(maya, canvas_id=canvas, input="Other")).status_code == 409
    assert (await start(noor, canvas_id=theirs)).json()["execution_id"] != run["id"]


async def test_the_history_pages_through_the_events_the_socket_sent(maya):
    run = await maya.run(await maya.create_canvas(graph("start a b out")), "Go")
    path, events, cursor = f"/api/execution/{run.id}/events", [], ""

    while cursor is not None:
        page = await maya.get(path, limit=4, cursor=cursor)
        events, cursor = events + page["items"], page["next_cursor"]

    assert events == run.events
    assert (await maya.get(path, after=2))["items"] == run.events[2:]


async def test_an_unknown_attachment_is_refused_rather_than_dropped(maya):
    body = {"canvas_id": await maya.create_canvas(SAMPLE), "attachment_ids": ["missing"]}

    response = await maya.http.post("/api/execution/start", json=body)

    assert response.status_code == 404
    assert "attachment" in response.json()["message"]


async def test_forty_runs_at_once_each_get_their_own_events(maya):
    canvas = await maya.create_canvas(graph("start echo out"))

    runs = await asyncio.gather(*(maya.run(canvas, f"Number {n}") for n in range(40)))

    for number, run in enumerate(runs):
        assert run.last["output"] == f"Number {number}"
        assert [event["seq"] for event in run.events] == list(range(1, len(run.events) + 1))
