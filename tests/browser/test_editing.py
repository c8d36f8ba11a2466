import re

from playwright.async_api import expect

from cortex_testing.graphs import clerk, graph

from .axe import assert_accessible


async def saved_graph(screen, person):
    await expect(screen.save_state).to_have_text("Saved")
    return (await person.get(f"/api/canvases/{screen.page.url.rpartition('/')[2]}"))["graph"]


async def test_a_pipeline_is_built_from_an_empty_canvas_by_mouse(screen, maya, model):
    page = screen.page
    model.script({"Write a poem.": "Soft rain."})
    await screen.open(maya, await maya.create_canvas(graph()))
    await expect(page.get_by_role("list", name="Examples").get_by_role("button")).to_have_count(5)
    await assert_accessible(page)

    canvas = page.get_by_role("application", name="Canvas")
    for kind, x, y in [("trigger", 160, 160), ("agent", 520, 160), ("output", 520, 440)]:
        await screen.button(f"Add {kind}").drag_to(canvas, target_position={"x": x, "y": y})
    await screen.run()
    refusal = page.get_by_role("alert").filter(has_text="The run didn’t start")
    await expect(refusal).to_contain_text("Nothing leads to the output")

    await screen.drag_connection("Trigger", to="Agent")
    await screen.drag_connection("Agent", to="Output")
    await expect(refusal).to_be_hidden()
    await screen.node("Agent").click()
    await screen.field("Prompt").fill("Write a poem.")
    await screen.run()
    await expect(screen.node("Output")).to_contain_text("Soft rain.")


async def test_a_pipeline_is_wired_by_keyboard(screen, maya, model):
    page, keys = screen.page, screen.page.keyboard
    model.script(poet="Soft rain.")
    await screen.open(maya, await maya.create_canvas(graph("start", "poet")))

    async def choose(search, option):
        await keys.press("ControlOrMeta+k")
        await expect(page.get_by_role("combobox", name="Search")).to_be_focused()
        await keys.type(search)
        results = page.get_by_role("listbox", name="Results")
        await expect(results.locator("[data-highlighted]")).to_contain_text(option)
        await keys.press("Enter")

    await choose("add out", "Add output")
    await expect(screen.node("Output")).to_be_focused()
    for source, target in [("start", "poet"), ("poet", "Output")]:
        await choose(source, source)
        await expect(screen.node(source)).to_be_focused()
        await screen.field("Connect to").press_sequentially(target)
        await keys.press("Tab")
        await keys.press("Enter")

    await keys.press("ControlOrMeta+Enter")
    await expect(screen.node("Output")).to_contain_text("Soft rain.")


async def test_nodes_are_copied_to_another_tab_and_that_is_undone(screen, maya):
    page = screen.page
    other = await maya.create_canvas(graph("start"))
    chain = graph("start draft edit", config={"edit": {"prompt": "Shorten {{draft}}"}})
    await screen.open(maya, await maya.create_canvas(chain))
    await screen.node("start").hover()
    first, last = [await screen.node(name).bounding_box() for name in ("start", "edit")]
    await page.mouse.move(first["x"] + 20, first["y"] - 30)
    await page.mouse.down()
    await page.mouse.move(last["x"] + 20, last["y"] + 30, steps=4)
    await page.mouse.up()
    await expect(page.get_by_role("status", name="Selection")).to_have_text("3 nodes selected")
    await page.keyboard.press("ControlOrMeta+c")

    tab = await screen.another_tab()
    await tab.open(maya, other)
    await tab.page.keyboard.press("ControlOrMeta+v")
    await expect(tab.node("edit")).to_be_visible()
    pasted = await saved_graph(tab, maya)
    start, draft, edit = pasted["nodes"]
    assert edit["config"]["prompt"] == f"Shorten {{{{{draft['id']}}}}}" != "Shorten {{draft}}"
    ends = [(edge["source"], edge["target"]) for edge in pasted["edges"]]
    assert ends == [(start["id"], draft["id"]), (draft["id"], edit["id"])]

    await tab.page.keyboard.press("ControlOrMeta+z")
    await expect(tab.node("draft")).to_be_hidden()
    await tab.page.keyboard.press("ControlOrMeta+Shift+z")
    await expect(tab.node("draft")).to_be_visible()

    await tab.canvas_name.select_text()
    await tab.page.keyboard.press("ControlOrMeta+c")
    await tab.canvas_name.blur()
    await tab.page.keyboard.press("ControlOrMeta+v")
    await expect(tab.notifications).to_contain_text("Nothing to paste here")
    assert await saved_graph(tab, maya) == pasted


async def test_tidying_is_one_step_and_problems_show_before_run(screen, maya):
    page = screen.page
    drawn = clerk()
    for index, node in enumerate(drawn["nodes"]):
        node["position"] = {"x": 900 - 300 * index, "y": -200 * index}
    await screen.open(maya, await maya.create_canvas(drawn))

    await screen.button("Tidy layout").click()
    await expect(screen.button("Undo")).to_be_enabled()
    start, agent, out, pool = (n["position"] for n in (await saved_graph(screen, maya))["nodes"])
    assert start["x"] < agent["x"] < out["x"]
    assert pool["y"] > agent["y"]
    await screen.button("Undo").click()
    assert await saved_graph(screen, maya) == drawn

    await screen.node("clerk").click()
    await screen.node("pool").click(modifiers=["Shift"])
    await page.keyboard.press("Delete")
    await expect(page.get_by_role("group", name=re.compile("^out,.*Needs fixing"))).to_be_visible()
    await expect(screen.button("1 problem")).to_be_visible()
    await page.keyboard.press("ControlOrMeta+z")
    await expect(screen.button("1 problem")).to_be_hidden()


async def test_the_palette_finds_a_memory_and_the_sheet_lists_shortcuts(screen, maya):
    page = screen.page
    await screen.open(maya, await maya.use_demo())
    await page.keyboard.press("?")
    await expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_contain_text("Redo")
    await assert_accessible(page)
    await page.keyboard.press("Escape")

    await page.keyboard.press("ControlOrMeta+k")
    await page.get_by_role("combobox", name="Search").fill("58213")
    found = page.get_by_role("option", name="order 58213")
    await expect(found).to_be_visible()
    await assert_accessible(page)
    await found.click()
    await expect(screen.memory).to_contain_text("order 58213")
