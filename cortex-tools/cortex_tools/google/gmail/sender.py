"""Sending a letter once.

Gmail has no idempotency key, but sending a draft uses it up. So a letter is saved as a draft, the
draft's id is noted, and only that id is ever sent. When no answer comes, Gmail is asked what
became of it.
"""

import asyncio
from dataclasses import dataclass

from pydantic import BaseModel

from cortex_engine.tools.tool import Call, OutcomeUnknown, ToolError
from cortex_tools.google.account.requests import Absent, InDoubt
from cortex_tools.google.gmail.client import Gmail, StoredDraft
from cortex_tools.google.gmail.letters import Completed, Kind, Letter, says_the_same

PAUSES = (0, 0.5, 1.5)  # Before each look. Gmail may still be at work on the request.
MOST_ATTEMPTS = 2
GONE = "That draft is no longer in Gmail; it was sent or deleted there. Nothing was sent now."
CHANGED = "The draft was changed in Gmail and is not what you approved. Nothing was sent."


class Progress(BaseModel):
    draft_id: str
    thread_id: str
    earlier: list[str] = []  # The thread's messages from before, which prove nothing.
    attempts: int = 0  # Counted before each is made.


@dataclass(frozen=True)
class Sent:
    message_id: str
    thread_id: str


def unknown(cause: str) -> OutcomeUnknown:
    return OutcomeUnknown(
        f"It is unknown whether the mail was sent. {cause} Look in Gmail's Sent folder before "
        "you send it again."
    )


@dataclass(frozen=True)
class Sender:
    gmail: Gmail
    call: Call
    letter: Letter

    async def begin(self, completed: Completed[Kind], draft_id: str | None) -> Sent:
        draft = await (self._unchanged(draft_id) if draft_id else self._saved(completed))
        before = completed.thread.messages if completed.thread else []
        earlier = [message.id for message in before if message.has("SENT")]
        progress = Progress(draft_id=draft.id, thread_id=draft.thread_id, earlier=earlier)
        try:
            return await self._send(progress)
        except Absent:
            raise ToolError(GONE) from None
        except ToolError as error:
            raise type(error)(f"{error} Nothing was sent; the draft is in Gmail.") from None
        except InDoubt:
            return await self.settle(progress)

    async def settle(self, progress: Progress) -> Sent:
        """After an attempt whose answer never came. From here on, no failure is a certain one."""
        try:
            while not (sent := await self._evidence(progress)):
                draft = await self.gmail.draft(progress.draft_id)
                if draft is None:
                    # It may have gone out since the last look.
                    if sent := await self._in_sent_mail(progress):
                        break
                    raise unknown("Its draft is gone, but no sent copy was found.")
                if progress.attempts >= MOST_ATTEMPTS:
                    raise unknown("Gmail did not confirm it, and still has the draft.")
                if not await says_the_same(self.gmail, draft.message, self.letter):
                    raise unknown("Gmail did not confirm it, and the draft has been changed since.")
                try:
                    return await self._send(progress)
                except (InDoubt, Absent):
                    continue
        except ToolError as error:
            raise unknown(str(error)) from None
        return sent

    async def _saved(self, completed: Completed[Kind]) -> StoredDraft:
        try:
            return await self.gmail.save_draft(completed.raw(), self.letter.thread_id)
        except InDoubt as cause:
            raise ToolError(
                f"Gmail did not take the mail: {cause}. Nothing was sent; a draft may be left."
            ) from None

    async def _unchanged(self, draft_id: str) -> StoredDraft:
        if (draft := await self.gmail.draft(draft_id)) is None:
            raise ToolError(GONE)
        if not await says_the_same(self.gmail, draft.message, self.letter):
            raise ToolError(CHANGED)
        return draft

    async def _send(self, progress: Progress) -> Sent:
        progress.attempts += 1
        await self.call.note(progress.model_dump())
        message = await self.gmail.send_draft(progress.draft_id)
        return Sent(message.get("id") or "", message.get("threadId") or progress.thread_id)

    async def _evidence(self, progress: Progress) -> Sent | None:
        for pause in PAUSES:
            await asyncio.sleep(pause)
            if sent := await self._in_sent_mail(progress):
                return sent
        return None

    async def _in_sent_mail(self, progress: Progress) -> Sent | None:
        """Found by thread and content, because Gmail gives a sent message new ids."""
        if not (progress.thread_id and self.gmail.account.may("mail_read")):
            return None
        try:
            thread = await self.gmail.thread(progress.thread_id, whole=True)
        except Absent:
            return None
        for message in thread.messages:
            is_new = message.has("SENT") and message.id not in progress.earlier
            if is_new and await says_the_same(self.gmail, message, self.letter):
                return Sent(message.id, thread.id)
        return None
