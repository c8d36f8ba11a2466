"""The tool that adds an event."""

from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field

from cortex_core.errors import InvalidRequest
from cortex_core.markdown import link, one_line
from cortex_core.text import listed
from cortex_core.zones import zone_named
from cortex_engine.tools.tool import (
    Arguments,
    BadArguments,
    Call,
    NeedsSetup,
    Proposal,
    Receipt,
    ToolError,
    filled_in,
)
from cortex_tools.google.addresses import Addresses, Mailbox, check_allowed
from cortex_tools.google.calendar import client
from cortex_tools.google.calendar.client import Calendar
from cortex_tools.google.calendar.times import Moment, Span, planned
from cortex_tools.google.fields import Line
from cortex_tools.google.phrases import exact, reference
from cortex_tools.google.tool import GoogleTool
from cortex_tools.json_request import Json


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


class CalendarCreate(GoogleTool[NewEvent]):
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
        zone, span, assumptions = self._checked(arguments, own_zone)
        if not arguments.time_zone and not span.all_day:
            assumptions.append(f"Times are in your time zone, {zone}.")
        if arguments.attendees:
            assumptions.append("Google sends each guest an invitation.")
        at_home = span.start.astimezone(own_zone)
        is_away = not span.all_day and at_home.utcoffset() != span.start.utcoffset()
        shown = {
            "Title": arguments.title,
            "When": str(span),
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
        try:
            own_zone = await self.profiles.time_zone(call.user_id)
            zone, span, _ = self._checked(arguments, own_zone)
            async with self.account(call.user_id) as account:
                event = await Calendar(account, zone).create_once(call, _body(arguments, span))
        except (ToolError, BadArguments) as error:
            if call.notes:
                raise client.unknown(str(error)) from None
            raise
        guests = f", and invited {listed(arguments.attendees)}" if arguments.attendees else ""
        since = "; it has been deleted since" if event.is_cancelled else ""
        facts = [
            link("Open in Google Calendar", event.url) if event.url else "",
            one_line(event.location),
            reference("event", event.json["id"]),
        ]
        return Receipt(
            summary=f"Created “{event.title}” for {event.span}{guests}{since}.",
            details=" · ".join(filter(None, facts)),
            links=event.links,
            data=event.data(),
        )

    def _checked(self, event: NewEvent, own_zone: ZoneInfo) -> tuple[ZoneInfo, Span, list[str]]:
        # An invitation is mail too, and carries the description with it.
        check_allowed(self.settings, event.attendees)
        if not event.title:
            raise BadArguments("The event needs a title.")
        try:
            zone = ZoneInfo(zone_named(event.time_zone)) if event.time_zone else own_zone
        except InvalidRequest as error:
            raise BadArguments(str(error)) from None
        return zone, *planned(event.start, event.end, event.minutes, zone)


def _body(event: NewEvent, span: Span) -> Json:
    guests = [
        {"email": guest.address} | ({"displayName": guest.name} if guest.name else {})
        for guest in map(Mailbox.read, event.attendees)
    ]
    optional = {"attendees": guests, "location": event.location, "description": event.description}
    given = {name: value for name, value in optional.items() if value}
    return {"summary": event.title, **span.for_google(), **given}
