from pydantic import Field

from cortex_assistant.google.gmail import Gmail
from cortex_assistant.google.listing import listing
from cortex_assistant.google.tool import GoogleTool, Limit, Search
from cortex_engine.tools.tool import Arguments, Call, Receipt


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
        zone = await self.kit.profiles.time_zone(call.user_id)
        return listing(threads, more, f"found for “{arguments.query}”", zone)
