"""The tools that move and cancel an event."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date, datetime
from uuid import UUID

from pydantic import Field

from cortex_core.markdown import link
from cortex_core.text import listed
from cortex_core.words import terms
from cortex_engine.tools.tool import (
    Args,
    Arguments,
    BadArguments,
    Call,
    Proposal,
    Receipt,
    ToolError,
    filled_in,
)
from cortex_tools.google.account.requests import Absent
from cortex_tools.google.calendar import client
from cortex_tools.google.calendar.client import Calendar, Event
from cortex_tools.google.calendar.times import (
    DAY,
    Moment,
    MomentOrTime,
    Span,
    moved,
    zone_meant,
)
from cortex_tools.google.fields import Id, Line
from cortex_tools.google.phrases import reference
from cortex_tools.google.tool import GoogleTool

DAYS_AHEAD = 60
ONLY_THIS = "It repeats, and only this one is {}."


class WhichEvent(Arguments):
    """Any of these, and all that are given must fit. The approval settles all three."""

    event_id: Id | None = Field(None, description="As calendar_list gave it.")
    event: Line = Field("", description="Words from its title, or a guest's name.")
    current_start: Moment | None = Field(
        None, description="Its present day, or day and time, in the person's time zone."
    )


class Move(WhichEvent):
    start: MomentOrTime = Field(
        title="New start",
        description="Like 2027-03-12T09:30. A date alone keeps its time, and 09:30 keeps its day.",
    )
    end: Moment | None = Field(None, description="Left out, it keeps its length.")
    minutes: int | None = Field(None, ge=1, le=44_640, description="In place of `end`.")
    time_zone: str | None = Field(None, description="Of the new time, like Europe/London.")


class Cancellation(WhichEvent):
    series: bool = Field(False, description="If it repeats, cancel all of them and not just one.")


class EventTool(GoogleTool[Args]):
    effect = "outside"
    resumable = True
    grant = "calendar"

    @asynccontextmanager
    async def calendar(self, user_id: UUID) -> AsyncIterator[Calendar]:
        zone = await self.profiles.time_zone(user_id)
        async with self.account(user_id) as account:
            yield Calendar(account, zone)


class CalendarMove(EventTool[Move]):
    name = "calendar_move"
    title = "Move an event"
    description = "Move an event to another time and tell its guests, once the person approves."
    arguments = Move

    async def propose(self, user_id: UUID, arguments: Move) -> Proposal[Move]:
        async with self.calendar(user_id) as calendar:
            event = await _meant(calendar, arguments)
        span, assumptions = _destination(event, arguments)
        if event.series_id:
            assumptions.append(ONLY_THIS.format("moved"))
        if event.has_guests:
            assumptions.append("Google tells each guest.")
        is_away = not span.all_day and str(span.within(event.zone)) != str(span)
        shown = {
            "Event": event.title,
            "From": str(event.span),
            "To": str(span),
            "Time zone": "" if span.all_day else str(span.start.tzinfo),
            "Your time": str(span.within(event.zone)) if is_away else "",
            "Guests": ", ".join(event.attendees),
        }
        settled = {**_pinned(event), **span.as_arguments(), "minutes": None}
        if not span.all_day:  # A length, so that a revised start takes the end along.
            settled |= {"end": None, "minutes": span.minutes, "time_zone": str(span.start.tzinfo)}
        return Proposal(
            "Move this event?", arguments.model_copy(update=settled), filled_in(shown), assumptions
        )

    async def perform(self, call: Call, arguments: Move) -> Receipt:
        async with client.in_doubt_after(call, "moved"), self.calendar(call.user_id) as calendar:
            event = await _as_approved(calendar, call, arguments)
            span, _ = _destination(event, arguments)
            now = await calendar.move_once(call, event, span)
        told = f", and told {listed(event.attendees)}" if event.has_guests else ""
        facts = [link("Open in Google Calendar", now.url) if now.url else ""]
        return Receipt(
            summary=f"Moved “{event.title}”. It was {event.span}, and is now {span}{told}.",
            details=" · ".join(filter(None, [*facts, reference("event", event.json["id"])])),
            links=now.links,
            data={**now.data(), "was": event.span.as_arguments()},
        )


class CalendarCancel(EventTool[Cancellation]):
    name = "calendar_cancel"
    title = "Cancel an event"
    description = "Take an event off the calendar and tell its guests, once the person approves."
    arguments = Cancellation

    async def propose(self, user_id: UUID, arguments: Cancellation) -> Proposal[Cancellation]:
        async with self.calendar(user_id) as calendar:
            event = await _meant(calendar, arguments)
        is_series = _is_series(event, arguments)
        assumptions = [ONLY_THIS.format("cancelled")] if event.series_id and not is_series else []
        if not event.is_own:
            assumptions.append("Someone else organises it, so it only leaves your calendar.")
        elif event.has_guests:
            assumptions.append("Google tells each guest.")
        shown = {
            "Event": event.title,
            "When": str(event.span),
            "Repeats": "The whole series is cancelled, past events too" if is_series else "",
            "Guests": ", ".join(event.attendees),
        }
        settled = arguments.model_copy(update=_pinned(event))
        return Proposal("Take this event off the calendar?", settled, filled_in(shown), assumptions)

    async def perform(self, call: Call, arguments: Cancellation) -> Receipt:
        user_id = call.user_id
        async with client.in_doubt_after(call, "cancelled"), self.calendar(user_id) as calendar:
            event = await _as_approved(calendar, call, arguments)
            is_series = _is_series(event, arguments)
            await calendar.cancel_once(call, event, is_series)
        what = f"every “{event.title}”" if is_series else f"“{event.title}” on {event.span}"
        told = f", and told {listed(event.attendees)}" if event.has_guests else ""
        return Receipt(
            summary=f"Cancelled {what}{told}."
            if event.is_own
            else f"Took {what} off your calendar.",
            data={**event.data(), "series": is_series},
        )


def _is_series(event: Event, arguments: Cancellation) -> bool:
    return event.is_whole_series or (arguments.series and event.series_id is not None)


def _destination(event: Event, move: Move) -> tuple[Span, list[str]]:
    if event.is_whole_series:
        raise ToolError("A whole series cannot be moved. Name one of its events, by its day.")
    if not (event.is_own or event.json.get("guestsCanModify")):
        raise ToolError(f"Someone else organises “{event.title}”, and only they can move it.")
    zone = zone_meant(move.time_zone, event.zone)
    span, assumptions = moved(event.span, move.start, move.end, move.minutes, zone)
    if span.same_as(event.span):
        raise ToolError(f"“{event.title}” is already on {event.span}.")
    return span, assumptions


def _pinned(event: Event) -> dict[str, object]:
    start = event.span.as_arguments()["start"]
    return {"event_id": event.json["id"], "event": event.title, "current_start": start}


async def _as_approved(calendar: Calendar, call: Call, which: WhichEvent) -> Event:
    """After a crash, the event as it was before the attempt."""
    if "event" in call.notes:
        return Event(call.notes["event"], calendar.zone)
    return await _meant(calendar, which)


async def _meant(calendar: Calendar, which: WhichEvent) -> Event:
    if which.event_id:
        return await _by_id(calendar, which.event_id, which)
    if not (which.event or which.current_start):
        raise BadArguments("Say which event: give its id, words from its title, or its start.")
    now = datetime.now(calendar.zone)
    if which.current_start:
        day = date.fromisoformat(which.current_start[:10])
        days, where = Span.of_days(day - DAY, day + DAY, calendar.zone), f"on {day}"
    else:
        days, where = Span(now, now + DAYS_AHEAD * DAY), f"in the next {DAYS_AHEAD} days"
    events, more = await calendar.during(days)
    fitting = [it for it in events if _is_named(it, which.event) and _starts(it, which)]
    fitting = [it for it in fitting if it.title.casefold() == which.event.casefold()] or fitting
    if not fitting:
        among = f" of your first {len(events)}" if more else ""
        raise ToolError(f"No event{among} {where} matches that, so nothing was changed.")
    if len({it.series_id or it.json["id"] for it in fitting}) > 1:
        names = listed([f"“{it.title}” ({it.span.brief()})" for it in fitting], 5)
        raise ToolError(f"That matches {names}. Say which one; nothing was changed.")
    return fitting[0]


async def _by_id(calendar: Calendar, event_id: str, which: WhichEvent) -> Event:
    try:
        event = await calendar.event(event_id)
    except Absent:
        raise ToolError("That event is not on your calendar, so nothing was changed.") from None
    if event.is_cancelled:
        raise ToolError("That event has already been cancelled, so nothing was changed.")
    if not (_is_named(event, which.event) and _starts(event, which)):
        raise ToolError(
            f"That does not fit the event, which is now “{event.title}” on {event.span}. "
            "Nothing was changed."
        )
    return event


def _is_named(event: Event, words: str) -> bool:
    wanted = terms(words)
    known = terms(" ".join([event.title, *event.attendees]))
    return words.casefold() in ("", event.title.casefold()) or bool(wanted and wanted <= known)


def _starts(event: Event, which: WhichEvent) -> bool:
    return which.current_start is None or event.span.starts_at(which.current_start)
