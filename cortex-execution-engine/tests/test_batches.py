import asyncio
import csv
import io
import json
import re

import pytest

from cortex_core.errors import InvalidRequest
from cortex_engine.batches.items import read_sheet, row_items
from cortex_engine.batches.models import TableChoice
from cortex_testing.files import paragraph, pdf, word
from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Refuse, Say


async def until_all(person, batch, *statuses):
    path = f"/api/batches/{batch['id']}"
    await person.until(path, lambda now: now["counts"].keys() <= set(statuses))
    return (await person.get(f"{path}/rows"))["items"]


async def start_on_rows(person, drawing, table, **options):
    table = {"attachment_id": await person.upload("rows.csv", table), "input_column": "text"}
    canvas = await person.create_canvas(drawing)
    return await person.post("/api/batches", canvas_id=canvas, table=table, **options)


async def test_the_job_screener_keeps_candidates_apart_and_exports_the_outcomes(maya, model):
    def name_in(request):
        return re.search(r"Candidate\d+", request.user)[0]

    def verdict(request):
        fields = {"reason": "=1+1", "score": 7, "outcome": "interview"}
        return json.dumps({"candidate": name_in(request), **fields})

    model.script({"You are": lambda request: f"{name_in(request)} knows Python."}, Compare=verdict)
    canvas = (await maya.post("/api/examples/job-screener/use"))["id"]
    makers = [("md", str), ("pdf", pdf), ("docx", lambda text: word(paragraph(text)))]
    files = [
        await maya.upload(f"cv.{suffix}", make(f"Candidate{number} writes Python."))
        for number, (suffix, make) in enumerate(makers * 2)
    ]

    batch = await maya.post("/api/batches", canvas_id=canvas, file_ids=files)
    waiting = await until_all(maya, batch, "waiting")
    ids = [row["approval"]["id"] for row in waiting]
    await maya.post("/api/approvals/bulk", ids=ids[:1], decision="reject")
    approved = await maya.post("/api/approvals/bulk", ids=ids, decision="approve")
    await until_all(maya, batch, "completed")

    assert len({row["subject"] for row in waiting}) == 6
    assert (await maya.get("/api/execution", standalone=True))["items"] == []
    sent = model.asked("Compare")[0].body["response_format"]["json_schema"]["schema"]
    assert list(sent["properties"]) == ["candidate", "reason", "score", "outcome"]
    assert len(approved["decided"]) == 5
    for request in model.requests:
        assert len(set(re.findall(r"Candidate\d+|Amara", request.user))) == 1
    assert all("4 years of Python" in request.user for request in model.asked("Compare"))
    export = await maya.http.get(f"/api/batches/{batch['id']}/export")
    rows = list(csv.DictReader(io.StringIO(export.content.decode("utf-8-sig"))))
    assert [row["candidate"] for row in rows] == [f"Candidate{number}" for number in range(6)]
    assert [row["approval"] for row in rows] == ["rejected"] + ["approved"] * 5
    assert (rows[0]["reason"], rows[0]["score"]) == ("'=1+1", "7")


async def test_rows_run_a_few_at_a_time_and_stopped_or_failed_ones_can_be_retried(maya, model):
    gate = Gate()
    model.script(a=["One", Refuse(400), Say(gate=gate), "Again"])
    batch = await start_on_rows(maya, graph("start a out"), "text\n1\n2\n3\n4", concurrency=1)
    await gate.reached()

    stopped = await maya.post(f"/api/batches/{batch['id']}/cancel")
    assert stopped["counts"] == {"completed": 1, "failed": 1, "cancelled": 2}
    assert len(model.requests) == 3
    await maya.post(f"/api/batches/{batch['id']}/retry")

    rows = await until_all(maya, batch, "completed")
    assert [row["text"] for row in rows] == ["One", "Again", "Again", "Again"]


async def test_a_retry_fills_the_queue_and_a_second_one_takes_the_rest(launch, sign_up, model):
    noor = await sign_up(launch(CORTEX_USER_QUEUE=3), quickly=True)
    gate = Gate()
    model.script(a=Refuse(400), other=Say(gate=gate))
    batch = await start_on_rows(noor, graph("start a out"), "text\n1\n2\n3")
    await until_all(noor, batch, "failed")
    other = await noor.start(await noor.create_canvas(graph("start other out")), "Go")
    model.script(a=Say("Again", gate=gate))
    path = f"/api/batches/{batch['id']}"

    assert await noor.status_of("POST", f"{path}/retry") == 429
    assert (await noor.get(path))["counts"]["failed"] == 1

    await noor.post(f"/api/execution/{other}/cancel")
    await asyncio.gather(*(noor.http.post(f"{path}/retry") for _ in range(2)))
    gate.open()
    assert [row["text"] for row in await until_all(noor, batch, "completed")] == ["Again"] * 3
    retries = "SELECT count(retry_of) FROM cortex.executions WHERE batch_id = %s"
    assert noor.server.sql(retries, batch["id"]) == [(3,)]


