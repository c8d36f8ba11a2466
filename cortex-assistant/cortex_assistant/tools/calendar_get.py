import asyncio
import re

from cortex_assistant.foreign.html_text import read_html
from cortex_assistant.foreign.instructions import filtered
from cortex_assistant.google.calendar import Calendar
from cortex_assistant.google.fields import Id
from cortex_assistant.google.tool import GoogleTool
from cortex_core.markdown import link, one_line, quoted
from cortex_engine.tools.tool import Arguments, Call, Receipt, ToolError

MAX_DESCRIPTION = 4_000
TAG = re.compile(r"</[a-z]+>|<br\s*/?>|<(p|div|span)[ >]", re.I)  # Descriptions may be either.


class Which(Arguments):
    event_id: Id


class CalendarGet(GoogleTool[Which]):
    name = "calendar_get"
    title = "Get an event"
    description = "Get an event's guests, place and description, by the id that calendar_list gave."
    arguments = Which
    grant = "calendar"

    async def perform(self, call: Call, arguments: Which) -> Receipt:
        zone = await self.kit.profiles.time_zone(call.user_id)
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
