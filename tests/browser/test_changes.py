from playwright.async_api import expect

from .axe import assert_accessible

OLD, NEW = "Maya pays $49 a month for the gym.", "Maya pays $99 a month for the gym."


async def test_the_chat_undoes_and_settles_and_tasks_repeat_in_the_same_zone(new_screen, maya):
    screen = await new_screen(timezone_id="America/Denver")
    page = screen.page
    await maya.http.put("/v1/agent/profile/time_zone", json={"value": "Asia/Kolkata"})
    await maya.post("/api/tasks", title="Bins", deadline="2127-03-12T07:00")
    pool = (await maya.get("/v1/agent"))["pool_id"]
    await maya.post("/api/memory", pool_id=pool, text=OLD)
    await maya.chat("Add a task to call Bram")
    await screen.visit(maya, "/assistant/main")

    await screen.button("Undo").click()
    await expect(page.get_by_role("log")).to_contain_text("Removed the task “Call Bram”")
    await screen.field("Message").fill(f"Remember that {NEW}")
    await screen.field("Message").press("Enter")
    await expect(screen.field("Conflicts")).to_contain_text(OLD)
    await assert_accessible(page)
    await screen.button("Keep B").click()
    await expect(screen.field("No longer current")).to_contain_text(OLD)
    await expect(screen.link("Asia/Kolkata")).to_be_visible()

    await screen.link("Tasks").click()
    rows = page.get_by_role("list", name="Tasks").get_by_role("listitem")
    await expect(rows).to_contain_text(["Mar 12, 2127, 7:00 AM"])
    await rows.get_by_text("Bins").click()
    await screen.field("Time").fill("07:30")
    await screen.field("Repeats").select_option(label="Every week")
    await screen.button("Save").click()
    await expect(rows).to_contain_text(["Every week"])
    await screen.field("Done: Bins").check()
    await expect(rows).to_contain_text(["Mar 12, 2127, 7:30 AM", "Mar 19, 2127, 7:30 AM"])
    await screen.field("Done: Bins").first.uncheck()
    await expect(rows).to_have_count(1)
