import asyncio
import json

import pytest

from cortex_testing.graphs import clerk, graph


async def roles(person, org):
    members = (await person.get(f"/api/orgs/{org}/members"))["items"]
    return {member["user_id"]: member["role"] for member in members}


async def test_what_one_members_run_learns_the_next_members_run_knows(maya, noor, model):
    model.script(clerk="Noted.")
    org = await maya.create_org(editor=noor)
    canvas = await maya.create_canvas(clerk(), org_id=org)

    first = await maya.run(canvas, "Odile keeps bees.")
    second = await noor.run(canvas, "Who keeps bees?")

    assert second.recalled("clerk") == ["Odile keeps bees."]
    assert first.of("MEMORY_WRITE")[0]["memory"]["scope"] == f"{org}::{canvas}"
    assert (await noor.get(f"/api/execution/{first.id}"))["started_by"] == maya.email
    assert len((await noor.get("/api/execution", org_id=org))["items"]) == 2
    assert (await noor.get("/api/canvases", org_id="personal"))["items"] == []


async def test_an_org_always_keeps_an_owner(maya, noor):
    org = await maya.create_org(admin=noor)
    own, other = (f"/api/orgs/{org}/members/{person.id}" for person in (maya, noor))

    assert (
        await maya.status_of("DELETE", own)
        == await maya.status_of("PATCH", own, role="admin")
        == 409
    )
    assert (
        await noor.status_of("DELETE", own)
        == await noor.status_of("PATCH", other, role="owner")
        == 403
    )
    await maya.post(f"/api/orgs/{org}/transfer", user_id=noor.id)
    assert await roles(maya, org) == {maya.id: "admin", noor.id: "owner"}

    await noor.status_of("PATCH", own, role="owner")
    both_leave = await asyncio.gather(
        maya.status_of("DELETE", own), noor.status_of("DELETE", other)
    )
    assert sorted(both_leave) == [204, 409]


async def test_a_removed_admins_invitations_let_nobody_in(maya, noor, ravi):
    org = await maya.create_org(admin=noor)
    invitation = await noor.post(f"/api/orgs/{org}/members", email=ravi.email, role="admin")

    await maya.http.delete(f"/api/orgs/{org}/members/{noor.id}")

    assert await ravi.status_of("POST", "/api/invitations/accept", token=invitation["token"]) == 404


async def test_a_run_that_reaches_a_personal_pool_is_private_and_only_proposes(maya, noor, model):
    model.script(a="Noted.")
    org = await maya.create_org(editor=noor)
    diary = (await noor.post("/api/pools", name="Diary"))["id"]
    drawing = graph("start a gate out", memory={"a": {}})
    drawing["nodes"].append({"id": "diary", "kind": "memory", "config": {"pool_id": diary}})
    canvas = await noor.create_canvas(drawing, org_id=org)
    proposals = f"/api/pools/{canvas}/proposals"

    run_id = await noor.start(canvas, "Odile keeps bees.")
    approval = await noor.asked(run_id)
    (proposal,) = (await noor.until(proposals, lambda page: page["items"]))["items"]

    for path in (f"execution/{run_id}", f"approvals/{approval['id']}"):
        assert await maya.status_of("GET", f"/api/{path}") == 404
    assert (await maya.get(proposals))["items"] == await maya.memories(canvas, status="any") == []
    release = {"memory_ids": [proposal["memory_id"]], "decision": "accept"}
    assert await maya.status_of("POST", proposals, **release) == 404
    await noor.post(proposals, **release)
    assert await maya.memories(canvas) == ["Odile keeps bees."]


