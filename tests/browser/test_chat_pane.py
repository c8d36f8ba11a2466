"""Talking to a canvas, and finding the conversation in Transcripts."""

from playwright.async_api import expect

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say

from .axe import assert_accessible

FACT = "My boat is called Heron."


async def say(screen, text):
    await screen.field("Message").fill(text)
    await expect(screen.button("Send")).to_be_enabled()
    await screen.field("Message").press("Enter")


async def test_a_follow_up_knows_the_turn_before_and_both_are_one_transcript(screen, maya, model):
    page, writing, learning = screen.page, Gate(), Gate()
    pane = page.get_by_role("complementary", name="Chat")
    replies = pane.get_by_role("group", name="Reply")
    model.script(clerk=[Say("A fine ", writing, "name."), "It is Heron.", "Hello again."])
    model.memory.stated = lambda case, usual=model.memory.stated: Say("", learning, usual(case))
    canvas = await maya.create_canvas(clerk())
    await screen.open(maya, canvas)
    await screen.button("Chat").click()
    await screen.field("Chat as").fill("ana")

    await say(screen, FACT)
    await expect(replies).to_contain_text("A fine")
    await expect(screen.node("clerk, Agent, Running")).to_be_visible()
    await expect(screen.node("start")).to_contain_text(FACT)
    await expect(screen.node("start")).to_contain_text("About ana")
    writing.open()
    await replies.get_by_role("button", name="Still learning").click()
    await say(screen, "What did I call it?")
    await expect(replies.last).to_contain_text("It is Heron.")
    said = [message["content"] for message in model.asked("clerk")[1].body["messages"][1:3]]
    assert said == [FACT, "A fine name."]
    learning.open()
    await expect(pane.get_by_role("group", name="Learned")).to_contain_text("is called Heron")

    await page.reload()
    await expect(replies).to_contain_text(["A fine name.", "It is Heron."])
    await screen.field("Chat as").fill("ben")
    await expect(replies).to_have_count(0)
    await screen.field("Chat as").fill("ana")
    await page.keyboard.press("Tab")
    await screen.button("New conversation").click()
    await say(screen, "Which boat is mine?")
    await expect(replies).to_contain_text(["Hello again."])
    await replies.get_by_role("button", name="recalled").click()
    await expect(pane.get_by_role("group", name="Recalled")).to_contain_text("is called Heron")
    await assert_accessible(page)

    await screen.link("Transcripts").click()
    rows = page.get_by_role("table", name="Runs").locator("tbody tr")
    await expect(rows).to_contain_text(["Which boat is mine?", "2 turns"])
    await screen.button("What did I call it?").click()
    await expect(rows).to_contain_text(["Which boat", "2 turns", FACT, "What did I call it?"])
    await assert_accessible(page)
    await screen.link(FACT).click()
    await screen.link("Turn 2 What did I call it?").click()
    await expect(page.get_by_role("region", name="Answer")).to_contain_text("It is Heron.")
    await assert_accessible(page)


async def test_a_failed_turn_is_retried_and_approved_in_the_pane(screen, maya, model):
    model.script(bot=[Refuse(400, message="No such order."), "Refunded."])
    reply = screen.page.get_by_role("group", name="Reply")
    await screen.open(maya, await maya.create_canvas(graph("start bot gate out")))
    await screen.button("Chat").click()

    await say(screen, "Refund me.")
    await expect(reply.get_by_role("alert")).to_contain_text("No such order.")
    await screen.button("Retry").click()
    await expect(reply.get_by_role("article")).to_contain_text("Refunded.")
    await screen.button("Approve").click()

    await expect(reply.get_by_role("link", name="Transcript")).to_be_visible()
    await expect(reply).to_contain_text("Refunded.")
