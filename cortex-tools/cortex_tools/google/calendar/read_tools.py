"""The tools that list and open events."""

import asyncio
import re

from pydantic import Field

from cortex_core.files.html import read_html
from cortex_core.markdown import link, one_line, quoted
from cortex_core.text import listed
from cortex_engine.tools.tool import Arguments, BadArguments, Call, Receipt, ToolError
from cortex_tools.google.calendar.client import Calendar, Event
from cortex_tools.google.calendar.times import DAY, Day, Span, day_meant
from cortex_tools.google.fields import Id
from cortex_tools.google.phrases import reference, tally
from cortex_tools.google.tool import GoogleTool
from cortex_tools.untrusted.filter import filtered

MOST_DAYS = 366
MAX_DESCRIPTION = 4_000
TAG = re.compile(r"</[a-z]+>|<br\s*/?>|<(p|div|span)[ >]", re.I)  # Descriptions may be either.


class Days(Arguments):
    start: Day = Field(default="today", description="Like 2027-03-12, or today or tomorrow.")
    end: Day | None = Field(default=None, description="The last day. By default, `start`.")


class CalendarList(GoogleTool[Days]):
    name = "calendar_list"
    title = "List events"
    description = "List the calendar's events for a day or a range of days."
    arguments = Days
    grant = "calendar"

    async def perform(self, call: Call, arguments: Days) -> Receipt:
        zone = await self.profiles.time_zone(call.user_id)
        first = day_meant(arguments.start, zone)
        last = day_meant(arguments.end, zone) if arguments.end else first
        if last - first >= MOST_DAYS * DAY:
            raise BadArguments(f"Ask for {MOST_DAYS} days at most.")
        days = Span.of_days(first, last, zone)
        async with self.account(call.user_id) as account:
            events, more = await Calendar(account, zone).during(days)
        where = f"{'on' if first == last else 'from'} {days.days()} ({zone})"
        return Receipt(
            summary=tally(len(events), "event", where, more),
            details="\n".join(map(_line, events)),
            data={"events": [event.data() for event in events], "time_zone": zone.key},
        )


def _line(event: Event) -> str:
    facts = [
        event.span.brief(),
        f"**{link(event.title, event.url)}**",
        one_line(event.location),
        one_line(f"with {listed(event.attendees, 4)}") if event.attendees else "",
        "declined" if event.is_declined else "",
        reference("event", event.json["id"]),
    ]
    return f"- {' · '.join(filter(None, facts))}"


class Which(Arguments):
    event_id: Id


class CalendarGet(GoogleTool[Which]):
    name = "calendar_get"
    title = "Get an event"
    description = "Get an event's guests, place and description, by the id that calendar_list gave."
    arguments = Which
    grant = "calendar"

    async def perform(self, call: Call, arguments: Which) -> Receipt:
        zone = await self.profiles.time_zone(call.user_id)
        async with self.account(call.user_id) as account:
            event = await Calendar(account, zone).event(arguments.event_id)
        if event.is_cancelled:
            raise ToolError("That event has been cancelled.")
        description = await _readable(event.json.get("description") or "")
        meeting = event.json.get("hangoutLink")
        blocks = [
            f"Where: {one_line(event.location)}" if event.location else "",
            f"Guests: {one_line(', '.join(event.attendees))}" if event.attendees else "",
            "You have declined it." if event.is_declined else "",
            link("Join the call", meeting) if meeting else "",
            quoted(description),
        ]
        return Receipt(
            summary=f"“{event.title}” is on {event.span}.",
            details="\n\n".join(filter(None, blocks)),
            links=event.links,
            data={**event.data(), "description": description},
        )


async def _readable(text: str) -> str:
    if TAG.search(text):
        text = await read_html(f'<div style="white-space: pre-line">{text}</div>')
    return await asyncio.to_thread(filtered, text, MAX_DESCRIPTION)
