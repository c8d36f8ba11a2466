"""Facts follow words: late, held up or rechecked, on the canvas and on the dashboard."""

from playwright.async_api import expect

from cortex_testing.graphs import clerk
from cortex_testing.model import Gate, Refuse, Say

from .axe import assert_accessible
from .drawings import clerk_told

SEATS, MORE_SEATS = "The team has 12 seats.", "The team has 40 seats."


async def test_a_reply_shows_at_once_and_its_late_facts_after_a_reload(screen, maya, model):
    page, gate = screen.page, Gate()
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk_told(MORE_SEATS))
    await maya.post("/api/memory", pool_id=canvas, text=SEATS)
    model.memory.stated = Say(gate=gate, then=MORE_SEATS)
    await screen.open(maya, canvas)
    await screen.run()

    await expect(page.get_by_role("region", name="Run output")).to_contain_text("Noted.")
    await expect(screen.run_status).to_have_text("Running")
    await expect(screen.summary).to_contain_text("Still learning from this run")
    await page.reload()
    await expect(screen.summary).to_contain_text("Still learning from this run")
    await expect(screen.node("pool")).to_contain_text("Learning")
    await assert_accessible(page)

    gate.open()
    await expect(screen.notifications).to_contain_text("clerk remembered")
    await expect(page.get_by_role("complementary", name="Conflicts")).to_contain_text(MORE_SEATS)
    await expect(screen.summary).to_contain_text("1 saved1 conflict")
    await expect(screen.summary).not_to_contain_text("learning")
    await expect(screen.node("clerk")).to_contain_text("1 saved")
    await expect(screen.node("pool")).to_contain_text("2 memories")
    await expect(screen.run_status).to_have_text("Completed")


async def test_a_failing_memory_model_is_shown_and_tried_again(screen, maya, model):
    model.script(clerk="Noted.")
    model.memory.stated = Refuse(404, "model_not_found")
    canvas = await maya.create_canvas(clerk_told(SEATS))
    await screen.open(maya, canvas)
    await screen.run()
    await expect(screen.summary).to_contain_text("Learning is held up")
    await expect(screen.node("pool")).to_contain_text("Learning is held up")
    await screen.node("pool").click()
    await expect(screen.inspector.get_by_role("button", name="Try again")).to_be_visible()

    await screen.link("See the messages").click()
    await expect(screen.page.get_by_role("list", name="Messages")).to_contain_text("Learning")
    await assert_accessible(screen.page)
    await screen.link("List").click()
    gate = Gate()
    model.memory.stated = Say(gate=gate, then=SEATS)
    await screen.button("Try again").click()
    await gate.reached()
    gate.open()
    await expect(screen.link(SEATS)).to_be_visible()
    await expect(screen.page.get_by_text("Learning is held up")).to_have_count(0)


async def test_a_late_proposal_appears_with_the_sentence_that_it_lets_in(screen, maya, model):
    gate = Gate()
    model.script(clerk="Noted.")
    model.memory.stated = Say(gate=gate, then=SEATS)
    canvas = await maya.create_canvas(clerk(), org_id=await maya.create_org())
    await maya.http.patch(f"/api/pools/{canvas}", json={"review": True})
    await maya.start(canvas, f"Between us! {SEATS}")
    await screen.visit(maya, f"/memory?pool={canvas}&view=proposals")
    proposals = screen.page.get_by_role("region", name="Proposals")
    await expect(proposals).to_contain_text("No proposals")

    gate.open()
    await expect(proposals.get_by_role("mark")).to_have_text([SEATS])
    await expect(proposals).to_contain_text("highlighted sentences into the pool too, and only")


async def test_a_run_shows_the_messages_it_stored_and_recalled(new_screen, maya, model):
    screen = await new_screen(timezone_id="Asia/Tokyo")
    page, asked = screen.page, "Is the orchard gate still broken?"
    model.script(clerk="Noted.")
    canvas = await maya.create_canvas(clerk_told(asked))
    earlier = {"role": "user", "name": "Ines", "content": "The orchard gate is broken again!"}
    await maya.post(
        "/api/memory/messages", pool_id=canvas, messages=[earlier | {"at": "2025-03-01T12:00Z"}]
    )
    await screen.open(maya, canvas)
    await screen.run()
    await expect(screen.node("clerk")).to_contain_text("1 recalled")
    await screen.node("clerk").click()
    await expect(screen.inspector).to_contain_text("Recalled 1 message")
    await expect(screen.inspector).to_contain_text("Ines · Mar 1, 2025")

    await screen.link("Trace this run").click()
    await expect(page.get_by_role("region", name="What it read")).to_contain_text("Ines · Mar 1")
    stored = page.get_by_role("group", name="Messages stored")
    await expect(stored.get_by_role("listitem")).to_contain_text([asked, "Agent’s words"])
    await assert_accessible(page)
    await screen.button("Undo what this run learned").click()
    await screen.button("Undo").click()
    await expect(stored.get_by_text("Withdrawn")).to_have_count(2)
    latest = (await maya.get("/api/memory/messages", pool_id=canvas))["items"][0]
    assert latest["time_zone"] == "Asia/Tokyo"


async def test_old_facts_are_shown_for_review_and_rechecked(screen, maya, model):
    claim = "The customer is allergic to penicillin."
    model.script(clerk=claim)
    canvas = await maya.create_canvas(clerk())
    await maya.run(canvas, "Any news?")
    await maya.post("/api/memory", pool_id=canvas, text=SEATS)
    (old,) = (await maya.get("/api/memory", pool_id=canvas, agent="clerk"))["items"]
    maya.server.sql("UPDATE cortex.memories SET needs_review = true WHERE id = %s", old["id"])
    model.memory.claimed, model.memory.support = "none", "no"

    await screen.visit(maya, f"/memory?pool={canvas}")
    await expect(screen.page.get_by_text("1 fact needs review.")).to_be_visible()
    await screen.link("Show them").click()
    rows = screen.page.get_by_role("table", name="Memories")
    await expect(rows).not_to_contain_text(SEATS)
    await expect(rows).to_contain_text("Agent’s claim Needs review")
    await screen.link(claim).click()
    await expect(screen.memory).to_contain_text("An agent’s claim, unverified")
    await assert_accessible(screen.page)

    await screen.button("Recheck").click()
    await expect(screen.notifications).to_contain_text("Rechecking 1 fact")
    await expect(screen.memory).to_contain_text("Retired by the recheck")
    await expect(screen.button("Recheck")).to_have_count(0)


async def test_adding_a_memory_says_when_it_could_not_be_checked(screen, maya, model):
    pool = (await maya.post("/api/pools", name="Customers"))["id"]
    await maya.post("/api/memory", pool_id=pool, text=SEATS)
    model.memory.judge = Refuse(404, "model_not_found")
    await screen.visit(maya, f"/memory?pool={pool}")
    await screen.button("Add memory").click()
    await screen.field("Fact").fill(MORE_SEATS)
    await screen.button("Remember").click()

    await expect(screen.notifications).to_contain_text("Added, but not checked for conflicts yet")
