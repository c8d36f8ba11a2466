"""OpenAI's own client, with a canvas as the model."""

import httpx2
import openai
import pytest

from cortex_testing.graphs import cases, clerk, graph
from cortex_testing.model import Gate, Refuse, Say


@pytest.fixture
async def client(maya):
    key = (await maya.post("/api/keys", name="Chat client"))["key"]
    async with openai.AsyncOpenAI(
        base_url=f"{maya.server.url}/v1",
        api_key=key,
        http_client=httpx2.AsyncClient(trust_env=False),
    ) as client:
        yield client


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


async def reply(client, canvas, *texts, **more):
    done = await client.chat.completions.create(model=canvas, messages=chat(*texts), **more)
    return done.choices[0].message.content


async def test_canvases_are_the_models_and_the_published_revision_runs(client, maya, model):
    model.script(old="Old.", new="New.")
    canvas = await maya.create_canvas(graph("start old out"), name="Support")
    assert [(it.id, it.name) async for it in client.models.list()] == [(canvas, "Support")]

    await maya.post(f"/api/canvases/{canvas}/publish")
    await maya.status_of("PUT", f"/api/canvases/{canvas}", graph=graph("start new out"), revision=1)
    done = await client.chat.completions.create(model=canvas, messages=chat("Hi"), temperature=1)

    assert (done.choices[0].message.content, done.choices[0].finish_reason) == ("Old.", "stop")
    assert done.usage.total_tokens == 10


async def test_only_the_agent_that_feeds_the_output_is_streamed(client, maya, model):
    gate = Gate()
    model.script(inner="A secret note.", other="No.", bot=Say("Half", gate=gate, then=" and half."))
    paths = "start inner route", "route:no other out", "route:yes bot out"
    route = cases(no=("contains", "zebra"), yes=("contains", "note"))
    canvas = await maya.create_canvas(graph(*paths, config={"route": route}))

    pieces = []
    async for chunk in await client.chat.completions.create(
        model=canvas, messages=chat("Hi"), stream=True, stream_options={"include_usage": True}
    ):
        pieces += [it.delta.content for it in chunk.choices if it.delta.content]
        if pieces:
            gate.open()

    assert (pieces[0], "".join(pieces)) == ("Half", "Half and half.")
    assert chunk.usage.total_tokens == 20


async def test_history_that_is_sent_again_is_not_learned_twice(client, maya, model):
    model.script(clerk="Ok")
    canvas = await maya.create_canvas(clerk())
    said = ["I keep bees.", "Ok", "I own a canoe.", "Ok", "Anything else?"]

    for length in (1, 3, 5):
        await reply(client, canvas, *said[:length], user="ravi")
    await maya.learned(canvas)

    stored = [it["text"] for it in await maya.messages(canvas) if it["role"] == "user"]
    runs = (await maya.get("/api/execution", canvas_id=canvas))["items"]
    assert stored[::-1] == said[::2]
    assert await maya.memories(canvas, subject="ravi") == ["Ravi owns a canoe.", "Ravi keeps bees."]
    assert [run["turn"] for run in runs] == [3, 2, 1]
    assert [it["content"] for it in model.asked("clerk")[-1].body["messages"][1:-1]] == said[:4]


async def test_history_from_elsewhere_is_given_to_the_agents(client, maya, model):
    model.script(bot="Ok")
    canvas = await maya.create_canvas(graph("start bot out"))
    messages = [
        {"role": "system", "content": "Be brief."},
        *chat("Colours?", "Red, blue.", "Last?"),
    ]

    await client.chat.completions.create(model=canvas, messages=messages)

    sent = model.asked("bot")[0].body["messages"]
    assert [it["content"] for it in sent[1:-1]] == ["Colours?", "Red, blue."]
    assert "Be brief." in str(sent)


async def test_a_caller_who_names_no_user_leaves_nothing_for_the_next(client, maya, model):
    model.script(clerk="Ok")
    canvas = await maya.create_canvas(clerk())

    await reply(client, canvas, "My locker code word is heron.")
    await maya.learned(canvas)
    await reply(client, canvas, "What is my locker code word?")

    assert "heron" not in str(model.asked("clerk")[-1].body)


async def test_failures_are_the_clients_errors_and_no_run_is_repeated(client, maya, model):
    model.script(bot=Refuse(400))
    canvas = await maya.create_canvas(graph("start bot out"))

    with pytest.raises(openai.APIStatusError) as failed:
        await reply(client, canvas, "Hi")
    with pytest.raises(openai.APIError):
        _ = [
            it
            async for it in await client.chat.completions.create(
                model=canvas, messages=chat("Hi"), stream=True
            )
        ]
    with pytest.raises(openai.NotFoundError):
        await reply(client, "gpt-4o", "Hi")
    with pytest.raises(openai.APIStatusError, match="last message must be the user's"):
        await reply(client, canvas, "Hi", "Hello")
    with pytest.raises(openai.AuthenticationError):
        await reply(client.with_options(api_key="wrong"), canvas, "Hi")

    assert failed.value.code == "run_failed"
    assert len((await maya.get("/api/execution", canvas_id=canvas))["items"]) == 2


async def test_hanging_up_stops_the_run(client, maya, model):
    gate = Gate()
    model.script(bot=Say("Half", gate=gate))
    canvas = await maya.create_canvas(graph("start bot out"))

    async with await client.chat.completions.create(model=canvas, messages=chat("Hi"), stream=True):
        await gate.reached()

    await gate.abandoned()
    (run,) = (await maya.get("/api/execution", canvas_id=canvas))["items"]
    assert (await maya.until_status(run["id"], "cancelled", "completed"))["status"] == "cancelled"


async def test_the_safety_identifier_is_the_subject_where_there_is_no_user(client, maya, model):
    model.script(clerk="Ok")
    canvas = await maya.create_canvas(clerk())

    await reply(client, canvas, "Hi", safety_identifier="ravi")
    await reply(client, canvas, "Hi", safety_identifier="ravi", user="noor")

    runs = (await maya.get("/api/execution", canvas_id=canvas))["items"]
    assert [it["subject"] for it in runs] == ["noor", "ravi"]
