"""One account's primary calendar."""

import re
from datetime import datetime
from secrets import token_hex
from zoneinfo import ZoneInfo

from cortex_testing.google.discovery import Refusal, page_of, require

PAGE = 3


class Calendar:
    def __init__(self):
        self.zone = "UTC"  # The calendar's own, which places its all-day events.
        self.events = {}
        self.created = []  # What was made through the API.
        self.invited = []

    def add(self, summary, start, end, **more):
        """`start` and `end` are RFC 3339 times, or dates of which the end is not included."""
        kind = "dateTime" if "T" in start else "date"
        return self._keep({"summary": summary, "start": {kind: start}, "end": {kind: end}, **more})

    def events_list(self, query, **_):
        require(query.get("singleEvents") == "true", "ordering by start needs singleEvents")
        after, before = (datetime.fromisoformat(query[name]) for name in ("timeMin", "timeMax"))
        found = [
            event
            for event in sorted(self.events.values(), key=lambda event: self._at(event["start"]))
            if self._at(event["end"]) > after and self._at(event["start"]) < before
            if event["status"] != "cancelled"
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
        if self._at(body["end"]) <= self._at(body["start"]):
            raise Refusal(400, "timeRangeEmpty", "The specified time range is empty.")
        self.created.append(event := self._keep(body))
        if query.get("sendUpdates") == "all":
            self.invited += [guest["email"] for guest in body.get("attendees", ())]
        return event

    def _keep(self, event):
        event = {"id": token_hex(10), "status": "confirmed", **event}
        event["htmlLink"] = f"https://www.google.com/calendar/event?eid={event['id']}"
        self.events[event["id"]] = event
        return event

    def _at(self, when):
        if "date" in when:
            return datetime.fromisoformat(when["date"]).replace(tzinfo=ZoneInfo(self.zone))
        return datetime.fromisoformat(when["dateTime"])
