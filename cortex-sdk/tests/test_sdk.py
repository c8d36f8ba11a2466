import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import pytest

from cortex_sdk import ApiError, AsyncCortex, Cortex, CortexError, Unreachable
from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say


@pytest.fixture
async def cortex(maya):
    async with AsyncCortex(maya.server.url, maya.token) as client:
        yield client


@asynccontextmanager
async def unreliable_way_to(server):
    """A relay that can cut its connections, or lose the answer to the next request."""

    class Relay:
        lose_next_answer = False
        writers = []

        def cut(self):
            while self.writers:
                self.writers.pop().transport.abort()

    async def pump(reader, writer, is_answer):
        with suppress(OSError):
            while data := await reader.read(65_536):
                if is_answer and relay.lose_next_answer:
                    relay.lose_next_answer = False
                    return relay.cut()
                writer.write(data)
        return writer.close()

    async def relay_one(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", server.port)
        relay.writers += [writer, requests]
        await asyncio.gather(pump(reader, requests, False), pump(answers, writer, True))

    relay, listener = Relay(), await asyncio.start_server(relay_one, "127.0.0.1", 0)
    relay.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    yield relay
    listener.close()
    relay.cut()


def test_importing_it_loads_no_library():
    heavy = {"httpx2", "websockets", "pydantic", "asyncio"}
    probe = f"import sys, cortex_sdk; print({heavy} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


async def test_a_run_takes_files_and_stops_at_an_approval(cortex, tmp_path):
    (tmp_path / "ödeme.txt").write_text("The oven is fixed.")
    canvas = await cortex.create_canvas("Checked", graph("start a gate out"))

    waiting = await cortex.run(canvas.id, "Read it", attachments=[tmp_path / "ödeme.txt"])
    (approval,) = await cortex.list_approvals(waiting.id)
    await cortex.decide(approval.id, "approve")
    done = await cortex.wait(waiting.id)

    assert (waiting.status, done.status) == ("waiting", "completed")
    assert "ödeme.txt" in done.output
    assert "The oven is fixed." in done.output
    assert [it.name for it in await cortex.list_canvases()] == ["Checked"]


async def test_a_failed_run_is_a_result_and_a_refusal_an_error(cortex, model):
    model.script(a=Refuse(400, message="Out of order."))
    canvas = await cortex.create_canvas("Broken", graph("start a out"))

    assert "Out of order" in (await cortex.run(canvas.id, "Go")).error
    for wrong_id in ("nothing", "../pools", ".."):
        with pytest.raises(ApiError) as refusal:
            await cortex.get_canvas(wrong_id)
        assert refusal.value.status == 404
    with pytest.raises(ApiError, match="does not exist"):
        await anext(cortex.events("nothing"))


@pytest.mark.parametrize("blocking", [True, False])
async def test_events_come_once_and_in_order_across_a_drop(maya, model, blocking):
    model.script(a=Say("Half ", gate := Gate(), "done."))
    run_id = await maya.start(await maya.create_canvas(graph("start a out")), "Go")
    seen = []

    async def follow(url):
        if blocking:
            with Cortex(url, maya.token) as client:
                return await asyncio.to_thread(
                    lambda: [seen.append(it) for it in client.events(run_id)]
                )
        async with AsyncCortex(url, maya.token) as client:
            return [seen.append(it) async for it in client.events(run_id)]

    async with unreliable_way_to(maya.server) as relay:
        following = asyncio.create_task(follow(relay.url))
        await maya.until("/api/health", lambda _: any(it.type == "AGENT_THINKING" for it in seen))
        relay.cut()
        gate.open()
        await following

    assert [event.raw for event in seen] == (await maya.watch(run_id)).events


async def test_a_start_whose_answer_is_lost_makes_one_run(maya):
    canvas = await maya.create_canvas(graph("start out"))

    async with (
        unreliable_way_to(maya.server) as relay,
        AsyncCortex(relay.url, maya.token) as client,
    ):
        relay.lose_next_answer = True
        run = await client.run(canvas, "Go")
        relay.lose_next_answer = True
        with pytest.raises(Unreachable):
            await client.add_memory(canvas, "Not sent twice.")

    assert [it["id"] for it in (await maya.get("/api/execution"))["items"]] == [run.id]


async def test_lists_are_read_past_their_first_page(cortex, maya):
    canvas = await maya.create_canvas({})
    for number in range(201):
        await maya.post("/api/pools", name=f"Pool {number}")

    assert len({pool.id for pool in await cortex.list_pools()} - {canvas}) == 201


@pytest.mark.parametrize(("url", "key"), [("localhost:8001", "k"), ("http://localhost", "k\ney")])
def test_a_bad_address_or_key_is_refused_at_once(url, key):
    with pytest.raises(CortexError):
        Cortex(url, key)


async def test_messages_are_recalled_and_give_facts(cortex, maya):
    pool, at = await maya.create_canvas({}), datetime(2026, 3, 1, tzinfo=UTC)
    history = [{"role": "user", "content": "I keep bees.", "at": at}]

    stored = await cortex.add_messages(pool, history, subject="anouk", conversation_id="chat")
    await maya.learned(pool)

    found = {it.kind: it for it in await cortex.recall(pool, "bees", subject="anouk")}
    assert ([found["message"].id], found["message"].at, stored.masked) == (stored.ids, at, 0)
    assert (found["fact"].text, found["fact"].speaker) == ("Anouk keeps bees.", "Anouk")
    assert await cortex.recall(pool, "bees", subject="anouk", as_of=at.replace(month=2)) == []
    [fact] = await cortex.search_memories(pool)
    assert (fact.basis, fact.valid_from, fact.valid_to) == ("person", at, None)
    assert [it.learning_pending for it in await cortex.list_pools()] == [0]


async def test_the_blocking_client_stores_words_and_gives_a_run_its_time_zone(maya):
    canvas = await maya.create_canvas(clerk())

    with Cortex(maya.server.url, maya.token) as client:
        client.add_messages(canvas, [{"role": "user", "content": "I keep bees."}], learn=False)
        assert [it.text for it in client.recall(canvas, "bees")] == ["I keep bees."]
        client.run(canvas, "What time is it?", time_zone="Asia/Tokyo")

    zones = {it["text"]: it["time_zone"] for it in await maya.messages(canvas)}
    assert zones["What time is it?"] == "Asia/Tokyo"


async def test_messages_recall_editing_pools_and_subjects(cortex, maya):
    pool = await cortex.create_pool("Customers")
    said = [{"role": "user", "content": "I keep bees.", "at": datetime(2026, 3, 1, tzinfo=UTC)}]
    await cortex.add_messages(pool.id, said, subject="ravi", conversation_id="c")
    await maya.learned(pool.id)

    recalled = await cortex.recall(pool.id, "bees", subject="ravi")
    (fact,) = await cortex.search_memories(pool.id, subject="ravi")
    edited = await cortex.edit_memory(fact.id, category="hobby", metadata={"hives": 3})

    assert "Ravi keeps bees." in [it.text for it in recalled]
    assert (edited.category, edited.metadata) == ("hobby", {"hives": 3})
    assert [it.text for it in await cortex.list_messages(pool.id)] == ["I keep bees."]
    assert await cortex.list_subjects(pool.id) == {"ravi": 1}
    assert "bees" in str(await cortex.export_subject("ravi"))
    await cortex.erase_subject("ravi")
    assert await cortex.recall(pool.id, "bees", subject="ravi") == []
    await cortex.delete_pool(pool.id)
    assert await cortex.list_pools() == []


async def test_runs_with_one_conversation_id_are_a_conversation(cortex, maya, model):
    model.script(bot="Ok")
    canvas = await maya.create_canvas(graph("start bot out"))

    for text in ("First", "Second"):
        await cortex.run(canvas, text, conversation_id="c")

    assert model.asked("bot")[-1].body["messages"][1]["content"] == "First"
