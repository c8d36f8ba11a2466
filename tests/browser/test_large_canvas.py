"""A canvas of several hundred nodes."""

from playwright.async_api import expect

from cortex_testing.graphs import graph


async def test_only_cards_in_view_are_drawn_and_the_palette_reaches_the_rest(screen, maya):
    page = screen.page
    drawing = graph(" ".join(["start", *(f"a{number}" for number in range(300)), "out"]))
    for index, node in enumerate(drawing["nodes"]):
        node["position"] = {"x": index % 20 * 320, "y": index // 20 * 200}
    await screen.open(maya, await maya.create_canvas(drawing))

    for name, far_off in (("a299", "a100"), ("a100", "a299")):
        await page.keyboard.press("ControlOrMeta+K")
        await page.get_by_role("dialog").get_by_role("combobox").fill(name)
        await page.get_by_role("dialog").get_by_role("option", name=name).click()

        await expect(screen.node(name)).to_be_focused()
        await expect(screen.node(far_off)).to_have_count(0)
