"""A pool's documents: recall, versions, citations, and the claims that contradict them."""

import json
import subprocess

import pytest

from cortex_testing.files import pdf, picture, workbook, zipped
from cortex_testing.graphs import clerk, graph
from cortex_testing.server import CORTEX, clean_environment

STARTER = "## Starter plan\n\nRefunds are given within {} days of the purchase.\n\n"
TEAM = "## Team plan\n\nRefunds are given within 60 days of the purchase.\n\n"
GIFTS = "## Gift cards\n\nGift cards are refunded as store credit.\n"
OLD, NEW = STARTER.format(30) + TEAM + GIFTS, STARTER.format(14) + TEAM
ASKED = "Can I get a refund on the Starter plan, the Team plan or gift cards?"


@pytest.fixture
async def canvas(maya, model):
    model.script(clerk="Ok")
    return await maya.create_canvas(clerk())


async def test_f1_a_new_version_replaces_the_old_at_once(maya, model, canvas):
    await maya.put_document(canvas, "policy.md", OLD)
    before = await maya.run(canvas, ASKED, subject="ravi")
    then = (await maya.get(f"/api/execution/{before.id}/steps"))["items"][0]["ended_at"]

    report = await maya.put_document(canvas, "policy.md", NEW)
    await maya.run(canvas, ASKED, subject="noor")

    given = model.asked("clerk")[-1].user
    assert STARTER.format(14).strip() in given
    assert TEAM.strip() in given
    assert ("30 days" in given, "store credit" in given) == (False, False)
    (stored,) = report["documents"]
    assert (report["embedded"], stored["version"], stored["added"], stored["removed"]) == (
        1,
        2,
        1,
        2,
    )
    assert (await maya.learned(canvas))["open_conflicts"] == 0
    assert (await maya.steps(before.id))["clerk"]["prompt"]["user"] == model.asked("clerk")[0].user
    old = " ".join(await maya.recall(canvas, "Starter plan refunds", as_of=then))
    assert ("30 days" in old, "14 days" in old) == (True, False)
    described = await maya.get(f"/api/pools/{canvas}/documents/policy.md")
    assert "".join(described["sections"]) == NEW
    assert [it["heading"] for it in described["removed"]] == ["Starter plan", "Gift cards"]
    assert [it["execution_id"] for it in described["runs"]] == [before.id]
    again = await maya.put_document(canvas, "policy.md", NEW.replace("\n", "\r\n").encode("utf-16"))
    assert (again["embedded"], again["documents"][0]["version"]) == (0, 2)


async def test_f2_a_greeting_brings_nothing_and_a_paraphrase_its_passage(maya, model):
    topics = ["hostname", "uptime", "time zone", "locale", "user name", "kernel version", "shell"]
    manual = "".join(
        f"## get {it} {n}\n\nReturns the {it}.\n\n" for it in topics for n in range(12)
    )
    wanted = "## totalmem()\n\nReturns the total amount of system memory.\n\n```js\ntotalmem()\n```"
    model.script({"Answer": "Ok"})
    prompt = {"bot": {"prompt": "Answer questions about the system API and its functions."}}
    canvas = await maya.create_canvas(graph("start bot out", memory={"bot": {}}, config=prompt))
    await maya.put_document(canvas, "api.md", f"{manual}{wanted}\n")

    await maya.run(canvas, "hi")
    run = await maya.run(canvas, "How much RAM does the machine have?")

    assert model.asked("Answer")[0].user == "hi"
    assert run.of("MEMORY_READ")[0]["passages"][0]["text"] == wanted


async def test_a_code_finds_its_passage_and_an_unknown_one_finds_nothing(maya, canvas):
    codes = {"E4417": "The drum is blocked.", "E4471": "The door is open."}
    text = "".join(f"## {code}\n\n{meaning}\n\n" for code, meaning in codes.items())
    await maya.put_document(canvas, "washer.md", text)

    assert (await maya.recall(canvas, "It shows E4471"))[0].endswith("The door is open.")
    assert await maya.recall(canvas, "My cousin was born in 1988") == []


