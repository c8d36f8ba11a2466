"""A real `cortex serve`, and a person who uses it through its API."""

import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any
from uuid import uuid4

import aiohttp
import orjson

from benchmarks.speed.bench import Bench
from benchmarks.speed.model import Pace
from benchmarks.speed.servers import Failed, Server, json_of, serving

Event = dict[str, Any]
Branches = Sequence[Sequence[Pace]]

INPUT = "Where is my order?"
PROMPT = "Answer in one sentence."


def cortex_serving(
    bench: Bench, database_url: str | None, folder: Path | None = None, **more: object
) -> AbstractAsyncContextManager[Server]:
    """With no database, it runs its own in the folder. A setting of None is left out."""
    folder = folder or bench.new_folder()
    settings = {
        "CORTEX_HOME": folder / "home",
        "CORTEX_CACHE": bench.settings.cache,
        "CORTEX_LLM_BASE_URL": bench.model_url,
        "CORTEX_SIGNUP": "open",
        "CORTEX_WEB_SEARCH": "false",
        "DATABASE_URL": database_url,
        **more,
    }
    command = [sys.executable, Path(sys.executable).with_name("cortex"), "serve", "--port"]
    given = {name: value for name, value in settings.items() if value is not None}
    return serving(command, "/api/health", folder, given)


def graph_of(branches: Branches) -> dict[str, Any]:
    """Chains of agents side by side, between one trigger and one output."""
    nodes: list[dict[str, Any]] = [{"id": "in", "kind": "trigger"}, {"id": "out", "kind": "output"}]
    edges = []
    for number, paces in enumerate(branches):
        agents = {f"agent{number}_{place}": pace for place, pace in enumerate(paces)}
        for name, pace in agents.items():
            config = {"prompt": PROMPT, "model": pace.model}
            nodes.append({"id": name, "kind": "agent", "config": config})
        for source, target in pairwise(["in", *agents, "out"]):
            edges.append({"kind": "message", "source": source, "target": target})
    return {"format": 1, "nodes": nodes, "edges": edges}


@dataclass(frozen=True)
class Person:
    http: aiohttp.ClientSession
    id: str
    token: str

    async def get(self, path: str, **query: str | int) -> Any:
        async with self.http.get(f"/api{path}", params=query) as response:
            return await json_of(response)

    async def post(self, path: str, **body: object) -> Any:
        async with self.http.post(f"/api{path}", json=body) as response:
            return await json_of(response)

    async def put_document(self, pool_id: object, name: str, data: bytes) -> None:
        async with self.http.put(f"/api/pools/{pool_id}/documents/{name}", data=data) as response:
            await json_of(response)

    async def draw(self, branches: Branches) -> str:
        return str((await self.post("/canvases", name="Benchmark", graph=graph_of(branches)))["id"])

    async def run(
        self, canvas_id: str, on_event: Callable[[Event], None] = lambda _: None, **request: object
    ) -> Event:
        """Start a run and read its every event from a socket. Returns the last."""
        started = await self.post("/execution/start", canvas_id=canvas_id, **request)
        seq, event = 0, {"type": "nothing"}
        async with self.http.ws_connect(f"/ws/execution/{started['execution_id']}") as socket:
            await socket.send_json({"token": self.token})
            async for message in socket:
                event, seq = orjson.loads(message.data), seq + 1
                if event["seq"] != seq:
                    raise Failed(f"Event {seq} was lost.")
                on_event(event)
        last: Event = event
        if last["type"] != "EXECUTION_COMPLETE" or last["summary"]["agents_failed"]:
            raise Failed(f"A run ended with {last}.")
        return last

    async def answer(self, canvas_id: str, text: str) -> str:
        """Start a run and wait for its output, as a program with no socket does."""
        started = await self.post("/execution/start", canvas_id=canvas_id, input=text)
        return str((await self.get(f"/execution/{started['execution_id']}", wait="true"))["output"])


@asynccontextmanager
async def person_at(server: Server, earlier: Person | None = None) -> AsyncIterator[Person]:
    """A new account, or an earlier one after a restart."""
    async with aiohttp.ClientSession(server.url, connector=aiohttp.TCPConnector(limit=0)) as http:
        if earlier:
            person = Person(http, earlier.id, earlier.token)
        else:
            account = {"email": f"{uuid4().hex}@example.com", "password": uuid4().hex}
            session = await json_of(await http.post("/api/auth/register", json=account))
            person = Person(http, session["user"]["id"], session["token"])
        http.headers["Authorization"] = f"Bearer {person.token}"
        yield person
