"""The canvas and its records on a laptop, a tablet and a phone."""

from playwright.async_api import expect

TABLET, PHONE = 820, 390
WIDEST_ICON = 44


async def test_on_a_laptop_pages_and_controls_show_their_names_beside_a_panel(screen, maya):
    await screen.page.set_viewport_size({"width": 1280, "height": 650})
    await screen.open(maya, await maya.use_demo())
    await screen.node("Triage").click()
    await expect(screen.inspector).to_be_visible()

    links = map(screen.link, ["Assistant", "Transcripts", "Evaluations"])
    buttons = map(screen.button, ["Trial", "Chat", "Public chat", "Use from code", "Add trigger"])
    for control in [*links, *buttons]:
        await expect(control).to_be_in_viewport(ratio=1)
        assert (await control.bounding_box())["width"] > WIDEST_ICON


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
