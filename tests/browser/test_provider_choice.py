from playwright.async_api import expect

from cortex_testing.graphs import graph

from .axe import assert_accessible


async def test_the_first_account_chooses_and_changes_the_provider(
    screen, undecided_server, sign_up, model, vendors
):
    page, dialog = screen.page, screen.page.get_by_role("dialog")
    owner, guest = await sign_up(undecided_server), await sign_up(undecided_server)
    model.key = "the-right-key"
    model.script(greeter="Hello there.")

    await screen.open(guest, await guest.use_demo())
    await screen.run()
    await expect(dialog).to_contain_text("Only an admin")
    await expect(screen.button("Run on the local model")).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(screen.button("Run")).to_be_focused()
    await screen.button("Compare").click()
    await expect(dialog).to_contain_text("Only an admin")

    await screen.open(owner, await owner.create_canvas(graph("start greeter out")))
    await screen.run()
    await expect(screen.button("Use Ollama and run")).to_be_focused()
    await screen.field("The local model").check()
    await expect(screen.button("Download and run")).to_be_visible()
    await screen.field("Groq").check()
    await screen.field("API key").fill("a-wrong-key")
    await screen.button("Save and run").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("key")
    await screen.field("API key").fill(model.key)
    await screen.button("Save and run").click()
    await expect(screen.summary).to_contain_text("Hello there.")

    await page.get_by_role("link", name="Settings").click()
    default = page.get_by_role("region", name="Default provider")
    await expect(default).to_contain_text("Groq")
    await screen.button("Edit").click()
    await expect(screen.field("API key")).to_be_empty()
    await screen.field("Compatible server").check()
    await screen.field("Server address").fill(model.base_url)
    await screen.field("API key").fill("a-wrong-key")
    await screen.button("Test").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("key")
    await screen.field("API key").fill(model.key)
    await screen.button("Test").click()
    trials = screen.field("Test results").get_by_role("listitem")
    await expect(trials.filter(has_text="Tool call")).to_contain_text("did not call the tool")
    await assert_accessible(page)
    await screen.field("Model").click()
    await page.get_by_role("option", name="scripted-small").click()
    await screen.button("Save").click()
    await expect(dialog).to_be_hidden()
    await expect(default).to_contain_text("scripted-small")

    model.script(greeter="Hello again.")
    await screen.link("Canvas").click()
    await screen.run()
    await expect(screen.summary).to_contain_text("Hello again.")
    assert model.asked("greeter")[-1].body["model"] == "scripted-small"

    await screen.button("Account").click()
    await screen.button("Usage and budgets").click()
    await screen.button("everyone").click()
    unpriced = page.get_by_role("row", name="scripted-small")
    await expect(unpriced).to_contain_text("No price")
    await unpriced.get_by_role("button", name="Set a price").click()
    await screen.field("Input").fill("0.125")
    await screen.field("Output").fill("2")
    await screen.button("Save").click()
    await expect(screen.field("Own prices")).to_contain_text("$0.125 in, $2.00 out")

    await page.get_by_role("link", name="Settings").click()
    planner = page.get_by_role("listitem", name="Planner")
    await planner.get_by_role("button", name="Change").click()
    await screen.field("Same as the assistant").click()
    await screen.field("Model").fill("a-model-of-my-own")
    await screen.button("Save").click()
    await expect(dialog).to_be_hidden()
    await expect(planner).to_contain_text("a-model-of-my-own")

    await screen.button("Forget").click()
    await screen.button("Forget this choice").click()
    await expect(default).to_contain_text("No model chosen")
    await screen.button("Use Ollama").click()
    await expect(default).to_contain_text("smollm3 · chosen here")
