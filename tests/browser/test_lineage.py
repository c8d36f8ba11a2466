from playwright.async_api import expect

from cortex_testing.graphs import clerk

from .drawings import clerk_told

FACT = "Ravi is allergic to sesame."


async def test_an_answer_leads_to_the_run_it_learned_from_which_is_undone(screen, maya, model):
    page = screen.page
    model.script(clerk=[FACT, "Thanks!"])
    canvas = await maya.create_canvas(clerk_told("Can Ravi eat sesame?"))
    first = await maya.run(canvas, "What should the kitchen know?")
    await screen.open(maya, canvas)
    await screen.run()

    await screen.link("Trace this run").click()
    await expect(page.get_by_role("region", name="Answer")).to_contain_text("Thanks!")
    await page.get_by_role("region", name="What it read").get_by_role("link", name=FACT).click()
    await expect(screen.memory.get_by_role("region", name="Read by")).to_contain_text("clerk")
    await screen.memory.get_by_role("region", name="Written by").get_by_role("link").click()

    await expect(page).to_have_url(f"{maya.server.url}/transcripts/{first.id}")
    await expect(page.get_by_role("region", name="Input")).to_contain_text("the kitchen")
    await expect(page.get_by_role("group", name="Added")).to_contain_text(FACT)
    await screen.button("Undo what this run learned").click()
    await screen.button("Undo").click()
    await expect(page.get_by_role("region", name="What it learned")).to_contain_text("been undone")
    assert await maya.memories(canvas) == []


async def test_a_canvas_writes_to_a_named_pool_whose_memories_lead_to_lineage(screen, maya, model):
    model.script(clerk=FACT)
    canvas = await maya.create_canvas(clerk())
    await screen.open(maya, canvas)
    await screen.node("pool").click()
    await screen.button("New named pool").click()
    await screen.field("Pool name").fill("Guests")
    await screen.button("Create pool").click()
    await expect(screen.node("pool")).to_contain_text("Named pool: Guests")

    await screen.run()
    await screen.inspector.get_by_role("link", name=FACT).click()

    await expect(screen.page.get_by_role("heading", level=1)).to_have_text("Guests")
    await expect(screen.memory.get_by_role("region", name="Written by")).to_contain_text("clerk")
    assert await maya.memories(canvas) == []
