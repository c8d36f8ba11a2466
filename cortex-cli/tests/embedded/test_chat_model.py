import asyncio
import json
import os
from contextlib import asynccontextmanager

import httpx
import psutil
import pytest

from cortex_cli.embedded import capacity
from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_core.errors import SetupError

pytestmark = pytest.mark.timeout(900)  # On a new machine, the first test fetches the model.
PROGRAM = "cortex_cli.embedded.llama_program"


@asynccontextmanager
async def model_for(settings, **changes):
    model = EmbeddedModel(settings.model_copy(update=changes), lambda _: None)
    try:
        yield model
    finally:
        await model.close()


def server_below(pid):
    children = psutil.Process(pid).children()
    (server,) = [each for each in children if PROGRAM in each.cmdline()]
    return server


def client_of(endpoint):
    # The server closes a connection after a stream without saying so.
    headers = {"Authorization": f"Bearer {endpoint.api_key}", "Connection": "close"}
    return httpx.AsyncClient(
        base_url=endpoint.base_url, headers=headers, timeout=300, trust_env=False
    )


def chat(text, **options):
    return {"messages": [{"role": "user", "content": text}], "temperature": 0, **options}


async def test_the_model_answers_and_reuses_a_prompt_it_has_read(settings):
    async with model_for(settings) as model, client_of(await model.start()) as client:
        question = chat("What is the capital of France?", max_tokens=12)
        first = (await client.post("chat/completions", json=question)).json()
        again = (await client.post("chat/completions", json=question)).json()

        assert "Paris" in first["choices"][0]["message"]["content"]
        assert again["timings"]["cache_n"] >= first["usage"]["prompt_tokens"] - 1
        assert model.status().state == "running"
        server = server_below(os.getpid())
    assert not server.is_running()
    assert (model.status().state, model.status().download_bytes) == ("installed", 0)
    assert not list((settings.cache / "chat-models").glob("*360M*/*.safetensors"))


@pytest.mark.parametrize("for_memory", [False, True])
async def test_it_gives_way_to_other_work_only_as_the_memory_model(settings, for_memory):
    async with model_for(settings, memory_model="local" if for_memory else None) as model:
        await model.start()

        assert server_below(os.getpid()).nice() == (19 if for_memory else os.nice(0))


async def test_three_agents_stream_at_once(settings):
    speakers = []

    async def speak(client, name):
        request = chat("Count to fifty.", stream=True, max_tokens=16, ignore_eos=True)
        async with client.stream("POST", "chat/completions", json=request) as response:
            async for line in response.aiter_lines():
                if line:
                    speakers.append("end" if line == "data: [DONE]" else name)

    async with model_for(settings) as model, client_of(await model.start()) as client:
        await asyncio.gather(*(speak(client, name) for name in "abc"))
        properties = (await client.get("../props")).json()

    assert set(speakers[: speakers.index("end")]) == set("abc")
    assert properties["default_generation_settings"]["n_ctx"] >= 4096


async def test_it_is_closed_to_whoever_lacks_the_key(settings):
    async with model_for(settings) as model:
        endpoint = await model.start()
        server = server_below(os.getpid())
        async with client_of(endpoint) as client:
            assert (await client.get("..")).status_code == 404
            del client.headers["Authorization"]
            assert (await client.post("chat/completions", json=chat("Hi"))).status_code == 401

        assert {socket.laddr.ip for socket in server.net_connections()} == {"127.0.0.1"}
        log = (settings.home / "llama-server.log").read_text()
        assert endpoint.api_key not in json.dumps([server.cmdline(), server.environ(), log])


async def test_callers_share_one_start_and_a_dead_server_is_replaced(settings, eventually):
    async with model_for(settings) as model:
        impatient, *patient = (asyncio.create_task(model.start()) for _ in range(3))
        await asyncio.sleep(0)
        assert model.status().state == "preparing"
        impatient.cancel()
        first, same = await asyncio.gather(*patient)
        assert first == same

        server_below(os.getpid()).kill()
        await eventually(lambda: model.status().state == "installed")

        async with client_of(await model.start()) as client:
            assert (await client.get("models")).status_code == 200


async def test_the_server_does_not_outlive_a_killed_cortex(settings, run_python, ended):
    cortex = run_python(
        "import asyncio, sys\n"
        "from cortex_cli.embedded.chat_model import EmbeddedModel, Settings\n"
        "settings = Settings(home=sys.argv[1], cache=sys.argv[2], local_model=sys.argv[3])\n"
        "model = EmbeddedModel(settings, lambda _: None)\n"
        "asyncio.run(model.start())\n"
        "heavy = ('numpy', 'gguf', 'huggingface_hub', 'xllamacpp')\n"
        "print([name for name in heavy if name in sys.modules])\n"
        "input()",
        settings.home,
        settings.cache,
        settings.local_model,
    )
    assert cortex.stdout.readline() == "[]\n"
    server = server_below(cortex.pid)

    cortex.kill()

    await ended(server)


async def test_a_gguf_file_is_used_once_it_is_there_and_whole(settings, tmp_path):
    async with model_for(settings) as model:
        await model.start()
    (real,) = (settings.cache / "chat-models").glob("*SmolLM2-360M-Instruct.gguf")
    file = tmp_path / "my model.gguf"

    async with model_for(settings, local_model=str(file)) as model:
        with pytest.raises(SetupError, match="There is no file"):
            await model.start()
        file.write_text("not a model")
        with pytest.raises(SetupError, match="could not load my model") as failure:
            await model.start()
        assert (model.status().state, model.status().error) == ("failed", str(failure.value))

        file.unlink()
        file.symlink_to(real)
        await model.start()
        assert (model.status().state, model.status().error) == ("running", None)


def test_the_size_is_known_before_anything_is_fetched(settings, tmp_path):
    fresh = settings.model_copy(update={"cache": tmp_path / "cache"})

    status = EmbeddedModel(fresh, print).status()

    assert (status.name, status.state) == ("SmolLM2-360M-Instruct", "absent")
    assert 700e6 < status.download_bytes < 750e6
    assert not fresh.cache.exists()


@pytest.mark.parametrize(("gigabytes", "streams"), [(4, 1), (5, 2), (64, 3)])
def test_a_smaller_machine_serves_fewer_agents_at_once(monkeypatch, gigabytes, streams):
    monkeypatch.setattr(capacity, "usable_memory", lambda: gigabytes * capacity.GB)

    assert capacity.streams_that_fit("the 1.7B model", 1_820_000_000) == streams
