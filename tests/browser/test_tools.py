"""Tool nodes, and the pages around the assistant."""

from playwright.async_api import expect

from cortex_testing.graphs import calling, graph
from cortex_testing.model import Use

from .axe import assert_accessible


async def test_a_tool_node_is_set_up_asks_and_leaves_a_receipt(screen, maya, google, model):
    account = await google.connect(maya)
    model.script(writer=[Use("task_create", {"title": "Fire the kiln"}), "The kiln is hot."])
    drawing = graph("start writer tool out", config={"start": {"input": "Go."}})
    await screen.open(maya, await maya.create_canvas(drawing))
    await screen.node("writer").click()
    await screen.field("Tools").select_option("task_create")
    await screen.field("Step cap").fill("3")
    await screen.node("tool").click()
    await screen.field("Tool").select_option("gmail_send")
    await screen.field("To").fill("dana@example.com")
    await screen.field("Subject").fill("Kiln")
    await screen.field("Body").press_sequentially("{{wr")
    await screen.page.keyboard.press("Enter")
    await assert_accessible(screen.page)

    await screen.run()
    await expect(screen.page.get_by_role("article")).to_contain_text("The kiln is hot.")
    await expect(screen.node("tool, Tool, Needs you")).to_be_visible()
    await screen.button("Confirm").click()

    await expect(screen.node("tool, Tool, Done")).to_contain_text("Sent “Kiln”")
    await expect(screen.node("writer, Agent, Done")).to_contain_text("1 call")
    assert len(account.mail.sent) == 1
    await screen.link("Transcripts").click()
    await screen.link("Action log").click()
    await screen.page.get_by_role("button", name="Fire the kiln").click()
    await expect(screen.field("Arguments")).to_contain_text("Fire the kiln")
    await assert_accessible(screen.page)


async def test_a_canvas_that_someone_else_edited_asks_before_it_uses_my_tasks(screen, maya, noor):
    await maya.post("/api/tasks", title="Order clay")
    config = {"start": {"input": "Go."}, "tool": calling("task_list")}
    org = await maya.create_org(editor=noor)
    canvas = await noor.create_canvas(graph("start tool out", config=config), org_id=org)
    await screen.open(maya, canvas)
    await screen.run()
    await expect(screen.page.get_by_role("article")).to_contain_text(f"{noor.email} edited")

    await screen.button("Allow").click()

    await expect(screen.summary).to_contain_text("Order clay")


async def test_tasks_are_kept_from_the_keyboard(new_screen, maya):
    screen = await new_screen(timezone_id="Asia/Kolkata")
    keys, rows = screen.page.keyboard, screen.page.get_by_role("listitem")
    dialog = screen.page.get_by_role("dialog")
    await screen.visit(maya, "/tasks")
    await screen.button("New project").click()
    await screen.field("Name").fill("Studio")
    await keys.press("Enter")
    await expect(dialog).to_be_hidden()
    for count, title in enumerate(("Order clay", "Fix the wheel", "Sweep"), start=1):
        await screen.field("New task").fill(title)
        await keys.press("Enter")
        await expect(rows).to_have_count(count)

    await screen.field("Done: Order clay").press("Enter")
    await screen.field("Priority").select_option("urgent")
    await screen.field("Deadline").fill("2127-03-12")
    await screen.field("Time").fill("09:30")
    await screen.button("Save").click()
    await expect(dialog).to_be_hidden()
    await expect(rows.first).to_contain_text("Order clay Urgent Mar 12, 2127, 9:30")
    await screen.field("Done: Order clay").press("ArrowDown")
    await keys.press("Space")
    await expect(screen.link("Studio 2 open")).to_be_visible()
    await assert_accessible(screen.page)
    await keys.press("ArrowDown")
    await keys.press("Delete")
    await screen.button("Delete").click()
    await expect(rows).to_have_count(1)
    await screen.button("Done").click()

    await expect(rows).to_have_text(["Sweep"])
    (task,) = (await maya.get("/api/tasks", status="todo"))["items"]
    assert task["deadline"] in ("2127-03-12T04:00:00Z", "2127-03-12T09:30:00+05:30")


async def test_the_profile_and_the_time_zone_are_edited(new_screen, maya):
    screen = await new_screen(timezone_id="Europe/Tallinn")
    saved = screen.page.get_by_text("The time zone is saved.")
    await screen.visit(maya, "/settings/profile")
    await screen.button("Add a value").click()
    await screen.field("Key").fill("Role/title")
    await screen.field("Value").fill("Potter")
    await screen.field("Confidence").fill("80")
    await screen.button("Save").click()
    await expect(screen.field("Values")).to_contain_text("From you · 80% sure")

    await screen.field("Zone").select_option("Asia/Tokyo")
    await expect(saved).to_be_visible()
    await assert_accessible(screen.page)
    assert (await maya.get("/v1/agent"))["time_zone"] == "Asia/Tokyo"
    async with screen.page.expect_response("**/profile"):
        await screen.field("Zone").select_option("")
    assert (await maya.get("/v1/agent"))["time_zone"] == "Europe/Tallinn"
    await maya.chat("List my tasks", time_zone="Africa/Accra")
    assert (await maya.get("/v1/agent"))["time_zone"] == "Africa/Accra"


async def test_google_is_refused_partly_allowed_completed_and_disconnected(screen, maya, google):
    await google.connect(maya, without=["drive.metadata.readonly"])
    await screen.visit(maya, "/settings/google?error=access_denied&state=x")
    await expect(screen.page.get_by_role("alert")).to_contain_text("nothing has changed")
    await expect(screen.page.get_by_text("Not allowed")).to_have_count(1)
    await assert_accessible(screen.page)

    await screen.button("Allow the rest").click()
    await expect(screen.page.get_by_text("Allowed", exact=True)).to_have_count(4)
    await expect(screen.page).to_have_url(f"{maya.server.url}/settings/google")
    await screen.button("Disconnect").click()
    await screen.page.get_by_role("dialog").get_by_role("button", name="Disconnect").click()

    await expect(screen.button("Connect Google")).to_be_visible()
