"""A canvas's public chat: its settings, its own page, and its widget on another origin."""

import time

import jwt
import pytest
from aiohttp import web
from playwright.async_api import expect

from cortex_testing.graphs import calling, clerk, graph
from cortex_testing.loopback import serving
from cortex_testing.model import Gate, Refuse, Say

from .axe import assert_accessible
from .shell import snippet

SHOP = """<!doctype html><html lang="en"><title>Shop</title>
<meta name="viewport" content="width=device-width">
<style>body * {{ display: none !important; font-size: 60px !important }}</style>
<body>Boats for sale {widget}"""
NO_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Denied", "SecurityError") }})"""


@pytest.fixture
def shop():
    """A site whose page holds the HTML that its address gives as `widget`."""

    async def page(request):
        return web.Response(text=SHOP.format(**request.query), content_type="text/html")

    app = web.Application()
    app.router.add_get("/", page)
    with serving(app) as origin:
        yield origin


async def open_widget(screen, site, widget):
    await screen.page.goto(f"{site}/?widget={widget}")
    await screen.button("Chat").press("Enter")
    return screen.page.frame_locator("iframe")


async def say(chat, text):
    box = chat.get_by_label("Message", exact=True)
    await box.fill(text)
    await box.press("Enter")


def replies(chat):
    return chat.get_by_role("group", name="Reply")


async def test_visitors_chat_through_the_widget_and_each_is_remembered_apart(
    screen, new_screen, maya, model, shop
):
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk())
    await screen.open(maya, canvas)
    await screen.button("Public chat").click()
    await screen.field("Open to visitors").click()
    await screen.button("Edit").click()
    await screen.field("Title").fill("Boat shop")
    await screen.field("Greeting").fill("Ahoy! How can we help?")
    await screen.field("Allowed sites").fill("boats.example")
    await screen.button("Save").click()
    await expect(screen.page.get_by_text("begin “boats.example” with https://")).to_be_visible()
    await screen.field("Allowed sites").fill(shop)
    await screen.button("Save").click()
    await expect(screen.field("Allowed sites")).to_be_hidden()
    await screen.button("Create a secret").click()
    secret = await screen.field("Chat secret").input_value()
    widget = await snippet(screen.page, "Widget")
    await expect(screen.field("Publication")).to_contain_text("Visitors run revision 1")
    await assert_accessible(screen.page)

    ana, ben = await new_screen(), await new_screen()
    for visitor, boat in ((ana, "Heron"), (ben, "Otter")):
        chat = await open_widget(visitor, shop, widget)
        await expect(chat.get_by_label("Message", exact=True)).to_be_focused()
        await say(chat, f"My boat is called {boat}.")
        await expect(chat.get_by_role("status")).to_have_text("The reply is here.")
    await maya.learned(canvas)
    await assert_accessible(ben.page)

    for visitor, boat, other in ((ana, "Heron", "Otter"), (ben, "Otter", "Heron")):
        chat = await open_widget(visitor, shop, widget)
        await expect(chat.get_by_role("log")).to_contain_text(boat)
        await expect(chat.get_by_role("log")).not_to_contain_text(other)
        await chat.get_by_role("button", name="Start over").click()
        await say(chat, "What is my boat called?")
        await expect(replies(chat)).to_have_text(["Noted."])
        asked = model.asked("clerk")[-1]
        assert len(asked.body["messages"]) == 2  # No earlier turn, so it comes from memory.
        assert (boat in str(asked.body), other in str(asked.body)) == (True, False)
    await ben.page.keyboard.press("Escape")
    await expect(ben.button("Chat")).to_be_focused()
    await expect(ben.page.locator("iframe")).to_be_hidden()

    token = jwt.encode({"sub": "ravi", "exp": time.time() + 600}, secret)
    chat = await open_widget(ben, shop, widget.replace(" async", f' data-user="{token}" async'))
    await say(chat, "Hello.")
    await expect(replies(chat)).to_have_text(["Noted."])
    assert (await maya.get("/api/execution", canvas_id=canvas))["items"][0]["subject"] == "ravi"
    held = await chat.locator("body").evaluate("() => JSON.stringify([location, localStorage])")
    assert token not in held

    # In a context of its own, since the browser reports the refusal as a fault.
    async with await screen.page.context.browser.new_context() as context:
        page = await context.new_page()
        await page.goto(f"{shop.replace('127.0.0.1', 'other.test')}/?widget={widget}")
        await page.get_by_role("button", name="Chat").click()
        await expect(page.get_by_role("status")).to_contain_text("isn’t available on this site")
        await expect(page.frame_locator("iframe").get_by_label("Message")).to_have_count(0)


async def test_the_page_streams_resumes_takes_files_and_says_what_is_wrong(screen, maya, model):
    page, gate = screen.page, Gate()
    picture = "![chart](http://pictures.test/chart.png)"
    model.script(bot=[Say("It is **418** ", gate, f"euros. {picture}"), Refuse(400), "Hello."])
    path = f"/api/canvases/{await maya.create_canvas(graph('start bot out'))}/chat"
    config = {"title": "Billing", "greeting": "Ask about a bill.", "messages_a_minute": 2}
    await page.goto((await maya.http.put(path, json=config)).json()["url"])

    bill = {"name": "bill.txt", "mimeType": "text/plain", "buffer": b"Total: 418 euros"}
    await page.locator("input[type=file]").set_input_files(bill)
    await say(page, "How <b>much</b>?")
    await expect(replies(page)).to_have_text("It is 418")
    await page.reload()
    await expect(replies(page)).to_have_text("It is 418")
    gate.open()
    await expect(replies(page)).to_have_text("It is 418 euros. [Image: chart]")
    await expect(page.get_by_role("log")).to_contain_text("How <b>much</b>?bill.txt")
    assert "Total: 418 euros" in model.asked("bot")[0].user

    await say(page, "And the next?")
    await expect(replies(page).last).to_contain_text("got no reply")
    await say(page, "Well?")
    await expect(page.get_by_role("alert").last).to_contain_text("Too many")
    await expect(screen.field("Message")).to_have_value("Well?")
    await assert_accessible(page)

    await page.add_init_script(NO_STORAGE)
    await page.reload()
    await say(page, "Hi")
    await expect(replies(page)).to_have_text(["Hello."])

    await maya.status_of("PUT", path, signed_users_only=True)
    await page.reload()
    await expect(page.get_by_role("heading", name="Sign in to chat")).to_be_visible()
    await maya.status_of("PUT", path, enabled=False)
    await page.reload()
    await expect(page.get_by_role("heading", name="This chat is closed")).to_be_visible()


async def test_a_canvas_that_cannot_be_public_says_why(screen, maya):
    drawing = graph("start tool out", config={"tool": calling("task_list")})
    await screen.open(maya, await maya.create_canvas(drawing))
    await screen.button("Public chat").click()
    await screen.field("Open to visitors").click()

    await expect(screen.page.get_by_role("alert")).to_contain_text("use your own accounts")
    await expect(screen.field("Open to visitors")).not_to_be_checked()
