"""What only the service over HTTP has: a token, replicas, and silence."""

import asyncio
import socket

import httpx
import pytest

from cortex_core.errors import SetupError
from cortex_core.keys import Keys
from cortex_core.providers.errors import RateLimited
from cortex_memory import calls
from cortex_memory.errors import MemoryAway, MemoryUnavailable
from cortex_memory.proxy import METHODS, proxy
from cortex_memory.remote import wire
from cortex_memory.remote.app import create_memory_app
from cortex_memory.remote.client import open_remote_memory
from cortex_testing.memory import Pool
from cortex_testing.split import KEYS, served


def service(handle):
    return served(create_memory_app(proxy(handle), KEYS))


async def finds_nothing(*_, **__):
    return []


def address_of(listener):
    return f"http://127.0.0.1:{listener.getsockname()[1]}"


async def test_every_route_needs_the_service_token():
    async with service(finds_nothing) as url, httpx.AsyncClient(trust_env=False) as http:
        for name in METHODS:
            for headers in ({}, {"Authorization": f"Bearer {KEYS.signing.hex()}"}):
                answer = await http.post(f"{url}{wire.PATH}/{name}", json={}, headers=headers)
                assert (answer.status_code, answer.json()["code"]) == (401, "wrong_service_token")

        async with open_remote_memory([url], Keys("another secret")) as stranger:
            with pytest.raises(SetupError, match="same CORTEX_SECRET"):
                await stranger.get_many([])
        async with open_remote_memory([f"{url}/elsewhere"], KEYS) as lost:
            with pytest.raises(SetupError, match="CORTEX_MEMORY_URL"):
                await lost.get_many([])
        for body in (b"", b"[]", b'{"memory_ids": 7}', b'{"memory_ids": [], "more": 1}'):
            ours = {"Authorization": f"Bearer {KEYS.service}"}
            answer = await http.post(f"{url}{wire.PATH}/get_many", content=body, headers=ours)
            assert answer.status_code == 400


async def test_calls_pass_over_a_dead_and_a_frozen_replica():
    with socket.socket() as dead, socket.create_server(("127.0.0.1", 0)) as frozen:
        dead.bind(("127.0.0.1", 0))
        broken = [address_of(dead), address_of(frozen)]
        async with open_remote_memory(broken, KEYS, silence=0.2) as memory:
            with pytest.raises(MemoryAway, match="CORTEX_MEMORY_URL"):
                await memory.get_many([])
        async with (
            service(finds_nothing) as url,
            open_remote_memory([*broken, url], KEYS, silence=1) as memory,
        ):
            assert [await memory.get_many([]) for _ in range(4)] == [[]] * 4


async def test_a_slow_call_is_not_taken_for_silence_and_ends_with_its_caller(monkeypatch):
    monkeypatch.setattr(wire, "PULSE_SECONDS", 0.02)
    began, cancelled = asyncio.Event(), asyncio.Event()

    async def slow(name, **_):
        if name == "get_many":
            await asyncio.sleep(1.5)
            raise RateLimited("Wait.", retry_after=7.5)
        try:
            began.set()
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    async with service(slow) as url, open_remote_memory([url], KEYS, silence=1) as memory:
        with pytest.raises(RateLimited) as raised:
            await memory.get_many([])
        assert raised.value.retry_after == 7.5

        call = asyncio.create_task(memory.erase([]))
        await began.wait()
        call.cancel()
        await cancelled.wait()


async def test_a_replica_that_stalls_in_a_call_does_not_finish_its_write(start, monkeypatch):
    monkeypatch.setattr(calls, "SILENCE_SECONDS", 0.05)
    async with start() as local:

        async def stalling(name, **arguments):
            await asyncio.sleep(0.1)  # Too short for a pulse, so the caller hears nothing.
            return await getattr(local, name)(**arguments)

        async with service(stalling) as url, open_remote_memory([url], KEYS) as memory:
            pool = Pool(memory)
            with pytest.raises(MemoryAway):
                await pool.tell("I keep bees.")
            assert await pool.messages() == []


def test_an_error_of_a_class_that_the_caller_lacks_keeps_its_status_and_code():
    described = {
        "classes": ["newer.Full", "cortex_memory.errors.MemoryUnavailable"],
        "status": 507,
        "code": "full",
        "message": "No room.",
        "fields": {},
    }

    error = wire.read_error(described)

    assert isinstance(error, MemoryUnavailable)
    assert (error.status, error.code, str(error)) == (507, "full", "No room.")