async def test_an_answer_cites_only_what_it_was_given_and_rests_on(maya, model, visitor):
    model.script(
        finder="On the Team plan, you can get a refund within 60 days.", writer=lambda it: said
    )
    canvas = await maya.create_canvas(
        graph("start finder writer out", memory={"finder": {"access": "read"}})
    )
    await maya.put_document(
        canvas, "policy.pdf", pdf("Welcome to our shop.", TEAM[3:].replace("\n\n", " "))
    )
    await maya.put_document(canvas, "gifts.md", GIFTS)
    await maya.put_document(canvas, "own.md", TEAM, subject="noor")

    async def citations():
        return (await maya.get(f"/api/execution/{(await maya.run(canvas, ASKED)).id}"))["citations"]

    said = "Team plan refunds take 90 days. See [7] and own.md. Have a nice evening!"
    assert await citations() == []
    said = "Good news! Team plan purchases are refunded within 60 days."
    (cited,) = await citations()
    opened = await maya.get(f"/api/pools/{canvas}/documents/policy.pdf", passage=cited["id"])
    assert (cited["document"], cited["page"]) == ("policy.pdf", 2)
    assert opened["sections"][opened["place"]].strip() == cited["text"]

    chat = (
        f"/api/chats/{(await maya.http.put(f'/api/canvases/{canvas}/chat', json={})).json()['id']}"
    )
    visitor.headers["Authorization"] = (
        f"Bearer {(await visitor.post(f'{chat}/visitors')).json()['token']}"
    )
    await maya.watch((await visitor.post(f"{chat}/messages", json={"text": ASKED})).json()["id"])
    (turn,) = (await visitor.get(f"{chat}/messages")).json()["items"]
    assert turn["citations"] == [{it: cited[it] for it in ("document", "heading", "page", "text")}]


async def test_a_price_retold_from_a_passage_does_not_outlive_it_as_a_fact(maya, model, canvas):
    model.script(clerk="The Whisker Lodge cat taxi collects cats within 12 miles for £15 each way.")
    await maya.put_document(canvas, "taxi.txt", "We collect cats within 12 miles for £15 each way.")

    run = await maya.run(canvas, "Do you collect cats?")

    assert run.of("MEMORY_READ")[0]["passages"]
    assert model.memory.cases("claimed")
    assert run.of("MEMORY_WRITE") == []


async def test_a_claim_that_contradicts_a_passage_opens_a_conflict_until_that_changes(
    maya, model, canvas
):
    model.memory.relation = lambda a, b: (
        "contradiction" if "Starter" in a and "Starter" in b else "compatible"
    )
    model.script(
        clerk=[
            "Starter plan refunds are given within 30 days.",
            "Starter plan refunds take 60 days.",  # The figure of the Team plan.
        ]
    )
    await maya.put_document(canvas, "policy.md", OLD)

    agreeing, contradicting = [await maya.run(canvas, ASKED) for _ in range(2)]

    (conflict,) = (await maya.get("/api/conflicts", pool_id=canvas))["items"]
    assert agreeing.of("MEMORY_WRITE") == agreeing.of("CONFLICT_DETECTED") == []
    assert contradicting.of("CONFLICT_DETECTED")[0]["conflict"]["passage"] == conflict["passage"]
    assert conflict["passage"]["text"] == STARTER.format(30).strip()
    assert (conflict["a"]["basis"], conflict["b"]["basis"]) == ("document", "agent")

    await maya.put_document(canvas, "policy.md", STARTER.format(60))

    assert (await maya.learned(canvas))["open_conflicts"] == 0
    assert await maya.memories(canvas) == ["Starter plan refunds take 60 days."]


async def test_a_conversation_does_not_repeat_an_answer_from_an_old_version(maya, model, canvas):
    model.script(clerk="Thirty days")
    await maya.put_document(canvas, "policy.md", OLD)
    for _ in range(2):
        await maya.run(canvas, ASKED, conversation_id="c")

    await maya.put_document(canvas, "policy.md", NEW)
    await maya.run(canvas, ASKED, conversation_id="c")

    assert ["Thirty" in str(it.body) for it in model.asked("clerk")] == [False, True, False]


