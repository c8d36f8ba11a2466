"""Google Calendar's endpoints, for the person's primary calendar."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import quote
from zoneinfo import ZoneInfo

from cortex_engine.tools.tool import BadArguments, Call, Link, OutcomeUnknown, ToolError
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
UNCONFIRMED = "Google Calendar did not confirm it."
# What is kept of an event across a crash.
NOTED = {"id", "etag", "summary", "start", "end", "location", "htmlLink", "attendees", "organizer"}
NOTED |= {"guestsCanModify", "recurrence", "recurringEventId"}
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

    @property
    def series_id(self) -> str | None:
        """Set on one occurrence of a repeating event."""
        return self.json.get("recurringEventId")

    @property
    def is_whole_series(self) -> bool:
        return bool(self.json.get("recurrence"))

    @property
    def is_own(self) -> bool:
        return bool(self.json.get("organizer", {"self": True}).get("self"))

    @property
    def has_guests(self) -> bool:
        return any(not guest.get("self") for guest in self.json.get("attendees") or ())

    def data(self) -> Json:
        return {
            "id": self.json["id"],
            "title": self.title,
            **self.span.as_arguments(),
            "all_day": self.span.all_day,
            "repeats": self.is_whole_series or self.series_id is not None,
            "location": self.location,
            "attendees": self.attendees,
            "url": self.url,
        }


def unknown(deed: str, cause: str) -> OutcomeUnknown:
    return OutcomeUnknown(
        f"It is unknown whether the event was {deed}. {cause} Look in your calendar before you "
        "try again."
    )


@asynccontextmanager
async def in_doubt_after(call: Call, deed: str) -> AsyncIterator[None]:
    """A call that is resumed after a crash may have acted, whatever stops it now."""
    is_resumed = bool(call.notes)
    try:
        yield
    except (ToolError, BadArguments) as error:
        if is_resumed:
            raise unknown(deed, str(error)) from None
        raise


def _path(event_id: str) -> str:
    return f"/{quote(event_id, safe='')}"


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
        return Event(await self.account.get(CALENDAR, _path(event_id)), self.zone)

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
                    raise unknown("created", UNCONFIRMED)
                attempts += 1
                await call.note({"attempts": attempts})
                answer = await self.account.post(CALENDAR, "", body, query)
                return Event({**body, **answer}, self.zone)
            except (InDoubt, Duplicate):
                continue
            except ToolError as error:
                if is_in_doubt:
                    raise unknown("created", str(error)) from None
                raise

    async def move_once(self, call: Call, event: Event, span: Span) -> Event:
        # A patch keeps what it does not name, and an event cannot have both a day and a time.
        blank = {"date": None, "dateTime": None}
        body = {name: blank | when for name, when in span.for_google().items()}

        def is_done(now: Event | None) -> bool:
            return now is not None and now.span.same_as(span)

        await self._change_once(call, event, event.json["id"], body, is_done)
        return Event(event.json | span.for_google(), self.zone)

    async def cancel_once(self, call: Call, event: Event, series: bool) -> None:
        target = (series and event.series_id) or event.json["id"]
        await self._change_once(call, event, target, None, lambda now: now is None)

    async def _change_once(
        self,
        call: Call,
        event: Event,
        target: str,
        body: Json | None,
        is_done: Callable[[Event | None], bool],
    ) -> None:
        """An attempt in doubt is looked for first, since each one tells the guests."""
        deed = "cancelled" if body is None else "moved"
        query = {"sendUpdates": "all" if event.has_guests else "none"}
        etag = event.json.get("etag") if target == event.json["id"] else None
        noted = {name: value for name, value in event.json.items() if name in NOTED}
        attempts: int = call.notes.get("attempts", 0)
        while True:
            is_in_doubt = attempts > 0
            try:
                for pause in PAUSES if is_in_doubt else ():
                    await asyncio.sleep(pause)
                    if is_done(await self._standing(target)):
                        return
                if attempts >= MOST_ATTEMPTS:
                    raise unknown(deed, UNCONFIRMED)
                attempts += 1
                await call.note({"attempts": attempts, "event": noted})
                await self.account.change(CALENDAR, _path(target), body, query, etag)
                return
            except InDoubt:
                continue
            except ToolError as error:
                if isinstance(error, Absent) and is_done(None):
                    return
                if is_in_doubt:
                    raise unknown(deed, str(error)) from None
                raise

    async def _standing(self, event_id: str) -> Event | None:
        try:
            event = await self.event(event_id)
        except Absent:
            return None
        return None if event.is_cancelled else event

    async def _made(self, event_id: str) -> Event | None:
        for pause in PAUSES:
            await asyncio.sleep(pause)
            try:
                return await self.event(event_id)
            except Absent:
                continue
        return None
