"""Named pools, tracing and erasing, across the engine and the memory service."""

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Say


def clerk_on(pool, **clerk_config):
    config = {"pool": {"pool_id": pool}, "clerk": clerk_config}
    return graph("start clerk out", memory={"clerk": {}}, config=config)


def everything_stored(server, like):
    """The tables that hold a piece of text."""
    tables = server.sql(
        "SELECT schemaname || '.' || tablename FROM pg_tables "
        "WHERE schemaname IN ('cortex', 'dbos')"
    )
    query = "SELECT 1 FROM {} t WHERE t::text ILIKE %s LIMIT 1"
    return {table for (table,) in tables if server.sql(query.format(table), f"%{like}%")}


async def test_two_canvases_share_a_named_pool_until_it_is_deleted(maya, model):
    pool = (await maya.post("/api/pools", name="Customers"))["id"]
    first, second = [await maya.create_canvas(clerk_on(pool)) for _ in range(2)]
    model.script(clerk="Noted.")

    wrote = await maya.run(first, "Ravi lives in Tartu.")
    read = await maya.run(second, "Where does Ravi live?")

    assert wrote.of("MEMORY_WRITE")[0]["memory"]["scope"] == f"{maya.id}::{pool}"
    assert read.recalled("clerk") == ["Ravi lives in Tartu."]
    counts = {pool["id"]: pool["memories"] for pool in (await maya.get("/api/pools"))["items"]}
    assert counts == {pool: 1, first: 0, second: 0}

    await maya.http.delete(f"/api/canvases/{first}")
    assert await maya.memories(pool) == ["Ravi lives in Tartu."]
    await maya.http.delete(f"/api/pools/{pool}")
    refused = await maya.http.post("/api/execution/start", json={"canvas_id": second})
    assert refused.status_code == 404
    assert "pool" in refused.json()["message"]


async def test_each_pool_on_a_canvas_has_its_own_edges_and_writers(maya, model):
    policies = (await maya.post("/api/pools", name="Policies"))["id"]
    await maya.post("/api/memory", pool_id=policies, text="Refunds take five days.")
    drawing = graph("start late out", "start other", memory={"writer": {}})
    drawing["nodes"].append({"id": "named", "kind": "memory", "config": {"pool_id": policies}})
    drawing["edges"].append(
        {
            "kind": "memory",
            "source": "late",
            "target": "named",
            "access": "read",
            "after_writers": True,
        }
    )
    gate = Gate()
    model.script(writer=Say(gate=gate, then="Anouk keeps bees."), late="Okay.")
    canvas = await maya.create_canvas(drawing)
    run_id = await maya.start(canvas, "How long do refunds take?")

    await maya.watch(run_id, until=lambda event: event["type"] == "OUTPUT_REACHED")
    gate.open()
    run = await maya.watch(run_id)

    assert (run.recalled("late"), run.recalled("writer")) == (["Refunds take five days."], [])
    assert await maya.memories(canvas) == ["Anouk keeps bees."]


async def test_an_answer_leads_to_its_memories_their_writer_and_back(maya, model):
    canvas = await maya.create_canvas(clerk())
    model.script(clerk="Noted.")
    wrote = await maya.run(canvas, "Ravi lives in Tartu.")
    read = await maya.run(canvas, "Where does Ravi live?", subject="ticket-7")
    await maya.memories(canvas, q="Ravi")  # A person's search is not a read.

    (reads,) = (await maya.get(f"/api/execution/{read.id}/memory"))["read"]
    lineage = await maya.get(f"/api/memory/{reads['memories'][0]['id']}/lineage")

    assert [(s["execution_id"], s["node_id"]) for s in lineage["sources"]] == [(wrote.id, "clerk")]
    assert [(r["execution_id"], r["node_id"]) for r in lineage["reads"]] == [(read.id, "clerk")]
    assert [(r["canvas_name"], r["subject"]) for r in lineage["reads"]] == [("Test", "ticket-7")]


