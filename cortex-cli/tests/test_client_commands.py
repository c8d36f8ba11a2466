import asyncio
import csv
import json
import os
import pty
import signal
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say
from cortex_testing.server import CORTEX, clean_environment

FIVE = {"op": "contains", "value": "five"}


class Shell:
    def __init__(self, person, folder):
        self.folder = folder
        self.settings = {"CORTEX_URL": person.server.url, "CORTEX_API_KEY": person.token}

    def file(self, drawing, name="canvas.json", encoding="utf-8", **more):
        text = json.dumps({"name": "Tëst", "graph": drawing, **more}, ensure_ascii=False)
        (self.folder / name).write_text(text, encoding)
        return name

    async def begin(self, *arguments, stdin=asyncio.subprocess.DEVNULL, stderr=-1, **settings):
        environment = clean_environment(**self.settings | settings)
        return await asyncio.create_subprocess_exec(
            CORTEX,
            *arguments,
            cwd=self.folder,
            env=environment,
            stdin=stdin,
            stdout=-1,
            stderr=stderr,
        )

    async def __call__(self, *arguments, **settings):
        process = await self.begin(*arguments, **settings)
        out, err = await process.communicate()
        return SimpleNamespace(code=process.returncode, out=out.decode(), err=err.decode())


@pytest.fixture
def cortex(maya, tmp_path):
    return Shell(maya, tmp_path)


async def test_a_pipe_gets_only_the_output_and_a_file_keeps_its_canvas(cortex, maya, model):
    model.script(clerk=["Noted.", lambda request: request.user])
    first = await cortex("run", cortex.file(clerk()), "--input", "Anouk keeps bees.")
    second = await cortex("run", cortex.file(clerk(), encoding="utf-16"), "-i", "Bees?", "--json")

    assert (first.code, first.out, first.err) == (0, "Noted.\n", "")
    assert list(json.loads(second.out)) == ["status", "output", "summary"]
    assert "Anouk keeps bees." in json.loads(second.out)["output"]
    assert len((await maya.get("/api/canvases"))["items"]) == 1


async def test_each_kind_of_trouble_has_its_exit_code_and_one_message(cortex, model):
    model.script(a=Refuse(400, message="Out of order."))
    (cortex.folder / "cut.json").write_text('{"name": "Cut", "graph": {')
    failing = cortex.file(graph("start a out"))

    results = await asyncio.gather(
        cortex("run", failing, "-i", "Go"),
        cortex("run", "cut.json"),
        cortex("run", cortex.file(graph("start a b a"), "cycle.json")),
        cortex("run", failing, CORTEX_API_KEY="ctx_wrong"),
    )

    causes = ["Out of order", "line 1 column", "form a cycle", "refused the key"]
    assert [result.code for result in results] == [1, 2, 2, 4]
    for result, cause in zip(results, causes, strict=True):
        assert cause in result.err
        assert "Traceback" not in result.err
        assert result.out == ""


async def test_in_a_pipe_an_approval_is_left_for_a_later_command(cortex):
    waiting = await cortex("run", cortex.file(graph("start gate out")), "-i", "Send me")
    approved = await cortex("approvals", "approve", waiting.err.split()[-1])

    assert (waiting.code, approved.code, approved.out) == (3, 0, "Send me\n")


async def test_a_key_for_one_canvas_runs_it_by_its_id(cortex, maya):
    async def run(drawing, name=None):
        canvas = await maya.create_canvas(graph(drawing))
        key = (await maya.post("/api/keys", name="Cron", canvas_id=canvas))["key"]
        return await cortex("run", name or canvas, "-i", "Go", "--yes", CORTEX_API_KEY=key)

    done, waiting, named = await asyncio.gather(
        run("start out"), run("start gate out"), run("start out", "Support")
    )

    assert (done.code, done.out) == (0, "Go\n")
    assert (waiting.code, "waits for a person" in waiting.err) == (3, True)
    assert (named.code, "Give the canvas's id" in named.err) == (2, True)


async def test_a_terminal_shows_progress_asks_and_takes_no_orders_from_a_model(cortex, model):
    model.script(a="Hello \x1b]0;owned\x07there")
    screen, terminal = pty.openpty()
    arguments = ("run", cortex.file(graph("start a gate out")), "-i", "Go")
    process = await cortex.begin(*arguments, stdin=terminal, stderr=terminal, TERM="xterm")

    shown = b""
    while b"Approve?" not in shown:
        shown += await asyncio.to_thread(os.read, screen, 4_096)
    os.write(screen, b"y\n")
    await process.communicate()
    os.close(screen), os.close(terminal)

    assert process.returncode == 0
    assert "✓".encode() in shown
    assert b"\x1b]0" not in shown


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGHUP])
async def test_an_interrupted_run_is_stopped(cortex, maya, model, sent):
    model.script(a=Say("", gate := Gate()))
    process = await cortex.begin("run", cortex.file(graph("start a out")), "-i", "Go")
    await gate.reached()

    process.send_signal(sent)

    assert await process.wait() == 130
    assert [run["status"] for run in (await maya.get("/api/execution"))["items"]] == ["cancelled"]


