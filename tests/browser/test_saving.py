from playwright.async_api import expect

from cortex_testing.graphs import clerk

from .axe import assert_accessible


async def rename(tab, node, name):
    await tab.node(node).click()
    await tab.field("Name").fill(name)


async def keep_apart(screen):
    """Leave the tabs without news of each other, as when their changes cross on the way."""
    await screen.page.context.route_web_socket("**/ws/canvas/*", lambda socket: None)


async def test_two_tabs_that_change_different_nodes_both_keep_their_change(screen, maya):
    demo = await maya.use_demo()
    opened = await maya.get(f"/api/canvases/{demo}")
    await keep_apart(screen)
    await screen.open(maya, demo)
    other = await screen.another_tab()
    assert await maya.get(f"/api/canvases/{demo}") == opened

    await screen.button("Add agent").click()
    await expect(screen.save_state).to_have_text("Saved")
    await other.node("Reply").drag_to(other.button("Fit to view"), steps=4)
    await expect(other.node("Agent")).to_be_attached()

    async def saved():
        await expect(other.save_state).to_have_text("Saved")
        nodes = (await maya.get(f"/api/canvases/{demo}"))["graph"]["nodes"]
        return {node["name"]: node["position"] for node in nodes}

    both = await saved()
    assert "Agent" in both
    assert both["Reply"]["y"] > 0

    await other.button("Undo").click()
    assert await saved() == {**both, "Reply": opened["graph"]["nodes"][-1]["position"]}


async def test_a_clash_keeps_the_change_on_screen_until_the_user_decides(screen, maya):
    canvas = await maya.create_canvas(clerk())
    await maya.create_canvas(clerk(), "Another")
    await keep_apart(screen)
    await screen.open(maya, canvas)
    other = await screen.another_tab()
    await rename(other, "clerk", "Registrar")
    await expect(other.save_state).to_have_text("Saved")

    await rename(screen, "clerk", "Archivist")
    await expect(screen.page.get_by_role("alert")).to_contain_text("also changed “Archivist”")
    await expect(screen.page.get_by_text("Also changed elsewhere")).to_be_visible()
    await assert_accessible(screen.page)
    await screen.button("Switch canvas").click()
    await screen.page.get_by_role("link", name="Another").click()
    await expect(screen.notifications).to_contain_text("Save or discard its changes first.")

    await screen.button("Keep mine").click()
    await expect(screen.save_state).to_have_text("Saved")
    assert (await maya.get(f"/api/canvases/{canvas}"))["graph"]["nodes"][1]["name"] == "Archivist"

    await other.field("Name").fill("Notary")
    await other.button("Load theirs").click()
    await expect(other.field("Name")).to_have_value("Archivist")
    await expect(other.save_state).to_have_text("Saved")


async def test_a_failed_save_is_shown_on_every_page_until_it_succeeds(screen, maya):
    page = screen.page
    await screen.open(maya, await maya.create_canvas(clerk()))
    await page.route("**/api/canvases/*", lambda route: route.abort())
    await rename(screen, "clerk", "Archivist")
    await expect(page.get_by_role("alert")).to_contain_text("on screen but not saved")

    await screen.link("Memory").click()
    await expect(screen.link("Canvas not saved")).to_be_visible()
    await page.unroute("**/api/canvases/*")
    await screen.link("Canvas").click()
    await expect(screen.save_state).to_have_text("Saved")
    await page.reload()
    await expect(screen.node("Archivist")).to_be_visible()


async def test_an_earlier_version_is_previewed_and_restored(screen, maya):
    page = screen.page
    demo = await maya.use_demo()
    first = await maya.get(f"/api/canvases/{demo}")
    await screen.open(maya, demo)
    await screen.node("Knowledge").click()
    await page.keyboard.press("Delete")

    await screen.button("Switch canvas").click()
    await screen.button("Version history").click()
    await page.get_by_role("button", name="Version 1 6 nodes").click()
    await expect(page.get_by_role("region", name="Preview")).to_contain_text("back Knowledge")
    await assert_accessible(page)
    await screen.button("Restore version 1").click()

    await expect(screen.node("Knowledge")).to_be_visible()
    await expect(screen.save_state).to_have_text("Saved")
    restored = await maya.get(f"/api/canvases/{demo}")
    assert (restored["revision"], restored["graph"]) == (3, first["graph"])