async def test_undoing_a_run_takes_back_only_what_it_alone_said(maya, model):
    canvas = await maya.create_canvas(clerk())
    await maya.post("/api/memory", pool_id=canvas, text="Anouk keeps bees.")
    gate = Gate()
    model.script(clerk=Say(gate=gate, then="Noted."))
    run_id = await maya.start(canvas, "Anouk keeps bees. Ravi lives in Tartu.")
    await gate.reached()
    too_early = await maya.http.post(f"/api/execution/{run_id}/undo-memory")
    gate.open()
    await maya.watch(run_id)

    learned = await maya.get(f"/api/execution/{run_id}/memory")
    undone = await maya.post(f"/api/execution/{run_id}/undo-memory")

    assert too_early.status_code == 409
    assert [m["text"] for m in learned["added"]] == ["Ravi lives in Tartu."]
    assert [m["text"] for m in learned["repeated"]] == ["Anouk keeps bees."]
    assert (learned["undone"], undone["undone"]) == (False, True)
    assert await maya.memories(canvas) == ["Anouk keeps bees."]


async def test_events_keep_the_wording_that_the_agent_read(maya, model):
    canvas = await maya.create_canvas(clerk())
    added = await maya.post("/api/memory", pool_id=canvas, text="Anouk keeps bees.")
    model.script(clerk="Okay.")
    run = await maya.run(canvas, "Who keeps insects?")

    await maya.http.patch(
        f"/api/memory/{added['memory']['id']}", json={"text": "Anouk keeps ants."}
    )

    assert (await maya.watch(run.id)).recalled("clerk") == ["Anouk keeps bees."]


async def test_m8_an_erased_memory_is_in_no_table_and_no_event(maya, model, server):
    canvas = await maya.create_canvas(clerk())
    added = await maya.post(
        "/api/memory", pool_id=canvas, text="Kenji wants paper invoices for Zyxby."
    )
    model.script(clerk="Kenji does not want paper invoices.")
    model.memory.relation = lambda a, b: "contradiction"
    run = await maya.run(canvas, "How does Kenji want invoices?")
    assert "Zyxby" in str(run.of("CONFLICT_DETECTED"))

    await maya.http.delete(f"/api/memory/{added['memory']['id']}")

    replay = await maya.watch(run.id)
    assert len(replay.events) == len(run.events)
    assert "Zyxby" not in str(replay.events)
    assert everything_stored(server, "Zyxby") == set()


async def test_erasing_a_subject_takes_its_runs_and_private_notes_and_nothing_else(
    maya, model, server
):
    pool = (await maya.post("/api/pools", name="Customers"))["id"]
    canvas = await maya.create_canvas(clerk_on(pool, private_memory=True))
    await maya.post("/api/memory", pool_id=pool, text="Refunds take five days.")
    gone = await maya.run(canvas, "I live in Quuxville.", subject="wanda")
    model.script(clerk="Noted.")
    kept = await maya.run(canvas, "I own a canoe.", subject="bram")
    assert "cortex.memories" in everything_stored(server, "Quuxville")

    unclear = await maya.http.delete("/api/memory", params={"pool_id": pool, "subject": " "})
    erased = await maya.http.delete("/api/memory", params={"pool_id": pool, "subject": "wanda"})

    assert unclear.status_code == 422
    assert erased.json() == {"runs_deleted": 1}
    assert everything_stored(server, "Quuxville") == everything_stored(server, "wanda") == set()
    assert (await maya.http.get(f"/api/execution/{gone.id}")).status_code == 404
    assert (await maya.get(f"/api/execution/{kept.id}"))["status"] == "completed"
    assert len(await maya.memories(pool)) == 2


async def test_a_stale_fact_that_is_still_true_is_stale_no_longer(maya):
    pool = (await maya.post("/api/pools", name="Old"))["id"]
    texts = ["Anouk keeps bees.", "Ravi lives in Tartu."]
    items = [{"text": text, "created_at": "2020-01-01T00:00:00Z"} for text in texts]
    await maya.post("/api/memory/import", pool_id=pool, items=items)
    confirmed, other = (await maya.get("/api/memory", pool_id=pool, flag="stale"))["items"]

    await maya.post("/api/memory/bulk", ids=[confirmed["id"]], action="confirm")

    assert await maya.memories(pool, flag="stale") == [other["text"]]
    assert sorted(await maya.memories(pool)) == texts
