"""Limits on one account, who reads the metrics, slow readers, and what is pruned."""

import json
from contextlib import AsyncExitStack, suppress
from uuid import uuid4

import psutil
import pytest
from websockets.asyncio.client import connect

from cortex_api.http import allowances
from cortex_api.http.allowances import Allowances
from cortex_core.errors import TooManyRequests
from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Say
from cortex_testing.split import eventually

ONE = graph("start one out")


def test_an_allowance_comes_back_evenly_and_sockets_are_counted(monkeypatch):
    now = 0
    monkeypatch.setattr(allowances, "monotonic_ns", lambda: now * 10**9)
    monkeypatch.setattr(allowances, "MOST_SOCKETS", 1)
    limits, user = Allowances(requests_a_minute=11), uuid4()

    def admitted():
        count = 0
        with suppress(TooManyRequests):
            while True:
                limits.count_request(user)
                count += 1
        return count

    assert admitted() == 11
    now = 30
    assert admitted() == 5
    now = 3_600
    with limits.socket(user), pytest.raises(TooManyRequests, match="sockets"), limits.socket(user):
        pass
    with limits.socket(user):
        assert admitted() == 8


async def test_metrics_are_for_admins_and_not_for_this_machine(server, visitor, maya, noor):
    server.sql(
        "UPDATE cortex.users SET is_admin = (id = %s) WHERE id IN (%s, %s)", *[maya.id] * 2, noor.id
    )
    await visitor.get(f"/api/{noor.id}")

    answers = [await http.get("/metrics") for http in (visitor, noor.http, maya.http)]

    assert [answer.status_code for answer in answers] == [401, 401, 200]
    assert 'cortex_workers{state="alive"} 1.0' in answers[-1].text
    assert noor.id not in answers[-1].text


async def test_a_socket_that_reads_nothing_costs_little_and_holds_up_nobody(server, maya, model):
    gate = Gate()
    model.script(one=Say("Half", gate=gate, then=" and half."))
    run_id = await maya.start(await maya.create_canvas(ONE), "Go")
    before = await maya.watch(run_id, until=lambda event: event["type"] == "AGENT_THINKING")
    server.sql(  # 40 MB of tokens, far more than the kernel will buffer.
        """
        WITH run AS (
            UPDATE cortex.executions SET last_seq = last_seq + 4000 WHERE id = %s RETURNING *)
        INSERT INTO cortex.events
        SELECT id, last_seq - n, body || jsonb_build_object('text', repeat('x', 10000))
        FROM run JOIN cortex.events ON execution_id = id AND seq = %s, generate_series(0, 3999) n
        """,
        run_id,
        before.last["seq"],
    )
    process = psutil.Process(server.process.pid)
    used = process.memory_info().rss

    async with AsyncExitStack() as stack:
        address = f"ws://127.0.0.1:{server.port}/ws/execution/{run_id}"
        options = {"proxy": None, "max_queue": 1, "close_timeout": 0}
        stalled = [await stack.enter_async_context(connect(address, **options)) for _ in range(20)]
        for reader in stalled:
            await reader.send(json.dumps({"token": maya.token}))
        gate.open()
        whole = await maya.watch(run_id)
        grown = process.memory_info().rss - used
        caught_up = [json.loads(frame) async for frame in stalled[0]]

    assert whole.last["output"] == "Half and half."
    assert caught_up == whole.events
    assert grown < 400 * 2**20  # Buffering for them would take 800 MB.


async def test_a_strict_cortex_refuses_with_429_and_prunes(launch, sign_up, model):
    server = launch(CORTEX_RATE_LIMIT=60, CORTEX_USER_QUEUE=2, CORTEX_RUN_RETENTION_DAYS=30)
    server.sql("UPDATE cortex.pruning SET due_at = now() + interval '1 day'")  # Not half way.
    maya, noor, ravi = [await sign_up(server, quickly=True) for _ in range(3)]
    model.script(one=Say(gate=Gate()), clerk="Is that all for today?")

    canvas = await noor.create_canvas(ONE)
    held = [await noor.start(canvas, "Go") for _ in range(2)]
    full = await noor.http.post("/api/execution/start", json={"canvas_id": canvas})
    assert (full.status_code, "CORTEX_USER_QUEUE" in full.text) == (429, True)
    await noor.post(f"/api/execution/{held.pop()}/cancel")
    await noor.start(canvas, "Go")

    while (hasty := await ravi.http.get("/api/canvases")).status_code == 200:
        pass
    assert (hasty.status_code, hasty.headers["Retry-After"]) == (429, "1")

    files = {
        name: await maya.upload(f"{name}.txt", name) for name in ("lost", "drawn", "run", "new")
    }
    drawn = graph("start one out", config={"start": {"attachment_ids": [files["drawn"]]}})
    redrawn = await maya.create_canvas(drawn)
    assert await maya.status_of("PUT", f"/api/canvases/{redrawn}", graph=ONE, revision=1) == 200
    canvas = await maya.create_canvas(clerk())
    expired = await maya.run(canvas, "Priya lives in Lisbon.")
    old = await maya.run(canvas, "Hello?", attachment_ids=[files["run"]])
    recent = await maya.run(canvas, "Hello?")
    for run_id, age in (
        (held[0], "31 days"),
        (expired.id, "31 days"),
        (old.id, "25 hours"),
        (recent.id, "23 hours"),
    ):
        server.sql(
            "UPDATE cortex.executions SET created_at = created_at - %s::interval, "
            "ended_at = ended_at - %s::interval WHERE id = %s",
            *(age, age, run_id),
        )
    server.sql("UPDATE cortex.attachments SET created_at = '2001-01-01' WHERE name <> 'new.txt'")
    server.sql("UPDATE dbos.workflow_status SET created_at = 0")
    server.sql("UPDATE cortex.pruning SET due_at = now()")
    await eventually(lambda: len(server.sql("SELECT name FROM cortex.attachments")) < 4)

    kept = (await maya.get("/api/attachments", id=list(files.values())))["items"]
    assert {file["name"] for file in kept} == {"drawn.txt", "run.txt", "new.txt"}
    assert await maya.status_of("GET", f"/api/execution/{expired.id}") == 404
    assert await maya.memories(canvas) == ["Priya lives in Lisbon."]
    assert (await maya.watch(recent.id)).events == recent.events
    lasting = [event for event in old.events if event["type"] != "AGENT_THINKING"]
    assert (await maya.watch(old.id)).events == lasting != old.events
    in_gap = old.of("AGENT_THINKING")[0]["seq"]
    rest = (await maya.get(f"/api/execution/{old.id}/events", after=in_gap))["items"]
    assert rest == [event for event in lasting if event["seq"] > in_gap]
    assert (await noor.get(f"/api/execution/{held[0]}"))["status"] == "running"
    assert server.sql("SELECT count(*) FROM dbos.workflow_status WHERE created_at = 0") == [(2,)]
