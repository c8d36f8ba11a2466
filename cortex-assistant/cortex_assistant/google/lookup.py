"""Looking through someone's mail while planning, where a whole receipt is not wanted."""

from uuid import UUID

from cortex_assistant.google.account import open_account
from cortex_assistant.google.connections import Google
from cortex_assistant.google.gmail import Gmail, Thread


async def threads_matching(google: Google, user_id: UUID, query: str, limit: int) -> list[Thread]:
    """Newest first."""
    async with open_account(google, user_id, "mail_read") as account:
        return (await Gmail(account).threads({"q": query}, limit))[0]
