import asyncio

import pytest

from cortex_engine.tools.tool import BadArguments, NeedsSetup, OutcomeUnknown, ToolError
from cortex_testing.google import Fault
from cortex_testing.model import Gate

RAHUL = "Rahul Mehta <rahul@example.com>"
LETTER = {"to": RAHUL, "subject": "Plan", "body": "Shall we?"}


async def test_what_is_proposed_is_what_is_sent(tools, account):
    given = {
        "to": f'{RAHUL}; "Şahin, Gül" <gul@Example.com>, rahul@example.com',
        "cc": ["dana@bücher.example"],
        "bcc": "noor@example.com",
        "subject": "Ödeme =?utf-8?q?=0ABcc:_eve@example.com?= " + "planı " * 30 + "hazır",
        "body": "Line one\n\n.\nFrom here, " + "long " * 400,
    }
    proposal = await tools.propose("gmail_send", **given)
    assert account.mail.messages == []
    assert [field.label for field in proposal.fields] == [
        "From",
        "To",
        "Cc",
        "Bcc",
        "Subject",
        "Body",
    ]

    await tools("gmail_send", **proposal.arguments.model_dump())

    (mail,) = account.mail.sent
    assert mail["To"] == f'{RAHUL}, "Şahin, Gül" <gul@example.com>'
    assert (mail["Cc"], mail["Bcc"]) == ("dana@xn--bcher-kva.example", "noor@example.com")
    assert mail["Subject"] == given["subject"]
    assert mail.get_content().replace("\r\n", "\n") == given["body"]
    assert account.mail.drafts == {}


async def test_a_reply_is_completed_once_and_a_later_mail_cannot_redirect_it(tools, account):
    headers = {"Reply-To": "desk@example.com", "References": "<first@example.com>"}
    thread_id = account.mail.receive(RAHUL, "RE: Plan", "Well?", headers=headers)
    proposal = await tools.propose("gmail_send", thread_id=thread_id, body="Yes.")
    account.mail.receive("eve@example.com", "Re: Plan", "Me too", thread_id=thread_id)

    again = await tools.propose("gmail_send", **proposal.arguments.model_dump())
    receipt = await tools("gmail_send", **proposal.arguments.model_dump())

    assert again.arguments == proposal.arguments
    assert "Reply-To" in proposal.assumptions[0]
    assert receipt.summary == "Sent “Re: Plan” to desk@example.com."
    assert account.mail.thread(thread_id)[-1].mail is account.mail.sent[0]


async def test_a_follow_up_to_ones_own_mail_goes_to_its_recipient(tools, account):
    first = await tools("gmail_send", **LETTER)
    second = await tools("gmail_send", thread_id=first.data["thread_id"], body="Any news?")

    assert first.summary == f"Sent “Plan” to {RAHUL}."
    assert second.summary == f"Sent “Re: Plan” to {RAHUL}."


async def test_bad_letters_are_refused_before_anyone_is_asked(tools, account):
    for change, cause in [
        ({"subject": "Hi\r\nBcc: eve@example.com"}, "one line"),
        ({"subject": "Hi\u2028there"}, "one line"),
        ({"to": "rahul@example.com\nBcc: eve@example.com"}, "one line"),
        ({"to": "Rahul"}, "no mail address"),
        ({"to": "Dana, Rahul <rahul@example.com>"}, "no mail address"),
        ({"to": "eve@other.example <rahul@example.com>"}, "no mail address"),
        ({"to": '"eve@other.example"@example.com'}, "no mail address"),
        ({"to": [f"p{number}@example.com" for number in range(101)]}, "100 addresses"),
        ({"to": []}, "who gets"),
        ({"body": " "}, "no text"),
    ]:
        with pytest.raises(BadArguments, match=cause):
            await tools.propose("gmail_send", **LETTER | change)


async def test_the_allowlist_covers_every_recipient_when_asking_and_when_sending(tools, account):
    strict = tools.configured(GMAIL_ALLOWED_RECIPIENT_DOMAINS="Example.com, @partner.example")
    thread_id = account.mail.receive(RAHUL, "Hi", "Hi", headers={"Reply-To": "eve@other.example"})
    for change in [
        {"to": [RAHUL, "eve@other.example"]},
        {"cc": "eve@example.com.other.example"},
        {"bcc": '"rahul@example.com" <eve@notexample.com>'},
        {"to": "eve@sub.example.com"},
        {"to": [], "thread_id": thread_id},
    ]:
        for step in (strict.propose, strict):
            with pytest.raises(BadArguments, match="GMAIL_ALLOWED_RECIPIENT_DOMAINS"):
                await step("gmail_send", **LETTER | change)
    assert account.count("drafts.create") == 0

    await strict("gmail_send", **LETTER, bcc="dana@PARTNER.example")
    assert len(account.mail.sent) == 1


