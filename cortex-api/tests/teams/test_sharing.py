import json

import pytest
from websockets.exceptions import ConnectionClosedError

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Say


async def share(owner, canvas, person=None, permission="edit", **more):
    email = person and person.email.upper()
    return await owner.post(
        f"/api/canvases/{canvas}/shares", email=email, permission=permission, **more
    )


async def test_a_shared_canvas_shares_the_drawing_and_nothing_else(maya, noor, model):
    drawing = clerk()
    drawing["nodes"][0]["config"]["attachment_ids"] = [await maya.upload("a.txt", "Code 9921")]
    canvas = await maya.create_canvas(drawing)
    first = await maya.run(canvas, "My locker is number 417.")
    assert (await noor.accept(await share(maya, canvas, noor)))["canvas_id"] == canvas

    second = await noor.run(canvas, "Which locker is mine?")

    assert "417" not in second.last["output"]
    assert "9921" not in second.last["output"]
    memory = first.of("MEMORY_WRITE")[0]["memory"]["id"]
    for path in (f"execution/{first.id}", f"memory/{memory}"):
        assert await noor.status_of("GET", f"/api/{path}") == 404
    assert await maya.status_of("GET", f"/api/execution/{second.id}") == 404
    assert await noor.status_of("PUT", f"/api/canvases/{canvas}", graph=clerk(), revision=1) == 200
    assert await noor.status_of("DELETE", f"/api/canvases/{canvas}") == 403
    assert await noor.status_of("POST", f"/api/canvases/{canvas}/shares", permission="view") == 403


async def test_someone_who_may_only_view_can_neither_change_nor_run_it(maya, noor):
    canvas = await maya.create_canvas(clerk())
    await noor.accept(await share(maya, canvas, noor))
    await noor.accept(await share(maya, canvas, noor, "view"))  # The later one counts.
    nesting = await noor.create_canvas(
        graph("start sub out", config={"sub": {"canvas_id": canvas}})
    )

    assert (await noor.get(f"/api/canvases/{canvas}"))["role"] == "viewer"
    assert await noor.status_of("PUT", f"/api/canvases/{canvas}", graph={}, revision=1) == 403
    for started in (canvas, nesting):
        assert await noor.status_of("POST", "/api/execution/start", canvas_id=started) == 403


async def test_an_invitation_needs_its_token_and_its_address_and_works_once(maya, noor, ravi):
    canvas = await maya.create_canvas(clerk())
    invitation = await share(maya, canvas, noor)

    def accept(person, **body):
        return person.http.post("/api/invitations/accept", json=body)

    for body in ({}, {"token": None}, {"token": ""}, {"token": invitation["id"]}):
        assert (await accept(noor, **body)).status_code in (404, 422)
    assert await noor.status_of("GET", f"/api/canvases/{canvas}") == 404
    assert (await accept(ravi, token=invitation["token"])).status_code == 403
    assert (await accept(noor, token=invitation["token"])).status_code == 200
    assert (await accept(noor, token=invitation["token"])).status_code == 404
    assert invitation["token"] not in str(await maya.get(f"/api/canvases/{canvas}/shares"))


async def test_a_link_serves_many_until_it_expires(maya, noor, ravi, server):
    canvas = await maya.create_canvas(clerk())
    link = await share(maya, canvas, expires_in_days=1)
    await maya.accept(link)
    await noor.accept(link)

    server.sql("UPDATE cortex.invitations SET expires_at = now() WHERE id = %s", link["id"])

    assert link["link"] == f"{server.url}/join#{link['token']}"
    assert await ravi.status_of("POST", "/api/invitations/accept", token=link["token"]) == 404
    for person, role in ((maya, "owner"), (noor, "editor")):
        assert [c["role"] for c in (await person.get("/api/canvases"))["items"]] == [role]


async def test_revoking_closes_sockets_and_stops_the_guests_runs(maya, noor, model):
    model.script(slow=Say("Half", gate=(gate := Gate()), then=" secret"))
    canvas = await maya.create_canvas(graph("start slow out"))
    link = await share(maya, canvas)
    await noor.accept(link)
    run_id = await noor.start(canvas, "Go")
    await gate.reached()

    async with noor.socket(run_id) as events, noor.socket(canvas, kind="canvas") as live:
        await events.recv(), await live.recv()
        await maya.http.delete(f"/api/canvases/{canvas}/shares/{link['id']}")
        for socket in (events, live):
            with pytest.raises(ConnectionClosedError):  # noqa: PT012
                async for frame in socket:
                    assert json.loads(frame)["type"] != "EXECUTION_ERROR"
            assert socket.close_code == 4404
    await gate.abandoned()


async def test_a_share_is_lowered_at_once_but_a_link_is_no_proof_of_an_address(maya, noor, ravi):
    canvas = await maya.create_canvas(clerk())
    await noor.accept(await share(maya, canvas, noor))
    link = await share(maya, canvas)
    await ravi.accept(link)

    async def roles():
        return [(await person.get(f"/api/canvases/{canvas}"))["role"] for person in (noor, ravi)]

    await share(maya, canvas, noor, "view")
    await maya.status_of("PATCH", f"/api/canvases/{canvas}/shares/{link['id']}", permission="view")
    assert await roles() == ["viewer", "viewer"]
    for person in (noor, ravi):
        await share(maya, canvas, person, "edit")
    assert await roles() == ["editor", "viewer"]


@pytest.mark.parametrize("fate", ["deleted", "moved"])
async def test_guests_keep_their_pool_and_runs_on_a_copy(maya, noor, ravi, server, fate):
    drawing = graph("start gate clerk out", memory={"clerk": {"access": "read_write"}})
    canvas = await maya.create_canvas(drawing, "Desk")
    for guest in (noor, ravi):
        await guest.accept(await share(maya, canvas, guest))
    await maya.post("/api/memory", pool_id=canvas, text="Maya keeps wasps.")
    await noor.post("/api/memory", pool_id=canvas, text="Anouk keeps bees.")
    outer = await noor.create_canvas(graph("start sub out", config={"sub": {"canvas_id": canvas}}))
    run_id = await noor.start(canvas, "Who keeps bees?")
    approval = await noor.asked(run_id)
    await noor.until_status(run_id, "waiting")

    if fate == "deleted":
        await maya.http.delete(f"/api/canvases/{canvas}")
    else:
        org = await maya.create_org()
        await maya.post(f"/api/canvases/{canvas}/move", org_id=org, with_memories=False)

    copy, _ = (await noor.get("/api/canvases"))["items"]
    assert (copy["name"], copy["role"]) == ("Desk", "owner")
    assert await noor.memories(copy["id"]) == ["Anouk keeps bees."]
    assert copy["id"] in str(await noor.get(f"/api/canvases/{outer}"))
    await noor.decide(approval)
    assert (await noor.watch(run_id)).recalled("clerk") == ["Anouk keeps bees."]
    assert (await noor.get(f"/api/execution/{run_id}"))["canvas_id"] == copy["id"]
    assert (await ravi.get("/api/canvases"))["items"] == []
    assert not server.sql("SELECT FROM cortex.memory_scopes WHERE pool_id = %s", canvas)