async def test_under_review_only_the_proposing_run_sees_a_fact_until_it_is_accepted(
    maya, noor, model
):
    model.script(writer=["Is a canoe a boat?", "Noted."], reader="Fine.")
    org = await maya.create_org(editor=noor)
    memory = {"writer": {"access": "write"}, "reader": {"access": "read", "after_writers": True}}
    canvas = await noor.create_canvas(graph("start reader out", memory=memory), org_id=org)
    proposals = f"/api/pools/{canvas}/proposals"
    assert await noor.status_of("PATCH", f"/api/pools/{canvas}", review=True) == 403
    await maya.status_of("PATCH", f"/api/pools/{canvas}", review=True)
    await maya.post("/api/memory", pool_id=canvas, text="Kenji wants paper invoices.")

    said = "Kenji does not want paper invoices. Ravi owns a canoe."
    asking = "Who has invoices or a canoe?"
    first, meanwhile = await noor.run(canvas, said), await maya.run(canvas, asking)
    pending = {p["memory"]["text"]: p["memory_id"] for p in (await maya.get(proposals))["items"]}
    await maya.post(proposals, memory_ids=[pending.pop("Ravi owns a canoe.")], decision="reject")
    await maya.post(proposals, memory_ids=[accepted := pending.popitem()[1]], decision="accept")

    assert (first.heard("reader"), meanwhile.heard("reader")) == (
        ["Is a canoe a boat?"],
        ["Noted."],
    )
    assert meanwhile.recalled("reader") == ["Kenji wants paper invoices."]
    assert len((await maya.run(canvas, asking)).recalled("reader")) == 2
    (source,) = (await maya.get(f"/api/memory/{accepted}/lineage"))["sources"]
    assert source["execution_id"] == first.id
    await maya.until(f"/api/conflicts?pool_id={canvas}", lambda page: page["items"])
    assert (await maya.get(proposals))["items"] == []


@pytest.mark.parametrize("with_memories", [True, False])
async def test_moving_a_canvas_takes_its_memories_only_if_asked(
    maya, noor, ravi, model, with_memories
):
    model.script(clerk="Noted.")
    org = await maya.create_org(editor=noor)
    canvas = await maya.create_canvas(clerk())
    await ravi.accept(await maya.post(f"/api/canvases/{canvas}/shares", permission="edit"))
    earlier = await maya.run(canvas, "I keep bees.", subject="odile")

    await maya.post(f"/api/canvases/{canvas}/move", org_id=org, with_memories=with_memories)

    later = await noor.run(canvas, "Who keeps bees?", subject="odile")
    assert later.recalled("clerk") == (["Odile keeps bees."] if with_memories else [])
    assert await noor.status_of("GET", f"/api/execution/{earlier.id}") == 404
    assert await ravi.status_of("GET", f"/api/canvases/{canvas}") == 404
    erased = await noor.http.delete("/api/memory", params={"pool_id": canvas, "subject": "odile"})
    assert erased.json()["runs_deleted"] == 1 + with_memories


async def test_a_file_on_an_orgs_trigger_serves_every_member(maya, noor):
    org = await maya.create_org(editor=noor)
    config = {"start": {"attachment_ids": [await maya.upload("role.txt", "Rower wanted")]}}
    canvas = await maya.create_canvas(graph("start a out", config=config), org_id=org)

    assert "Rower wanted" in (await noor.run(canvas, "Go")).last["output"]


async def test_people_on_two_replicas_see_each_other_saves_and_runs(maya, noor, launch):
    org = await maya.create_org(viewer=noor)
    canvas = await maya.create_canvas(graph("start gate out"), org_id=org)
    noor.server = launch(DATABASE_URL=maya.server.settings["DATABASE_URL"])

    async def until(condition):
        while not condition(state := json.loads(await watching.recv())):
            pass
        return state

    async with noor.socket(canvas, kind="canvas") as watching:
        async with maya.socket(canvas, kind="canvas"):
            await until(lambda state: {p["id"] for p in state["people"]} == {maya.id, noor.id})
            await maya.status_of("PATCH", f"/api/canvases/{canvas}", name="Renamed")
            await until(lambda state: state["revision"] == 2)
            run_id = await maya.start(canvas, "Go")
            (run,) = (await until(lambda state: state["runs"]))["runs"]
        await until(lambda state: len(state["people"]) == 1)

    assert (run["id"], run["started_by"]) == (run_id, maya.email)
    await maya.until_status(run_id, "waiting")  # Before the second replica's worker goes.


async def test_the_audit_log_says_who_did_what_and_quotes_no_memory(maya, noor):
    org = await maya.create_org(editor=noor)
    canvas = await noor.create_canvas(graph("start gate out"), org_id=org)
    await noor.post("/api/memory", pool_id=canvas, text="Kenji wants paper invoices.")
    added = await noor.post(
        "/api/memory", pool_id=canvas, text="Kenji does not want paper invoices."
    )

    await noor.post(f"/api/conflicts/{added['conflicts'][0]['id']}/resolve", action="keep_b")
    await noor.http.delete(f"/api/memory/{added['memory']['id']}")
    await noor.decide(await noor.asked(await maya.start(canvas, "Go")))
    await maya.http.delete(f"/api/orgs/{org}/members/{noor.id}")

    entries = (await maya.get(f"/api/orgs/{org}/audit"))["items"]
    assert [(entry["actor"], entry["action"]) for entry in reversed(entries)] == [
        (maya.email, "invited"),
        *((noor.email, action) for action in ("joined", "resolved", "erased", "approved")),
        (maya.email, "removed"),
    ]
    assert "invoices" not in str(entries)


