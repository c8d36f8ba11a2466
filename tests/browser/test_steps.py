"""Data between steps, and what happens when one fails."""

import json
import re

from playwright.async_api import expect

from cortex_testing.graphs import calling, graph
from cortex_testing.model import Refuse

from .axe import assert_accessible

ORDER = json.dumps({"id": "A-7", "items": [{"price": 4}, {"price": 5}]})


async def saved_nodes(screen, person, canvas):
    await expect(screen.save_state).to_have_text("Saved")
    saved = await person.get(f"/api/canvases/{canvas}")
    return {node["id"]: node for node in saved["graph"]["nodes"]}


async def test_code_is_mended_by_trying_it_and_its_fields_reach_later_nodes(screen, maya):
    page, keys = screen.page, screen.page.keyboard
    config = {
        "start": {"input": ORDER},
        "code": {"code": "order = {}\n{'total': sum(i['price'] for i in order['items'])}"},
        "text": {"text": "Thanks."},
        "tool": calling("memory_search", query="orders"),
    }
    canvas = await maya.create_canvas(graph("start code text out", "code tool", config=config))
    await screen.open(maya, canvas)
    await screen.run()
    await expect(screen.node("code, Code, Failed")).to_contain_text("Line 2")

    await screen.node("code").click()
    await screen.button("Settings").click()
    editor = page.get_by_role("textbox", name="Code")
    await expect(editor.locator(".cm-failed-line")).to_contain_text("'total'")
    await assert_accessible(page)
    await editor.press("ControlOrMeta+Home")
    for key in ("End", "Backspace", "Backspace"):
        await keys.press(key)
    await keys.type('inputs["inp')
    await page.get_by_role("option", name='"input"').click()
    await expect(editor).to_contain_text('order = inputs["input"]{')
    await expect(editor.locator(".cm-failed-line")).to_be_hidden()
    await screen.button("Try this node").click()
    await expect(page.get_by_role("group", name="Try").get_by_role("definition")).to_have_text("9")

    on_canvas = await maya.get(f"/api/execution?canvas_id={canvas}&standalone=true")
    assert [run["trial"] for run in on_canvas["items"]] == [False]  # The try is not among them.

    await editor.press("ControlOrMeta+Enter")
    await expect(screen.summary).to_contain_text("Thanks.")
    await screen.node("text").click()
    await screen.button("Settings").click()
    await screen.field("Text").fill("{{input.id}} costs {{tot")
    await expect(page.get_by_role("option")).to_contain_text("{{code.total}} · 9")
    await keys.press("Enter")
    await screen.inspector.get_by_text("What it receives").click()
    await expect(screen.field("What it receives")).to_contain_text("A-7 costs 9")

    await screen.node("tool").click()
    await screen.button("Settings").click()
    await screen.button("Use a variable for Limit").click()
    await screen.field("Limit").fill("{{tot")
    await page.get_by_role("option").click()
    nodes = await saved_nodes(screen, maya, canvas)
    assert nodes["tool"]["config"]["arguments"]["limit"] == "{{code.total}}"
    assert nodes["code"]["config"]["code"].count("\n") == 1


async def test_a_failure_is_retried_and_falls_back_in_a_trial(screen, maya, model):
    page = screen.page
    model.script(writer=Refuse(400, message="The writer is away."))
    config = {"start": {"input": "Go."}, "text": {"text": "Sorry. {{writer.error}}"}}
    canvas = await maya.create_canvas(graph("start writer out", "text out", config=config))
    await screen.open(maya, canvas)

    await screen.node("writer").click()
    await screen.inspector.get_by_text("When it fails").first.click()
    await screen.field("Retries").fill("1")
    await screen.field("First wait").fill("0")
    await screen.field("Outcome to connect").select_option(label="When it fails")
    await screen.field("Connect to").select_option(label="text")
    await screen.button("Connect").press("Enter")
    await expect(screen.node("writer").get_by_label("Tried again up to 1 time")).to_be_visible()
    await assert_accessible(page)

    await screen.button("Trial").click()
    await expect(screen.summary.get_by_role("article")).to_contain_text(re.compile("Sorry.*away"))
    await expect(screen.node("writer, Agent, Fell back")).to_be_visible()
    await expect(screen.field("Message from writer to text, on error, taken")).to_be_attached()
    await expect(screen.field("Message from writer to out, not taken")).to_be_attached()
    await expect(screen.inspector).to_contain_text("Attempt 1 failed")

    await screen.link("Transcripts").click()
    await expect(page.get_by_role("row", name=re.compile("Trial.*Fell back"))).to_contain_text(
        "Completed"
    )
