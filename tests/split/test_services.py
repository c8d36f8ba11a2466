"""One API, one worker and one memory service: what an operator sees, and one fault at a time."""

import asyncio
import json
from uuid import uuid4

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from cortex_core.db.connection import connected
from cortex_engine.executions import queue
from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Say
from cortex_testing.split import eventually

FACT = "Priya lives in Lisbon."
CHAIN = graph("start first second out")
RUN_TIMEOUT = 25  # Room for a newly started memory service to load its models on a slow machine.
USER_RUNS = 40
METRICS = {"Authorization": "Bearer for-prometheus"}


@pytest.fixture(scope="module")
def cluster(unstarted, collector):
    unstarted.settings |= {
        "PYTHONPROFILEIMPORTTIME": 1,  # Each process logs what it imports.
        "CORTEX_METRICS_TOKEN": "for-prometheus",
        "CORTEX_USER_RUNS": USER_RUNS,
        "CORTEX_WORKER_RUNS": USER_RUNS + 1,
        "OTEL_BSP_SCHEDULE_DELAY": 100,
    }
    traced = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url}
    return unstarted.start(worker=traced, memory=traced)


@pytest.fixture
async def maya(cluster, sign_up, model):
    return await sign_up(cluster.apis[0], quickly=True)


def get(service, path, headers=None):
    return httpx.get(service.url + path, headers=headers, trust_env=False, timeout=30)


def imports_of(service):
    lines = (line for line in service.log.splitlines() if line.startswith("import time:"))
    return {line.rpartition("|")[2].strip() for line in lines}