async def logged(admin, org):
    """Oldest first, after the invitation and joining of the one member."""
    entries = (await admin.get(f"/api/orgs/{org}/audit"))["items"]
    return [(entry["action"], entry["detail"]) for entry in reversed(entries)][2:]


async def test_inviting_a_member_again_changes_their_role_and_logs_only_that(maya, noor):
    org = await maya.create_org(editor=noor)

    for _ in range(2):
        again = await maya.post(f"/api/orgs/{org}/members", email=noor.email, role="viewer")

    assert (await noor.get(f"/api/orgs/{org}"))["role"] == "viewer"
    assert (await maya.get(f"/api/orgs/{org}/invitations"))["items"] == []
    await noor.accept(again)
    assert await logged(maya, org) == [("changed_role", f"{noor.email} is now viewer")]


async def test_rewording_retiring_and_restoring_a_memory_are_logged(maya, noor):
    org = await maya.create_org(editor=noor)
    pool = (await noor.post("/api/pools", name="Bees", org_id=org))["id"]
    memory = (await noor.post("/api/memory", pool_id=pool, text="Anouk keeps bees."))["memory"]

    for edit in ({"text": "Anouk keeps wasps."}, {"status": "retired"}, {"status": "retired"}):
        await noor.status_of("PATCH", f"/api/memory/{memory['id']}", **edit)
    await noor.post("/api/memory/bulk", ids=[memory["id"]], action="restore")

    entries = await logged(maya, org)
    assert [action for action, _ in entries] == ["corrected", "retired", "restored"]
    assert all(memory["id"] in detail and "Anouk" not in detail for _, detail in entries)


async def test_an_admin_takes_over_a_removed_members_triggers(maya, noor, visitor):
    org = await maya.create_org(editor=noor)
    path = f"/api/canvases/{await noor.create_canvas(graph('start out'), org_id=org)}/triggers"
    hook = await noor.post(
        path, kind="webhook", callback_url=f"http://localhost:{maya.server.port}"
    )
    schedule = await noor.post(path, kind="schedule", cron="@yearly")

    async def call_hook():
        headers = {"Authorization": f"Bearer {hook['secret']}"}
        return await visitor.post(hook["url"], json={"text": "Go"}, headers=headers)

    await maya.http.delete(f"/api/orgs/{org}/members/{noor.id}")
    orphans = (await maya.get(f"/api/orgs/{org}/triggers"))["items"]
    assert [(it["orphaned"], it["enabled"]) for it in orphans] == [(True, False)] * 2
    assert not (await call_hook()).is_success
    taken = [await maya.post(f"{path}/{it['id']}/take-over") for it in (hook, schedule)]

    assert (await call_hook()).is_success
    assert [(it["owner_id"], it["enabled"]) for it in taken] == [(maya.id, True)] * 2
    assert taken[0]["config"]["callback_url"] is None
    assert maya.server.sql("SELECT next_at FROM cortex.triggers WHERE id = %s", schedule["id"])[0][
        0
    ]
    deeds = [detail.split()[0] for _, detail in (await logged(maya, org))[-4:]]
    assert deeds == ["Switched", "Switched", "Took", "Took"]


async def test_deleting_an_org_leaves_nothing_of_it(maya, server):
    org = await maya.create_org()
    await maya.post(f"/api/examples/job-screener/use?org_id={org}")
    pool = await maya.post("/api/pools", name="Bees", org_id=org)
    await maya.post("/api/memory", pool_id=pool["id"], text="Anouk keeps bees.")

    assert await maya.status_of("DELETE", f"/api/orgs/{org}") == 204

    assert not server.sql("SELECT FROM cortex.memory_scopes WHERE owner_id = %s", org)
    assert not server.sql("SELECT FROM cortex.attachments WHERE owner_id = %s", maya.id)
    assert (await maya.get("/api/pools"))["items"] == []
