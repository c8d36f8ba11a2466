"""What separate services need to be told, and the embedded model as a service."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import pytest

from cortex_cli.base import open_base
from cortex_cli.split import connections, model_client
from cortex_cli.split.connections import join, remote_memory
from cortex_cli.split.model import open_model_app
from cortex_cli.split.model_client import open_remote_model
from cortex_cli.split.probes import with_probes
from cortex_core.db.connection import connected
from cortex_core.errors import SetupError
from cortex_core.keys import Keys
from cortex_core.progress import Progress
from cortex_core.providers.admin import ProviderAdmin
from cortex_core.providers.chat import ChatRequest, Message, ignore
from cortex_core.providers.local import LocalEndpoint, LocalModelStatus
from cortex_core.settings import Settings
from cortex_testing.model import Gate, Say
from cortex_testing.server import CORTEX, SECRET, Server
from cortex_testing.split import KEYS, served

HELLO = ChatRequest((Message("system", "greeter"), Message("user", "Hello")))
HALF = Progress(label="Downloading", done=5, total=10)


def settings_of(**given):
    unset = dict.fromkeys(("database_url", "secret", "groq_api_key", "llm_base_url"))
    return Settings(_env_file=None, **unset | given)


class Downloading:
    """A local model whose download ends when the test says, on the scripted server."""

    def __init__(self, model):
        model.key = "llama's own"
        self._endpoint = LocalEndpoint(model.base_url, model.key)
        self.state, self.error = "absent", None
        self.downloaded = asyncio.Event()

    def status(self):
        state = "running" if self.downloaded.is_set() else self.state
        return LocalModelStatus(
            name="scripted-small", state=state, download_bytes=10, progress=HALF, error=self.error
        )

    async def start(self):
        if self.error:
            self.state = "failed"
            raise SetupError(self.error)
        self.state = "preparing"
        await self.downloaded.wait()
        return self._endpoint


@asynccontextmanager
async def model_service(local):
    async with (
        open_model_app(local, KEYS) as app,
        served(with_probes(app, settings_of(), db=None)) as url,
    ):
        yield url


async def test_a_missing_setting_is_named():
    with pytest.raises(SetupError, match="Set DATABASE_URL"):
        await join(settings_of(secret=SECRET)).__aenter__()
    with pytest.raises(SetupError, match="Set CORTEX_SECRET"):
        await join(settings_of(database_url="postgresql:///cortex")).__aenter__()
    with pytest.raises(SetupError, match="Set CORTEX_MEMORY_URL"):
        remote_memory(settings_of(secret=SECRET))


async def test_a_service_waits_a_while_for_postgres(empty_database_url, monkeypatch):
    addresses = []

    def late(url):
        addresses.append(url)
        return connected(url if len(addresses) > 2 else f"postgresql://127.0.0.1:{port}/cortex")

    monkeypatch.setattr(connections, "connected", late)
    settings = settings_of(secret=SECRET, database_url=empty_database_url)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        async with join(settings):
            assert len(addresses) == 3

        addresses.clear()
        monkeypatch.setattr(connections, "POSTGRES_SECONDS", 0)
        with pytest.raises(SetupError, match="DATABASE_URL"):
            await join(settings).__aenter__()


async def status_of(base):
    return await ProviderAdmin(base.gateway.providers, base.gateway.client).status(can_change=True)


async def test_with_no_model_at_all_the_error_says_what_to_set(empty_database_url):
    async with join(settings_of(secret=SECRET, database_url=empty_database_url)) as base:
        assert (await status_of(base)).needs_choice
        with pytest.raises(SetupError, match=r"GROQ_API_KEY.*CORTEX_LOCAL_MODEL_URL"):
            await base.gateway.stream(HELLO, ignore, ignore)


async def test_the_model_service_is_used_as_the_local_model(empty_database_url, model):
    local, gate, words, waits = Downloading(model), Gate(), [], []
    model.script(greeter=["Good morning.", Say("Good", gate=gate)])

    def on_wait(wait):
        waits.append(wait)
        if wait and wait.progress == HALF:
            local.downloaded.set()

    async with (
        model_service(local) as url,
        open_remote_model(url, KEYS) as remote,
        open_base(settings_of(), KEYS, empty_database_url, remote) as base,
    ):
        before = await status_of(base)
        reply = await base.gateway.stream(HELLO, words.append, on_wait)
        stopped = asyncio.create_task(base.gateway.stream(HELLO, ignore, ignore))
        await gate.reached()
        stopped.cancel()
        await gate.abandoned()

    assert (before.kind, before.model, before.local.state) == ("local", "scripted-small", "absent")
    assert reply.text == "".join(words) == "Good morning."
    assert (waits[0].reason, waits[-1]) == ("download", None)


@pytest.mark.parametrize("split", [False, True])
async def test_an_agents_call_cancels_memory_work_and_goes_ahead_of_it(database_url, model, split):
    local, reading, answering = Downloading(model), Gate(), Gate()
    local.downloaded.set()
    model.script(reader=[Say(gate=reading), "Read."], greeter=Say("Good", answering, " morning."))
    chore = ChatRequest((Message("system", "reader"), Message("user", "Read this")))

    async with AsyncExitStack() as stack:
        if split:
            url = await stack.enter_async_context(model_service(local))
            local = await stack.enter_async_context(open_remote_model(url, KEYS))
        opened = (open_base(settings_of(), KEYS, database_url, local) for _ in range(1 + split))
        bases = [await stack.enter_async_context(base) for base in opened]
        background = asyncio.create_task(bases[0].gateway.write(chore))
        await reading.reached()

        agent = asyncio.create_task(bases[-1].gateway.stream(HELLO, ignore, ignore))
        await reading.abandoned()
        await answering.reached()
        assert len(model.asked("reader")) == 1
        answering.open()

        assert ((await agent).text, (await background).text) == ("Good morning.", "Read.")
    assert [request.system for request in model.requests] == ["reader", "greeter", "reader"]


async def test_the_model_services_failures_say_what_to_do(model, monkeypatch):
    monkeypatch.setattr(model_client, "RESTART_SECONDS", 0.1)
    local = Downloading(model)
    local.error = "The disk is full."

    async def refusal(url, keys):
        async with open_remote_model(url, keys) as remote:
            with pytest.raises(SetupError) as raised:
                await remote.start()
        return str(raised.value)

    async with model_service(local) as url, httpx.AsyncClient(trust_env=False) as http:
        assert await refusal(url, KEYS) == "The disk is full."
        assert "same CORTEX_SECRET" in await refusal(url, Keys("another secret"))
        assert (await http.post(f"{url}/v1/chat/completions", json={})).status_code == 401
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "`cortex model`" in await refusal(f"http://127.0.0.1:{deaf.getsockname()[1]}", KEYS)


async def test_cortex_model_needs_no_database_and_fetches_nothing_unasked(tmp_path):
    service = Server(tmp_path, (CORTEX, "model"), CORTEX_SECRET=SECRET, CORTEX_CACHE=tmp_path / "c")
    try:
        async with open_remote_model(service.start().url, KEYS) as remote:
            status = remote.status()
    finally:
        service.stop()

    assert (status.name, status.state) == ("SmolLM3-3B", "absent")
    assert service.process.returncode == 0
    assert not (tmp_path / "c").exists()
