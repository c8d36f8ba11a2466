"""Side doors: ways to another person's data, or to keeping it, that do not name it by its id."""

import pytest

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Say


def using(pool, path="start clerk out"):
    return graph(path, memory={"clerk": {}}, config={"pool": {"pool_id": pool}})


def holding(file):
    return graph("start a out", config={"start": {"attachment_ids": [file]}})


async def org_pool(person, org):
    return (await person.post("/api/pools", name="Bees", org_id=org))["id"]


async def test_removal_closes_a_private_batch_that_read_the_orgs_pool(maya, noor):
    org = await maya.create_org(editor=noor)
    canvas = await noor.create_canvas(using(await org_pool(maya, org), "start gate clerk out"))
    files = [await noor.upload("anouk.txt", "Anouk")]
    batch = await noor.post("/api/batches", canvas_id=canvas, file_ids=files)

    await maya.http.delete(f"/api/orgs/{org}/members/{noor.id}")

    for part in ("", "/rows", "/export"):
        assert await noor.status_of("GET", f"/api/batches/{batch['id']}{part}") == 404
    assert (await noor.get("/api/batches"))["items"] == []


async def test_lineage_does_not_name_the_agents_of_anothers_private_run(maya, noor, model):
    model.script(clerk="Noted.")
    pool = await org_pool(maya, await maya.create_org(editor=noor))
    added = await maya.post("/api/memory", pool_id=pool, text="Odile keeps bees.")
    await noor.run(await noor.create_canvas(using(pool)), "Who keeps bees?")

    lineage = f"/api/memory/{added['memory']['id']}/lineage"
    (own,), (others,) = [(await person.get(lineage))["reads"] for person in (noor, maya)]

    assert own["node_id"] == "clerk"
    assert "clerk" not in str(others).lower()


async def test_a_file_that_someone_else_names_is_not_given_to_the_org(maya, noor):
    org, file = await maya.create_org(editor=noor), await maya.upload("pay.txt", "Salaries")
    shared = await maya.create_canvas(holding(file))
    await noor.accept(await maya.post(f"/api/canvases/{shared}/shares", permission="view"))
    copy = (await noor.post(f"/api/canvases/{shared}/duplicate"))["id"]
    await noor.post(f"/api/canvases/{copy}/move", org_id=org, with_memories=False)

    assert await maya.status_of("PATCH", f"/api/canvases/{copy}", name="Renamed") == 200
    started = await maya.http.post("/api/execution/start", json={"canvas_id": copy})

    assert "not given to this org" in started.json()["message"]
    assert await noor.status_of("GET", f"/api/attachments/{file}") == 404


async def test_a_viewer_cannot_delete_a_members_file_by_deleting_a_copy(maya, noor, server):
    org, file = await maya.create_org(viewer=noor), await maya.upload("role.txt", "Rower")
    path = f"/api/canvases/{await maya.create_canvas(holding(file), org_id=org)}"
    copy = (await noor.post(f"{path}/duplicate"))["id"]
    await maya.status_of("PUT", path, graph=graph("start a out"), revision=1)

    await noor.http.delete(f"/api/canvases/{copy}")
    await maya.http.delete(f"/api/orgs/{org}")

    # With no org left to keep it for, it would go with her account.
    assert server.sql("SELECT org_ids FROM cortex.attachments WHERE id = %s", file) == [([],)]


@pytest.mark.parametrize(("method", "body"), [("DELETE", {}), ("PATCH", {"review": True})])
async def test_a_waiting_run_writes_to_no_pool_since_deleted_or_put_under_review(
    maya, model, server, method, body
):
    model.script(clerk="Noted.")
    org = await maya.create_org()
    pool = await org_pool(maya, org)
    canvas = await maya.create_canvas(using(pool, "start gate clerk out"), org_id=org)
    run_id = await maya.start(canvas, "Odile keeps bees.")
    approval = await maya.asked(run_id)
    await maya.until_status(run_id, "waiting")

    await maya.status_of(method, f"/api/pools/{pool}", **body)
    await maya.decide(approval)

    assert (await maya.watch(run_id)).of("MEMORY_WRITE" if body else "MEMORY_WRITE_FAILED")
    assert not server.sql("SELECT FROM cortex.memories WHERE scope = %s", f"{org}::{pool}")


async def test_moving_a_canvas_leaves_no_pool_that_nobody_can_reach(maya, noor, server):
    org, canvas = await maya.create_org(), await maya.create_canvas(clerk())
    await noor.accept(await maya.post(f"/api/canvases/{canvas}/shares", permission="edit"))
    for person in (maya, noor):
        await person.post("/api/memory", pool_id=canvas, text="Odile keeps bees.")

    await maya.post(f"/api/canvases/{canvas}/move", org_id=org, with_memories=True)

    left = server.sql("SELECT key FROM cortex.memory_scopes WHERE pool_id = %s", canvas)
    assert left == [(f"{org}::{canvas}",)]


async def test_a_run_at_work_writes_to_no_pool_since_put_under_review(maya, model):
    model.script(clerk=Say("Noted", gate=(gate := Gate())))
    canvas = await maya.create_canvas(clerk(), org_id=await maya.create_org())
    run_id = await maya.start(canvas, "Odile keeps bees.")
    await gate.reached()

    await maya.status_of("PATCH", f"/api/pools/{canvas}", review=True)
    gate.open()
    await maya.watch(run_id)

    assert await maya.memories(canvas) == await maya.messages(canvas) == []
    assert len((await maya.get(f"/api/pools/{canvas}/proposals"))["items"]) == 1
