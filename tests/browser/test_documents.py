"""A pool's documents: adding them, reading them, and following a citation to them."""

import asyncio

from playwright.async_api import expect

from cortex_testing.files import pdf, zipped
from cortex_testing.graphs import clerk

from .axe import assert_accessible
from .screen import drop

STARTER = "## Starter plan\n\nRefunds are given within {} days of the purchase.\n\n"
FEES = (
    '## Fees\n\n| Part | Price |\n|---|---|\n| Oar | 40 |\n\n<img src="x"> ![](http://a.test/b)\n'
)
ASKED = "Can I get a refund on the Starter plan?"
ANSWER = "Starter plan refunds are given within 30 days of the purchase."
SOURCE = "policy.md · Starter plan"


async def test_files_are_added_on_the_dashboard_read_and_erased(screen, maya, noor):
    page, org = screen.page, await maya.create_org(viewer=noor)
    pool = (await maya.post("/api/pools", name="Help", org_id=org))["id"]
    rows = page.get_by_role("list", name="Documents").get_by_role("listitem")
    await screen.visit(maya, f"/memory?pool={pool}")
    archive = zipped({"ü #1%41.md": FEES, ".env": "KEY=1"})

    await drop(page.get_by_text("Nothing to recall"), {"bad.pdf": b"%PDF-", "help.zip": archive})
    await expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("“bad.pdf” cannot")
    await expect(page.get_by_text("“.env” is left out.")).to_be_visible()
    await screen.button("Add documents").click()
    lease = {"name": "lease.txt", "mimeType": "text/plain", "buffer": b"The rent is due."}
    await screen.field("Files").set_input_files(lease)
    await page.get_by_role("dialog").get_by_label("Subject").fill("ravi")
    await screen.button("Add 1 file").click()
    await expect(rows).to_contain_text(["1 passage", "About ravi"])
    await assert_accessible(page)

    await screen.link("help.zip/ü #1%41.md").click()
    text = page.get_by_role("region", name="Text")
    await expect(text.get_by_role("cell")).to_have_text(["Oar", "40"])
    await expect(text.locator("img")).to_have_count(0)
    await screen.button("Erase document").click()
    await screen.button("Erase for good").click()
    await expect(rows).to_have_count(1)

    await screen.visit(noor, f"/memory?pool={pool}")
    await screen.link("See the documents").click()
    await expect(rows).to_contain_text(["lease.txt"])
    await expect(page.get_by_role("region", name="Documents").get_by_role("button")).to_be_hidden()


async def test_a_citation_opens_its_passage_also_once_that_has_changed(screen, maya, model):
    page = screen.page
    model.script(clerk=ANSWER)
    canvas = await maya.create_canvas(clerk())
    await screen.open(maya, canvas)
    await drop(page.get_by_text("drop documents here"), {"policy.md": STARTER.format(30).encode()})
    await expect(screen.node("pool")).to_contain_text("1 document")
    await expect(screen.inspector.get_by_role("link", name="policy.md")).to_be_visible()

    await screen.button("Chat").click()
    await screen.field("Message").fill(ASKED)
    await screen.button("Send").click()
    await page.get_by_role("button", name="1 recalled").click()
    await expect(page.get_by_role("list", name="Passages recalled")).to_contain_text("30 days")
    await expect(page.get_by_role("group", name="Sources")).to_contain_text(SOURCE)
    await assert_accessible(page)

    await maya.put_document(canvas, "policy.md", STARTER.format(14))
    await page.get_by_role("group", name="Sources").get_by_role("link").click()
    await expect(page.get_by_role("group", name="Linked passage")).to_contain_text("30 days")
    await expect(page.get_by_text("This is an old version.")).to_be_visible()
    await screen.link("See what changed").click()
    await expect(page.get_by_role("deletion")).to_have_text("30")
    await expect(page.get_by_role("insertion")).to_have_text("14")
    await assert_accessible(page)
    await page.get_by_role("link", name="Run of").click()
    await expect(page.get_by_role("region", name="Answer")).to_contain_text(f"{SOURCE} Old version")

    chat = await maya.http.put(f"/api/canvases/{canvas}/chat", json={})
    model.script(clerk=ANSWER.replace("30", "14"))
    await page.goto(chat.json()["url"])
    await screen.field("Message").fill(ASKED)
    await screen.button("Send").click()
    await page.get_by_text("1 source").click()
    await expect(page.get_by_role("list", name="Sources")).to_contain_text("within 14 days")
    await expect(page.get_by_role("log").get_by_role("link")).to_have_count(0)


async def test_a_long_document_opens_at_a_passage_and_is_searched(screen, maya):
    page, pool = screen.page, (await maya.post("/api/pools", name="Manuals"))["id"]
    pages = [f"Valve V{number} is checked." for number in range(1, 121)]
    pages[99] = "The anchor winch needs grease every spring."
    await asyncio.gather(
        maya.put_document(pool, "manual.pdf", pdf(*pages)),
        screen.visit(maya, f"/memory?pool={pool}&view=question"),
    )
    await screen.field("Question").fill("When does the anchor winch need grease?")
    await screen.button("Ask").click()

    await screen.link("manual.pdf · page 100").click()

    await expect(page.get_by_role("group", name="Linked passage")).to_be_in_viewport(ratio=1)
    await expect(page.get_by_text(pages[0])).to_have_count(0)
    await screen.field("Find in this document").fill("v37 is")
    await expect(page.get_by_text(pages[36])).to_be_in_viewport()
    await screen.field("Go to page").fill("70")
    await expect(page.get_by_text(pages[69])).to_be_in_viewport()
    await assert_accessible(page)


async def test_a_claim_against_a_document_shows_the_passage(screen, maya, model):
    model.memory.relation = lambda a, b: "contradiction" if "Starter" in a + b else "compatible"
    model.script(clerk="Starter plan refunds take 90 days.")
    canvas = await maya.create_canvas(clerk())
    await maya.put_document(canvas, "policy.md", STARTER.format(30))
    await screen.open(maya, canvas)

    await screen.run()

    passage = screen.page.get_by_role("group", name="Passage")
    await expect(passage.get_by_role("link")).to_have_text(SOURCE)
    await expect(screen.button("AI Merge")).to_be_hidden()
    await screen.button("The document is right").click()
    await expect(screen.notifications).to_contain_text("Kept what the document says")
    assert "90 days" not in " ".join(await maya.memories(canvas))


async def test_a_removed_document_can_still_be_read(screen, maya):
    page, pool = screen.page, (await maya.post("/api/pools", name="Help"))["id"]
    await maya.put_document(pool, "help.zip", zipped({"fees.md": FEES, "old.md": ANSWER}))
    await maya.put_document(pool, "help.zip", zipped({"fees.md": FEES}))
    await screen.visit(maya, f"/memory?pool={pool}&view=documents")

    await page.get_by_role("combobox", name="Show").select_option("Removed")
    await screen.link("help.zip/old.md").click()
    await screen.link("Open its last text").click()

    await expect(page.get_by_role("region", name="Text")).to_contain_text(ANSWER)
