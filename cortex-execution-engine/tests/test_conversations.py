"""Runs as the turns of a conversation."""

import asyncio
import json

import pytest

from cortex_engine.conversations.history import SUMMARIZE
from cortex_testing.graphs import clerk, graph
from cortex_testing.model import Gate, Refuse, Say

BOT = graph("start bot out")
SUMMARIZER = SUMMARIZE[:30]


def earlier(request):
    """The messages between the system's and the turn's own."""
    return [(it["role"], it["content"]) for it in request.body["messages"][1:-1]]


def answer(request):
    return f"To {request.user.splitlines()[-1]}"


async def test_agents_get_earlier_turns_as_chat_messages(maya, model):
    model.script(inner="An inner note.", bot=["Red, green and blue.", "Green.", "What?"])
    canvas = await maya.create_canvas(graph("start inner bot out"))

    await maya.run(canvas, "Name three colours.", conversation_id="c1")
    await maya.run(canvas, "And the second one?", conversation_id="c1")
    await maya.run(canvas, "And the second one?", conversation_id="c2")

    told = [("user", "Name three colours."), ("assistant", "Red, green and blue.")]
    for agent in ("inner", "bot"):
        assert list(map(earlier, model.asked(agent))) == [[], told, []]


async def test_an_id_means_one_person_one_canvas_and_one_subject(maya, noor, model):
    model.script(bot="Ok")
    org = await maya.create_org(editor=noor)
    canvas, other = [await maya.create_canvas(BOT, org_id=org) for _ in range(2)]
    await maya.run(canvas, "My PIN hint is otter.", conversation_id="1", subject="ravi")

    await noor.run(canvas, "Hello", conversation_id="1")
    await maya.run(other, "Hello", conversation_id="1")
    refused = await maya.http.post(
        "/api/execution/start", json={"canvas_id": canvas, "conversation_id": "1", "subject": "kim"}
    )
    unnamed = await maya.run(canvas, "Hello", conversation_id="1")

    assert [bool(earlier(it)) for it in model.asked("bot")] == [False, False, False, True]
    assert (refused.status_code, refused.json()["code"]) == (409, "other_subject")
    assert (await maya.get(f"/api/execution/{unnamed.id}"))["subject"] == "ravi"


async def test_turns_that_arrive_at_once_run_one_after_another(maya, model):
    model.script(bot=answer)
    canvas = await maya.create_canvas(BOT)

    ids = await asyncio.gather(
        *(maya.start(canvas, f"Q{n}", conversation_id="c") for n in range(6))
    )
    await asyncio.gather(*map(maya.watch, ids))

    so_far = []
    for request in model.asked("bot"):
        assert earlier(request) == so_far
        so_far += [("user", request.user.splitlines()[-1]), ("assistant", answer(request))]
    assert len(so_far) == 12


async def test_a_turn_waits_for_one_that_is_held_and_a_cancelled_one_lets_it_in(maya, model):
    gate = Gate()
    model.script(bot=[Say("Half", gate=gate), "Third."])
    canvas = await maya.create_canvas(BOT)
    first, second, third = [await maya.start(canvas, text, conversation_id="c") for text in "ABC"]
    await gate.reached()

    assert (await maya.get(f"/api/execution/{third}"))["status"] == "queued"
    await maya.post(f"/api/execution/{second}/cancel")
    await maya.post(f"/api/execution/{first}/cancel")

    assert (await maya.watch(third)).last["output"] == "Third."
    assert len(model.asked("bot")) == 2


async def test_turns_keep_their_order_when_the_server_dies(launch, sign_up, model):
    server, gate = launch(), Gate()
    maya = await sign_up(server, quickly=True)
    model.script(bot=[Say("Half", gate=gate), answer])
    canvas = await maya.create_canvas(BOT)
    *_, last = [await maya.start(canvas, text, conversation_id="c") for text in "ABC"]
    await gate.reached()

    server.kill()
    server.start()
    await maya.watch(last)

    assert [text for _, text in earlier(model.asked("bot")[-1])] == ["A", "To A", "B", "To B"]


