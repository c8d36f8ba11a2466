import asyncio
import re
import time
from uuid import uuid4

import jwt
import pytest

from cortex_core.keys import Keys
from cortex_testing.people import PASSWORD, client_for
from cortex_testing.server import SECRET


def address():
    return f"{uuid4().hex}@example.com"


async def attempt(http, action, email, password=PASSWORD, **more):
    body = {"email": email, "password": password, **more}
    return await http.post(f"/api/auth/{action}", json=body)


async def test_an_address_is_one_account_whatever_its_case(visitor):
    email = address()
    registered = await attempt(visitor, "register", f" {email.upper()} ")

    signed_in = await attempt(visitor, "login", email)
    again = await attempt(visitor, "register", email)

    assert signed_in.json()["user"] == registered.json()["user"]
    assert (again.status_code, again.json()["code"]) == (409, "email_taken")


async def test_a_wrong_password_and_an_unknown_address_get_the_same_answer(maya, visitor):
    wrong = await attempt(visitor, "login", maya.email, "not the password")
    unknown = await attempt(visitor, "login", address())

    assert wrong.status_code == unknown.status_code == 401
    assert wrong.json() == unknown.json()


async def test_long_passwords_count_in_full_however_accents_are_composed(visitor):
    email = address()
    await attempt(visitor, "register", email, "é" * 80 + "1")

    assert (await attempt(visitor, "login", email, "e\u0301" * 80 + "1")).status_code == 200
    assert (await attempt(visitor, "login", email, "é" * 80 + "2")).status_code == 401


@pytest.mark.parametrize(
    ("email", "password", "cause"),
    [("no-at-sign", PASSWORD, "email"), ("a@example.com", "tiny-pw", "8 characters")],
)
async def test_a_refused_sign_up_names_the_cause_but_not_the_password(
    visitor, email, password, cause
):
    response = await attempt(visitor, "register", email, password)

    assert response.status_code == 422
    assert cause in response.json()["message"]
    assert password not in response.text


async def test_only_unexpired_tokens_of_this_cortex_are_accepted(maya, visitor):
    key, later = Keys(SECRET).signing, time.time() + 60

    async def status(claims, signing_key=key, algorithm="HS256"):
        headers = {"Authorization": f"Bearer {jwt.encode(claims, signing_key, algorithm)}"}
        return (await visitor.get("/api/auth/me", headers=headers)).status_code

    assert jwt.decode(maya.token, key, ["HS256"])["exp"] > later
    assert await status({"sub": maya.id, "exp": later}) == 200
    assert await status({"sub": maya.id, "exp": time.time() - 1}) == 401
    assert await status({"sub": maya.id}) == 401
    assert await status({"sub": str(uuid4()), "exp": later}) == 401
    assert await status({"sub": maya.id, "exp": later}, Keys("another").signing) == 401
    assert await status({"sub": maya.id, "exp": later}, None, "none") == 401


async def test_by_default_only_the_printed_link_makes_an_account_and_only_once(launch):
    server = launch(CORTEX_SIGNUP="")
    (token,) = re.findall(rf"{server.url}/setup#(\S+)", server.log)
    async with client_for(server) as http:

        def register(invitation):
            return attempt(http, "register", address(), invitation=invitation)

        strangers = [await register(guess) for guess in (None, "", "é" + token[1:])]
        rivals = await asyncio.gather(*(register(token) for _ in range(3)))
        latecomer = await register(None)
        (admin,) = (answer.json() for answer in rivals if answer.is_success)
        await http.post(
            "/api/auth/delete-account",
            json={"email": admin["user"]["email"], "password": PASSWORD},
            headers={"Authorization": f"Bearer {admin['token']}"},
        )
        after_the_last_account = await register(token)

    assert [answer.json()["code"] for answer in strangers] == ["setup_link_needed"] * 3
    assert admin["user"]["is_admin"]
    assert latecomer.json()["code"] == "signup_closed"
    assert after_the_last_account.json()["code"] == "setup_link_needed"
