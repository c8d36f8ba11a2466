from uuid import uuid4

from playwright.async_api import expect

from cortex_testing.model import Gate, Say

POOL_DETAILS = ["$49", "58213", "5 business days"]


async def demo_prompts(person):
    demo = await person.get(f"/api/canvases/{await person.use_demo()}")
    agents = [node for node in demo["graph"]["nodes"] if node["kind"] == "agent"]
    return {agent["id"]: agent["config"]["prompt"] for agent in agents}


async def test_the_reply_cites_the_pool_only_while_shared_memory_is_on(screen, maya, model):
    page = screen.page
    await page.goto(maya.server.url)
    await screen.button("Create an account").click()
    await screen.submit_credentials(f"{uuid4().hex}@example.com", "Create account")
    await expect(screen.canvas_name).to_have_value("Customer Support")
    await screen.button("Skip tour").click()
    await expect(screen.node("Shared memory")).to_contain_text("4 memories")

    # Resolution is left unscripted: it echoes its prompt, so it can cite only what it was given.
    gate = Gate()
    prompts = await demo_prompts(maya)
    model.script({prompts["triage"]: Say("Looking at", gate, " the account.")})
    model.script({prompts["knowledge"]: "Noted."})
    await screen.run()
    await expect(screen.run_status).to_have_text("Running")
    await expect(screen.node("Triage, Agent, Running")).to_contain_text("Looking at")
    await expect(screen.node("Resolution")).to_contain_text("Waiting its turn")

    gate.open()
    reply = screen.summary.get_by_role("article", name="Reply with shared memory", exact=True)
    for detail in POOL_DETAILS:
        await expect(reply).to_contain_text(detail)
    await expect(screen.run_status).to_have_text("Completed")
    await expect(screen.node("Triage, Agent, Done")).to_contain_text("Looking at the account.")

    await screen.node("Triage").click()
    recalled = screen.inspector.get_by_role("listitem")
    await expect(recalled.filter(has_text="order 58213")).to_contain_text("about priya")

    await page.get_by_role("button", name="Events").click()
    await expect(page.get_by_role("log").get_by_text("EXECUTION_COMPLETE")).to_be_in_viewport()

    await page.get_by_role("switch", name="Shared Memory").uncheck()
    await page.keyboard.press("ControlOrMeta+Enter")
    reply = screen.summary.get_by_role("article", name="Reply without shared memory", exact=True)
    await expect(reply).to_contain_text("I was charged twice.")
    for detail in POOL_DETAILS:
        await expect(reply).not_to_contain_text(detail)
    await expect(screen.summary.get_by_role("article", name="Earlier")).to_contain_text("58213")
