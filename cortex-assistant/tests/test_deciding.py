"""Deciding a pending action in words, and with buttons."""

import asyncio
import json

import pytest

from cortex_assistant.pending.decision import INSTRUCTIONS

MAIL = 'Email noor@example.com with subject "Oven": It is fixed.'


@pytest.fixture
async def account(maya, google):
    return await google.connect(maya)


def heard(decision, confidence, **changes):
    return json.dumps(
        {"decision": decision, "confidence": confidence, "arguments": json.dumps(changes)}
    )


async def test_a_no_sends_nothing_and_remembers_nothing(maya, account):
    await maya.chat(MAIL)

    assert (await maya.chat("nahhh"))["reply"] == "Cancelled. Nothing was sent."
    assert not account.mail.sent
    assert await maya.remembered() == []


async def test_an_edit_asks_again_and_the_old_draft_can_no_longer_be_approved(maya, account):
    await maya.http.put("/v1/agent/profile/Dana's email", json={"value": "dana@example.com"})
    (old,) = (await maya.chat(MAIL))["approvals"]

    (new,) = (await maya.chat("yes but to Dana"))["approvals"]
    await maya.get(f"/api/approvals/{new['id']}")
    by_button = await maya.status_of("POST", f"/api/approvals/{old['id']}", decision="approve")
    in_a_stale_tab = await maya.chat("confirm", seen=[old["id"]])
    assert not account.mail.sent
    await maya.chat("confirm", seen=[new["id"]])

    assert by_button == 409
    assert "dana@example.com" in in_a_stale_tab["reply"]
    assert [mail["To"] for mail in account.mail.sent] == ["Dana <dana@example.com>"]


async def test_an_event_is_moved_and_keeps_its_length(maya, account):
    await maya.chat("Book the vet on 2027-03-12 at 9 am for 20 minutes", time_zone="America/Denver")

    await maya.chat("make it 3 pm")
    await maya.chat("actually March 15 instead")
    await maya.chat("invite bram@example.com too")
    assert not account.calendar.events
    await maya.chat("yehhhh")

    (event,) = account.calendar.events.values()
    times = event["start"]["dateTime"], event["end"]["dateTime"]
    assert times == ("2027-03-15T15:00:00-06:00", "2027-03-15T15:20:00-06:00")
    assert [guest["email"] for guest in event["attendees"]] == ["bram@example.com"]


async def test_two_tabs_that_confirm_at_once_send_once_and_are_told_once(maya, account):
    await maya.chat(MAIL)

    await asyncio.gather(maya.chat("confirm"), maya.chat("confirm"))

    assert len(account.mail.sent) == 1
    assert sum("Sent “Oven”" in turn["reply"] for turn in await maya.turns()) == 1


async def test_a_button_pressed_elsewhere_is_told_in_the_thread(maya, account):
    asked = await maya.chat(MAIL)

    await maya.decide(asked["approvals"][0], arguments={"subject": "The oven"})
    await maya.until_status(asked["execution_id"], "completed")

    first, second = await maya.turns()
    assert [step["status"] for step in first["steps"]] == ["completed"]
    assert first["approvals"][0]["status"] == "approved"
    assert (second["text"], second["open"]) == (None, False)
    assert second["reply"].startswith("Sent “The oven”")


@pytest.mark.parametrize(
    ("text", "answer", "sent"),
    [
        ("vale, envíalo", heard("approve", 0.9), 1),
        ("vale, envíalo", heard("approve", 0.72), 0),
        ("vale, envíalo", "not JSON at all", 0),
        ("ok, if you think so?", heard("approve", 1), 0),
    ],
)
async def test_a_model_approves_only_when_it_is_sure(maya, account, model, text, answer, sent):
    model.script({INSTRUCTIONS: answer})
    await maya.chat(MAIL)

    reply = await maya.chat(text)

    assert (len(account.mail.sent), len(reply["approvals"])) == (sent, 1 - sent)


async def test_a_model_can_reword_the_draft_but_not_break_it(maya, account, model):
    answers = [heard("edit", 0.9, body="Fixed!"), heard("edit", 0.9, to=["not an address"])]
    model.script({INSTRUCTIONS: answers})
    await maya.chat(MAIL)

    shorter = await maya.chat("make it shorter")
    broken = await maya.chat("make it go elsewhere")

    assert shorter["approvals"][0]["arguments"]["body"] == "Fixed!"
    assert broken["reply"].startswith("Nothing was changed.")
    assert broken["approvals"][0]["id"] == shorter["approvals"][0]["id"]


async def test_a_yes_after_another_topic_approves_nothing(maya, account):
    await maya.chat(MAIL)
    await maya.chat("What are my open tasks?")

    await maya.chat("yes")
    shown_again = await maya.chat("confirm")
    assert not account.mail.sent
    await maya.chat("confirm")

    assert "It is fixed." in shown_again["reply"]
    assert len(account.mail.sent) == 1


async def test_one_yes_does_not_approve_two_actions(maya, account):
    await maya.chat("Book the vet tomorrow at 9 am, then book the dentist tomorrow at 11 am")

    assert len((await maya.chat("yes"))["approvals"]) == 2
    await maya.chat("confirm both")

    assert sorted(event["summary"] for event in account.calendar.events.values()) == [
        "Dentist",
        "Vet",
    ]


async def test_a_yes_approves_no_draft_that_the_thread_had_not_shown(maya, account):
    asked = await maya.chat(MAIL)
    await maya.decide(asked["approvals"][0], "revise", arguments={"to": ["dana@example.com"]})
    await maya.until_status(asked["execution_id"], "waiting")

    shown = await maya.chat("confirm")

    assert "dana@example.com" in shown["reply"]
    assert not account.mail.sent


async def test_another_request_is_done_while_an_action_waits_and_a_stop_is_told(
    maya, account, model
):
    model.memory.stated = "The user likes tea."
    asked = await maya.chat(MAIL)

    await maya.chat("Remember that I like tea")
    await maya.post(f"/api/execution/{asked['execution_id']}/cancel")

    assert await maya.remembered() == ["The user likes tea."]
    assert (await maya.turns())[-1]["reply"] == "Nothing was sent.\n\nThe run was stopped."
