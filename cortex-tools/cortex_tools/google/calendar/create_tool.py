"""The tool that adds an event."""

from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field

from cortex_core.markdown import link, one_line
from cortex_core.text import listed
from cortex_engine.tools.tool import (
    Arguments,
    BadArguments,
    Call,
    NeedsSetup,
    Proposal,
    Receipt,
    filled_in,
)
from cortex_tools.google.addresses import Addresses, Mailbox, check_allowed
from cortex_tools.google.calendar import client
from cortex_tools.google.calendar.client import Calendar
from cortex_tools.google.calendar.times import (
    Moment,
    Span,
    first_of_series,
    planned,
    recurrence,
    zone_meant,
)
from cortex_tools.google.fields import Line
from cortex_tools.google.phrases import day_name, exact, reference
from cortex_tools.google.tool import GoogleTool
from cortex_tools.json_request import Json
from cortex_tools.repeats import HOW_TO_REPEAT, Repeat, Rule, repeat_in_words


class NewEvent(Arguments):
    title: Line
    start: Moment = Field(
        description="Like 2027-03-12T09:30, in the person's time zone. A date alone is all day."
    )
    end: Moment | None = Field(default=None, description="If all day, the last day.")
    minutes: int | None = Field(default=None, ge=1, le=44_640, description="In place of `end`.")
    attendees: Addresses = []
    location: Line = ""
    description: str = Field(default="", max_length=8_000)
    time_zone: str | None = Field(default=None, description="Like Asia/Kolkata, if not their own.")
    repeat: Repeat | None = Field(default=None, description=HOW_TO_REPEAT)


class CalendarCreate(GoogleTool[NewEvent]):
    """A series begins on its rule's first day from `start` on, and keeps its zone's clock."""

    name = "calendar_create"
    title = "Create an event"
    description = "Put an event on the calendar and invite its guests, once the person approves."
    arguments = NewEvent
    effect = "outside"
    resumable = True
    grant = "calendar"

    async def propose(self, user_id: UUID, arguments: NewEvent) -> Proposal[NewEvent]:
        if need := await self.missing(user_id):
            raise NeedsSetup(need)
        own_zone = await self.profiles.time_zone(user_id)
        zone, span, assumptions = await self._checked(arguments, own_zone)
        if not arguments.time_zone and not span.all_day:
            assumptions.append(f"Times are in your time zone, {zone}.")
        if arguments.attendees:
            assumptions.append("Google sends each guest an invitation.")
        at_home = span.start.astimezone(own_zone)
        is_away = not span.all_day and at_home.utcoffset() != span.start.utcoffset()
        shown = {
            "Title": arguments.title,
            "When": str(span),
            "Repeats": repeat_in_words(arguments.repeat),
            "Time zone": "" if span.all_day else zone.key,
            "Your time": exact(at_home) if is_away else "",
            "Guests": ", ".join(arguments.attendees),
            "Where": arguments.location,
            "Description": arguments.description,
        }
        settled = {**span.as_arguments(), "minutes": None, "time_zone": zone.key}
        return Proposal(
            "Create this event?",
            arguments.model_copy(update=settled),
            filled_in(shown),
            assumptions,
        )

    async def perform(self, call: Call, arguments: NewEvent) -> Receipt:
        async with client.in_doubt_after(call, "created"):
            own_zone = await self.profiles.time_zone(call.user_id)
            zone, span, _ = await self._checked(arguments, own_zone)
            async with self.account(call.user_id) as account:
                event = await Calendar(account, zone).create_once(call, _body(arguments, span))
        repeats = f", repeating {repeat_in_words(arguments.repeat)}" if arguments.repeat else ""
        guests = f", and invited {listed(arguments.attendees)}" if arguments.attendees else ""
        since = "; it has been deleted since" if event.is_cancelled else ""
        facts = [
            link("Open in Google Calendar", event.url) if event.url else "",
            one_line(event.location),
            reference("event", event.json["id"]),
        ]
        return Receipt(
            summary=f"Created “{event.title}” for {event.span}{repeats}{guests}{since}.",
            details=" · ".join(filter(None, facts)),
            links=event.links,
            data=event.data(),
        )

    async def _checked(
        self, event: NewEvent, own_zone: ZoneInfo
    ) -> tuple[ZoneInfo, Span, list[str]]:
        # An invitation is mail too, and carries the description with it.
        check_allowed(self.settings, event.attendees)
        if not event.title:
            raise BadArguments("The event needs a title.")
        zone = zone_meant(event.time_zone, own_zone)
        span, assumptions = planned(event.start, event.end, event.minutes, zone)
        if event.repeat:
            first = await first_of_series(span, Rule.read(event.repeat))
            if first != span:
                assumptions.append(
                    f"It begins on {day_name(first.start)}, the first day that fits."
                )
            span = first
        return zone, span, assumptions


def _body(event: NewEvent, span: Span) -> Json:
    guests = [
        {"email": guest.address} | ({"displayName": guest.name} if guest.name else {})
        for guest in map(Mailbox.read, event.attendees)
    ]
    optional = {"attendees": guests, "location": event.location, "description": event.description}
    if event.repeat:
        optional["recurrence"] = recurrence(span, Rule.read(event.repeat))
    given = {name: value for name, value in optional.items() if value}
    return {"summary": event.title, **span.for_google(), **given}
