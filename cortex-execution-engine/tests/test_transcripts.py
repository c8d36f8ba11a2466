from cortex_testing.graphs import graph
from cortex_testing.model import Refuse


async def test_a_transcript_has_each_prompt_as_it_was_sent(maya, model):
    run = await maya.run(await maya.use_demo())

    steps = await maya.steps(run.id)

    assert steps.keys() == {"triage", "knowledge", "resolution", "reply"}
    sent = {(request.system, request.user) for request in model.requests}
    agents = [step for step in steps.values() if step["kind"] == "agent"]
    assert {(step["prompt"]["system"], step["prompt"]["user"]) for step in agents} == sent
    for step in agents:
        assert [memory["text"] for memory in step["memories"]] == run.recalled(step["node_id"])
        assert (step["text"], step["usage"]["total_tokens"]) == (run.output(step["node_id"]), 10)
    assert steps["triage"]["ended_at"] <= steps["resolution"]["started_at"]


async def test_what_has_been_erased_leaves_the_recorded_prompt(maya, model):
    model.script(a="Fine", b="Noted")
    canvas = await maya.create_canvas(graph("start a b out", memory={"b": {"access": "read"}}))
    added = await maya.post("/api/memory", pool_id=canvas, text="Anouk keeps bees.")
    file = await maya.upload("a.txt", "Anouk sells honey.")
    run = await maya.run(canvas, "Who is Anouk?", attachment_ids=[file])

    await maya.http.delete(f"/api/memory/{added['memory']['id']}")
    await maya.http.delete(f"/api/attachments/{file}")

    prompt = (await maya.steps(run.id))["b"]["prompt"]["user"]
    assert prompt.count("[erased]") == 2
    assert prompt.endswith("a wrote:\nFine\n\nInput:\nWho is Anouk?")
    stored = str(
        maya.server.sql("SELECT body FROM cortex.checkpoints WHERE execution_id = %s", run.id)
    )
    assert "bees" not in stored
    assert "honey" not in stored


async def test_runs_are_found_by_words_and_filters(maya, model):
    model.script(a=["Refund of 100% sent", "Parcel found", Refuse(400, message="No such luck")])
    support = await maya.create_canvas(graph("start a out"), name="Support")
    refund = await maya.run(support, "Charged twice", subject="priya")
    parcel, failed = await maya.run(support, "Where is it?"), await maya.run(support, "Hello")
    other = await maya.run(await maya.create_canvas(graph("start out")), "100 parcels")

    async def found(**filters):
        return [run["id"] for run in (await maya.get("/api/execution", **filters))["items"]]

    assert await found() == [other.id, failed.id, parcel.id, refund.id]
    assert await found(q="TWICE refund") == await found(q="100%") == [refund.id]
    assert await found(q="parcel", canvas_id=support) == [parcel.id]
    assert await found(status="failed") == await found(q="luck") == [failed.id]
    assert await found(subject="priya", since="2020-01-01") == [refund.id]
    assert await found(until="2020-01-01") == []
    first = await maya.get("/api/execution", limit=3)
    assert await found(cursor=first["next_cursor"]) == [refund.id]


async def compare(person, canvas, **given):
    started = await person.post("/api/comparisons", canvas_id=canvas, **given)
    for side in ("with_memory", "without_memory"):
        await person.watch(started[side]["id"])
    return await person.get(f"/api/comparisons/{started['id']}")


async def test_a_comparison_names_the_memories_behind_the_difference_and_writes_nothing(
    maya, model
):
    def answer(request):
        return "Order 58213 is refunded." if "58213" in request.user else "Which order was it?"

    model.script({"Name": "Priya owns a canoe.", "Quote": "Sorry.", "Tell": answer})
    canvas = await maya.use_demo()
    before = await maya.http.get("/api/memory/export", params={"pool_id": canvas})

    comparison = await compare(maya, canvas)

    assert comparison["with_memory"]["output"] == "Order 58213 is refunded."
    assert comparison["without_memory"]["output"] == "Which order was it?"
    evidence = {i["memory"]["text"]: i["evidence"] for i in comparison["influences"]}
    assert evidence["Priya was charged $49 twice for order 58213."] == ["58213"]
    shared = await maya.watch(comparison["with_memory"]["id"])
    assert "Priya owns a canoe." in shared.heard("resolution")  # Agents still share their words.
    echoes = {i["memory"]["text"]: i["echoes"] for i in comparison["influences"]}
    assert echoes["Refunds go back to the original payment method."] == ["refunded"]
    after = await maya.http.get("/api/memory/export", params={"pool_id": canvas})
    assert after.text == before.text


async def test_a_comparison_asks_nobody_and_its_scratch_pool_goes_with_its_subject(maya, model):
    model.script(a="Noted.")
    canvas = await maya.create_canvas(graph("start a gate out", memory={"a": {}}))
    kept = "SELECT 1 FROM cortex.memories m WHERE m::text LIKE %s"

    comparison = await compare(maya, canvas, input="I own a theremin.", subject="ravi")
    assert comparison["with_memory"]["output"] == "Noted."
    assert len((await maya.get("/api/execution", standalone=False))["items"]) == 2
    assert (await maya.get("/api/execution", standalone=True))["items"] == []
    assert maya.server.sql(kept, "%theremin%")
    await maya.http.delete("/api/memory", params={"pool_id": canvas, "subject": "ravi"})

    assert not maya.server.sql(kept, "%theremin%")
