"""One account's primary calendar."""

import re
from datetime import UTC, datetime
from secrets import token_hex
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from cortex_testing.google.discovery import Refusal, page_of, require, without_nulls

PAGE = 3


class Calendar:
    def __init__(self):
        self.zone = "UTC"  # The calendar's own, which places its all-day events.
        self.events = {}
        self.created = []  # What was made through the API.
        self.invited = []
        self.told = []  # Guests who were told of a change, once for each.

    def add(self, summary, start, end, **more):
        """`start` and `end` are RFC 3339 times, or dates of which the end is not included."""
        kind = "dateTime" if "T" in start else "date"
        return self._keep({"summary": summary, "start": {kind: start}, "end": {kind: end}, **more})

    def events_list(self, query, **_):
        require(query.get("singleEvents") == "true", "ordering by start needs singleEvents")
        after, before = (datetime.fromisoformat(query[name]) for name in ("timeMin", "timeMax"))
        for series in [event for event in self.events.values() if "recurrence" in event]:
            self._expand(series, before)
        found = [
            event
            for event in sorted(self.events.values(), key=lambda event: self._at(event["start"]))
            if self._at(event["end"]) > after and self._at(event["start"]) < before
            if event["status"] != "cancelled" and "recurrence" not in event
        ]
        if found and "pageToken" not in query:
            return {"items": [], "nextPageToken": "0"}  # As Google may.
        return page_of(found, "items", query, "maxResults", PAGE)

    def events_get(self, path, **_):
        if path["eventId"] not in self.events:
            raise Refusal(404)
        return self.events[path["eventId"]]

    def events_insert(self, query, body, **_):
        require(re.fullmatch("[a-v0-9]{5,1024}", body.get("id", "absent")), "the id is malformed")
        if body.get("id") in self.events:
            raise Refusal(409, "duplicate", "The requested identifier already exists.")
        self._check(body)
        self.created.append(event := self._keep(body))
        if query.get("sendUpdates") == "all":
            self.invited += [guest["email"] for guest in body.get("attendees", ())]
        return event

    def events_patch(self, query, path, body, headers):
        event = self._current(path, headers)
        if not event.get("organizer", {"self": True}).get("self") and not event.get(
            "guestsCanModify"
        ):
            raise Refusal(403, "forbiddenForNonOrganizer", "Only the organizer can change this.")
        merged = {
            name: event.get(name, {}) | value if isinstance(value, dict) else value
            for name, value in body.items()
        }
        self._check(changed := without_nulls(event | merged))
        self._tell(query, changed)
        return self._keep(changed)

    def events_delete(self, query, path, headers, **_):
        if self.events_get(path)["status"] == "cancelled":
            raise Refusal(410, "deleted", "Resource has been deleted")
        self._tell(query, event := self._current(path, headers))
        for one in list(self.events.values()):
            if event["id"] in (one["id"], one.get("recurringEventId")):
                self._keep(one | {"status": "cancelled"})

    def _current(self, path, headers):
        event = self.events_get(path)
        if headers.get("If-Match", event["etag"]) != event["etag"]:
            raise Refusal(412, "conditionNotMet", "Precondition Failed")
        return event

    def _tell(self, query, event):
        if query.get("sendUpdates") == "all":
            self.told += [it["email"] for it in event.get("attendees", ()) if not it.get("self")]

    def _check(self, event):
        start, end = event["start"], event["end"]
        if len({kind for when in (start, end) for kind in when.keys() & {"date", "dateTime"}}) > 1:
            raise Refusal(400, "invalid", "Invalid start time.")
        if self._at(end) <= self._at(start):
            raise Refusal(400, "timeRangeEmpty", "The specified time range is empty.")
        if "recurrence" in event:
            if "dateTime" in start and "timeZone" not in start:
                raise Refusal(400, "required", "Missing time zone definition for start time.")
            self._starts(event)

    def _starts(self, series):
        """dateutil refuses an UNTIL of another kind than the start, as RFC 5545 does."""
        start = series["start"]
        if "date" in start:
            first = datetime.fromisoformat(start["date"])
        else:
            first = self._at(start).astimezone(ZoneInfo(start["timeZone"]))
        return rrulestr("\n".join(series["recurrence"]), dtstart=first)

    def _expand(self, series, before):
        shared = {name: value for name, value in series.items() if name != "recurrence"}
        length = self._at(series["end"]) - self._at(series["start"])
        for start in self._starts(series):
            ends = {"start": start, "end": start + length}
            if start.tzinfo:
                name = f"{series['id']}_{start.astimezone(UTC):%Y%m%dT%H%M%SZ}"
                ends = {end: {"dateTime": at.isoformat()} for end, at in ends.items()}
            else:
                name = f"{series['id']}_{start:%Y%m%d}"
                ends = {end: {"date": at.date().isoformat()} for end, at in ends.items()}
            if self._at(ends["start"]) >= before:
                return
            if name not in self.events:
                self._keep(shared | ends | {"id": name, "recurringEventId": series["id"]})

    def _keep(self, event):
        event = {"id": token_hex(10), "status": "confirmed", **event, "etag": f'"{token_hex(8)}"'}
        event["htmlLink"] = f"https://www.google.com/calendar/event?eid={event['id']}"
        self.events[event["id"]] = event
        return event

    def _at(self, when):
        if "date" in when:
            return datetime.fromisoformat(when["date"]).replace(tzinfo=ZoneInfo(self.zone))
        return datetime.fromisoformat(when["dateTime"])