async def test_a_retry_passes_over_a_row_whose_file_is_gone(maya, model):
    model.script(a=Refuse(400))
    files = [await maya.upload(f"{name}.txt", name) for name in ("first", "second", "third")]
    canvas = await maya.create_canvas(graph("start a out"))
    batch = await maya.post("/api/batches", canvas_id=canvas, file_ids=files)
    await until_all(maya, batch, "failed")
    assert await maya.status_of("DELETE", f"/api/attachments/{files[1]}") == 204
    model.script(a="Again")
    retry = f"/api/batches/{batch['id']}/retry"

    await maya.post(retry)

    rows = await until_all(maya, batch, "completed", "failed")
    assert [row["status"] for row in rows] == ["completed", "failed", "completed"]
    assert await maya.status_of("POST", retry) == 404


async def test_rows_approved_in_bulk_still_run_a_few_at_a_time(maya, model):
    gate = Gate()
    model.script(a=Say("Sent", gate=gate))
    batch = await start_on_rows(maya, graph("start gate a out"), "text\n1\n2\n3", concurrency=1)
    ids = [row["approval"]["id"] for row in await until_all(maya, batch, "waiting")]

    await maya.post("/api/approvals/bulk", ids=ids, decision="approve")
    await gate.reached()

    admitted = "SELECT count(workflow_id) FROM cortex.executions WHERE batch_id = %s"
    assert maya.server.sql(admitted, batch["id"]) == [(1,)]
    gate.open()
    assert [row["text"] for row in await until_all(maya, batch, "completed")] == ["Sent"] * 3


def items(table, **choice):
    return row_items(read_sheet("rows.csv", table), TableChoice(attachment_id="", **choice))


@pytest.mark.parametrize(
    "table",
    [
        'customer,message\n007,"Late, again"\nnoor,Thanks',
        "Customer ;MESSAGE\n007;Late, again\n;\nnoor;Thanks\n",
        'Tickets,\n,\ncustomer,message\n="007","Late, again"\ncustomer,message\nnoor,Thanks',
        '```csv\ncustomer,message\n007,"Late, again"\nnoor,Thanks\n```',
        "sep=|\nmessage|customer\nLate, again|007\nThanks|noor",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(table):
    read = items(table, input_column="message", subject_column="customer")

    assert [(item.subject, item.input) for item in read] == [
        ("007", "Late, again"),
        ("noor", "Thanks"),
    ]


def test_one_column_needs_no_quotes_round_its_commas():
    read = items("question\nLate, again\nThanks, all\nHi, you", input_column="question")

    assert [item.input for item in read] == ["Late, again", "Thanks, all", "Hi, you"]


def test_without_columns_chosen_a_row_is_the_input_and_its_own_subject():
    first, second = items("name,note\nRavi,Rows\nRavi,Sails")

    assert first.input == "name: Ravi\nnote: Rows"
    assert first.subject != second.subject


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("customer,message", "at least one row"),
        ("who,message\nnoor,Hi", "no column “customer”. It has “who” and “message”"),
        ("customer,message\nnoor,Hi\n,Hello", "“customer” on line 3"),
        ("customer,message\nnoor,Late, again", "more cells than columns on line 2"),
        ("customer,message\n" + "noor,Hi\n" * 1_001, "more than 1,000 rows"),
    ],
    ids=range(5),
)
def test_a_table_that_would_lose_something_is_refused(table, words):
    with pytest.raises(InvalidRequest, match=words):
        items(table, subject_column="customer")


async def test_a_row_with_a_failed_node_or_a_rejection_does_not_pass_for_completed(maya, model):
    model.script(a='{"balance": -5}', b=["One", Refuse(400), "Three", "Again"])
    drawing = graph("start a gate out", "start b")
    batch = await start_on_rows(maya, drawing, "text\n1\n2\n3", concurrency=1)
    path = f"/api/batches/{batch['id']}"
    waiting = await until_all(maya, batch, "waiting")
    asked = await maya.get(f"/api/approvals/{waiting[1]['approval']['id']}")
    for row, decision in zip(waiting, ["approve", "approve", "reject"], strict=True):
        await maya.decide(row["approval"], decision)
    await until_all(maya, batch, "completed")

    export = (await maya.http.get(f"{path}/export")).content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(export)))
    assert asked["failed_nodes"] == ["b"]
    assert [row["status"] for row in rows] == ["completed", "partly_failed", "rejected"]
    assert (rows[1]["error"][:9], rows[0]["balance"]) == ("b failed:", "-5")
    await maya.post(f"{path}/retry")
    await maya.until(path, lambda it: it["results"] == {"completed": 2, "rejected": 1})


async def test_a_row_is_not_given_its_whole_table_as_the_triggers_file(maya, model):
    table = "text\nRavi's ticket\nNoor's ticket\n"
    files = [await maya.upload("tickets (1).csv", f"{table}Zoë's ticket\r\n")]
    files.append(await maya.upload("policy.txt", "Refunds take five days"))
    drawing = graph("start a out", config={"start": {"attachment_ids": files}})

    await until_all(maya, await start_on_rows(maya, drawing, table), "completed")

    prompts = [request.user for request in model.asked("a")]
    assert [(it.count("'s ticket"), "Refunds" in it) for it in prompts] == [(1, True)] * 2