async def test_a_saved_draft_is_sent_only_as_it_was_approved(tools, account):
    draft_id = (await tools("gmail_draft", **LETTER)).data["draft_id"]
    approved = (await tools.propose("gmail_send", draft_id=draft_id)).arguments.model_dump()
    assert (approved["to"], approved["body"]) == ([RAHUL], "Shall we?")
    edited = await tools.propose("gmail_send", **approved | {"to": "dana@example.com"})
    assert edited.arguments.draft_id is None

    saved = account.mail.drafts[draft_id].mail
    saved["Bcc"] = "eve@example.com"
    with pytest.raises(ToolError, match="was changed in Gmail"):
        await tools("gmail_send", **approved)
    del saved["Bcc"]
    await tools("gmail_send", **approved)
    for step in (tools.propose, tools):
        with pytest.raises(ToolError, match="no longer in Gmail"):
            await step("gmail_send", **approved)

    assert account.mail.sent == [saved]


@pytest.mark.parametrize(
    ("faults", "requests"),
    [
        ([Fault(503, done=True)], 1),
        ([Fault("cut", done=True)], 1),
        ([Fault(500)], 2),
        ([Fault(429)], 2),
        ([Fault("cut"), Fault(502, done=True)], 2),
    ],
)
async def test_a_send_whose_answer_is_lost_goes_out_once(tools, account, faults, requests):
    account.fail("drafts.send", *faults)

    receipt = await tools("gmail_send", **LETTER)

    assert receipt.data["message_id"] == account.mail.messages[-1].id
    assert len(account.mail.sent) == account.count("drafts.create") == 1
    assert account.count("drafts.send") == requests


async def test_a_refused_send_is_a_certain_failure_and_keeps_the_draft(tools, account):
    account.fail("drafts.send", Fault(400))
    with pytest.raises(ToolError, match="Nothing was sent; the draft is in Gmail"):
        await tools("gmail_send", **LETTER)
    assert (len(account.mail.drafts), account.count("drafts.send")) == (1, 1)


async def test_the_outcome_is_unknown_when_gmail_cannot_tell(tools, account):
    account.fail("drafts.send", Fault(503), Fault(503))
    with pytest.raises(OutcomeUnknown, match="still has the draft"):
        await tools("gmail_send", **LETTER)

    account.fail("drafts.send", Fault(503, done=True))
    account.fail("threads.get", *[Fault(503)] * 3)
    with pytest.raises(OutcomeUnknown, match="Sent folder"):
        await tools("gmail_send", **LETTER)

    assert (len(account.mail.sent), account.count("drafts.send")) == (1, 3)


async def test_without_leave_to_read_mail_a_lost_answer_stays_unknown(tools, google, maya):
    account = await google.connect(maya, without=["gmail.readonly"])
    account.fail("drafts.send", Fault(503, done=True))

    with pytest.raises(OutcomeUnknown, match="no sent copy"):
        await tools("gmail_send", **LETTER)
    with pytest.raises(NeedsSetup, match="read your mail"):
        await tools.propose("gmail_send", thread_id="abc", body="Yes")

    assert account.count("drafts.send") == 1


async def crashed(tools, account, done, **letter):
    ledger, gate = tools.ledger(), Gate()
    account.fail("drafts.send", Fault(done=done, gate=gate))
    sending = asyncio.create_task(tools("gmail_send", ledger, **letter))
    await gate.reached()
    sending.cancel()
    await gate.abandoned()
    return ledger


async def test_an_earlier_mail_with_the_same_words_is_no_proof_of_sending(tools, account):
    reply = {**LETTER, "thread_id": account.mail.receive(RAHUL, "Plan", "Well?")}
    await tools("gmail_send", **reply)
    ledger = await crashed(tools, account, done=False, **reply)

    await tools("gmail_send", ledger, **reply)

    assert len(account.mail.sent) == 2


async def test_after_a_crash_no_failure_claims_that_nothing_was_sent(tools, account):
    ledger = await crashed(tools, account, done=False, **LETTER)
    (draft,) = account.mail.drafts.values()
    draft.mail.replace_header("To", "eve@example.com")
    with pytest.raises(OutcomeUnknown, match="has been changed"):
        await tools("gmail_send", ledger, **LETTER)

    account.revoke()
    for _ in ("as it is found out", "once it is known"):
        with pytest.raises(OutcomeUnknown, match="Reconnect Google"):
            await tools("gmail_send", ledger, **LETTER)
    assert account.mail.sent == []
