"""An edit, a place in a list and a switch outlast looking elsewhere. A double click acts once."""

from playwright.async_api import expect

from cortex_testing.graphs import graph

EDITED = "Pay 49, not 490."


async def test_an_edit_of_an_approval_is_neither_lost_nor_passed_over(screen, maya):
    page = screen.page
    canvas = await maya.create_canvas(graph("start gate out"))
    files = [await maya.upload(name, "An invoice") for name in ("a.txt", "b.txt")]
    batch = await maya.post("/api/batches", canvas_id=canvas, file_ids=files, input="Pay 490.")
    await screen.visit(maya, f"/batches/{batch['id']}")
    await expect(screen.button("Needs you 2")).to_be_visible()
    await screen.button("a.txt").click()
    await screen.button("Edit").click()
    await screen.field("Text to approve").fill(EDITED)

    await screen.button("b.txt").click()
    await page.reload()
    await screen.field("Select all that need you").check()
    await screen.button("Approve 2").click()
    await expect(screen.notifications).to_contain_text("Approved 1. 1 with an open edit")
    await screen.button("a.txt").click()

    await expect(screen.field("Text to approve")).to_have_value(EDITED)
    for width in (1280, 375):
        await page.set_viewport_size({"width": width, "height": 800})
        await expect(screen.button("Approve my edit")).to_be_in_viewport(ratio=1)
    await screen.button("Approve my edit").click()
    await expect(page.get_by_role("region", name="Answer")).to_contain_text(EDITED)


async def test_the_memory_page_keeps_its_place_and_what_is_typed(screen, maya):
    page = screen.page
    pool = (await maya.post("/api/pools", name="Parcels"))["id"]
    old = {"created_at": "2020-01-01T00:00:00Z"}
    items = [{"text": f"Parcel {n} is here.", "subject": f"s{n}", **old} for n in range(52)]
    await maya.post("/api/memory/import", pool_id=pool, items=items)
    await screen.visit(maya, f"/memory?pool={pool}&flag=stale")
    rows = page.get_by_role("table", name="Memories").locator('a[href*="memory="]')
    await screen.button("Next page").click()
    await expect(rows).to_have_count(2)
    await rows.first.click()
    await screen.button("Edit").click()
    await screen.field("Fact").fill("It is lost.")

    await rows.last.click()
    await page.reload()
    await expect(page.get_by_text("51–52 of 52")).to_be_visible()
    await screen.button("Still true").click()
    await expect(rows).to_have_count(1)
    await rows.first.click()
    await expect(screen.field("Fact")).to_have_value("It is lost.")
    await screen.button("Cancel").click()

    await screen.button("Add memory").click()
    await screen.field("Fact").fill("Half a thought")
    page.once("dialog", lambda question: question.dismiss())
    await page.keyboard.press("Escape")
    await expect(screen.field("Fact")).to_have_value("Half a thought")
    page.once("dialog", lambda question: question.accept())
    await page.keyboard.press("Escape")
    await expect(screen.field("Fact")).to_be_hidden()


async def test_a_double_click_settles_one_conflict(screen, maya):
    page = screen.page
    pool = (await maya.post("/api/pools", name="Meetings"))["id"]
    for subject in ("ana", "ben"):
        for day in ("Monday", "Thursday"):
            text = f"The launch is on {day}."
            await maya.post("/api/memory", pool_id=pool, text=text, subject=subject)
    await screen.visit(maya, f"/memory?pool={pool}&view=conflicts")
    keep = screen.button("Keep A")
    await expect(keep).to_have_count(2)

    await keep.first.click()
    await expect(keep).to_have_count(1)  # The next card is now under the pointer.
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await screen.button("Dismiss").click()

    await expect(screen.button("Dismiss")).to_be_hidden()
    assert len(await maya.memories(pool)) == 3


async def test_a_canvas_keeps_its_switch_and_its_share_dialog_keeps_up(screen, maya, noor):
    page = screen.page
    canvas = await maya.create_canvas(graph("start out"))
    await page.clock.install()
    await screen.open(maya, canvas)
    switch = page.get_by_role("switch", name="Shared Memory")
    await switch.click()
    await page.reload()
    await expect(switch).not_to_be_checked()

    async with page.expect_response("**/shares*"):
        await screen.button("Share").click()
    await maya.post(f"/api/canvases/{canvas}/shares", email=noor.email, permission="view")
    await page.clock.fast_forward(5_000)
    await expect(page.get_by_role("dialog")).to_contain_text(noor.email)
