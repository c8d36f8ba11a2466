"""Gmail's endpoints."""

import asyncio
from dataclasses import dataclass
from urllib.parse import quote, urlencode
from uuid import UUID

from cortex_engine.tools.tool import Link
from cortex_tools.google.account.connections import Google
from cortex_tools.google.account.requests import Absent, Account, Service, open_account
from cortex_tools.google.gmail.messages import Message
from cortex_tools.json_request import Json, Query

GMAIL = Service("Gmail", "https://gmail.googleapis.com/gmail/v1/users/me")
HEADERS = ("From", "To", "Cc", "Reply-To", "Subject", "Message-ID", "References")
AT_ONCE = 5
MOST_PARTS = 20


@dataclass(frozen=True)
class Thread:
    id: str
    messages: list[Message]  # Oldest first.

    @property
    def exchanged(self) -> list[Message]:
        """Without drafts, unless there is nothing else."""
        return [message for message in self.messages if not message.has("DRAFT")] or self.messages

    @property
    def subject(self) -> str:
        return self.exchanged[0].subject


@dataclass(frozen=True)
class StoredDraft:
    id: str
    thread_id: str
    message: Message

    @classmethod
    def of(cls, json: Json) -> "StoredDraft":
        message = json.get("message") or {}
        return cls(json["id"], message.get("threadId") or "", Message(message))


@dataclass(frozen=True)
class Gmail:
    account: Account

    async def threads(self, query: Query, limit: int) -> tuple[list[Thread], bool]:
        """With headers only, which costs a third of the quota that whole messages do."""
        query = {**query, "maxResults": limit}
        found, more = await self.account.collect(GMAIL, "/threads", query, "threads", limit)
        threads = []
        for start in range(0, len(found), AT_ONCE):
            asked = (self.thread(entry["id"]) for entry in found[start : start + AT_ONCE])
            for thread in await asyncio.gather(*asked, return_exceptions=True):
                if isinstance(thread, Thread):
                    threads.append(thread)
                elif not isinstance(thread, Absent):  # Otherwise it was deleted a moment ago.
                    raise thread
        return threads, more

    async def thread(self, thread_id: str, whole: bool = False) -> Thread:
        query: Query = (
            {"format": "full"} if whole else {"format": "metadata", "metadataHeaders": HEADERS}
        )
        json = await self.account.get(GMAIL, f"/threads/{quote(thread_id, safe='')}", query)
        if not (messages := [Message(message) for message in json.get("messages") or ()]):
            raise Absent("That thread has no messages any more.")
        return Thread(thread_id, sorted(messages, key=lambda message: message.date))

    async def text(self, message: Message) -> str:
        texts = []
        for part in message.payload.shown()[:MOST_PARTS]:
            body = part.body
            if not body.get("data"):  # Gmail keeps a long text apart, as it does a file.
                path = f"/messages/{message.id}/attachments/{body['attachmentId']}"
                body = await self.account.get(GMAIL, path)
            texts.append(await part.text(body.get("data") or ""))
        return "\n\n".join(text.strip("\n") for text in texts).rstrip()

    async def draft(self, draft_id: str) -> StoredDraft | None:
        path = f"/drafts/{quote(draft_id, safe='')}"
        try:
            return StoredDraft.of(await self.account.get(GMAIL, path, {"format": "full"}))
        except Absent:
            return None

    async def save_draft(self, raw: str, thread_id: str | None) -> StoredDraft:
        message = {"raw": raw} | ({"threadId": thread_id} if thread_id else {})
        return StoredDraft.of(await self.account.post(GMAIL, "/drafts", {"message": message}))

    async def send_draft(self, draft_id: str) -> Json:
        return await self.account.post(GMAIL, "/drafts/send", {"id": draft_id})

    def link(self, place: str) -> Link:
        whose = f"?{urlencode({'authuser': self.account.email})}" if self.account.email else ""
        return Link(title="Open in Gmail", url=f"https://mail.google.com/mail/{whose}#{place}")


async def threads_matching(google: Google, user_id: UUID, query: str, limit: int) -> list[Thread]:
    """Newest first."""
    async with open_account(google, user_id, "mail_read") as account:
        return (await Gmail(account).threads({"q": query}, limit))[0]
