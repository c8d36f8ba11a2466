"""The tools that draft and send mail."""

from uuid import UUID

from pydantic import Field

from cortex_engine.tools.tool import (
    BadArguments,
    Call,
    OutcomeUnknown,
    Proposal,
    Receipt,
    ToolError,
    filled_in,
)
from cortex_tools.google.account.requests import InDoubt
from cortex_tools.google.addresses import check_allowed
from cortex_tools.google.fields import Id
from cortex_tools.google.gmail import letters, sender
from cortex_tools.google.gmail.client import Gmail, StoredDraft
from cortex_tools.google.gmail.letters import Completed, Letter, complete, headline, written_out
from cortex_tools.google.gmail.sender import Progress, Sender
from cortex_tools.google.phrases import reference
from cortex_tools.google.tool import GoogleTool


class GmailDraft(GoogleTool[Letter]):
    name = "gmail_draft"
    title = "Draft mail"
    description = "Save a mail, or a reply in a thread, as a Gmail draft. Nothing is sent."
    arguments = Letter
    effect = "write"
    grant = "mail_compose"

    async def perform(self, call: Call, arguments: Letter) -> Receipt:
        async with self.account(call.user_id) as account:
            gmail = Gmail(account)
            completed = await complete(gmail, arguments)
            letter = completed.letter
            try:
                draft = await gmail.save_draft(completed.raw(), letter.thread_id)
            except InDoubt as cause:
                raise OutcomeUnknown(
                    f"Gmail did not confirm the draft: {cause}. Look in Drafts. Nothing was sent."
                ) from None
        return Receipt(
            summary=f"Saved a draft, not sent: {headline(letter)}.",
            details=f"{written_out(letter)}\n\n{reference('draft', draft.id)}".strip(),
            links=[gmail.link("drafts")],
            data={"draft_id": draft.id, **letter.model_dump()},
        )


class Outgoing(Letter):
    body: str = Field(default="", max_length=letters.MAX_BODY, description="Plain text.")
    draft_id: Id | None = Field(
        default=None, description="A saved draft to send. What is left out is taken from it."
    )


class GmailSend(GoogleTool[Outgoing]):
    name = "gmail_send"
    title = "Send mail"
    description = "Send a mail, a reply in a thread or a saved draft, once the person approves."
    arguments = Outgoing
    effect = "outside"
    resumable = True
    grant = "mail_compose"

    async def propose(self, user_id: UUID, arguments: Outgoing) -> Proposal[Outgoing]:
        check_allowed(self.settings, arguments.recipients)
        async with self.account(user_id) as account:
            gmail = Gmail(account)
            draft = await gmail.draft(arguments.draft_id) if arguments.draft_id else None
            if draft:
                arguments = await self._filled(gmail, arguments, draft)
            elif arguments.draft_id:
                raise ToolError(sender.GONE)
            completed = await self._checked(gmail, arguments)
            letter, assumptions = completed.letter, completed.assumptions
            if draft and not await letters.says_the_same(gmail, draft.message, letter):
                letter = letter.model_copy(update={"draft_id": None})
                assumptions.append("This differs from the draft in Gmail, which stays unsent.")
        if not letter.subject:
            assumptions.append("It has no subject.")
        shown = {
            "From": account.email,
            **{header: ", ".join(people) for header, people in letter.fields.items()},
            "Subject": letter.subject,
            "Body": letter.body,
        }
        question = "Send this reply?" if letter.thread_id else "Send this email?"
        return Proposal(question, letter, filled_in(shown), assumptions)

    async def perform(self, call: Call, arguments: Outgoing) -> Receipt:
        try:
            check_allowed(self.settings, arguments.recipients)
            async with self.account(call.user_id) as account:
                gmail = Gmail(account)
                if call.notes:
                    sent = await Sender(gmail, call, arguments).settle(Progress(**call.notes))
                else:
                    completed = await self._checked(gmail, arguments)
                    arguments = completed.letter
                    sent = await Sender(gmail, call, arguments).begin(completed, arguments.draft_id)
        except (ToolError, BadArguments) as error:
            if call.notes:
                raise sender.unknown(str(error)) from None
            raise
        return Receipt(
            summary=f"Sent {letters.headline(arguments)}.",
            details=f"{letters.written_out(arguments)}\n\n{reference('thread', sent.thread_id)}",
            links=[gmail.link(f"all/{sent.thread_id}")],
            data={**arguments.model_dump(), **vars(sent)},
        )

    async def _checked(self, gmail: Gmail, arguments: Outgoing) -> Completed[Outgoing]:
        completed = await letters.complete(gmail, arguments)
        letter = completed.letter
        if not letter.recipients:
            raise BadArguments("Say who gets the mail: it needs an address, or a thread to answer.")
        if not letter.body.strip():
            raise BadArguments("The mail has no text. Fill in its body.")
        check_allowed(self.settings, letter.recipients)
        return completed

    async def _filled(self, gmail: Gmail, given: Outgoing, draft: StoredDraft) -> Outgoing:
        """A letter that has its own text is taken as it stands."""
        if given.body:
            return given
        message = draft.message
        if not letters.is_plain_text(message):
            raise ToolError("That draft has formatting or files. Send it from Gmail.")
        saved = {it.lower(): letters.writable(message.people(it)) for it in given.fields}
        is_reply = message.payload.raw_header("In-Reply-To") and gmail.account.may("mail_read")
        return self.read(
            {
                **saved,
                "subject": message.subject,
                "body": await gmail.text(message),
                "thread_id": draft.thread_id if is_reply else None,
                **given.model_dump(exclude_defaults=True),
            }
        )
