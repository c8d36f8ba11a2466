import json
import re
from urllib.parse import quote

from playwright.async_api import expect

from cortex_assistant.specialists.chat import CHAT
from cortex_assistant.specialists.email import WRITE
from cortex_testing.google.emulator import NAME, RAHUL
from cortex_testing.model import Gate, Say

from .axe import assert_accessible
from .screen import Screen


def replies(screen):
    return screen.page.get_by_role("group", name="Assistant")


async def say(screen, text):
    await expect(screen.page.get_by_text("Working…")).to_be_hidden()
    await screen.field("Message").fill(text)
    await screen.field("Message").press("Enter")
    await expect(screen.page.get_by_role("log")).to_contain_text(f"You: {text}")


async def test_a_briefing_and_a_follow_up_against_the_google_emulator(
    screen, launch, sign_up, emulator, model
):
    written = {"greeting": "Hi Rahul,", "sentences": "The pilot's price follows on Friday."}
    model.script({WRITE: json.dumps(written)})
    hears, fact = (
        model.assistant.hears,
        "Rahul Mehta is my manager and his email is rahul@example.com",
    )
    maya = await sign_up(launch(**emulator.settings), quickly=True)
    await maya.post("/api/tasks", title="Renew the passport")
    await screen.visit(maya, "/assistant")
    await screen.link("Connect Google").click()
    await screen.button("Connect Google").click()
    await screen.page.get_by_role("button", name=NAME).click()
    await screen.link("Open the assistant").click()

    await say(screen, hears(f"Remember that {fact}", "memory keep", fact=fact))
    await expect(screen.field("Remembered")).to_contain_text("Rahul Mehta")
    await say(screen, "What's on my plate today?")
    for part in ("Design offsite", "Renew the passport", "Mail"):
        await expect(replies(screen).last).to_contain_text(part)
    await expect(replies(screen).last).not_to_contain_text(re.compile("unavailable|my manager"))

    request = "Send a follow-up to Rahul about our last discussion"
    await say(screen, hears(request, "mail send", to="Rahul", about="our last discussion"))
    card = screen.page.get_by_role("article")
    await expect(card).to_contain_text(RAHUL)
    await screen.page.reload()
    await expect(card).to_contain_text("follows on Friday")
    await assert_accessible(screen.page)
    await screen.button("Edit").click()
    await screen.field("Subject").fill("The price")
    await screen.field("Message").fill("yes")
    await screen.field("Message").press("Enter")
    await expect(screen.page.get_by_text("Review or discard that edit")).to_be_visible()
    await screen.button("Discard edit").click()
    await expect(screen.field("Message")).to_have_value("yes")
    assert not await emulator.sent()
    await screen.button("Confirm").dblclick()
    await expect(replies(screen).last).to_contain_text("Sent “")
    await expect(card).to_contain_text("Confirmed by")
    await expect(replies(screen).last.locator("code")).to_have_count(0)

    await screen.link("New thread").click()
    await say(screen, "Did I follow up with Rahul?")
    await expect(replies(screen).last).to_contain_text(re.compile("Sent “.*” to Rahul"))
    assert [mail["To"] for mail in await emulator.sent()] == [RAHUL]

    await screen.page.go_back()
    await screen.field("Remembered").get_by_role("link", name="Sent “").click()
    await screen.link("Open the thread").click()
    await expect(card).to_contain_text("Confirmed by")


async def test_without_a_key_or_google_the_rest_works_and_a_plan_opens_on_a_canvas(
    screen, launch, sign_up, tmp_path
):
    # No model is there, so the briefing rests on the words alone.
    missing = tmp_path / "missing.gguf"
    undecided_server = launch(
        CORTEX_LLM_BASE_URL=None, CORTEX_LOCAL_MODEL=missing, GOOGLE_CLIENT_ID=None
    )
    await sign_up(undecided_server)  # The first account, whose choice of a model is everyone's.
    await screen.visit(await sign_up(undecided_server, quickly=True), "/assistant")
    await expect(screen.field("To connect")).to_contain_text("need Google")
    await assert_accessible(screen.page)

    await screen.button("Remind me to renew the passport by Friday").click()
    await screen.page.keyboard.press("Enter")
    await screen.button("Send to the local model").click()
    await expect(replies(screen).last).to_contain_text("Added")
    await say(screen, "Remember that the studio closes early today")
    await say(screen, "What’s on my plate today?")

    briefing = replies(screen).last
    await expect(briefing).to_contain_text("Calendar was unavailable. Google is not set up")
    await expect(briefing).to_contain_text("Renew the passport")
    await expect(briefing).to_contain_text("studio closes early")
    await screen.link("Open Google settings").click()
    await expect(screen.field("Redirect URI")).to_have_value(re.compile("/settings/google$"))
    await screen.page.go_back()
    await briefing.get_by_role("button", name="Steps:").click()
    await expect(briefing).to_contain_text("Planned by rules")
    await screen.link("Transcript").click()
    await expect(screen.field("Tool calls")).to_contain_text("Google is not set up")
    await expect(screen.page.get_by_role("button", name="Retry")).to_be_hidden()
    await screen.page.get_by_role("main").get_by_role("link", name="Assistant").first.click()
    await briefing.get_by_role("button", name="Steps:").click()
    await screen.button("Open on canvas").click()
    await expect(screen.canvas_name).to_have_value("What’s on my plate today?")
    await expect(screen.page.get_by_role("group", name=re.compile(", Tool$"))).to_have_count(4)


