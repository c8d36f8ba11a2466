"""Repeating, moving and cancelling events."""

import pytest

from cortex_engine.tools.tool import OutcomeUnknown, ToolError
from cortex_testing.google import Fault

RAHUL = [{"email": "rahul@example.com", "displayName": "Rahul Rao"}]


def review(account, day="2127-03-12", **more):
    start, end = f"{day}T15:00:00+00:00", f"{day}T15:45:00+00:00"
    return account.calendar.add("Review", start, end, attendees=RAHUL, **more)


async def approved(tools, name, **arguments):
    proposal = await tools.propose(name, **arguments)
    shown = {field.label: field.value for field in proposal.fields}
    return shown, await tools(name, **proposal.arguments.model_dump())


async def test_a_series_keeps_its_clock_and_is_cancelled_singly_or_whole(tools, account):
    shown, _ = await approved(
        tools,
        "calendar_create",
        title="Choir",
        start="2127-03-24T19:00",
        time_zone="London",
        repeat="FREQ=WEEKLY;BYDAY=WE;UNTIL=21270409",
    )

    async def starts():
        listed = await tools("calendar_list", start="2127-03-01", end="2127-05-01")
        return [event["start"][5:16] for event in listed.data["events"]]

    assert shown["Repeats"] == "every Wednesday until 2127-04-09"
    assert await starts() == ["03-26T19:00", "04-02T18:00", "04-09T18:00"]  # In UTC.
    await approved(tools, "calendar_cancel", event="choir", current_start="2127-04-02")
    assert await starts() == ["03-26T19:00", "04-09T18:00"]
    shown, _ = await approved(tools, "calendar_cancel", current_start="2127-04-09", series=True)
    assert "whole series" in shown["Repeats"]
    assert await starts() == []


async def test_a_move_shows_from_when_to_when_and_keeps_what_was_not_named(tools, account):
    event = review(account)
    which = {"event": "rahul", "current_start": "2127-03-12"}

    shown, receipt = await approved(
        tools, "calendar_move", **which, start="16:00", time_zone="Europe/Paris", minutes=30
    )
    later, _ = await approved(tools, "calendar_move", **which, start="2127-03-14")

    assert (shown["Event"], shown["From"]) == ("Review", "Wed 2127-03-12 15:00 +00:00 to 15:45")
    assert shown["To"] == "Wed 2127-03-12 16:00 +01:00 to 16:30"
    assert f"It was {shown['From']}, and is now {shown['To']}" in receipt.summary
    assert later["To"] == "Fri 2127-03-14 15:00 +00:00 to 15:30"
    assert account.calendar.events[event["id"]]["start"]["dateTime"] == "2127-03-14T15:00:00+00:00"
    assert account.calendar.told == ["rahul@example.com"] * 2


async def test_only_the_event_that_was_approved_is_changed(tools, account):
    event = review(account)
    theirs = review(account, "2127-03-13", organizer={"email": "rahul@example.com"})
    account.calendar.add("Review of costs", "2127-03-12", "2127-03-13")
    proposal = await tools.propose("calendar_cancel", event="Review", current_start="2127-03-12")
    event["start"] = {"dateTime": "2127-03-12T14:00:00+00:00"}

    with pytest.raises(ToolError, match=r"is now “Review” on .* 14:00"):
        await tools("calendar_cancel", **proposal.arguments.model_dump())
    with pytest.raises(ToolError, match="Say which one"):
        await tools.propose("calendar_cancel", current_start="2127-03-12")
    with pytest.raises(ToolError, match="No event in the next 60 days"):
        await tools.propose("calendar_cancel", event="dentist")
    with pytest.raises(ToolError, match="only they can move it"):
        await tools.propose("calendar_move", event_id=theirs["id"], start="09:00")
    assert account.count("events.delete") == account.count("events.patch") == 0


async def test_guests_are_told_once_however_often_a_change_is_tried(tools, account):
    for name, method, more in [
        ("calendar_move", "events.patch", {"start": "16:00"}),
        ("calendar_cancel", "events.delete", {}),
    ]:
        for fault in (Fault(503, done=True), Fault("cut", done=True), Fault(503)):
            account.calendar.told.clear()
            account.fail(method, fault)
            given, ledger = {"event_id": review(account)["id"], **more}, tools.ledger()

            receipts = [await tools(name, ledger, **given) for _ in range(2)]

            assert receipts[0] == receipts[1]
            assert account.calendar.told == ["rahul@example.com"]

        given = {"event_id": review(account)["id"], **more}
        account.fail(method, Fault(412), Fault(503), Fault(503))
        with pytest.raises(ToolError, match="just been changed"):
            await tools(name, **given)
        with pytest.raises(OutcomeUnknown):
            await tools(name, **given)
