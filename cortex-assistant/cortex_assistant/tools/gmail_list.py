from pydantic import Field

from cortex_assistant.google.gmail import Gmail
from cortex_assistant.google.listing import listing
from cortex_assistant.google.tool import GoogleTool, Limit
from cortex_engine.tools.tool import Arguments, Call, Receipt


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
        return listing(threads, more, where, await self.kit.profiles.time_zone(call.user_id))
