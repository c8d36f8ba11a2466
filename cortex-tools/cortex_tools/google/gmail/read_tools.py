"""The tools that list, search and read mail."""

import asyncio
from zoneinfo import ZoneInfo

from pydantic import Field

from cortex_core.markdown import one_line, quoted
from cortex_core.text import listed
from cortex_engine.tools.tool import Arguments, Call, Receipt, ToolError
from cortex_tools.google.fields import Id
from cortex_tools.google.gmail.client import Gmail
from cortex_tools.google.gmail.messages import Message
from cortex_tools.google.gmail.thread_list import envelope, listing, named, subject_of
from cortex_tools.google.phrases import reference, stamp, tally
from cortex_tools.google.tool import GoogleTool, Limit, Search
from cortex_tools.untrusted.filter import filtered, filtered_line

MAX_MESSAGE = 6_000
MAX_THREAD = 12_000
WORTH_SHOWING = 500


class Inbox(Arguments):
    limit: Limit = 10
    unread: bool = Field(default=False, description="Only threads with unread mail.")


class GmailList(GoogleTool[Inbox]):
    name = "gmail_list"
    title = "List mail"
    description = "List the newest threads in the Gmail inbox."
    arguments = Inbox
    grant = "mail_read"

    async def perform(self, call: Call, arguments: Inbox) -> Receipt:
        labels = ["INBOX", "UNREAD"] if arguments.unread else ["INBOX"]
        async with self.account(call.user_id) as account:
            threads, more = await Gmail(account).threads({"labelIds": labels}, arguments.limit)
        where = "unread in your inbox" if arguments.unread else "in your inbox"
        return listing(threads, more, where, await self.profiles.time_zone(call.user_id))


class MailSearch(Arguments):
    query: Search = Field(description="As in Gmail's search box: from:dana newer_than:7d invoice")
    limit: Limit = 10


class GmailSearch(GoogleTool[MailSearch]):
    name = "gmail_search"
    title = "Search mail"
    description = "Search Gmail for threads, newest first."
    arguments = MailSearch
    grant = "mail_read"

    async def perform(self, call: Call, arguments: MailSearch) -> Receipt:
        async with self.account(call.user_id) as account:
            threads, more = await Gmail(account).threads({"q": arguments.query}, arguments.limit)
        zone = await self.profiles.time_zone(call.user_id)
        return listing(threads, more, f"found for “{arguments.query}”", zone)


class WhichThread(Arguments):
    thread_id: Id | None = None
    query: Search = Field("in:inbox", description="Without an id, its newest match is read.")


class GmailRead(GoogleTool[WhichThread]):
    name = "gmail_read"
    title = "Read mail"
    description = "Read a Gmail thread, by an id from gmail_list or gmail_search, or by a query."
    arguments = WhichThread
    grant = "mail_read"

    async def perform(self, call: Call, arguments: WhichThread) -> Receipt:
        zone = await self.profiles.time_zone(call.user_id)
        async with self.account(call.user_id) as account:
            gmail = Gmail(account)
            thread = await gmail.thread(
                arguments.thread_id or await _newest(gmail, arguments.query), whole=True
            )
            messages = thread.exchanged
            shown: list[str] = []
            for message in reversed(messages):  # The newest get the room.
                room = MAX_THREAD - sum(map(len, shown))
                if room < WORTH_SHOWING:
                    shown.append(f"*Earlier messages left out: {len(messages) - len(shown)}.*")
                    break
                text = await gmail.text(message)
                text = await asyncio.to_thread(filtered, text, min(room, MAX_MESSAGE))
                shown.append(_written_out(message, text, zone))
        subject = subject_of(thread)
        return Receipt(
            summary=tally(len(messages), "message", f"in “{subject}”", more=False),
            details="\n\n".join([*reversed(shown), reference("thread", thread.id)]),
            links=[gmail.link(f"all/{thread.id}")],
            data={
                "thread_id": thread.id,
                "subject": subject,
                "messages": [envelope(message, zone) for message in messages],
            },
        )


async def _newest(gmail: Gmail, query: str) -> str:
    threads, _ = await gmail.threads({"q": query}, 1)
    if not threads:
        raise ToolError(f"No mail matches “{query}”.")
    return threads[0].id


def _written_out(message: Message, text: str, zone: ZoneInfo) -> str:
    facts = [f"**{one_line(envelope(message, zone)['from'])}**"]
    for header in ("to", "cc"):
        if people := message.people(header):
            facts.append(f"{header} {one_line(listed([named(it) for it in people], 5))}")
    facts.append(stamp(message.date.astimezone(zone)))
    blocks = [" · ".join(facts), quoted(text) or "*No text.*"]
    if files := [filtered_line(name, 100) for name in message.attachments]:
        blocks.append(f"Attached: {one_line(listed(files))}")
    return "\n\n".join(blocks)
