"""Mail threads as people and models are shown them."""

from html import unescape
from zoneinfo import ZoneInfo

from cortex_core.markdown import one_line
from cortex_core.text import listed
from cortex_engine.tools.tool import Receipt
from cortex_tools.google.addresses import Mailbox
from cortex_tools.google.gmail.client import Thread
from cortex_tools.google.gmail.messages import Message
from cortex_tools.google.phrases import reference, stamp, tally
from cortex_tools.json_request import Json
from cortex_tools.untrusted.filter import filtered_line

MOST_PEOPLE = 50


def named(person: Mailbox) -> str:
    return str(Mailbox(filtered_line(person.name, 100), filtered_line(person.address)))


def subject_of(thread: Thread) -> str:
    return filtered_line(thread.subject) or "(no subject)"


def envelope(message: Message, zone: ZoneInfo) -> Json:
    return {
        "from": next(map(named, message.people("From")), "(unknown sender)"),
        "to": [named(person) for person in message.people("To")[:MOST_PEOPLE]],
        "date": message.date.astimezone(zone).isoformat(),
    }


def listing(threads: list[Thread], more: bool, where: str, zone: ZoneInfo) -> Receipt:
    entries, lines = [], []
    for thread in threads:
        last = thread.exchanged[-1]
        entry = {
            "id": thread.id,
            "subject": subject_of(thread),
            **envelope(last, zone),
            "snippet": filtered_line(unescape(last.json.get("snippet") or "")),
            "unread": any(message.has("UNREAD") for message in thread.messages),
        }
        is_mine = (last.has("SENT") or last.has("DRAFT")) and entry["to"]
        facts = [
            f"**{one_line(entry['subject'])}**",
            one_line(f"to {listed(entry['to'], 3)}" if is_mine else entry["from"]),
            stamp(last.date.astimezone(zone)),
            *(["unread"] if entry["unread"] else []),
            *(["draft"] if last.has("DRAFT") else []),
            reference("thread", thread.id),
        ]
        snippet = f"  \n  {one_line(entry['snippet'])}" if entry["snippet"] else ""
        entries.append(entry)
        lines.append(f"- {' · '.join(facts)}{snippet}")
    return Receipt(
        summary=tally(len(threads), "thread", where, more),
        details="\n".join(lines),
        data={"threads": entries},
    )
