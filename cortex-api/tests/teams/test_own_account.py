import asyncio

import pytest
from websockets.exceptions import ConnectionClosedError

from cortex_testing.graphs import clerk
from cortex_testing.people import PASSWORD


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


async def test_an_api_key_acts_as_its_owner_until_it_is_revoked(maya, noor, visitor, server):
    canvas = await maya.create_canvas(clerk())
    made = await maya.post("/api/keys", name="CI")
    headers = bearer(made["key"])

    assert (await visitor.get(f"/api/canvases/{canvas}", headers=headers)).status_code == 200
    assert (await visitor.post("/api/keys", json={"name": "x"}, headers=headers)).status_code == 403
    (listed,) = (await maya.get("/api/keys"))["items"]
    assert listed["last_used_at"]
    assert made["key"] not in f"{listed} {server.sql('SELECT k::text FROM cortex.api_keys k')}"
    assert await noor.status_of("DELETE", f"/api/keys/{made['id']}") == 404

    async with maya.socket(canvas, token=made["key"], kind="canvas") as socket:
        await socket.recv()
        await maya.http.delete(f"/api/keys/{made['id']}")
        with pytest.raises(ConnectionClosedError):
            await socket.recv()
    assert (await visitor.get("/api/auth/me", headers=headers)).status_code == 401


async def test_a_new_password_ends_every_other_session(maya, visitor):
    new = "ünïcödé " * 20
    change = {"current_password": "wrong one", "new_password": new}

    assert await maya.status_of("POST", "/api/auth/password", **change) == 403
    session = await maya.post("/api/auth/password", **change | {"current_password": PASSWORD})

    assert await maya.status_of("GET", "/api/auth/me") == 401
    headers = bearer(session["token"])
    assert (await visitor.post("/api/auth/logout-all", headers=headers)).status_code == 204
    assert (await visitor.get("/api/auth/me", headers=headers)).status_code == 401
    assert (
        await visitor.post("/api/auth/login", json={"email": maya.email, "password": new})
    ).is_success


async def test_signing_out_ends_that_session_and_its_sockets_but_no_other(maya, visitor):
    canvas = await maya.create_canvas(clerk())
    elsewhere = await maya.post("/api/auth/login", email=maya.email, password=PASSWORD)

    async with maya.socket(canvas, kind="canvas") as socket:
        await socket.recv()
        await maya.post("/api/auth/logout")
        with pytest.raises(ConnectionClosedError):
            await socket.recv()

    for spelling in (maya.token, f"{maya.token}="):
        made = await visitor.post("/api/keys", json={"name": "x"}, headers=bearer(spelling))
        assert made.status_code == 401
    assert (await visitor.get("/api/auth/me", headers=bearer(elsewhere["token"]))).is_success


async def test_a_new_password_shows_the_keys_that_still_work_and_one_step_revokes_them(
    maya, noor, visitor
):
    keys = [await person.post("/api/keys", name="CI") for person in (maya, maya, noor)]

    session = await maya.post(
        "/api/auth/password", current_password=PASSWORD, new_password="a new password"
    )
    await visitor.delete("/api/keys", headers=bearer(session["token"]))

    assert {key["id"] for key in session["api_keys"]} == {key["id"] for key in keys[:2]}
    answers = [await visitor.get("/api/auth/me", headers=bearer(key["key"])) for key in keys]
    assert [answer.status_code for answer in answers] == [401, 401, 200]


async def test_guessing_a_password_is_throttled_even_when_done_all_at_once(maya, visitor):
    def login(password):
        return visitor.post("/api/auth/login", json={"email": maya.email, "password": password})

    answers = await asyncio.gather(*(login(f"guess {number}") for number in range(14)))
    right = await login(PASSWORD)

    assert sorted(answer.status_code for answer in answers) == [401] * 10 + [429] * 4
    assert right.status_code == 429
    assert 0 < int(right.headers["Retry-After"]) <= 900


async def test_deleting_an_account_takes_what_is_personal_and_leaves_what_is_the_orgs(
    maya, noor, model, server
):
    model.script(clerk="Noted.")
    org = await noor.create_org(admin=maya)
    theirs = await noor.create_canvas(clerk(), org_id=org)
    run = await noor.run(theirs, "Odile keeps bees.")
    await noor.run(await noor.create_canvas(clerk()), "I own a bassoon.")
    farewell = {"email": noor.email, "password": PASSWORD}
    path = "/api/auth/delete-account"

    assert await noor.status_of("POST", path, **farewell) == 409  # The org's last owner.
    await noor.post(f"/api/orgs/{org}/transfer", user_id=maya.id)
    assert await noor.status_of("POST", path, email=noor.email) == 403
    await noor.post(path, **farewell)

    assert await noor.status_of("GET", "/api/auth/me") == 401
    assert (await maya.get(f"/api/execution/{run.id}"))["started_by"] == "A former member"
    assert await maya.memories(theirs) == ["Odile keeps bees."]
    for table in ("memories", "executions"):
        assert not server.sql(f"SELECT FROM cortex.{table} t WHERE t::text LIKE %s", "%bassoon%")
    await noor.register()


async def test_without_mail_a_reset_says_whom_to_ask(maya):
    answer = await maya.http.post("/api/auth/forgot", json={"email": maya.email})

    assert "cortex reset-link" in answer.json()["message"]
