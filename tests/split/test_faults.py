"""Pipelines on two of each service, while each kind is killed and paused and Postgres restarts.

FAULT_RUNS=2000 gives the long form, with every fault three times, partitions too, and the default
timeouts.
FAULT_SEED orders the faults; the machine's timing does the rest.
"""

import asyncio
import os
import re
from collections import Counter
from random import Random
from time import monotonic
from uuid import uuid4

import pytest

from cortex_testing.faults import FAULTS, PARTITIONS, Client, Saboteur
from cortex_testing.graphs import graph
from cortex_testing.model import Say
from cortex_testing.people import Run
from cortex_testing.split import eventually

from .errands import DESK, Errand

RUNS = int(os.environ.get("FAULT_RUNS", 36))
SEED = int(os.environ.get("FAULT_SEED", 1))
LONG = "FAULT_RUNS" in os.environ
ROUNDS, WORKER_TIMEOUT, PAUSE_SECONDS = (3, 15, 25) if LONG else (1, 4, 4)
KINDS = FAULTS + PARTITIONS * LONG
PEOPLE = 4
# A request that was on its way out when its worker froze arrives when that worker wakes.
IN_FLIGHT_SECONDS = 2

AGENTS = ("intake", "left", "right", "writer")
PIPELINE = graph(
    "start intake left writer send out",
    "start right writer",
    memory={"intake": {"access": "write"}, "writer": {"access": "read", "after_writers": True}},
)
MAIL = {"to": ["priya@example.com"], "subject": "{{subject}}", "body": "{{writer}}"}
for node in PIPELINE["nodes"]:
    if node["id"] == "send":
        node.update(kind="tool", config={"tool": "gmail_send", "arguments": MAIL})


class Answers:
    """No two answers are alike, so each can be traced to the one request that got it."""

    def __init__(self, model):
        self.requests = {}
        model.script(dict.fromkeys(AGENTS, self._answer))

    def _answer(self, request):
        text = f"Is take {uuid4().hex} by {request.system.split()[0]} the one that will be kept?"
        self.requests[text] = request
        return Say(text, word_seconds=0.06)

    def asked(self, agent, customer):
        requests = list(self.requests.values())
        return [it for it in requests if it.system.startswith(agent) and customer in it.user]


class Journey:
    """One run, from pressing Run to the last event."""

    def __init__(self, client, canvas, number):
        self.client, self.canvas = client, canvas
        self.customer = f"C{number:04}X"
        self.fact = f"Customer {self.customer} lives in Lisbon."
        self.events, self.seen_complete_at = [], {}

    async def go(self):
        start = {"canvas_id": self.canvas, "input": self.fact, "subject": self.customer}
        key = {"Idempotency-Key": self.customer}
        started = await self.client.ask("POST", "/api/execution/start", json=start, headers=key)
        self.id = started.json()["execution_id"]
        async for event in self.client.events(self.id):
            self.events.append(event)
            if event["type"] == "AGENT_COMPLETE":
                self.seen_complete_at[event["node_id"]] = monotonic()
            if event["type"] == "APPROVAL_REQUESTED":
                path = f"/api/approvals/{event['approval']['id']}"
                decided = await self.client.ask("POST", path, json={"decision": "approve"})
                assert decided.status_code in (200, 409)  # 409: an unanswered try had arrived.

    async def check(self, answers, mailbox, woken):
        person, run = self.client.person, Run(self.id, self.events)
        assert run.last["type"] == "EXECUTION_COMPLETE", str(run.events[-3:])
        assert not run.of("AGENT_ERROR")
        for delay in run.of("MEMORY_WRITE_FAILED"):
            assert delay["message"].startswith("The words are stored")

        # Every event once and in order, and the same as a late client gets.
        assert [event["seq"] for event in run.events] == list(range(1, len(run.events) + 1))
        assert run.events == [event async for event in self.client.events(self.id)]

        # The right output: each kept answer was asked for with the kept answers before it.
        kept = {agent: run.output(agent) for agent in AGENTS}
        heard = {
            agent: re.findall(r"Is take .*?\?", answers.requests[kept[agent]].user)
            for agent in AGENTS
        }
        assert (heard["intake"], heard["right"], heard["left"]) == ([], [], [kept["intake"]])
        assert sorted(heard["writer"]) == sorted([kept["intake"], kept["left"], kept["right"]])
        assert all(self.customer in answers.requests[answer].user for answer in kept.values())
        assert kept["writer"] in run.last["output"]

        # No finished node ran again.
        for agent in AGENTS:
            (complete,) = run.of("AGENT_COMPLETE", agent)
            latest = run.of("AGENT_ACTIVATED", agent)[-1]
            assert latest["seq"] < complete["seq"]
            shown = [it for it in run.of("AGENT_THINKING", agent) if it["seq"] > latest["seq"]]
            assert "".join(it["text"] for it in shown) == kept[agent]
            for request in answers.asked(agent, self.customer):
                assert request.at < self.seen_complete_at[agent] or any(
                    request.key == worker.folder.name and 0 <= request.at - woke < IN_FLIGHT_SECONDS
                    for worker, woke in woken
                )

        # No memory lost or doubled.
        await person.learned(self.canvas)
        writes, summary = run.of("MEMORY_WRITE"), run.last["summary"]
        assert len(writes) == 1 or (not writes and summary["learning_pending"])
        theirs = {"pool_id": self.canvas, "subject": self.customer}
        said = (await person.get("/api/memory/messages", **theirs))["items"]
        assert [it["text"] for it in said] == [kept["intake"], self.fact]
        (fact,) = (await person.get("/api/memory", **theirs, status="any"))["items"]
        assert fact["text"] == self.fact
        lineage = await person.get(f"/api/memory/{fact['id']}/lineage")
        assert len(lineage["sources"]) == 1

        # The approved action happened once.
        assert len(run.of("APPROVAL_REQUESTED")) == len(run.of("APPROVAL_DECIDED")) == 1
        (mail,) = [mail for mail in mailbox.sent if mail["Subject"] == self.customer]
        assert mail.get_body().get_content().strip() == kept["writer"]