async def test_a_subjects_document_is_theirs_alone(maya, canvas):
    for name in ("ravi", "noor"):
        await maya.put_document(canvas, "lease.md", f"The rent of {name} is due.", subject=name)
    path = f"/api/pools/{canvas}/documents/lease.md"

    found = [
        await maya.recall(canvas, "When is rent due?", subject=it) for it in ("ravi", "kim", None)
    ]

    assert found == [["The rent of ravi is due."], [], []]
    assert (await maya.http.put(path, content="Ravi's new rent.")).status_code == 409
    assert (await maya.http.delete(path)).status_code == 422


async def test_a_refused_file_leaves_the_old_version_and_an_erased_one_leaves_nothing(maya, canvas):
    await maya.put_document(canvas, "policy.pdf", pdf("Refunds are given within 30 days."))
    run, path = await maya.run(canvas, ASKED), f"/api/pools/{canvas}/documents/policy.pdf"
    refused = {"damaged": pdf("New")[:70], "scanned": picture("PDF"), "25 MB": bytes(26 * 2**20)}

    for cause, content in refused.items():
        assert cause in (await maya.http.put(path, content=content)).json()["message"]
    assert (await maya.get(path))["version"] == 1
    await maya.http.delete(path)

    left = json.dumps([(await maya.watch(run.id)).events, await maya.steps(run.id)])
    assert run.of("MEMORY_READ")[0]["passages"][0]["document"] == "policy.pdf"
    assert ("30 days" in left, "policy.pdf" in left) == (False, False)
    assert "30 days" not in " ".join(await maya.recall(canvas, "refunds"))


async def test_a_zip_is_kept_in_step_and_reports_its_progress(maya, canvas):
    files = {
        "a.md": TEAM,
        "b.pdf": pdf("Opening hours"),
        "src/c.py": "\n\nfee = 5\n",
        ".env": "K=1",
    }
    await maya.put_document(canvas, "help.zip", zipped(files | {"old.md": GIFTS}))

    streamed = await maya.http.put(
        f"/api/pools/{canvas}/documents/help.zip?progress=true",
        content=zipped(files | {"b.pdf": "%PDF-"} | {f"a{n}.gif": "GIF" for n in range(60)}),
    )

    first, last = map(json.loads, streamed.text.splitlines())
    listed = (await maya.get(f"/api/pools/{canvas}/documents"))["items"]
    assert (first["finished"], last["done"], last["removed"]) == (False, 2, ["help.zip/old.md"])
    assert [it["name"] for it in listed] == ["help.zip/a.md", "help.zip/b.pdf", "help.zip/src/c.py"]
    assert (await maya.recall(canvas, "What is the fee in c.py?"))[0].endswith("3: fee = 5")


async def test_a_file_that_leaves_its_zip_keeps_its_history_and_can_come_back(maya, canvas):
    path, both = f"/api/pools/{canvas}/documents", zipped({"a.md": TEAM, "policy.md": OLD})
    await maya.put_document(canvas, "help.zip", both)
    run = await maya.run(canvas, ASKED)

    await maya.put_document(canvas, "help.zip", zipped({"a.md": TEAM}))

    export = await maya.http.get("/api/memory/export", params={"pool_id": canvas})
    (removed,) = (await maya.get(path, removed=True))["items"]
    assert "30 days" not in " ".join([export.text, *await maya.recall(canvas, ASKED)])
    assert "30 days" in (await maya.steps(run.id))["clerk"]["prompt"]["user"]
    assert (await maya.get(f"{path}/{removed['name']}"))["runs"][0]["execution_id"] == run.id
    assert (await maya.learned(canvas))["documents"] == 1
    assert (await maya.put_document(canvas, "help.zip", both))["embedded"] == 0
    assert "30 days" in " ".join(await maya.recall(canvas, ASKED))
    assert (await maya.get(path, removed=True))["items"] == []


