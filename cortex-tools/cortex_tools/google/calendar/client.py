"""Google Calendar's endpoints, for the person's primary calendar."""

import asyncio
from dataclasses import dataclass
from urllib.parse import quote
from zoneinfo import ZoneInfo

from cortex_engine.tools.tool import Call, Link, OutcomeUnknown, ToolError
from cortex_tools.google.account.requests import Absent, Account, Duplicate, InDoubt, Service
from cortex_tools.google.addresses import Mailbox
from cortex_tools.google.calendar.times import Span
from cortex_tools.google.gmail.thread_list import MOST_PEOPLE, named
from cortex_tools.json_request import Json, Query
from cortex_tools.untrusted.filter import filtered_line

CALENDAR = Service(
    "Google Calendar", "https://www.googleapis.com/calendar/v3/calendars/primary/events"
)
MOST_EVENTS = 100
MOST_ATTEMPTS = 2
PAUSES = (0, 1.0)  # Before each look for an event that may have been made.


@dataclass(frozen=True)
class Event:
    json: Json
    zone: ZoneInfo

    @property
    def title(self) -> str:
        return filtered_line(self.json.get("summary") or "") or "(no title)"

    @property
    def span(self) -> Span:
        return Span.of_event(self.json, self.zone)

    @property
    def location(self) -> str:
        return filtered_line(self.json.get("location") or "")

    @property
    def url(self) -> str:
        return self.json.get("htmlLink") or ""

    @property
    def links(self) -> list[Link]:
        return [Link(title=self.title, url=self.url)] if self.url else []

    @property
    def attendees(self) -> list[str]:
        return [
            named(Mailbox(guest.get("displayName") or "", guest.get("email") or ""))
            for guest in (self.json.get("attendees") or [])[:MOST_PEOPLE]
        ]

    @property
    def is_cancelled(self) -> bool:
        return self.json.get("status") == "cancelled"

    @property
    def is_declined(self) -> bool:
        guests = self.json.get("attendees") or ()
        return any(it.get("self") and it.get("responseStatus") == "declined" for it in guests)

    def data(self) -> Json:
        return {
            "id": self.json["id"],
            "title": self.title,
            **self.span.as_arguments(),
            "all_day": self.span.all_day,
            "location": self.location,
            "attendees": self.attendees,
            "url": self.url,
        }


def unknown(cause: str) -> OutcomeUnknown:
    return OutcomeUnknown(
        f"It is unknown whether the event was created. {cause} Look in your calendar before you "
        "create it again."
    )


@dataclass(frozen=True)
class Calendar:
    account: Account
    zone: ZoneInfo

    async def during(self, days: Span) -> tuple[list[Event], bool]:
        query: Query = {
            "singleEvents": "true",
            "orderBy": "startTime",
            "timeMin": days.start.isoformat(),
            "timeMax": days.end.isoformat(),
            "timeZone": self.zone.key,
            "maxResults": MOST_EVENTS,
        }
        found, more = await self.account.collect(CALENDAR, "", query, "items", MOST_EVENTS)
        events = [Event(it, self.zone) for it in found if it.get("eventType") != "workingLocation"]
        # Google places all-day events by the calendar's zone, which need not be the person's.
        events = [it for it in events if not it.is_cancelled and it.span.touches(days)]
        return sorted(events, key=lambda event: event.span.start.timestamp()), more

    async def event(self, event_id: str) -> Event:
        return Event(await self.account.get(CALENDAR, f"/{quote(event_id, safe='')}"), self.zone)

    async def create_once(self, call: Call, body: Json) -> Event:
        """The event's id is the call's key, so an earlier attempt's event can be looked up."""
        body = {**body, "id": call.key.hex}
        query = {"sendUpdates": "all" if body.get("attendees") else "none"}
        attempts: int = call.notes.get("attempts", 0)
        while True:
            is_in_doubt = attempts > 0
            try:
                if is_in_doubt and (made := await self._made(call.key.hex)):
                    return Event({**body, **made.json}, self.zone)
                if attempts >= MOST_ATTEMPTS:
                    raise unknown("Google Calendar did not confirm it.")
                attempts += 1
                await call.note({"attempts": attempts})
                answer = await self.account.post(CALENDAR, "", body, query)
                return Event({**body, **answer}, self.zone)
            except (InDoubt, Duplicate):
                continue
            except ToolError as error:
                if is_in_doubt:
                    raise unknown(str(error)) from None
                raise

    async def _made(self, event_id: str) -> Event | None:
        for pause in PAUSES:
            await asyncio.sleep(pause)
            try:
                return await self.event(event_id)
            except Absent:
                continue
        return None