@pytest.mark.parametrize("summary", ["They keep otters.", Refuse(400)])
async def test_a_long_conversation_is_summarised_to_fit(maya, model, summary):
    model.script({SUMMARIZER: summary}, bot="Ok")
    canvas = await maya.create_canvas(BOT)

    runs = [
        await maya.run(canvas, f"Part {n} is on otters. " + "la " * 3_000, conversation_id="c")
        for n in range(9)
    ]

    sent = json.dumps(model.asked("bot")[-1].body["messages"])
    notices = {it["code"] for run in runs for it in run.of("NODE_NOTICE")}
    assert len(sent) < 60_000
    assert "Part 7 is" in sent
    assert "Part 0 is" in model.asked(SUMMARIZER)[0].user
    if isinstance(summary, str):
        assert (summary in sent, "Part 0 is" in sent, notices) == (True, False, set())
    else:
        assert ("Part 0 is" in sent, notices) == (True, {"no_summary"})


@pytest.mark.parametrize("change", ["DELETE", "PATCH"])
async def test_what_is_erased_or_corrected_does_not_come_back_as_history(maya, model, change):
    model.script(clerk="Ok")
    canvas = await maya.create_canvas(clerk())
    await maya.run(canvas, "I live in Ghent. What time is it?", conversation_id="c", subject="ravi")
    await maya.learned(canvas)
    (fact,) = (await maya.get("/api/memory", pool_id=canvas))["items"]

    body = {"text": "Ravi lives in Bruges."} if change == "PATCH" else {}
    await maya.status_of(change, f"/api/memory/{fact['id']}", **body)
    await maya.run(canvas, "Where do I live?", conversation_id="c")

    sent = json.dumps(model.asked("clerk")[-1].body["messages"])
    assert "Ghent" not in sent
    assert "What time is it?" in str(earlier(model.asked("clerk")[-1]))


async def test_a_follow_up_can_be_about_an_earlier_turns_file(maya, model):
    model.script(bot="Ok")
    canvas = await maya.create_canvas(BOT)
    file = await maya.upload("bill.txt", "The total is 418 euros.")

    await maya.run(canvas, "Here is my bill.", conversation_id="c", attachment_ids=[file])
    await maya.run(canvas, "What is the total?", conversation_id="c")

    assert "418 euros" in model.asked("bot")[-1].user


async def test_runs_are_listed_by_conversation(maya):
    canvas = await maya.create_canvas(graph("start out"))
    for text, name in (("A", "c"), ("Alone", None), ("B", "c")):
        await maya.run(canvas, text, conversation_id=name)

    async def listed(**filters):
        page = await maya.get("/api/execution", canvas_id=canvas, **filters)
        return [(run["input_preview"], run["turn"]) for run in page["items"]]

    assert await listed(conversation_id="c") == [("B", 2), ("A", 1)]
    assert await listed(latest_turns=True) == [("B", 2), ("Alone", None)]


async def test_a_webhooks_deliveries_are_a_conversation_that_no_member_shares(maya, visitor, model):
    model.script(bot="Ok")
    canvas = await maya.create_canvas(BOT)
    await maya.run(canvas, "A member's note.", conversation_id="7")
    config = {"input_template": "{{text}}", "conversation_field": "ticket.id", "wait": True}
    hook = await maya.post(f"/api/canvases/{canvas}/triggers", kind="webhook", **config)

    for text, ticket in (("First", 7), ("Other", 8), ("Second", 7)):
        await visitor.post(
            hook["url"],
            json={"text": text, "ticket": {"id": ticket}},
            headers={"Authorization": f"Bearer {hook['secret']}"},
        )

    second, other, first, _ = (await maya.get("/api/execution", canvas_id=canvas))["items"]
    assert earlier(model.asked("bot")[-1]) == [("user", "First"), ("assistant", "Ok")]
    assert first["subject"] == second["subject"] != other["subject"]
