"""Menus, suggestions and notifications lie inside the window, on a desktop and on a phone."""

from playwright.async_api import expect

from cortex_testing.graphs import graph

from .axe import assert_accessible

WIDTHS = (1280, 375)
HEIGHT = 640
IS_ON_TOP = """layer => {
    const {x, y, width, height} = layer.getBoundingClientRect();
    return layer.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


async def assert_in_window(layer):
    await expect(layer).to_be_in_viewport(ratio=0.99)  # Its edges can fall between pixels.
    assert await layer.evaluate(IS_ON_TOP)


async def check_menu(screen, button):
    await button.click()
    menu = screen.page.get_by_role("dialog")
    await assert_in_window(menu)
    await screen.page.keyboard.press("Escape")
    await expect(menu).to_be_hidden()
    await expect(button).to_be_focused()


async def test_layers_of_the_memory_page(screen, maya):
    page = screen.page
    pool = (await maya.post("/api/pools", name="Customers"))["id"]
    items = [{"text": "Anouk keeps bees.", "subject": "anouk", "category": "hobby"}]
    await maya.post("/api/memory/import", pool_id=pool, items=items)
    await screen.visit(maya, f"/memory?pool={pool}")

    for width in WIDTHS:
        await page.set_viewport_size({"width": width, "height": HEIGHT})
        for name in ("Health", "Manage pool", "As of now"):
            await check_menu(screen, page.get_by_role("button", name=name))

        await screen.field("Select this page").check()
        await screen.button("Retire").click()
        retired = screen.notifications.get_by_role("group", name="Retired 1 memory")
        await assert_in_window(retired)

        # Over a dialog too, where Escape closes the suggestions and nothing else.
        await screen.button("Add memory").first.click()
        await assert_in_window(retired)
        await retired.get_by_role("button", name="Undo").click()
        await screen.field("Subject").last.fill("an")
        await assert_in_window(page.get_by_role("listbox", name="Suggestions"))
        await page.keyboard.press("Escape")
        await expect(screen.field("Subject").last).to_have_value("an")
        await screen.button("Cancel").click()
        await screen.button("Hide notification").click()


async def test_layers_of_the_canvas_and_its_list(screen, maya):
    page = screen.page
    for number in range(12):
        drawing = graph("start writer out", config={"writer": {"temprature": 0}})
        canvas = await maya.create_canvas(drawing, f"Canvas {number}")
    await screen.visit(maya, "/canvases")
    for width in WIDTHS:
        await page.set_viewport_size({"width": width, "height": HEIGHT})
        await check_menu(screen, screen.button("Actions for Canvas 0"))

    await screen.open(maya, canvas)
    await expect(screen.node("writer")).to_contain_text("did you mean “temperature”?")
    for width in WIDTHS:
        await page.set_viewport_size({"width": width, "height": HEIGHT})
        await check_menu(screen, screen.button("Switch canvas"))
        await check_menu(screen, screen.button("Add node"))

        await screen.node("writer").press("Enter")
        await screen.field("Prompt").fill("\n" * 20 + "{{")
        await assert_in_window(page.get_by_role("listbox", name="Variables"))
        await page.keyboard.press("ArrowDown")
        await page.keyboard.press("Enter")
        await expect(screen.field("Prompt")).to_have_value("\n" * 20 + "{{subject}}")
        await screen.button("Close").click()

    await screen.node("writer").press("Enter")
    await screen.button("Remove temprature").click()
    await expect(screen.node("writer")).not_to_contain_text("does nothing")
    await screen.button("Account").click()
    await assert_accessible(page)
