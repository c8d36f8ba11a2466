from playwright.async_api import expect

from cortex_testing.graphs import clerk
from cortex_testing.model import Refuse

OLD = "Priya pays $49 a month for the Pro plan."
NEW = "Priya pays $99 a month for the Pro plan."
MERGED = "Priya's Pro plan went from $49 to $99 a month."


async def test_a_contradiction_in_a_run_is_merged_and_the_merge_undone(screen, maya, model):
    model.script(clerk=NEW)
    model.memory.merge = Refuse(404, "model_not_found")
    canvas = await maya.create_canvas(clerk())
    await screen.open(maya, canvas)
    await screen.node("pool").click()
    await screen.button("Add memory").click()
    await screen.field("Fact").fill(OLD)
    await screen.button("Remember").click()
    await expect(screen.node("pool")).to_contain_text(OLD)

    await screen.run()

    await expect(screen.notifications).to_contain_text("clerk remembered")
    conflict = screen.page.get_by_role("complementary", name="Conflicts").get_by_role("article")
    for text in (OLD, maya.email, NEW, "clerk", "Why they conflict"):
        await expect(conflict).to_contain_text(text)
    await expect(screen.button("Show conflict")).to_be_visible()
    await expect(screen.link("Memory 1 open conflict")).to_be_visible()

    await screen.button("AI Merge").click()
    await expect(conflict).to_contain_text("Put together by rules")
    await expect(screen.field("Merged fact")).not_to_be_empty()
    await screen.field("Merged fact").fill(MERGED)
    await screen.button("Merge").click()
    await expect(screen.node("pool").get_by_role("listitem")).to_have_text([MERGED])
    await expect(screen.button("Show conflict")).to_be_hidden()
    await expect(screen.link("Memory")).to_be_visible()

    await screen.notifications.get_by_role("button", name="Undo").click()
    await expect(screen.button("Show conflict")).to_be_visible()
    assert await maya.memories(canvas) == [NEW, OLD]

    await screen.page.reload()
    await screen.button("1 conflict").click()
    await expect(conflict).to_contain_text(NEW)


async def test_the_inbox_keeps_a_decision_for_undoing_later(screen, maya):
    pool = (await maya.post("/api/pools", name="Accounts"))["id"]
    for text in (OLD, NEW):
        await maya.post("/api/memory", pool_id=pool, text=text)
    await screen.visit(maya, "/memory")
    await screen.link("Conflicts 1 open conflict").click()
    inbox = screen.page.get_by_role("region", name="Conflict inbox")

    await screen.button("Keep A").click()
    await expect(inbox).to_contain_text("No open conflicts")
    assert await maya.memories(pool) == [OLD]

    await screen.button("resolved").click()
    await screen.page.reload()
    await expect(inbox.get_by_role("article")).to_contain_text("Kept A")
    await screen.button("Undo").click()
    await expect(inbox).to_contain_text("Nothing resolved yet")
    assert await maya.memories(pool) == [NEW, OLD]

    async with screen.page.expect_response(f"**/api/pools/{pool}"):
        await screen.page.get_by_role("switch", name="Newest wins").click()
    assert (await maya.get(f"/api/pools/{pool}"))["newest_wins"]
