from pydantic import Field

from cortex_assistant.google.calendar import Calendar, Event
from cortex_assistant.google.times import DAY, Day, Span, day_meant
from cortex_assistant.google.tool import GoogleTool
from cortex_assistant.google.wording import reference, tally
from cortex_core.markdown import link, one_line
from cortex_core.text import listed
from cortex_engine.tools.tool import Arguments, BadArguments, Call, Receipt

MOST_DAYS = 366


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
        zone = await self.kit.profiles.time_zone(call.user_id)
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
