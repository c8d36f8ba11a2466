"""Giving a program a part of one's access: by OAuth, or with a narrow key."""

import base64
import hashlib

from playwright.async_api import expect
from yarl import URL

from cortex_testing.graphs import clerk

from .axe import assert_accessible

VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode()[:-1]


async def test_a_program_is_denied_then_allowed_and_listed_beside_narrow_keys(
    screen, maya, visitor
):
    page, server = screen.page, maya.server.url
    back = f"{server}/favicon.svg"  # Any address that answers can stand for the program's.
    routes = (await visitor.get("/.well-known/oauth-authorization-server")).json()
    described = {"client_name": "Desk", "token_endpoint_auth_method": "none"}
    registered = await visitor.post(
        routes["registration_endpoint"], json=described | {"redirect_uris": [back]}
    )
    client = {"client_id": registered.json()["client_id"], "redirect_uri": back}
    asking = URL(routes["authorization_endpoint"]).with_query(
        **client, response_type="code", state="s", code_challenge=CHALLENGE
    )

    await page.goto(str(asking))
    await screen.submit_credentials(maya.email, "Sign in")
    await expect(page.get_by_role("definition")).to_have_text(["Desk", "127.0.0.1", maya.email])
    await assert_accessible(page)
    await screen.button("Deny").click()
    await page.wait_for_url(f"{back}?error=access_denied&state=s")

    await page.goto(str(asking))
    await screen.button("Allow").click()
    await page.wait_for_url(f"{back}?code=*")
    proof = {"code": URL(page.url).query["code"], "code_verifier": VERIFIER}
    grant = client | proof | {"grant_type": "authorization_code"}
    assert (await visitor.post(routes["token_endpoint"], data=grant)).is_success

    await maya.create_canvas(clerk(), "Help desk")
    await page.goto(f"{server}/settings/account")
    keys = screen.field("Your keys").get_by_role("listitem")
    for count, kind in enumerate(("Canvas", "Pool"), start=2):
        await screen.field("Key name").fill(f"{kind} key")
        await screen.field("Access").select_option(label=f"{kind}: Help desk")
        await screen.button("Create key").click()
        await expect(keys).to_have_count(count)
        await expect(screen.field("Key name")).to_be_empty()
    await expect(keys).to_contain_text(
        ["Only uses the pool “Help desk”", "Only runs the canvas “Help desk”", "Only MCP"]
    )

    await page.goto(f"{server}/authorize?request=old")
    await expect(page.get_by_role("heading", name="This request has expired")).to_be_visible()
