"""People who use a running Cortex through its API and sockets."""

import asyncio
import json
import ssl
import time
from contextlib import AsyncExitStack, asynccontextmanager
from uuid import uuid4

import httpx
import jwt
import pytest
from websockets.asyncio.client import connect

from cortex_core.keys import Keys
from cortex_testing.server import SECRET
from cortex_workspace.accounts.passwords import hash_password

PASSWORD = "correct horse battery"
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Spares each client loading the usual roots.
_hashes = []


class Run:
    """The events of a run, as a client received them."""

    def __init__(self, run_id, events):
        self.id = run_id
        self.events = events

    @property
    def last(self):
        return self.events[-1]

    def of(self, kind, node_id=None):
        return [
            event
            for event in self.events
            if event["type"] == kind and node_id in (None, event.get("node_id"))
        ]

    def nodes(self, kind):
        return [event["node_id"] for event in self.of(kind)]

    def output(self, node_id):
        (complete,) = self.of("AGENT_COMPLETE", node_id)
        return complete["output"]

    def recalled(self, node_id):
        reads = self.of("MEMORY_READ", node_id)
        return [memory["text"] for read in reads for memory in read["memories"]]

    def heard(self, node_id):
        """The messages that an agent was given."""
        reads = self.of("MEMORY_READ", node_id)
        return [message["text"] for read in reads for message in read["messages"]]