async def test_a_batch_goes_on_after_a_kill_and_tries_failed_rows_again(cortex, maya, model):
    model.script(a=["First", Say("Second", gate := Gate()), *[Refuse(400)] * 2, "Third"])
    (cortex.folder / "rows.csv").write_text("Who;Text\nA;one\nB;two\nC;three\n", "utf-8-sig")
    command = ("batch", cortex.file(graph("start a out")), "rows.csv", "--concurrency", "1")
    killed = await cortex.begin(*command)
    await gate.reached()
    await killed.stderr.readline()
    killed.kill()
    await killed.wait()
    gate.open()
    await maya.until("/api/batches", lambda page: "failed" in page["items"][0]["counts"])

    resumed, retried, refused = [await cortex(*command) for _ in range(3)]

    assert (resumed.code, retried.code, refused.code) == (1, 0, 2)
    with (cortex.folder / "rows.results.csv").open(encoding="utf-8-sig") as results:
        assert [row["output"] for row in csv.DictReader(results)] == ["First", "Second", "Third"]
    assert len(model.requests) == 5
    assert not list(cortex.folder.glob("*.resume"))


async def test_a_conflict_is_listed_and_resolved(cortex, maya):
    canvas = await maya.create_canvas({}, name="Billing")
    await maya.post("/api/memory", pool_id=canvas, text="Kenji wants paper invoices.")

    added = await cortex("memories", "add", "billing", "Kenji does not want paper invoices.")
    conflict_id, older, _ = (await cortex("conflicts", "list", "Billing")).out.split("\t")
    await cortex("conflicts", "resolve", conflict_id, "keep_a")

    assert conflict_id in added.err
    assert await maya.memories(canvas) == [older]


async def test_an_unknown_example_is_answered_with_those_that_exist(cortex, maya):
    refused = await cortex("canvases", "example", "Customer Support")

    examples = (await maya.get("/api/examples"))["items"]
    assert refused.code == 2
    assert examples
    assert all(example["id"] in refused.err for example in examples)


async def test_a_reset_link_says_when_its_address_is_a_guess(cortex, maya):
    printed = await cortex("reset-link", maya.email, **maya.server.settings)

    assert printed.out.startswith("http://127.0.0.1:8001/reset#")
    assert "CORTEX_PUBLIC_URL" in printed.err


async def test_an_edited_file_keeps_its_memory(cortex, maya, model):
    model.script(clerk="Noted.", porter=lambda request: request.user)
    edited = graph("start clerk out", memory={"clerk": {}}, config={"clerk": {"prompt": "porter"}})

    await cortex("run", cortex.file(clerk()), "--input", "Anouk keeps bees.")
    second = await cortex("run", cortex.file(edited), "--input", "Bees?")

    assert "Anouk keeps bees." in second.out
    assert len((await maya.get("/api/canvases"))["items"]) == 1


async def test_a_file_is_applied_evaluated_published_and_rolled_back(cortex, maya, model):
    model.script(good="Five days.", bad="No <idea>\x1b")
    inner_id = "00000000-0000-4000-8000-000000000001"

    def file(prompt):
        inner = {"name": "Inner", "graph": graph("start a out", config={"a": {"prompt": prompt}})}
        outer = graph("start sub out", config={"sub": {"canvas_id": inner_id}})
        return cortex.file(outer, pipelines={inner_id: inner})

    (cortex.folder / "cases.csv").write_text("input,expected\nWhen?,five days\n")
    canvas = (await cortex("apply", file("good"), "--publish")).out.strip()
    at, cases = f"/api/canvases/{canvas}", [{"turns": [{"input": "?", "checks": [FIVE]}]}]
    kept = await maya.post(f"{at}/case-sets", name="Refunds", required=True, cases=cases)

    refused = await cortex("apply", file("bad"), "--publish")
    failed = await cortex("eval", canvas, "cases.csv", "--junit", "out/results.xml")

    assert (refused.code, refused.out.strip(), failed.code) == (1, canvas, 1)
    assert len((await maya.get("/api/canvases"))["items"]) == 2
    failure = ElementTree.parse(cortex.folder / "out/results.xml").find("*/testcase/failure")
    assert failure.get("message") == "The output should contain “five days”."

    await maya.http.delete(f"{at}/case-sets/{kept['id']}")
    await maya.post(f"{at}/publish")
    assert (await cortex("rollback", "Tëst")).code == 0
    assert [it["is_live"] for it in (await maya.get(f"{at}/publications"))["history"]] == [
        False,
        True,
    ]