@pytest.mark.timeout(900 + 2 * RUNS if LONG else 300)
async def test_every_run_comes_out_right_through_every_fault(
    unstarted, postgres, model, google, sign_up
):
    chance = Random(SEED)
    faults = [fault for _ in range(ROUNDS) for fault in chance.sample(KINDS, len(KINDS))]
    unstarted.has_links = LONG
    unstarted.settings |= {"CORTEX_WORKER_TIMEOUT": WORKER_TIMEOUT, **google.settings}
    cluster = unstarted.start(replicas=2)
    saboteur = Saboteur(cluster, postgres, Random(SEED), PAUSE_SECONDS)
    answers = Answers(model)
    people = [await sign_up(cluster.apis[0], quickly=True) for _ in range(PEOPLE)]
    mailboxes = {person: (await google.connect(person)).mail for person in people}
    clients = [Client(person, cluster.apis, Random(chance.random())) for person in people]
    canvases = [await person.create_canvas(PIPELINE) for person in people]
    journeys = [Journey(clients[n % PEOPLE], canvases[n % PEOPLE], n) for n in range(RUNS)]
    desks = [await person.create_canvas(DESK) for person in people]
    errands = [Errand(clients[n % PEOPLE], desks[n % PEOPLE], n) for n in range(len(faults))]
    model.script(desk="Noted.")

    began = monotonic()
    async with asyncio.TaskGroup() as group:
        for number, fault in enumerate(faults):
            await saboteur.wait_for_turn(fault)
            wave = journeys[number :: len(faults)]
            for journey in wave:
                group.create_task(journey.go())
                await asyncio.sleep(chance.uniform(0, 3 / len(wave)))
            await eventually(lambda wave=wave: all(journey.events for journey in wave))
            group.create_task(errands[number].go())
            group.create_task(saboteur.inflict(fault))
    seconds = monotonic() - began

    for journey in journeys:
        await journey.check(answers, mailboxes[journey.client.person], saboteur.woken)
    for errand in errands:
        await errand.check(model, cluster.apis[0])
    assert postgres.sql("SELECT count(*) FROM cortex.executions") == [(RUNS + 2 * len(errands),)]
    assert sum(len(mailbox.sent) for mailbox in mailboxes.values()) == RUNS
    # The faults did land.
    repeated = len(answers.requests) - RUNS * len(AGENTS)
    troubles = sum((client.troubles for client in clients), Counter())
    assert repeated > 0
    assert troubles["sockets lost or refused"] > 0

    print(f"\nSeed {SEED}: {RUNS} runs right through {len(faults)} faults in {seconds:.0f} s")
    print(f"{sum(len(it.events) for it in journeys)} events; {repeated} answers cut short")
    print(dict(troubles))
    for verb, times in saboteur.takeovers.items():
        print(f"Runs moved after a worker's {verb}, in seconds:", *(f"{it:.1f}" for it in times))
