import asyncio
import re
import subprocess

from playwright.async_api import expect

from cortex_testing.people import PASSWORD
from cortex_testing.server import CORTEX, clean_environment

from .axe import assert_accessible


async def test_a_key_is_made_and_revoked_and_a_password_changed_and_reset(screen, maya, visitor):
    page, server = screen.page, maya.server
    await page.goto(f"{server.url}/settings/account")
    await screen.submit_credentials(maya.email, "Sign in")
    await screen.field("Key name").fill("Nightly")
    await screen.button("Create key").click()
    key = await screen.field("New API key").input_value()
    visitor.headers["Authorization"] = f"Bearer {key}"
    assert (await visitor.get("/api/auth/me")).json()["email"] == maya.email

    await screen.field("Current password").fill(PASSWORD)
    await screen.field("New password").fill("ein anderes Paßwort")
    await screen.button("Change password").click()
    await expect(page.get_by_text("Your password is changed.")).to_be_visible()
    assert await maya.status_of("GET", "/api/auth/me") == 401
    await expect(page.get_by_role("region", name="Keys that still work")).to_contain_text("Nightly")
    await assert_accessible(page)

    await screen.button("Revoke Nightly").click()
    await screen.button("Revoke key").click()
    await expect(screen.field("New API key")).to_have_count(0)
    assert (await visitor.get("/api/auth/me")).status_code == 401

    await screen.field("Key name").fill("Planted")
    await screen.button("Create key").click()
    visitor.headers["Authorization"] = f"Bearer {await screen.field('New API key').input_value()}"
    printed = await asyncio.to_thread(
        subprocess.check_output,
        [CORTEX, "reset-link", maya.email],
        env=clean_environment(**server.settings),
        cwd=server.folder,
        text=True,
    )
    await page.goto(f"{server.url}/reset#{printed.partition('#')[2].split()[0]}")
    await screen.field("New password").fill("a third password")
    assert page.url == f"{server.url}/reset"
    await screen.button("Set password").click()
    await expect(page.get_by_role("region", name="Keys that still work")).to_contain_text("Planted")
    await screen.button("Revoke all keys").click()
    await expect(page.get_by_text("Your API keys are revoked.")).to_be_visible()
    assert (await visitor.get("/api/auth/me")).status_code == 401
    await screen.link("Continue to Cortex").click()
    await expect(screen.canvas_name).to_be_visible()
    credentials = {"email": maya.email, "password": "a third password"}
    assert (await visitor.post("/api/auth/login", json=credentials)).is_success


async def test_a_new_cortex_asks_for_its_printed_link_which_makes_the_admin(screen, launch):
    page, server = screen.page, launch(CORTEX_SIGNUP="")
    await page.goto(server.url)
    await expect(page.get_by_role("heading", name="Open the setup link")).to_be_visible()

    await page.goto(re.search(r"http\S+/setup#\S+", server.log)[0])
    await screen.submit_credentials("admin@example.com", "Create account")

    await expect(screen.canvas_name).to_have_value("Customer Support")
