import json

from playwright.async_api import expect

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Refuse, Say

from .axe import assert_accessible


async def saved_graph(screen, person, canvas):
    await expect(screen.save_state).to_have_text("Saved")
    return (await person.get(f"/api/canvases/{canvas}"))["graph"]


async def test_a_branch_is_wired_by_mouse_and_keyboard_and_takes_one_case(screen, maya, model):
    page = screen.page
    model.script(rater='{"score": 9}', hire="Welcome aboard.")
    schema = {"type": "object", "properties": {"score": {"type": "integer"}}}
    drawing = graph("start rater route", "hire out", "decline out")
    drawing["nodes"][1]["config"]["output_schema"] = schema
    canvas = await maya.create_canvas(drawing)
    await screen.open(maya, canvas)

    await screen.node("route").click()
    await screen.button("Add case").click()
    await page.keyboard.type("good")
    await screen.field("Field").click()
    await page.get_by_role("option", name="score").click()
    await screen.field("Test").select_option(label="is at least")
    await screen.field("Value").fill("8")
    await screen.field("Case to connect").select_option(label="Case else")
    await screen.field("Connect to").select_option(label="decline")
    await screen.button("Connect").press("Enter")
    await screen.node("route").get_by_title("Case good").drag_to(screen.node("hire"), steps=4)

    await screen.field("Label").fill("else")
    await expect(screen.field("Label")).to_have_accessible_description(
        "“else” stands for no match."
    )
    await screen.field("Label").fill("strong")
    await assert_accessible(page)
    edges = (await saved_graph(screen, maya, canvas))["edges"]
    assert {e["target"]: e["case"] for e in edges if "case" in e} == {
        "decline": "else",
        "hire": "strong",
    }

    await screen.run()
    await expect(screen.summary.get_by_role("article")).to_contain_text("Welcome aboard.")
    await expect(screen.node("decline, Agent, Skipped")).to_be_visible()
    await expect(screen.node("Message from route to hire, case strong, taken")).to_be_attached()

    await screen.button("Settings").click()
    await screen.button("Delete case 1").click()
    edges = (await saved_graph(screen, maya, canvas))["edges"]
    assert [edge["case"] for edge in edges if "case" in edge] == ["else"]
    await screen.button("Undo").click()
    await expect(screen.field("Label")).to_have_value("strong")
    await expect(screen.node("Message from route to hire, case strong")).to_be_attached()


async def test_a_loop_shows_its_rounds_and_says_that_it_stopped_at_its_cap(screen, maya, model):
    second = Gate()
    model.script(writer=["Rough draft.", Say("Better", second, " draft."), "Sent as it is."])
    await maya.create_canvas(graph("start writer out"), "Revise")
    outer = graph("start loop writer out", config={"start": {"input": "A poem"}})
    await screen.open(maya, await maya.create_canvas(outer))

    await screen.node("loop").click()
    await screen.field("Canvas to run").select_option(label="Revise")
    await screen.field("Most rounds").fill("2")
    await screen.page.get_by_role("switch", name="Stop on a condition").check()
    await screen.field("Value").fill("perfect")
    await screen.run()

    await expect(screen.node("loop, Loop, Running")).to_contain_text("Round 2 of 2")
    round_two = screen.inspector.get_by_role("group", name="Round 2")
    await round_two.get_by_role("button", name="writer Running").click()
    await expect(round_two).to_contain_text("Better")
    # The outer agent has the same id as the one that is streaming.
    await expect(screen.node("writer")).to_have_accessible_name("writer, Agent")
    second.open()

    await expect(screen.node("loop, Loop, Done")).to_contain_text("Stopped at its cap of 2 rounds")
    await expect(screen.summary).to_contain_text("its condition was never met")
    await screen.button("Open out").click()
    await expect(screen.page.get_by_role("dialog")).to_contain_text("Sent as it is.")


async def test_an_agent_is_given_variables_and_fields_by_keyboard(screen, maya, model):
    keyboard = screen.page.keyboard
    drawing = graph("start first second out")
    drawing["nodes"][1]["name"] = "Researcher"
    canvas = await maya.create_canvas(drawing)
    await screen.open(maya, canvas)

    await screen.node("second").click()
    await screen.field("Prompt").fill("Rate {{res")
    await keyboard.type("\n for {{")
    await keyboard.press("ArrowDown")
    await keyboard.press("Tab")
    await screen.field("Temperature").press_sequentially("0.05")
    await screen.field("Recall size").fill("51")
    await expect(screen.inspector).to_contain_text("Enter a whole number from 1 to 50.")
    await screen.page.get_by_role("switch", name="Structured output").check()
    await screen.button("Add field").click()
    await keyboard.type("score")
    await keyboard.press("Tab")
    await keyboard.press("I")
    await screen.button("Move field 2 up").press("Enter")
    await assert_accessible(screen.page)

    await screen.button("JSON Schema").click()
    await screen.field("Schema").fill('{"type": ')
    await screen.node("Researcher").click()
    await screen.node("second").click()
    await expect(screen.field("Schema")).to_have_value('{"type": ')
    assert (await saved_graph(screen, maya, canvas))["nodes"][2]["config"] == {
        "prompt": "Rate {{first}} for {{subject}}",
        "temperature": 0.05,
        "output_schema": {
            "type": "object",
            "properties": {"score": {"type": "integer"}, "answer": {"type": "string"}},
            "required": ["score", "answer"],
        },
    }


async def test_a_retry_reuses_what_had_finished(screen, maya, model):
    model.script(first="Found it.", second=[Refuse(400), json.dumps({"verdict": "Fixed"})])
    await screen.open(maya, await maya.create_canvas(graph("start first second out")))
    await screen.run()
    await screen.button("Retry from the failed node").click()

    await expect(screen.summary.get_by_role("definition")).to_have_text("Fixed")
    await expect(screen.node("first, Agent, Done")).to_contain_text("Reused")
    assert len(model.asked("first")) == 1
