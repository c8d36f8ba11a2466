from cortex_assistant.google.account import InDoubt
from cortex_assistant.google.gmail import Gmail
from cortex_assistant.google.letters import Letter, complete, headline, written_out
from cortex_assistant.google.tool import GoogleTool
from cortex_assistant.google.wording import reference
from cortex_engine.tools.tool import Call, OutcomeUnknown, Receipt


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
