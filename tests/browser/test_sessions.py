import json
from datetime import UTC, datetime, timedelta

import jwt
from playwright.async_api import expect

from cortex_testing.graphs import graph
from cortex_testing.people import PASSWORD

EXPIRED = "Your session has expired"
STORED = "JSON.stringify([{...localStorage}, {...sessionStorage}, document.cookie])"


def token_until(moment):
    """Readable by the browser, and refused by the server."""
    return jwt.encode({"exp": moment}, "not the key that the server signs tokens with")


async def test_a_session_that_runs_out_ends_with_a_notice(screen, maya):
    await screen.open(maya, await maya.use_demo())
    expiry = jwt.decode(maya.token, options={"verify_signature": False})["exp"]

    await screen.page.clock.set_fixed_time(datetime.fromtimestamp(expiry + 1, UTC))

    await expect(screen.page.get_by_text(EXPIRED)).to_be_visible()
    assert json.loads(await screen.page.evaluate(STORED)) == [{}, {}, ""]


async def test_a_stale_or_refused_token_leads_back_to_sign_in(screen, maya, server):
    for lifetime in (timedelta(hours=-1), timedelta(hours=1)):
        await screen.store_token(server, token_until(datetime.now(UTC) + lifetime))
        await screen.page.goto(server.url, wait_until="commit")
        await expect(screen.page.get_by_text(EXPIRED)).to_be_visible()

    await screen.submit_credentials(maya.email, "Sign in", "not the password")
    await expect(screen.page.get_by_role("alert")).to_contain_text("password")
    await screen.submit_credentials(maya.email, "Sign in", PASSWORD)
    await expect(screen.canvas_name).to_have_value("Customer Support")


async def test_the_next_person_finds_nothing_of_the_last(screen, maya, noor, model):
    page = screen.page
    model.script(diarist="Maya's secret plans.")
    canvas = await maya.create_canvas(graph("start diarist out"), "Maya's diary")
    await screen.open(maya, canvas)
    await screen.run()
    await expect(screen.summary).to_contain_text("secret plans")
    other_tab = await page.context.new_page()
    await other_tab.goto(page.url)
    await expect(other_tab.get_by_label("Canvas name")).to_have_value("Maya's diary")
    await page.bring_to_front()
    await page.evaluate("window.heldInMemory = true")

    await screen.button("Account").click()
    await screen.button("Sign out").click()

    await expect(other_tab.get_by_role("heading", name="Sign in")).to_be_visible()
    await page.wait_for_url(f"{maya.server.url}/")
    assert json.loads(await page.evaluate(STORED)) == [{}, {}, ""]
    assert await page.evaluate("window.heldInMemory") is None
    assert await maya.status_of("GET", "/api/auth/me") == 401

    await noor.set_toured(True)
    await screen.submit_credentials(noor.email, "Sign in")
    await expect(screen.canvas_name).to_have_value("Customer Support")
    await expect(other_tab.get_by_label("Canvas name")).to_have_value("Customer Support")
    assert len((await noor.get("/api/canvases"))["items"]) == 1
    await screen.button("Account").click()
    await expect(page.get_by_text(noor.email)).to_be_visible()
    left = await page.content() + await page.evaluate(STORED) + page.url
    for trace in ("Maya", "diarist", maya.email, maya.token, canvas):
        assert trace not in left

    await page.goto(f"{maya.server.url}/canvases/{canvas}")
    await expect(page.get_by_role("heading", name="No such canvas")).to_be_visible()
