from playwright.async_api import expect

from cortex_testing.graphs import clerk

from .axe import assert_accessible


async def act(screen, canvas, action):
    await screen.button(f"Actions for {canvas}").click()
    await screen.button(action).click()


async def test_canvases_are_duplicated_renamed_found_and_deleted(screen, maya):
    page = screen.page
    rows = page.get_by_role("list", name="Your canvases").get_by_role("listitem")
    await screen.open(maya, await maya.use_demo())
    await screen.button("Switch canvas").click()
    await screen.link("All canvases").click()

    await act(screen, "Customer Support", "Duplicate")
    await act(screen, "Customer Support copy", "Rename")
    await screen.field("Name").fill("Billing")
    await page.keyboard.press("Enter")
    await expect(rows).to_contain_text(["Billing", "Customer Support"])
    await assert_accessible(page)
    await screen.field("Search canvases").fill("support")
    await expect(rows).to_have_count(1)

    await act(screen, "Customer Support", "Delete")
    await expect(page.get_by_role("dialog")).to_contain_text("Its own pool, with 4 memories")
    await screen.button("Delete for good").click()
    await screen.button("Clear search").click()
    await expect(rows).to_have_count(1)
    await screen.link("Canvas").click()
    await expect(screen.canvas_name).to_have_value("Billing")


async def test_an_exported_canvas_is_imported_after_a_windows_editor_saved_it(screen, maya):
    page = screen.page
    original = await maya.create_canvas(clerk(), "Café")
    await screen.visit(maya, "/canvases")
    async with page.expect_download() as download:
        await act(screen, "Café", "Export")
    text = (await (await download.value).path()).read_text("utf-8")

    async def pick(content):
        async with page.expect_file_chooser() as chooser:
            await screen.button("Import").click()
        file = {"name": "flow.json", "mimeType": "application/json", "buffer": content}
        await (await chooser.value).set_files(file)

    await pick(text.replace('"agent"', '"robot"').encode())
    await expect(page.get_by_role("alert")).to_contain_text("robot")
    await pick(text.replace("\n", "\r\n").encode("utf-16"))

    await expect(screen.canvas_name).to_have_value("Café")
    imported = await maya.get(f"/api/canvases/{page.url.rpartition('/')[2]}")
    assert imported["id"] != original
    assert imported["graph"] == clerk()
