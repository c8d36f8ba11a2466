"""A canvas's public chat, as its page calls it."""

import json
import time

import jwt
import pytest

from cortex_testing.graphs import calling, clerk, graph
from cortex_testing.model import Refuse

SITE = "https://shop.example"


class Guest:
    def __init__(self, http, chat, token):
        self.http, self.path, self.token = http, f"/api/chats/{chat['id']}", token

    async def ask(self, method, path, **more):
        headers = {"Authorization": f"Bearer {self.token}", **more.pop("headers", {})}
        return await self.http.request(method, self.path + path, headers=headers, **more)

    async def send(self, text, **more):
        return await self.ask("POST", "/messages", json={"text": text, **more})

    async def say(self, text, **more):
        """The events of the reply."""
        sent = await self.send(text, **more)
        assert sent.is_success, sent.text
        stream = (await self.ask("GET", f"/messages/{sent.json()['id']}/reply")).text
        return [json.loads(it[5:]) for it in stream.splitlines() if it.startswith("data:")]

    async def history(self):
        turns = (await self.ask("GET", "/messages")).json()["items"]
        return [(turn["text"], turn["reply"]) for turn in turns]


@pytest.fixture
def publish(maya):
    async def publish(drawing, **config):
        canvas = await maya.create_canvas(drawing)
        saved = await maya.http.put(f"/api/canvases/{canvas}/chat", json=config)
        return saved.json() | {"canvas_id": canvas}

    return publish


@pytest.fixture
def arrive(visitor):
    async def arrive(chat, token=None):
        token = token or (await visitor.post(f"/api/chats/{chat['id']}/visitors")).json()["token"]
        return Guest(visitor, chat, token)

    return arrive


async def test_each_visitor_is_remembered_and_learns_nothing_of_another(
    maya, model, publish, arrive
):
    model.script(clerk="Ok")
    chat = await publish(clerk())
    ana, ben = await arrive(chat), await arrive(chat)
    turn = (await ana.say("My boat is called Heron."))[-1]["turn"]
    await maya.learned(chat["canvas_id"])

    await ben.say("What is my boat called?")
    await ana.say("What is my boat called?", start_over=True)

    assert ["Heron" in str(it.body) for it in model.asked("clerk")[1:]] == [False, True]
    assert await ana.history() == await ben.history() == [("What is my boat called?", "Ok")]
    assert (await ben.ask("GET", f"/messages/{turn['id']}/reply")).status_code == 404
    assert (await ben.send("Hi", subject="ravi")).status_code == 422


async def test_a_visitor_sees_the_output_alone(model, publish, arrive):
    model.script(
        inner="An inner note.", bot=["Hello there.", Refuse(400, message="An inner cause.")]
    )
    ana = await arrive(await publish(graph("start inner bot out")))

    answered, failed = await ana.say("Hi"), await ana.say("Again")

    assert "".join(it["text"] for it in answered) == answered[-1]["turn"]["reply"] == "Hello there."
    assert failed[-1]["turn"]["status"] == "failed"
    assert "inner" not in str(answered + failed)


async def test_a_site_signs_its_users_id_and_nobody_else_can(maya, publish, arrive, visitor):
    chat = await publish(graph("start out"), signed_users_only=True)
    secret = (await maya.post(f"/api/canvases/{chat['canvas_id']}/chat/secret"))["secret"]
    claims = {"sub": "ravi", "exp": time.time() + 600}
    unknown = [
        jwt.encode(claims, "another secret, of a good length"),
        jwt.encode(claims, None, "none"),
        jwt.encode(claims | {"exp": time.time() - 600}, secret),
        jwt.encode({"sub": "ravi"}, secret),
        (await arrive(await publish(graph("start out")))).token,
        maya.token,
    ]

    await (await arrive(chat, jwt.encode(claims, secret))).say("Hi")

    (run,) = (await maya.get("/api/execution", canvas_id=chat["canvas_id"]))["items"]
    assert run["subject"] == "ravi"
    for token in unknown:
        assert (await (await arrive(chat, token)).send("Hi")).status_code == 401
    assert (await visitor.post(f"/api/chats/{chat['id']}/visitors")).status_code == 401
    assert secret not in str(await maya.get(f"/api/canvases/{chat['canvas_id']}/chat"))


async def test_origins_sizes_and_rates_are_limited(publish, arrive, visitor):
    chat = await publish(graph("start out"), allowed_origins=[SITE], messages_a_minute=2)
    ana = await arrive(chat)

    async def from_site(origin):
        return (await ana.ask("GET", "/messages", headers={"Origin": origin})).status_code

    assert (await from_site(SITE), await from_site("https://other.example")) == (200, 403)
    assert "4,000 characters" in (await ana.send("a" * 4_001)).text
    assert [(await ana.send("Hi")).status_code for _ in range(3)] == [200, 200, 429]
    policy = (await visitor.get(chat["url"])).headers["Content-Security-Policy"]
    assert policy.endswith(f"frame-ancestors 'self' {SITE}")


async def test_a_visitor_can_attach_only_their_own_files(maya, model, publish, arrive):
    model.script(bot="Ok")
    chat = await publish(graph("start bot out"))
    ana, ben = await arrive(chat), await arrive(chat)
    sent = await ana.ask("POST", "/attachments", files={"file": ("bill.txt", b"It is 418 euros.")})
    file, owners = sent.json()["id"], await maya.upload("plans.txt", "Secret plans")

    turn = (await ana.say("How much?", attachment_ids=[file]))[-1]["turn"]

    assert (turn["files"], "418 euros" in model.asked("bot")[0].user) == (["bill.txt"], True)
    for other in (file, owners):
        assert (await ben.send("Read it.", attachment_ids=[other])).status_code == 404


async def test_a_canvas_that_reaches_what_is_its_owners_cannot_be_public(maya, publish, arrive):
    pool = (await maya.post("/api/pools", name="Diary"))["id"]
    reading = graph("start a out", memory={"a": {}}, config={"pool": {"pool_id": pool}})
    tasks = graph("start tool out", config={"tool": calling("task_list")})
    nesting = graph("start sub out", config={"sub": {"canvas_id": await maya.create_canvas(tasks)}})
    chat = await publish(graph("start out"))
    path = f"/api/canvases/{chat['canvas_id']}"

    for drawing in (reading, tasks, nesting):
        assert (await publish(drawing))["code"] == "cannot_be_public"
    await maya.status_of("PUT", path, graph=reading, revision=1)

    assert (await maya.http.post(f"{path}/publish")).json()["code"] == "cannot_be_public"
    assert (await (await arrive(chat)).say("Hi"))[-1]["turn"]["reply"] == "Hi"


async def test_a_chat_that_is_switched_off_does_not_exist(maya, publish, arrive, visitor):
    chat = await publish(graph("start out"))
    ana = await arrive(chat)

    await maya.status_of("PUT", f"/api/canvases/{chat['canvas_id']}/chat", enabled=False)

    assert (await ana.send("Hi")).status_code == (await visitor.get(chat["url"])).status_code == 404
