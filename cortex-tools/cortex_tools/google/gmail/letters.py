"""Mail that Cortex writes."""

import re
from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from email.header import Header
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import formataddr
from typing import Generic, TypeVar

from pydantic import Field

from cortex_core.markdown import one_line, quoted
from cortex_core.text import listed
from cortex_engine.tools.tool import Arguments, BadArguments, NeedsSetup
from cortex_tools.google.account import grants
from cortex_tools.google.addresses import MOST, Addresses, Mailbox
from cortex_tools.google.fields import BREAKS, Id, Line
from cortex_tools.google.gmail.client import Gmail, Thread
from cortex_tools.google.gmail.messages import Message
from cortex_tools.google.gmail.thread_list import named
from cortex_tools.untrusted.filter import filtered_line

MAX_BODY = 100_000
MOST_REFERENCES = 20
MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,500}>")
REPLY = re.compile(r"re\s*:\s*", re.I)


class Letter(Arguments):
    to: Addresses = []
    cc: Addresses = []
    bcc: Addresses = []
    subject: Line = ""
    body: str = Field(max_length=MAX_BODY, description="Plain text.")
    thread_id: Id | None = Field(
        default=None,
        description="To reply in a thread. `to` and `subject` then default from it.",
    )

    @property
    def fields(self) -> dict[str, list[str]]:
        return {"To": self.to, "Cc": self.cc, "Bcc": self.bcc}

    @property
    def recipients(self) -> list[str]:
        return [*self.to, *self.cc, *self.bcc]


Kind = TypeVar("Kind", bound=Letter)


@dataclass(frozen=True)
class Completed(Generic[Kind]):
    letter: Kind
    thread: Thread | None = None
    assumptions: list[str] = field(default_factory=list)

    def raw(self) -> str:
        """RFC 2822 in base64url. Gmail adds From, Date and Message-ID."""
        letter = self.letter
        mail = MIMEText(re.sub(r"\r\n?|\n", "\r\n", letter.body), "plain", "utf-8")
        for header, people in letter.fields.items():
            if mailboxes := [Mailbox.read(person) for person in people]:
                mail[header] = ", ".join(formataddr((it.name, it.address)) for it in mailboxes)
        # What looks like an encoded word must be encoded, or it would arrive as something else.
        is_plain = letter.subject.isascii() and "=?" not in letter.subject
        subject = Header(letter.subject, "us-ascii" if is_plain else "utf-8", header_name="Subject")
        mail["Subject"] = subject  # type: ignore[assignment]
        if self.thread:
            last = self.thread.exchanged[-1].payload
            if parent := MESSAGE_ID.findall(last.raw_header("Message-ID"))[:1]:
                earlier = MESSAGE_ID.findall(last.raw_header("References"))[-MOST_REFERENCES:]
                mail["In-Reply-To"] = parent[0]
                mail["References"] = " ".join(earlier + parent)
        return urlsafe_b64encode(mail.as_bytes(policy=compat32.clone(linesep="\r\n"))).decode()


async def complete(gmail: Gmail, letter: Kind) -> Completed[Kind]:
    """Fill in what a reply takes from its thread. A complete letter stays as it is."""
    if not letter.thread_id:
        return Completed(letter)
    if not gmail.account.may("mail_read"):
        raise NeedsSetup(grants.not_granted("mail_read"))
    thread = await gmail.thread(letter.thread_id)
    topic = _topic(BREAKS.sub("", thread.subject))[:900].strip()
    assumptions = []
    if not letter.to:
        to, reason = _answered(thread.exchanged[-1])
        letter = letter.model_copy(update={"to": to})
        assumptions.append(reason)
    if not letter.subject:
        letter = letter.model_copy(update={"subject": f"Re: {topic}".strip()})
    elif _topic(letter.subject) != topic:
        assumptions.append("The subject is not the thread's, so Gmail may start a new thread.")
    return Completed(letter, thread, assumptions)


def writable(people: list[Mailbox]) -> list[str]:
    found: dict[str, str] = {}
    for person in people[:MOST]:
        with suppress(ValueError):
            name = BREAKS.sub("", person.name)
            safe = Mailbox(name if filtered_line(name) == name else "", person.address)
            found.setdefault(person.address.lower(), str(Mailbox.read(str(safe))))
    return list(found.values())


async def says_the_same(gmail: Gmail, message: Message, letter: Letter) -> bool:
    """Gmail may wrap lines anew, so white space is not compared."""
    for header, people in letter.fields.items():
        wanted = {Mailbox.read(person).address.lower() for person in people}
        if wanted != {person.address.lower() for person in message.people(header)}:
            return False
    return (
        is_plain_text(message)
        and message.subject.split() == letter.subject.split()
        and (await gmail.text(message)).split() == letter.body.split()
    )


def is_plain_text(message: Message) -> bool:
    """Anything more is something that the person who approves would not see."""
    leaves = [part for part in message.payload.walk() if not part.children]
    return len(leaves) == 1 and leaves[0].kind == "text/plain" and not leaves[0].filename


def headline(letter: Letter) -> str:
    """As in: “Lunch” to Dana <dana@example.com>"""
    subject = f"“{filtered_line(letter.subject)}”" if letter.subject else "a mail with no subject"
    people = [named(Mailbox.read(person)) for person in letter.recipients]
    return f"{subject} to {listed(people)}" if people else subject


def written_out(letter: Letter) -> str:
    copies = [
        f"{header}: {one_line(', '.join(people))}"
        for header, people in letter.fields.items()
        if people and header != "To"
    ]
    return "\n\n".join([*copies, quoted(letter.body)]).strip()


def _topic(subject: str) -> str:
    while reply := REPLY.match(subject):
        subject = subject[reply.end() :]
    return subject


def _answered(last: Message) -> tuple[list[str], str]:
    sender, reply_to = writable(last.people("From")), writable(last.people("Reply-To"))
    if last.has("SENT") or last.has("DRAFT"):
        to, reason = (
            writable(last.people("To")),
            "It goes to those you last wrote to in the thread.",
        )
    elif reply_to and reply_to != sender:
        to, reason = reply_to, "It goes to the last message's Reply-To address, not to its sender."
    else:
        to, reason = sender, "It goes to the sender of the thread's last message."
    if not to:
        raise BadArguments("That thread has no address to reply to. Say who gets the reply.")
    return to, reason
