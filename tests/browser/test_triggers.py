import json

from playwright.async_api import expect

from cortex_testing.graphs import calling, graph

from .axe import assert_accessible
from .shell import in_bash, snippet


def dialog(screen, name="Triggers"):
    return screen.page.get_by_role("dialog", name=name, exact=True)


async def test_a_webhook_is_added_tried_and_runs_only_what_is_published(screen, maya, model):
    model.script(a=lambda request: request.user)
    canvas = await maya.create_canvas(graph("start a out"))
    page, state = screen.page, screen.field("Trigger state")
    await screen.open(maya, canvas)
    await screen.button("Triggers").click()
    await screen.button("Add webhook").click()
    await screen.field("Input template").fill("{{it's.title}} for {{items[0].sku}}")
    await screen.field("Subject field").fill("customer.id")
    await screen.field("Wait for the output").click()
    await screen.field("Callback address").fill(f"{maya.server.url}/done")
    await screen.button("Save webhook").click()
    await expect(page.get_by_role("alert")).to_contain_text("private")
    await assert_accessible(page)
    await screen.field("Callback address").fill("")
    await screen.button("Save webhook").click()

    answer = json.loads(await in_bash(await snippet(page, "Bash or zsh")))
    assert "Sample title for Sample sku" in answer["output"]
    await screen.button("New secret").click()
    await page.keyboard.press("Escape")  # It closes the question, and not the dialog under it.
    await screen.button("New secret").click()
    await screen.button("Replace secret").click()
    await expect(screen.field("Recent runs")).to_contain_text("Completed")
    await expect(dialog(screen, "Replace the secret?")).to_be_hidden()
    secret = await screen.field("Webhook secret").input_value()
    await assert_accessible(page)
    await screen.button("Close").click()
    await expect(state).to_have_text("1 live")

    await screen.node("start").click()
    await page.keyboard.press("Delete")
    await expect(state).to_contain_text("Unpublished changes")
    await screen.button("Triggers").click()
    await screen.button("Publish").click()
    await expect(dialog(screen).get_by_role("alert")).to_contain_text("Fix this on the canvas")
    await expect(screen.field("Webhook secret")).to_be_hidden()
    await page.get_by_text("Try it with curl").click()
    again = await in_bash(await snippet(page, "Set WEBHOOK_SECRET first"), WEBHOOK_SECRET=secret)
    assert json.loads(again)["output"] == answer["output"]
    await screen.button("Close").click()
    await screen.button("Undo").click()
    await screen.button("Triggers").click()
    await screen.button("Publish").click()
    await expect(screen.field("Publication")).to_contain_text("up to dateTriggers run revision 3")
    await screen.button("Delete").click()
    await screen.button("Delete webhook").click()
    await expect(screen.button("Add webhook")).to_be_visible()


async def test_the_morning_briefing_is_rescheduled_and_arrives_as_a_thread(new_screen, maya, model):
    model.script({"Write a short morning": "A quiet day."})
    screen = await new_screen(timezone_id="Asia/Kolkata")
    preview = screen.field("Next times")
    await screen.visit(maya, "/canvases")
    await screen.page.get_by_role("button", name="Morning Briefing").click()
    await expect(screen.notifications).to_contain_text("(Asia/")
    await expect(screen.field("Trigger state")).to_contain_text("7:30")
    await screen.button("Triggers").click()
    await screen.button("Edit").click()
    await expect(screen.field("At")).to_have_value("07:30")
    await screen.field("Repeat").select_option("Custom (cron)")
    await screen.field("Cron").fill("61 * * * *")
    await expect(preview).to_contain_text("is no schedule")
    await screen.field("Repeat").select_option("Every week")
    await screen.field("On").select_option("Sunday")
    await screen.field("At").fill("18:05")
    await screen.field("Time zone").select_option("Europe/Lisbon")
    await expect(preview.get_by_role("listitem").filter(has_text="6:05")).to_have_count(5)
    await assert_accessible(screen.page)
    await screen.button("Save schedule").click()
    await expect(screen.page.get_by_role("article", name="18:05 on Sunday")).to_contain_text(
        "Lisbon"
    )

    await screen.button("Run now").click()
    await screen.link("Open the thread").click()
    await expect(screen.page.get_by_role("main")).to_contain_text("A quiet day.")


async def test_only_its_owner_changes_a_trigger_and_hears_of_its_failure(
    new_screen, maya, noor, ravi
):
    org = await maya.create_org(editor=noor, viewer=ravi)
    refused = calling("http_get", url=maya.server.url)
    canvas = await maya.create_canvas(
        graph("start tool out", config={"tool": refused}), "Stock check", org_id=org
    )
    triggers = f"/api/canvases/{canvas}/triggers"
    trigger = await maya.post(triggers, kind="schedule", cron="@yearly", input="Go")
    run_id = (await maya.post(f"{triggers}/{trigger['id']}/fire"))["execution_id"]
    screen = await new_screen()
    buttons, live = (
        dialog(screen).get_by_role("article").get_by_role("button"),
        screen.field("Live"),
    )

    await screen.open(ravi, canvas)
    await screen.button("Triggers").click()
    await expect(live).to_be_disabled()
    await expect(dialog(screen).get_by_role("button")).to_have_count(1)  # Close.

    await screen.open(noor, canvas)
    await screen.button("Triggers").click()
    await expect(buttons).to_have_text(["Delete"])
    await live.click()
    await expect(live).to_be_disabled()
    await expect(screen.field("Trigger state")).to_have_text("Switched off")

    await maya.until_status(run_id, "failed")
    await screen.visit(maya, "/tasks")
    badge = screen.button("1 trigger failure")
    await badge.click()
    failure = screen.page.get_by_role("link", name="Stock check")
    await expect(failure).to_have_attribute("href", f"/transcripts/{run_id}")
    await assert_accessible(screen.page)
    await screen.button("Dismiss").click()
    await expect(badge).to_be_hidden()
    assert (await maya.get("/api/attention"))["failures"] == []