class Person:
    def __init__(self, server, http):
        self.server = server
        self.http = http
        self.email = f"{uuid4().hex[:12]}@example.com"

    async def register(self, **more):
        session = await self.post("/api/auth/register", email=self.email, password=PASSWORD, **more)
        return self._signed_in(session["user"]["id"], session["token"])

    async def appear(self):
        """Get an account without the quarter of a second that hashing a password takes."""
        if not _hashes:
            _hashes.append(await hash_password(PASSWORD))
        ((user_id,),) = self.server.sql(
            "INSERT INTO cortex.users (email, password_hash, is_admin) "
            "VALUES (%s, %s, NOT EXISTS (SELECT FROM cortex.users)) RETURNING id::text",
            self.email,
            _hashes[0],
        )
        claims = {"sub": user_id, "exp": time.time() + 3_600}
        return self._signed_in(user_id, jwt.encode(claims, Keys(SECRET).signing))

    def _signed_in(self, user_id, token):
        self.id, self.token = user_id, token
        self.http.headers["Authorization"] = f"Bearer {self.token}"
        return self

    async def get(self, path, **params):
        return _ok(await self.http.get(path, params=params or None))

    async def post(self, path, **body):
        return _ok(await self.http.post(path, json=body))

    async def set_toured(self, toured):
        _ok(await self.http.patch("/api/auth/me", json={"toured": toured}))

    async def create_canvas(self, graph, name="Test", **more):
        return (await self.post("/api/canvases", name=name, graph=graph, **more))["id"]

    async def create_org(self, **members):
        """`members` maps a role to the person who joins with it."""
        org = (await self.post("/api/orgs", name="Fernhollow"))["id"]
        for role, person in members.items():
            await person.accept(
                await self.post(f"/api/orgs/{org}/members", email=person.email, role=role)
            )
        return org

    async def accept(self, invitation):
        return await self.post("/api/invitations/accept", token=invitation["token"])

    async def status_of(self, method, path, **body):
        return (await self.http.request(method, path, json=body or None)).status_code

    async def use_demo(self):
        return (await self.post("/api/examples/customer-support/use"))["id"]

    async def memories(self, canvas, **filters):
        page = await self.get("/api/memory", pool_id=canvas, **filters)
        return [memory["text"] for memory in page["items"]]

    async def tell(self, pool, *said, **more):
        """Store messages. Text alone is a user's."""
        messages = [{"role": "user", "content": it} if isinstance(it, str) else it for it in said]
        return await self.post("/api/memory/messages", pool_id=pool, messages=messages, **more)

    async def messages(self, pool, **filters):
        return (await self.get("/api/memory/messages", pool_id=pool, **filters))["items"]

    async def recall(self, pool, query, **more):
        found = await self.post("/api/memory/recall", pool_id=pool, query=query, **more)
        return [item["text"] for item in found["items"]]

    async def learned(self, pool):
        """Wait until nothing is left to learn or to check."""
        return await self.until(
            f"/api/pools/{pool}", lambda it: not it["learning_pending"] + it["checks_pending"]
        )

    async def upload(self, name, content, **params):
        files = {"file": (name, content.encode() if isinstance(content, str) else content)}
        return _ok(await self.http.post("/api/attachments", files=files, params=params))["id"]

    async def put_document(self, pool, name, content, **params):
        path = f"/api/pools/{pool}/documents/{name}"
        return _ok(await self.http.put(path, content=content, params=params))

    async def steps(self, run_id):
        page = await self.get(f"/api/execution/{run_id}/steps", limit=200)
        return {step["path"]: step for step in page["items"]}

    async def until(self, path, condition):
        """Ask again until the answer is as wanted."""
        while not condition(answer := await self.get(path)):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return answer

    async def until_status(self, run_id, *statuses):
        return await self.until(f"/api/execution/{run_id}", lambda run: run["status"] in statuses)

    async def asked(self, run_id):
        """The first approval that a run asks for."""
        run = await self.watch(run_id, until=lambda event: event["type"] == "APPROVAL_REQUESTED")
        return run.last["approval"]

    async def decide(self, approval, decision="approve", **more):
        return await self.post(f"/api/approvals/{approval['id']}", decision=decision, **more)

    async def chat(self, text, thread="main", **more):
        return await self.post(f"/v1/agent/threads/{thread}/chat", text=text, **more)

    async def turns(self, thread="main"):
        """Oldest first."""
        return (await self.get(f"/v1/agent/threads/{thread}/turns", limit=200))["items"][::-1]

    async def remembered(self):
        """What this person's assistant has in its pool."""
        return await self.memories((await self.get("/v1/agent"))["pool_id"])

    async def start(self, canvas, text=None, **options):
        started = await self.post("/api/execution/start", canvas_id=canvas, input=text, **options)
        return started["execution_id"]

    async def run(self, canvas, text=None, **options):
        return await self.watch(await self.start(canvas, text, **options))

    @asynccontextmanager
    async def socket(self, thing_id, after=0, token=None, kind="execution"):
        address = f"ws://127.0.0.1:{self.server.port}/ws/{kind}/{thing_id}?after={after}"
        async with connect(address, proxy=None, max_size=None) as socket:
            await socket.send(json.dumps({"token": token or self.token}))
            yield socket

    async def watch(self, run_id, after=0, until=None):
        """Receive events until the socket closes, or drop it once `until(event)` holds."""
        events = []
        async with self.socket(run_id, after) as socket:
            async for frame in socket:
                events.append(json.loads(frame))
                if until and until(events[-1]):
                    break
        return Run(run_id, events)


def _ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def client_for(server):
    return httpx.AsyncClient(base_url=server.url, timeout=90, trust_env=False, verify=NO_TLS)


@pytest.fixture
async def sign_up():
    async with AsyncExitStack() as stack:

        async def new_person(server, quickly=False):
            http = await stack.enter_async_context(client_for(server))
            person = Person(server, http)
            return await (person.appear() if quickly else person.register())

        yield new_person


@pytest.fixture
async def maya(sign_up, server, model):
    return await sign_up(server, quickly=True)


@pytest.fixture
async def noor(sign_up, server, model):
    return await sign_up(server, quickly=True)


@pytest.fixture
async def ravi(sign_up, server, model):
    return await sign_up(server, quickly=True)


@pytest.fixture
async def visitor(server):
    """A client that has not signed in."""
    async with client_for(server) as http:
        yield http
