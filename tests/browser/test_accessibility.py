"""The main pages under axe, in both themes. The tests of other views check them as they pass."""

import pytest
from playwright.async_api import expect

from .axe import assert_accessible


async def test_the_main_pages_have_no_serious_finding(screen, maya):
    page = screen.page
    # Only an administrator sees all of Settings.
    maya.server.sql("UPDATE cortex.users SET is_admin = true WHERE id = %s", maya.id)
    canvas = await maya.use_demo()
    dispute = "Priya pays $99 a month for the Pro plan."
    await maya.post("/api/memory", pool_id=canvas, text=dispute, subject="priya")

    await page.goto(maya.server.url)
    await expect(screen.field("Password")).to_be_visible()
    await assert_accessible(page)

    await screen.open(maya, canvas)
    await screen.node("Triage").click()
    await expect(screen.inspector.get_by_role("textbox").first).to_be_visible()
    await assert_accessible(page)

    await screen.link("Settings").click()
    await expect(page.get_by_role("listitem", name="Planner")).to_be_visible()
    await assert_accessible(page)

    await screen.link("Memory 1 open conflict").click()
    await screen.link(dispute).click()
    await expect(screen.memory.get_by_role("region", name="Written by")).to_be_visible()
    await assert_accessible(page)

    await screen.link("Conflicts 1 open conflict").click()
    await expect(page.get_by_role("region", name="Conflict inbox")).to_contain_text(dispute)
    await assert_accessible(page)


async def test_a_fault_in_one_theme_is_found(screen, maya):
    await screen.page.goto(maya.server.url)
    await screen.field("Password").evaluate("field => field.labels[0].style.color = 'black'")

    with pytest.raises(AssertionError, match="dark, color-contrast"):
        await assert_accessible(screen.page)