async def test_an_answer_streams_across_a_reload_and_can_be_stopped(screen, maya, model):
    gate = Gate()
    model.script({CHAT: Say("A **glaze** <img src=x> is ", gate, "glass.")})
    await screen.visit(maya, "/assistant")
    box = screen.field("Message")
    await box.fill("Tell me")
    await box.press("Shift+Enter")
    await box.dispatch_event("keydown", {"key": "Enter", "isComposing": True, "bubbles": True})
    await box.press_sequentially("a story")
    await screen.page.route("**/turns", lambda route: route.abort(), times=1)
    await box.press("Enter")
    await expect(screen.page.get_by_role("alert")).to_contain_text("can’t be reached")
    await expect(box).to_have_value("Tell me\na story")

    await box.press("Enter")
    await expect(replies(screen).locator("strong")).to_have_text("glaze")
    await screen.page.reload()
    await expect(replies(screen)).to_contain_text("A glaze <img src=x> is")
    await screen.button("Stop").click()
    await gate.abandoned()
    await expect(screen.button("Send")).to_be_visible()

    await screen.button("Options for Tell me a story").click()
    await screen.button("Rename").click()
    await screen.field("Title").fill("Glazes")
    await screen.page.keyboard.press("Enter")
    await screen.button("Options for Glazes").click()
    await screen.button("Delete").click()
    await screen.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    await expect(screen.field("Suggestions")).to_be_visible()
    assert (await maya.get("/v1/agent/threads"))["items"] == []


async def test_an_action_is_edited_in_one_tab_and_decided_in_words_in_another(
    screen, maya, google, model
):
    account = await google.connect(maya)
    hears, to = model.assistant.hears, "bram@example.com"
    await maya.chat(
        hears(f"Email {to}: it is fixed", "mail send", to=to, text="it is fixed"),
        quote("a 100% odd?id"),
    )
    await screen.visit(maya, "/approvals")
    await screen.page.get_by_role("article").get_by_role("link", name="Assistant").click()
    other = Screen(await screen.page.context.new_page())
    await other.page.goto(screen.page.url)

    await screen.button("Edit").click()
    await screen.field("To").fill("not an address")
    await screen.button("Review the change").click()
    await expect(screen.page.get_by_role("alert")).to_contain_text("not an address")
    await screen.field("To").fill("dana@example.com\nnoor@example.com")
    await screen.button("Review the change").click()
    await expect(other.page.get_by_role("article").last).to_contain_text("noor@example.com")
    await say(other, "yuppp")

    await expect(replies(screen).last).to_contain_text("Sent “")
    await expect(screen.page.get_by_role("article").first).to_contain_text("Changed by")
    assert [mail["To"] for mail in account.mail.sent] == ["dana@example.com, noor@example.com"]

    await say(screen, hears("Pottery at 9:30", "calendar book", title="Pottery", when="9:30"))
    await screen.button("Edit").click()
    await screen.field("Start").fill("2127-03-12T23:30")
    await expect(screen.field("End")).to_have_value("2127-03-13T00:30")
    await screen.button("Review the change").click()
    await expect(screen.page.get_by_role("article").last).to_contain_text("2127-03-12 23:30")
    await screen.button("Cancel").click()
    await expect(replies(screen).last).to_contain_text("Nothing was booked")


async def test_a_thread_beyond_the_first_page_of_the_list_has_its_title(screen, maya):
    await maya.chat("List my tasks", "old")
    await maya.chat("Remind me to sweep", "new")
    await screen.page.route(
        "**/v1/agent/threads", lambda route: route.continue_(url=f"{route.request.url}?limit=1")
    )

    await screen.visit(maya, "/assistant/old")

    await expect(screen.button("Show more")).to_be_visible()
    await expect(screen.page.get_by_role("heading", level=1)).to_have_text("List my tasks")


async def test_show_more_keeps_the_keyboards_place_after_the_last_page(screen, maya):
    await maya.chat("List my tasks", "old")
    await maya.chat("Remind me to sweep", "new")
    await screen.page.route(
        "**/v1/agent/threads", lambda route: route.continue_(url=f"{route.request.url}?limit=1")
    )
    await screen.visit(maya, "/assistant/new")

    await screen.button("Show more").press("Enter")

    await expect(screen.button("No more to show")).to_be_focused()
    await screen.page.get_by_role("textbox").last.click()
    await screen.page.keyboard.press("Escape")
    await expect(screen.button("No more to show")).to_be_visible()
    await screen.button("No more to show").press("Shift+Tab")
    await expect(screen.button("No more to show")).to_have_count(0)
