from playwright.async_api import expect

from cortex_testing.model import Gate, Say

from .axe import assert_accessible

CHARGE = "Priya was charged $49 twice for order 58213."


async def test_compare_shows_which_memory_changed_the_answer(screen, maya, model):
    page, gate, learned = screen.page, Gate(), Gate()

    def answer(request):
        ending = " Order 58213 is on its way." if "58213" in request.user else " Which order?"
        return Say("Sorry about that.", gate, ending)

    finding = "Aha! Priya was charged for a canoe."
    model.script({"Name": finding, "Quote": Say("Sorry.", learned), "Tell": answer})
    canvas = await maya.use_demo()
    before = await maya.memories(canvas)
    await screen.open(maya, canvas)

    await screen.button("Compare").click()
    on = page.get_by_role("region", name="With shared memory")
    off = page.get_by_role("region", name="Without shared memory")
    # The last agent waits for the others' words, so it gets a fact only if that is there by then.
    await expect(on).to_be_visible()
    run = (await maya.get(f"/api/comparisons/{page.url.rpartition('/')[2]}"))["with_memory"]
    await maya.until(f"/api/execution/{run['id']}/memory", lambda report: report["added"])
    learned.open()
    for side in (on, off):
        await expect(side).to_contain_text("Sorry about that.")
    gate.open()

    await expect(on.get_by_role("mark")).to_have_text(["58213"])
    await expect(off).to_contain_text("Which order?")
    await expect(page.get_by_text("Nothing was written to the pool")).to_be_visible()
    behind = page.get_by_role("region", name="Memories behind the difference")
    await expect(behind.get_by_role("link")).to_have_text([CHARGE])
    await behind.get_by_text("recalled without a trace").click()
    scratch = behind.get_by_role("listitem").filter(has_text="canoe")
    await expect(scratch).to_contain_text("during this comparison")
    await expect(scratch.get_by_role("link")).to_have_count(0)
    await assert_accessible(page)

    await screen.link(CHARGE).click()
    await expect(screen.memory).to_contain_text(CHARGE)
    assert await maya.memories(canvas) == before
