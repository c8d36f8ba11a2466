"""Faults for a cluster, and a client that gets through them as a careful program would."""

import asyncio
import json
import signal
from collections import Counter, defaultdict
from contextlib import suppress
from time import monotonic

import httpx
import psycopg
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from cortex_testing.split import eventually

SILENCE_SECONDS = 3  # After this, a client tries another API.
SIGNALS = {"kill": signal.SIGKILL, "pause": signal.SIGSTOP, "stop": signal.SIGTERM}
FAULTS = (
    *(f"{verb} {kind}" for verb in ("kill", "pause") for kind in ("api", "worker", "memory")),
    "stop worker",
    "crash postgres",
    "restart postgres",
)
PARTITIONS = ("cut api", "cut worker", "cut memory")  # From Postgres.


class Saboteur:
    """Faults overlap, but one replica of each kind is always spared."""

    def __init__(self, cluster, postgres, chance, pause_seconds):
        self._cluster = cluster
        self._postgres = postgres
        self._chance = chance
        self._pause_seconds = pause_seconds
        self._busy = defaultdict(asyncio.Lock)
        self.woken = []  # Each paused service, and when it went on.
        self.takeovers = defaultdict(list)  # By fault: seconds until the worker's runs had moved.

    async def wait_for_turn(self, fault):
        await self._busy[fault.split()[1]].acquire()

    async def inflict(self, fault):
        """Call `wait_for_turn` first. This returns once the victim is well again."""
        verb, kind = fault.split()
        try:
            if kind == "postgres":
                await self._postgres.restart(frozen_seconds=1, crash=verb == "crash")
            else:
                await self._strike(verb, kind)
        finally:
            self._busy[kind].release()

    async def _strike(self, verb, kind):
        replicas = [service for service in self._cluster.services if service.kind == kind]
        self._chance.shuffle(replicas)
        victim = max(replicas, key=lambda service: len(service.runs_held()))
        began, held = monotonic(), victim.runs_held()
        if verb == "cut":
            victim.link.cut()
        else:
            victim.process.send_signal(SIGNALS[verb])
        if held:
            await eventually(lambda: self._have_moved(held))
            self.takeovers[verb].append(monotonic() - began)
        if verb in ("pause", "cut"):
            await asyncio.sleep(began + self._pause_seconds - monotonic())
        if verb == "cut":
            victim.link.mend()
        elif verb == "pause":
            self.woken.append((victim, monotonic()))
            victim.process.send_signal(signal.SIGCONT)
        else:
            await asyncio.to_thread(victim.process.wait)
            await self._start_again(victim)

    async def _start_again(self, service):
        """A service ends if Postgres goes in the middle of its start, and a supervisor retries."""
        restarts = self._postgres.restarts
        try:
            await asyncio.to_thread(service.start)
        except AssertionError:
            if restarts == self._postgres.restarts and not self._busy["postgres"].locked():
                raise
            await self._start_again(service)

    def _have_moved(self, held):
        with suppress(psycopg.OperationalError):
            query = "SELECT id::text, attempt FROM cortex.executions WHERE status = 'running'"
            return not held & set(self._postgres.sql(query))


class Client:
    """Tries any API until one answers, and picks a socket up where it broke off."""

    def __init__(self, person, apis, chance):
        self.person = person
        self._apis = apis
        self._chance = chance
        self.troubles = Counter()

    async def ask(self, method, path, timeout=SILENCE_SECONDS, **options):
        while True:
            url = self._chance.choice(self._apis).url + path
            try:
                answer = await self.person.http.request(method, url, timeout=timeout, **options)
                if answer.status_code != 503:
                    assert answer.status_code < 500, answer.text
                    return answer
                self.troubles["requests answered 503"] += 1
            except httpx.TransportError:
                self.troubles["requests unanswered"] += 1
            await asyncio.sleep(0.2)

    async def events(self, run_id):
        """Whatever the sockets send, unfiltered, until one says that the run is over."""
        after = 0
        while True:
            port = self._chance.choice(self._apis).port
            address = f"ws://127.0.0.1:{port}/ws/execution/{run_id}?after={after}"
            times = dict.fromkeys(("open_timeout", "ping_interval", "ping_timeout"), 2)
            with suppress(OSError, WebSocketException):
                async with connect(address, proxy=None, close_timeout=0.1, **times) as socket:
                    await socket.send(json.dumps({"token": self.person.token}))
                    async for frame in socket:
                        event = json.loads(frame)
                        after = event["seq"]
                        yield event
                    if socket.close_code == 1000:
                        return
            self.troubles["sockets lost or refused"] += 1
            await asyncio.sleep(0.2)
