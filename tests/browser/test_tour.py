from playwright.async_api import expect

from cortex_testing.graphs import clerk

from .axe import assert_accessible


async def test_a_new_user_is_led_through_the_demo_once(screen, maya):
    page = screen.page
    tour = page.get_by_role("dialog", name="Tour")
    await screen.visit(maya, "/", toured=False)
    await expect(screen.button("Next")).to_be_focused()
    await assert_accessible(page)

    onward = screen.button("Next").click
    switch = page.get_by_role("switch", name="Shared Memory")
    actions = [onward, onward, screen.node("Triage").click, onward, onward, screen.run]
    actions += [onward, switch.uncheck, screen.run, onward, screen.button("Finish").click]
    for number, action in enumerate(actions, 1):
        await expect(tour).to_contain_text(f"{number} of 11")
        if number in (7, 10):
            await expect(screen.run_status).to_have_text("Completed")
        await action()

    await expect(tour).to_be_hidden()
    await expect(switch).to_be_checked()
    assert (await maya.get("/api/auth/me"))["toured"]


async def test_the_tour_is_reopened_in_a_small_window_and_left_with_escape(screen, maya):
    page = screen.page
    tour = page.get_by_role("dialog", name="Tour")
    await screen.open(maya, await maya.create_canvas(clerk()))
    await screen.button("Account").click()
    await screen.button("Take the tour").click()
    await expect(screen.canvas_name).to_have_value("Customer Support")
    await page.set_viewport_size({"width": 420, "height": 480})

    # With no task done, several targets never appear.
    for number in range(1, 11):
        await expect(tour).to_contain_text(f"{number} of 11")
        await expect(tour).to_be_in_viewport(ratio=1)
        await screen.button("Next").click()

    await page.keyboard.press("?")
    await expect(tour).to_be_hidden()
    await page.keyboard.press("Escape")
    await expect(tour).to_contain_text("11 of 11")
    await page.keyboard.press("Escape")
    await expect(tour).to_be_hidden()
