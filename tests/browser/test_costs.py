"""An org's own provider, from adding it to running out of budget."""

from playwright.async_api import expect

from cortex_testing.graphs import graph
from cortex_testing.vendors.brain import KEY, MODELS, THOUGHT

from .axe import assert_accessible


async def test_a_provider_is_added_chosen_counted_and_held_to_a_budget(screen, maya, vendors):
    page, dialog = screen.page, screen.page.get_by_role("dialog")
    org, sonnet = await maya.create_org(), MODELS["anthropic"]
    drawing = graph("start writer out", config={"writer": {"provider": "Gone"}})
    canvas = await maya.create_canvas(drawing, "Counting", org_id=org)

    await screen.visit(maya, f"/orgs/{org}/settings")
    await screen.button("Add provider").click()
    await screen.field("Anthropic").check()
    await screen.field("Name").last.fill("Claude")
    await screen.field("API key").fill(KEY)
    await page.get_by_text("More settings").click()
    await screen.field("Server address").fill(vendors.choice("anthropic")["base_url"])
    await screen.button("Save").click()
    await screen.button("Edit").click()
    await screen.button("Test").click()  # With the key that is kept.
    await expect(screen.field("Test results").get_by_text("Works")).to_have_count(4)
    await screen.button("Cancel").click()

    await page.goto(f"{maya.server.url}/canvases/{canvas}")
    await screen.node("writer").click()
    await expect(screen.field("Provider").locator(":checked")).to_have_text("Gone (missing)")
    await screen.field("Provider").select_option("Default (Compatible server)")
    await screen.field("Model").fill("no-such-model")
    await screen.button("Add fallback").click()
    await screen.field("Fallback provider").select_option("Claude")
    await screen.field("Fallback model").fill("sonnet-5-5")
    await page.get_by_role("option", name=sonnet).click()
    await expect(screen.node("writer")).to_contain_text("no-such-model")
    await screen.run()
    await expect(screen.node("writer")).to_contain_text("Fallback used")

    await screen.link("Trace this run").click()
    step = page.get_by_role("listitem", name="writer")
    await step.get_by_role("button").click()
    await expect(step).to_contain_text(f"Claude · {sonnet} · 1,000 tokens in · 100 out · $0.003")
    await expect(step.get_by_text(THOUGHT)).to_be_hidden()
    await step.get_by_text("Reasoning").click()
    await expect(step.get_by_text(THOUGHT)).to_be_visible()

    await screen.button("Account").click()
    await screen.button("Usage and budgets").click()
    await expect(page.get_by_role("row", name=sonnet)).to_contain_text("$0.003")
    budget = page.get_by_role("listitem", name="Counting")
    await budget.get_by_role("button", name="Set").click()
    await screen.field("Dollars a month").fill("0.0035")
    await screen.button("Save").click()
    await expect(dialog).to_be_hidden()
    await expect(budget).to_contain_text("$0.003 of $0.0035 Nearly spent")
    await assert_accessible(page)

    await screen.link("Counting").click()
    await screen.node("writer").click()
    await screen.button("Settings").click()
    await screen.field("Provider").select_option("Claude")
    await screen.field("Model").fill("sonnet-5-5")
    await page.get_by_role("option", name=sonnet).click()
    await screen.run()
    await expect(screen.node("start, Trigger, Done")).to_contain_text("Budget low")
    await expect(screen.summary.get_by_role("list")).to_contain_text("$0.003")
    await screen.run()
    await expect(screen.notifications).to_contain_text("no new run starts until next month")
    await screen.link("Open Usage").click()
    await expect(budget).to_contain_text("$0.006 of $0.0035 Spent")
