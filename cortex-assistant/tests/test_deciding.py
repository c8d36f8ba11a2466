"""Deciding a pending action in words, and with buttons."""

import asyncio

import pytest

from cortex_testing.model import Refuse

MAIL = 'Email noor@example.com with subject "Oven": It is fixed.'


@pytest.fixture
async def account(maya, google, hears):
    hears(MAIL, "mail send", to="noor@example.com", subject="Oven", text="It is fixed.")
    return await google.connect(maya)


async def test_a_no_sends_nothing_and_remembers_nothing(maya, account):
    await maya.chat(MAIL)

    assert (await maya.chat("nahhh"))["reply"] == "Cancelled. Nothing was sent."
    assert not account.mail.sent
    assert await maya.remembered() == []


async def test_an_edit_asks_again_and_the_old_draft_can_no_longer_be_approved(maya, account, hears):
    await maya.http.put("/v1/agent/profile/Dana's email", json={"value": "dana@example.com"})
    (old,) = (await maya.chat(MAIL))["approvals"]

    (new,) = (await maya.chat(hears("yes but to Dana", "decision change", to="Dana")))["approvals"]
    await maya.get(f"/api/approvals/{new['id']}")
    by_button = await maya.status_of("POST", f"/api/approvals/{old['id']}", decision="approve")
    in_a_stale_tab = await maya.chat("confirm", seen=[old["id"]])
    assert not account.mail.sent
    await maya.chat("confirm", seen=[new["id"]])

    assert by_button == 409
    assert "dana@example.com" in in_a_stale_tab["reply"]
    assert [mail["To"] for mail in account.mail.sent] == ["Dana <dana@example.com>"]


async def test_an_event_is_moved_and_keeps_its_length(maya, account, hears):
    when = "2027-03-12 at 3pm London time for 20 minutes"
    request = hears(f"The vet, {when}", "calendar book", title="vet", when=when)
    await maya.chat(request, time_zone="America/Denver")

    await maya.chat(hears("can we do 4 instead", "decision change", when="4"))
    await maya.chat(hears("a day later, even", "decision change", when="a day later"))
    await maya.chat(hears("bram@example.com too", "decision change", invite="bram@example.com"))
    assert not account.calendar.events
    await maya.chat("yehhhh")

    (event,) = account.calendar.events.values()
    times = event["start"]["dateTime"], event["end"]["dateTime"]
    assert times == ("2027-03-13T16:00:00+00:00", "2027-03-13T16:20:00+00:00")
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


async def test_a_models_yes_counts_only_for_a_short_reply_without_a_doubt(maya, account, hears):
    await maya.chat(MAIL)

    await maya.chat(hears("ok, if you think so?", "decision approve"))
    await maya.chat(hears("fine by me " * 4, "decision approve"))
    await maya.chat(hears("hm, right", "decision no such choice"))
    assert not account.mail.sent
    await maya.chat(hears("vale, envíalo", "decision approve"))

    assert len(account.mail.sent) == 1


async def test_a_draft_is_edited_many_times_and_what_is_shown_is_sent(maya, account, model, hears):
    await maya.chat(MAIL)
    model.assistant.mail_text = "It is fixed. I am out on Friday."

    added = await maya.chat(hears("add that I'm out on Friday", "decision reword"))
    await maya.chat("My wording is always clumsy.")
    invented = await maya.chat(hears("and to her", "decision change", also_to="eve@example.com"))
    model.assistant.failure = Refuse(401, "invalid_api_key")
    unread = await maya.chat("make it shorter")
    model.assistant.failure = None
    await maya.chat(hears("new text: Hi Noor. It works.", "decision change", text="[quote]"))
    asked = await maya.chat(hears("cc Bob", "decision change", cc="Bob"))
    shown = await maya.chat("bob@example.com")
    await maya.chat("confirm")

    assert "out on Friday" in added["approvals"][0]["arguments"]["body"]
    for refused in (invented, unread):
        assert refused["reply"].startswith("Nothing was changed.")
        assert refused["approvals"][0]["id"] == added["approvals"][0]["id"]
    assert "no address for “Bob”" in asked["reply"]
    assert shown["approvals"][0]["arguments"]["body"] == "Hi Noor. It works."
    (mail,) = account.mail.sent
    assert (mail["To"], mail["Cc"]) == ("noor@example.com", "bob@example.com")
    assert mail.get_content().strip() == "Hi Noor. It works."
    assert not [case for _, case in model.memory.asked if "Friday" in case or "clumsy" in case]


async def test_a_yes_after_another_topic_approves_nothing(maya, account):
    await maya.chat(MAIL)
    await maya.chat("List my tasks")

    await maya.chat("yes")
    shown_again = await maya.chat("confirm")
    assert not account.mail.sent
    await maya.chat("confirm")

    assert "It is fixed." in shown_again["reply"]
    assert len(account.mail.sent) == 1


async def test_one_yes_does_not_approve_two_actions(maya, account, model, hears):
    parts = [hears(f"{it} at 9", "calendar book", title=it, when="9") for it in ("vet", "dentist")]
    await maya.chat(model.assistant.hears_several(*parts))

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
