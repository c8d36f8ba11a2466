from playwright.async_api import expect

from cortex_testing.graphs import graph

from .axe import assert_accessible


async def test_an_approval_inside_a_loop_outlasts_a_reload_and_is_edited(screen, maya, model):
    model.script(writer="We refund $490.")
    ask = {"gate": {"message": "Send this to {{subject}}?"}}
    inner = await maya.create_canvas(graph("start writer gate out", config=ask))
    config = {
        "start": {"input": "Refund me.", "subject": "priya"},
        "loop": {"canvas_id": inner, "max_rounds": 1},
    }
    canvas = await maya.create_canvas(graph("start loop out", config=config))
    card = screen.page.get_by_role("article", name="Send this to priya?")
    await screen.open(maya, canvas)
    await screen.run()
    await expect(card).to_contain_text("We refund $490.")

    await maya.post("/api/comparisons", canvas_id=canvas)  # Newer runs, but not the canvas's own.
    await screen.page.reload()
    await expect(screen.run_status).to_have_text("Waiting")
    await expect(screen.node("loop, Loop, Needs you")).to_be_visible()
    await screen.button("Edit").click()
    await screen.field("Text to approve").fill("We refund $49.")
    await assert_accessible(screen.page)
    await screen.button("Approve my edit").click()

    await expect(screen.summary.get_by_role("article")).to_contain_text("We refund $49.")
    await expect(card).to_be_hidden()


async def test_a_waiting_run_can_be_left_for_later_or_stopped(screen, maya):
    drawing = graph("start gate out", config={"start": {"input": "Pay it."}})
    await screen.open(maya, await maya.create_canvas(drawing))
    await screen.run()
    await screen.button("Decide later").click()
    await screen.run()
    await expect(screen.link("Approvals 2 waiting")).to_be_visible()

    await screen.button("Stop").click()

    await expect(screen.node("gate, Approval, Stopped")).to_be_visible()
    await expect(screen.link("Approvals 1 waiting")).to_be_visible()
    await expect(screen.button("Approve")).to_be_hidden()


async def test_the_inbox_decides_one_or_many_and_takes_a_late_decision_calmly(screen, maya):
    page = screen.page
    canvas = await maya.create_canvas(
        graph("start gate out", config={"gate": {"message": "Pay {{subject}}?"}}), "Refunds"
    )
    runs = {
        name: await maya.start(canvas, '{"amount": 49}', subject=name)
        for name in ("ana", "ben", "cho", "dev")
    }
    asked = {name: await maya.asked(run) for name, run in runs.items()}
    await screen.visit(maya, "/approvals")

    def card(name):
        return page.get_by_role("article", name=f"Pay {name}?")

    await expect(card("ana").get_by_role("definition")).to_have_text("49")
    await assert_accessible(page)
    await card("ana").get_by_role("button", name="Reject").click()
    await expect(card("ana")).to_be_hidden()

    async def decide_first(route):
        await maya.decide(asked["ben"])
        await route.continue_()

    await page.route("**/api/approvals/*", decide_first, times=1)
    await card("ben").get_by_role("button", name="Reject").click()
    await expect(page.get_by_role("main")).to_contain_text("has already approved this.")
    await expect(page.get_by_role("alert")).to_have_count(0)

    await screen.field("Select all 2").check()
    await screen.button("Approve 2").click()
    await page.get_by_role("dialog").get_by_role("button", name="Approve").click()
    await expect(page.get_by_role("heading", name="Nothing waits for you")).to_be_visible()
    outputs = [(await maya.until_status(run, "completed"))["output"] for run in runs.values()]
    assert outputs == ["", *['{"amount": 49}'] * 3]
