import re

from playwright.async_api import expect

from cortex_testing.graphs import graph


async def test_the_first_account_chooses_and_changes_the_provider(
    screen, undecided_server, sign_up, model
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
    local = dialog.get_by_role("radio", name=re.compile(r"Local model Small and slow\. [\d.]+ GB"))
    await expect(local).to_be_visible()
    await screen.field("API key").fill("a-wrong-key")
    await screen.button("Save and run").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("key")
    await screen.field("API key").fill(model.key)
    await screen.button("Save and run").click()
    await expect(screen.summary).to_contain_text("Hello there.")

    await page.get_by_role("link", name="Settings").click()
    in_use = page.get_by_role("region", name="In use")
    await expect(in_use).to_contain_text("Groq")
    await page.get_by_role("radio", name="Compatible server").check()
    await screen.field("Server address").fill(model.base_url)
    await screen.field("API key").fill("a-wrong-key")
    await screen.button("Test connection").click()
    await expect(page.get_by_role("alert")).to_contain_text("key")
    await screen.field("API key").fill(model.key)
    await screen.button("Test connection").click()
    await page.get_by_role("combobox", name="Agent model").select_option("scripted-small")
    await screen.button("Save").click()
    await expect(in_use).to_contain_text("scripted-small")
    await expect(screen.field("API key")).to_be_empty()

    model.script(greeter="Hello again.")
    await screen.link("Canvas").click()
    await screen.run()
    await expect(screen.summary).to_contain_text("Hello again.")
    assert model.asked("greeter")[-1].body["model"] == "scripted-small"

    await page.get_by_role("link", name="scripted-small").click()
    await screen.button("Forget this choice").click()
    await expect(in_use).to_contain_text("No model chosen")