async def test_documents_go_with_an_export_and_with_a_move(maya, canvas):
    await maya.put_document(canvas, "rules.pdf", pdf("Welcome", "Dogs must be kept on a lead."))
    copy = (await maya.post("/api/pools", name="Copy"))["id"]
    export = (await maya.http.get("/api/memory/export", params={"pool_id": canvas})).content

    await maya.http.post(
        "/api/memory/import/file", params={"pool_id": copy, "name": "a.jsonl"}, content=export
    )
    await maya.post(
        f"/api/canvases/{canvas}/move", org_id=await maya.create_org(), with_memories=True
    )

    for pool in (copy, canvas):
        found = (await maya.post("/api/memory/recall", pool_id=pool, query="dog rules"))["items"][0]
        assert (found["kind"], found["document"], found["page"]) == ("passage", "rules.pdf", 2)


async def test_a_workbook_works_wherever_csv_does(maya, canvas):
    rows = [
        ["text", "subject"],
        ["Ravi rows; he also sails.", "ravi"],
        ["Noor keeps bees.", "noor"],
    ]
    book, two = workbook(People=rows), workbook(People=rows, Notes=[["Part", "Price"], ["Oar", 40]])
    asked = {"pool_id": canvas, "name": "people.xlsx"}

    await maya.http.post("/api/memory/import/file", params=asked, content=book)
    table = await maya.get(f"/api/attachments/{await maya.upload('people.xlsx', book)}/table")
    refused = await maya.http.post("/api/memory/import/file", params=asked, content=two)
    await maya.put_document(canvas, "people.xlsx", two)

    assert await maya.memories(canvas, subject="ravi") == ["Ravi rows; he also sails."]
    assert [table["columns"], *table["sample"]] == rows
    assert "several sheets: “People” and “Notes”" in refused.json()["message"]
    assert (await maya.recall(canvas, "price of an oar"))[0].endswith("| Oar | 40 |")


async def test_sync_removes_only_what_it_put_there(maya, canvas, tmp_path):
    (tmp_path / "sub").mkdir()
    for name, text in {"a.md": TEAM, "b.md": GIFTS, "sub/ü #1.md": OLD, ".env": "K=1"}.items():
        (tmp_path / name).write_text(text)
    await maya.put_document(canvas, "by hand.md", TEAM)
    given = clean_environment(CORTEX_URL=maya.server.url, CORTEX_API_KEY=maya.token)

    def sync():
        command = [CORTEX, "documents", "sync", canvas, tmp_path]
        return subprocess.run(command, env=given, capture_output=True, text=True)

    assert sync().stdout == "3 added, 0 changed, 0 unchanged, 0 removed.\n"
    (tmp_path / "b.md").unlink()
    (tmp_path / "a.md").write_text(NEW)
    (tmp_path / "c.pdf").write_text("Not one")
    second = sync()

    listed = (await maya.get(f"/api/pools/{canvas}/documents"))["items"]
    assert second.stdout == "0 added, 1 changed, 1 unchanged, 1 removed.\n"
    assert (second.returncode != 0, "not a whole PDF" in second.stderr) == (True, True)
    assert [it["name"] for it in listed] == ["a.md", "by hand.md", "sub/ü #1.md"]
    old = await maya.get(f"/api/pools/{canvas}/documents/b.md", version=1)
    assert "".join(old["sections"]).strip() == GIFTS.strip()


async def test_sync_does_not_remove_another_folder_of_the_same_name(maya, canvas, tmp_path):
    for product in ("k7", "k9"):
        (tmp_path / product / "docs").mkdir(parents=True)
        (tmp_path / product / "docs" / f"{product}.md").write_text(TEAM)
    given = clean_environment(CORTEX_URL=maya.server.url, CORTEX_API_KEY=maya.token)

    def sync(product, *options):
        command = [CORTEX, "documents", "sync", canvas, tmp_path / product / "docs", *options]
        return subprocess.run(command, env=given, capture_output=True, text=True)

    sync("k7")
    refused = sync("k9")

    listed = (await maya.get(f"/api/pools/{canvas}/documents"))["items"]
    assert (refused.returncode, "--yes" in refused.stderr) == (2, True)
    assert [it["name"] for it in listed] == ["k7.md"]
    assert sync("k9", "--yes").stdout == "1 added, 0 changed, 0 unchanged, 1 removed.\n"
