from playwright.async_api import expect

from cortex_testing.graphs import clerk, graph


async def test_a_pipeline_built_by_hand_survives_a_reload_and_runs(screen, maya, model):
    page = screen.page
    await screen.open(maya, await maya.create_canvas(clerk()))
    await screen.button("Switch canvas").click()
    await screen.button("New canvas").click()
    await expect(screen.canvas_name).to_have_value("Untitled canvas")
    await screen.canvas_name.fill("Poems")

    await screen.drag_connection("Trigger", to=(950, 400))
    await page.get_by_role("option", name="Agent Answers").click()
    await screen.field("Name").fill("Poet")
    await screen.field("Prompt").fill("Write a poem.")
    await page.get_by_role("switch", name="Private memory").check()

    await screen.button("Add node").click()
    await page.get_by_role("option", name="Output").click()
    await screen.drag_connection("Poet", to="Output")
    await screen.drag_connection("Poet", to="Trigger")
    await expect(screen.notifications).to_contain_text("nothing can lead into it")

    await screen.node("Poet").focus()
    await page.keyboard.type("npool\n")
    await expect(screen.node("Memory pool")).to_be_focused()
    await screen.button("Settings").click()
    await screen.field("Connect to").select_option(label="Poet")
    await screen.button("Connect").click()
    await screen.button("Poet Read and write").click()
    await screen.field("Access").select_option(label="Read only")

    await screen.node("Trigger").click()
    await screen.field("Input").fill("About <b>rain</b>")
    await expect(screen.save_state).to_have_text("Saved")
    await page.reload()

    await expect(screen.canvas_name).to_have_value("Poems")
    await expect(screen.node("Trigger")).to_contain_text("About <b>rain</b>")
    saved = (await maya.get(f"/api/canvases/{page.url.rpartition('/')[2]}"))["graph"]
    assert saved["nodes"][1]["config"] == {"prompt": "Write a poem.", "private_memory": True}
    _, poet, output, pool = (node["id"] for node in saved["nodes"])
    assert saved["edges"] == [
        {"kind": "message", "source": "start", "target": poet},
        {"kind": "message", "source": poet, "target": output},
        {"kind": "memory", "source": poet, "target": pool, "access": "read"},
    ]

    # Run saves first, so it never runs the canvas as it was a moment ago.
    model.script({"Write a haiku.": "Soft rain on the roof."})
    await screen.node("Poet").click()
    await screen.field("Prompt").fill("Write a haiku.")
    await page.keyboard.press("ControlOrMeta+Enter")
    await expect(screen.node("Output")).to_contain_text("Soft rain on the roof.")


async def test_looking_saves_nothing_and_moving_or_deleting_does(screen, maya):
    canvas = await maya.create_canvas(graph("start first second out"))
    written = await maya.get(f"/api/canvases/{canvas}")
    await screen.open(maya, canvas)
    await screen.node("first").click()
    await screen.button("Zoom out").click()
    await screen.run()  # Anything unsaved would be saved now.
    await expect(screen.run_status).to_have_text("Completed")
    assert await maya.get(f"/api/canvases/{canvas}") == written

    await screen.node("second").click()
    await screen.page.keyboard.press("Delete")
    await expect(screen.node("second")).to_be_hidden()
    await expect(screen.save_state).to_have_text("Saved")
    before = (await maya.get(f"/api/canvases/{canvas}"))["graph"]
    assert before["edges"] == [{"kind": "message", "source": "start", "target": "first"}]

    await screen.node("first").drag_to(screen.button("Fit to view"), steps=4)
    await expect(screen.save_state).to_have_text("Saved")
    after = (await maya.get(f"/api/canvases/{canvas}"))["graph"]
    assert after["nodes"][1]["position"]["y"] > before["nodes"][1]["position"]["y"]