def metric(service, name, **labels):
    families = text_string_to_metric_families(get(service, "/metrics", METRICS).text)
    samples = [sample for family in families for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


async def test_only_the_memory_service_loads_mem0_and_the_models(cluster, maya):
    canvas = await maya.create_canvas(clerk())

    first = await maya.run(canvas, FACT)
    second = await maya.run(canvas, "Where does Priya live?")

    assert [write["memory"]["text"] for write in first.of("MEMORY_WRITE")] == [FACT]
    assert second.recalled("clerk") == await maya.memories(canvas, q="Lisbon") == [FACT]
    api, worker, memory = map(imports_of, cluster.services)
    heavy = {"mem0", "onnxruntime", "tokenizers"}
    assert (heavy & api, heavy & worker, heavy & memory) == (set(), set(), heavy)
    assert ("opentelemetry.sdk" in api, "opentelemetry.sdk" in worker) == (False, True)


async def test_a_run_shows_in_logs_metrics_and_one_trace_without_its_text(cluster, maya, collector):
    api, worker, memory = cluster.services
    completed = metric(worker, "cortex_segment_seconds_count", outcome="completed")
    tokens = metric(worker, "cortex_model_tokens_total")

    run = await maya.run(await maya.create_canvas(clerk()), FACT)

    def spans():
        sent = list(collector.spans)
        roots = {span.trace_id for _, span in sent if span.name == "run" and run.id in str(span)}
        # Both services have a span called "memory recall". The worker's is the one to keep.
        sent.sort(key=lambda it: it[0] == "cortex-worker")
        found = {span.name: (service, span) for service, span in sent if span.trace_id in roots}
        return "serve memory store_messages" in found and "serve memory recall" in found and found

    trace = await eventually(spans)
    names = {span.span_id: name for name, (_, span) in trace.items()}
    parents = {name: names.get(span.parent_span_id) for name, (_, span) in trace.items()}
    assert parents["chat scripted-large"] == parents["memory recall"] == "node agent"
    assert (parents["node agent"], parents["run"]) == ("run", None)
    assert (trace["run"][0], trace["serve memory recall"][0]) == ("cortex-worker", "cortex-memory")

    logged = [json.loads(line) for line in worker.log.splitlines() if line.startswith("{")]
    ours = [line for line in logged if line.get("execution_id") == run.id]
    assert [(line["service"], line["severity"]) for line in ours] == [("worker", "INFO")] * 2
    assert ours[1]["message"].endswith("completed")

    assert metric(worker, "cortex_segment_seconds_count", outcome="completed") == completed + 1
    assert metric(worker, "cortex_model_tokens_total") == tokens + 10
    assert metric(memory, "cortex_memory_call_seconds_count", method="store_messages", outcome="ok")
    assert metric(api, "cortex_http_request_seconds_count", route="start_execution", status="200")
    assert metric(api, "cortex_workers") == 1
    assert "Lisbon" not in str(collector.spans) + "".join(it.log for it in cluster.services)


def test_every_service_has_probes_and_guards_its_metrics(cluster):
    for service in cluster.services:
        assert get(service, "/api/health").status_code == 200
        assert get(service, "/api/health/live").status_code == 200
        assert get(service, "/metrics").status_code == 401
        assert get(service, "/metrics", {"Authorization": "Bearer guess"}).status_code == 401


async def test_a_thousand_queued_runs_do_not_starve_another_person(cluster, maya, sign_up, model):
    api = cluster.apis[0]
    noor = await sign_up(api, quickly=True)
    model.script(hog=Say(gate=Gate()), first="One.", second="Two.")
    canvas = await maya.create_canvas(graph("start hog out"))
    await copy_run(api, await maya.start(canvas, "Go"), 999)
    held = 1 + USER_RUNS  # The first from the common queue, and her share of the backlog.
    await eventually(lambda: len(model.asked("hog")) == held)

    run = await noor.run(await noor.create_canvas(CHAIN), "Go")

    assert run.last["output"] == "Two."
    assert len(model.asked("hog")) == held
    assert metric(api, "cortex_runs_unfinished", status="queued") == 1_000 - held

    # A second backlog does not wait behind the first.
    model.script(busy=Say(gate=Gate()))
    noors = await noor.create_canvas(graph("start busy out"))
    await copy_run(api, await noor.start(noors, "Go"), 100)
    await eventually(lambda: len(model.asked("busy")) == 2)
    assert await noor.status_of("DELETE", f"/api/canvases/{noors}") == 204
    assert await maya.status_of("DELETE", f"/api/canvases/{canvas}") == 204
    api.sql("DELETE FROM dbos.workflow_status WHERE status = 'ENQUEUED'")


async def copy_run(api, run_id, copies, held_by=None):
    """Quicker than starting each. `held_by` leaves them as an executor that took them would."""
    copied = "canvas_id, user_id, graph, input, shared_memory, pools"
    async with connected(api.settings["DATABASE_URL"]) as conn, conn.transaction():
        rows = await conn.fetch(
            f"""
            INSERT INTO cortex.executions (id, workflow_id, {copied})
            SELECT gen_random_uuid(), gen_random_uuid(), {copied}
            FROM cortex.executions, generate_series(1, $1) WHERE id = $2
            RETURNING id, workflow_id
            """,
            copies,
            run_id,
        )
        for row in rows:
            await queue.enqueue(conn, *row)
            if held_by:
                await conn.execute(
                    """
                    UPDATE dbos.workflow_status SET status = 'PENDING', executor_id = $1,
                        application_version = '1', application_name = 'cortex',
                        started_at_epoch_ms = 1
                    WHERE workflow_uuid = $2
                    """,
                    held_by,
                    row["workflow_id"],
                )
    return [row["id"] for row in rows]


async def test_runs_that_nobody_is_working_on_are_found(cluster, maya, model):
    api = cluster.apis[0]
    model.script(first="One.", second="Two.")
    run = await maya.run(await maya.create_canvas(CHAIN), "Go")
    ((alive,),) = api.sql("SELECT id FROM cortex.workers")

    left = [
        *await copy_run(api, run.id, 1, held_by=uuid4().hex),  # An old `cortex serve`.
        *await copy_run(api, run.id, 1, held_by=alive),  # Taken, never started.
    ]

    assert [(await maya.watch(copy)).last["output"] for copy in left] == ["Two.", "Two."]


async def test_a_draining_worker_hands_over_and_runs_outlast_outages_off_the_clock(
    cluster, postgres, maya, model, request
):
    api, leaving, memory = cluster.services
    gate = Gate()
    model.script(first="One.", clerk=[Say(gate=Gate()), Say(gate=gate, then="Noted."), "Again."])
    canvas = await maya.create_canvas(
        graph("start first clerk out", memory={"clerk": {"access": "read_write"}})
    )
    run_id = await maya.start(canvas, FACT)
    watching = asyncio.create_task(maya.watch(run_id))
    await eventually(lambda: model.asked("clerk"))

    # This one would not take the other for dead within the test's time.
    heir = cluster.add("worker", CORTEX_WORKER_TIMEOUT=3_600, CORTEX_RUN_TIMEOUT=RUN_TIMEOUT)
    await asyncio.to_thread(heir.start)
    request.addfinalizer(leaving.start)
    request.addfinalizer(heir.end)
    await asyncio.to_thread(leaving.stop)
    assert (leaving.process.returncode, "Traceback" in leaving.log) == (0, False)
    await gate.reached()

    memory.kill()
    gate.open()
    chatting = asyncio.create_task(maya.chat("Remember that Kenji keeps axolotls"))
    await eventually(lambda: api.sql("SELECT id FROM cortex.turns WHERE open"))
    refused = await maya.http.get("/api/memory", params={"pool_id": canvas})
    assert (refused.status_code, refused.json()["code"]) == (503, "memory_unavailable")
    restarting = asyncio.create_task(postgres.restart(frozen_seconds=RUN_TIMEOUT + 1))
    await asyncio.sleep(0.1)
    probes = [asyncio.to_thread(get, heir, path) for path in ("/api/health", "/api/health/live")]
    assert [answer.status_code for answer in await asyncio.gather(*probes)] == [503, 200]
    await restarting
    await asyncio.to_thread(memory.start)
    run = await watching

    assert run.last["output"] == "Noted."
    assert (len(model.asked("first")), len(model.asked("clerk"))) == (1, 2)
    assert await maya.memories(canvas) == [FACT]
    assert (await chatting)["reply"].startswith("Remembered")
    assert '"severity": "ERROR"' not in api.log
