"""The canvas and its records on a tablet and on a phone."""

from playwright.async_api import expect

TABLET, PHONE = 820, 390


async def test_controls_stay_on_the_screen_and_a_panel_takes_all_of_it(screen, maya):
    page = screen.page
    await page.set_viewport_size({"width": TABLET, "height": 800})
    await screen.open(maya, await maya.use_demo())
    await expect(screen.button("Run")).to_be_in_viewport(ratio=1)

    await page.set_viewport_size({"width": PHONE, "height": 800})
    await screen.run()
    await expect(screen.button("Collapse summary")).to_be_in_viewport(ratio=1)

    await screen.node("Triage").click()
    assert (await screen.inspector.bounding_box())["width"] == PHONE
    await screen.button("Close").click()

    await screen.link("Trace this run").click()
    await screen.link("Replay on the canvas").click()
    await expect(screen.button("16×")).to_be_in_viewport(ratio=1)
