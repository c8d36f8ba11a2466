import csv
import json

from playwright.async_api import expect

from cortex_testing.graphs import graph
from cortex_testing.model import Refuse

from .axe import assert_accessible

BATCH = "Batch: run once per file or row"
SCORES = {"Ana": 9, "Ben": 10, "Cy": 2}


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


async def test_a_batch_of_files_is_sorted_decided_and_exported(screen, maya, model):
    page = screen.page

    def assess(request):
        name = next(name for name in SCORES if f"I am {name}" in request.user)
        return json.dumps({"candidate": name, "score": SCORES[name]})

    model.script(assessor=assess)
    await screen.open(maya, await maya.create_canvas(graph("start assessor gate out")))
    await screen.button(BATCH).click()
    cvs = [file(f"{name}.txt", f"I am {name}.") for name in SCORES]
    await screen.field("Files to run").set_input_files(cvs)
    await screen.button("Start 3 runs").click()

    await expect(screen.button("Needs you 3")).to_be_visible()
    await screen.button("score").click()
    items = page.get_by_role("table", name="Rows").get_by_role("button", name=".txt")
    await expect(items).to_have_text(["Cy.txt", "Ana.txt", "Ben.txt"])
    await screen.field("Select all that need you").check()
    await screen.field("Select Cy.txt").uncheck()
    await screen.button("Cy.txt").click()
    await assert_accessible(page)
    await screen.button("Approve 2").click()
    await expect(screen.button("Approved 2")).to_be_visible()

    await screen.button("Edit").click()
    await screen.field("Text to approve").fill('{"candidate": "Cy", "score": 5}')
    await screen.button("Approve my edit").click()
    await expect(screen.button("Approved 3")).to_be_visible()
    async with page.expect_download() as saving:
        await screen.button("Export CSV").click()
    lines = (await (await saving.value).path()).read_text("utf-8-sig").splitlines()
    scores = {row["candidate"]: int(row["score"]) for row in csv.DictReader(lines)}
    assert scores == {**SCORES, "Cy": 5}


async def test_a_table_runs_by_row_and_its_failed_row_is_retried(screen, maya, model):
    page = screen.page
    model.script(clerk=lambda request: Refuse(400) if "late" in request.user else "Done.")
    samples = {"start": {"batch_attachment_ids": [await maya.upload("sample.txt", "A sample")]}}
    await screen.open(maya, await maya.create_canvas(graph("start clerk out", config=samples)))
    await screen.button(BATCH).click()
    await expect(screen.button("Start 1 run")).to_be_enabled()
    await screen.button("rows").click()
    tickets = file("tickets.csv", "who,message\nravi,It is late\nzoe,It broke\n")
    await screen.field("CSV or Excel file").set_input_files(tickets)
    await expect(page.get_by_role("table", name="Preview")).to_contain_text("It broke")
    await page.get_by_role("combobox", name="Input").select_option("message")
    await page.get_by_role("combobox", name="Subject").select_option("who")
    await assert_accessible(page)
    await screen.button("Start 2 runs").click()

    await screen.button("Failed 1").click()
    await expect(page.get_by_role("table", name="Rows").get_by_role("row")).to_have_count(2)
    model.script(clerk="Mended.")
    await screen.button("Retry 1 failed").click()
    await expect(screen.button("Completed 2")).to_be_visible()
    (retried, _) = (await maya.get("/api/execution", subject="ravi"))["items"]
    assert (retried["input_preview"], retried["output"]) == ("It is late", "Mended.")

    await screen.link("Transcripts").click()
    await screen.link("Batches").click()
    await expect(page.get_by_role("row", name="tickets.csv")).to_contain_text("2 completed")
    await assert_accessible(page)


async def test_the_triggers_files_are_asked_about_and_a_failed_step_shows(screen, maya, model):
    model.script(writer="A reply", checker=[Refuse(400), "Fine"])
    sample = {"subject": "ravi", "attachment_ids": [await maya.upload("terms.txt", "Five days")]}
    drawing = graph("start writer gate out", "start checker gate", config={"start": sample})
    await screen.open(maya, await maya.create_canvas(drawing))
    await screen.button(BATCH).click()
    await screen.field("Files to run").set_input_files(file("a.txt", "I am Ana."))
    await expect(screen.page.get_by_role("dialog")).to_contain_text("terms.txt")
    await screen.page.get_by_role("switch", name="Give every run the trigger’s files?").click()
    await screen.button("Start 1 run").click()

    await screen.button("a.txt").click()
    await expect(screen.page.get_by_role("article")).to_contain_text("checker failed")
    await screen.page.get_by_role("article").get_by_role("button", name="Approve").click()

    await expect(screen.page.get_by_role("table", name="Rows")).to_contain_text("Partly failed")
    await expect(screen.button("Retry 1 failed")).to_be_visible()
    assert "Five days" in model.asked("writer")[0].user
