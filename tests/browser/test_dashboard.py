import pytest
from playwright.async_api import expect

BEES = "Anouk keeps bees on her roof."
CANOE = "Ravi owns a red canoe."
SESAME = "Ravi is allergic to sesame."


@pytest.fixture
async def pool(maya):
    return (await maya.post("/api/pools", name="Customers"))["id"]


@pytest.fixture
async def filled(screen, maya, pool):
    items = [
        {"text": BEES, "subject": "anouk", "created_at": "2026-03-03T12:00:00Z"},
        {"text": CANOE, "subject": "ravi", "created_at": "2026-02-02T12:00:00Z"},
        {"text": SESAME, "subject": "ravi", "created_at": "2026-01-01T12:00:00Z"},
    ]
    await maya.post("/api/memory/import", pool_id=pool, items=items)
    await screen.visit(maya, f"/memory?pool={pool}")


def listed(screen):
    """The facts in the table, without the links to their subjects."""
    return screen.page.get_by_role("table", name="Memories").locator('a[href*="memory="]')


@pytest.mark.usefixtures("filled")
async def test_memories_are_searched_filtered_and_seen_as_a_graph(screen):
    await expect(listed(screen)).to_have_text([BEES, CANOE, SESAME])
    await screen.field("Search memories").fill("food allergy")
    await expect(listed(screen).first).to_have_text(SESAME)
    await screen.button("Clear").click()

    await screen.field("Subject").select_option("ravi")
    await screen.page.reload()
    await expect(listed(screen)).to_have_text([CANOE, SESAME])
    await screen.button("Any date").click()
    await screen.field("From").fill("2026-02-01")
    await screen.page.keyboard.press("Escape")
    await expect(listed(screen)).to_have_text([CANOE])
    await screen.field("Status").select_option("Retired")
    await screen.button("Clear filters").click()

    await screen.field(f"Select: {BEES}").check()
    await screen.link("Graph").click()
    await expect(screen.button(BEES)).to_have_attribute("aria-pressed", "true")
    await screen.button(CANOE).press("Enter")
    await expect(screen.memory).to_contain_text(CANOE)
    await screen.page.keyboard.press("Escape")
    await expect(screen.button(CANOE)).to_be_focused()


@pytest.mark.usefixtures("filled")
async def test_memories_are_edited_retired_and_erased(screen, maya, pool):
    kayak = "Ravi owns a green kayak."
    await screen.link(CANOE).click()
    await screen.button("Edit").click()
    await screen.field("Fact").fill(kayak)
    await screen.button("Save").click()
    await expect(listed(screen)).to_have_text([BEES, kayak, SESAME])
    await expect(screen.memory.get_by_role("region", name="History")).to_contain_text(CANOE)

    await screen.field(f"Select: {BEES}").check()
    await screen.field(f"Select: {SESAME}").check()
    selection = screen.page.get_by_role("group", name="Selection")
    await selection.get_by_role("button", name="Retire").click()
    await expect(listed(screen)).to_have_text([kayak])
    await screen.notifications.get_by_role("button", name="Undo").click()
    await expect(listed(screen)).to_have_text([BEES, kayak, SESAME])

    await screen.button("Erase").click()
    await expect(screen.page.get_by_role("dialog")).to_contain_text("backups")
    await screen.button("Erase for good").click()
    await expect(screen.memory).to_be_hidden()
    await expect(listed(screen)).to_have_text([BEES, SESAME])

    await screen.button("Manage pool").click()
    await screen.button("Erase a subject").click()
    await screen.page.get_by_role("dialog").get_by_label("Subject").fill("ravi")
    await expect(screen.page.get_by_role("list", name="This goes")).to_contain_text("in Customers")
    await screen.button("Erase for good").click()
    await expect(listed(screen)).to_have_text([BEES])
    assert await maya.memories(pool, status="any") == [BEES]


async def test_an_import_asks_about_dates_and_reports_a_rejected_row(screen, maya, pool):
    rows = f"text,date,Customer\n{BEES},03/04/2026\n{CANOE},someday\n{SESAME},05/04/2026,ravi\n"
    await screen.visit(maya, f"/memory?pool={pool}")
    await screen.button("Import a file").click()
    dialog = screen.page.get_by_role("dialog")
    await screen.field("File").set_input_files(
        {"name": "facts.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    for answer in ("Customer", "Day first"):
        await dialog.get_by_role("radio", name=answer).check()
        await screen.button("Continue").click()
    becomes = dialog.get_by_role("list", name="What each column becomes").get_by_role("listitem")
    await expect(becomes).to_have_text(["textFact", "dateDate", "CustomerSubject"])
    await expect(dialog.get_by_role("row", name=SESAME)).to_contain_text("ravi")
    await dialog.get_by_role("button", name="Import").click()

    await expect(dialog).to_contain_text("Added 2 memories")
    rejected = dialog.get_by_role("table", name="Rejected rows").get_by_role("cell")
    await expect(rejected).to_contain_text(["3", "someday", CANOE])
    await screen.button("Done").click()
    await expect(listed(screen)).to_have_text([SESAME, BEES])

    await screen.button("Export").click()
    async with screen.page.expect_download() as saving:
        await screen.page.get_by_role("button", name="CSV").click()
    download = await saving.value
    assert download.suggested_filename == "Customers.csv"
    assert "2026-04-03" in (await download.path()).read_text()
