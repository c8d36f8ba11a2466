"""The Email specialist's reading: lists, searches and single threads."""

import re

from cortex_assistant.language.requests import Request
from cortex_assistant.language.vocabulary import MAIL, MOST_READ_CHARS
from cortex_assistant.plan import Plan, PlanStep
from cortex_assistant.specialists import chat
from cortex_assistant.specialists.context import Context, tidied
from cortex_tools.google.addresses import ADDRESS
from cortex_tools.google.gmail.client import threads_matching

SENDER = re.compile(
    rf"\bfrom (?!today|yesterday|this|last)({ADDRESS.pattern}|.+?)(?= about | regarding "
    r"| today\b|[?!,]|\.?$)"
    rf"|\b([\w-]+)['’]s (?:\w+ )?{MAIL}|^(?:did|has) (?!I\b)(\w+)",
    re.I,
)
TOPIC = re.compile(rf"\b(?:about|regarding|mentioning|containing|(?:{MAIL}) for) (.+)", re.I)
READING = re.compile(r"^(?:read|open|summari[sz]e|what (?:did|does))\b", re.I)
ONE = re.compile(r"\b(?:e-?mail|mail|message|thread)\b(?!s)", re.I)
PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4}


def query_for(sender: str | None, topic: str | None) -> str:
    """In Gmail's search syntax."""
    sender = tidied(sender or "").replace('"', "")
    topic = re.sub(r"^(?:the|our|my|an?) ", "", tidied(topic or ""), flags=re.I)
    by = f'from:"{sender}"' if " " in sender else f"from:{sender}" if sender else ""
    return f"{by} {topic}".strip()[:400]


def thread_meant(context: Context, text: str) -> str | None:
    """One that this conversation has just listed or read."""
    listed = context.latest.get("mail", {})
    threads = [thread["id"] for thread in listed.get("threads", ())]
    place = next((n for word, n in PLACES.items() if re.search(rf"\b{word}\b", text, re.I)), 0)
    return listed.get("thread_id") or (threads[place] if place < len(threads) else None)


async def thread_found(context: Context, query: str) -> str | None:
    threads = await threads_matching(context.kit.google, context.user_id, query, 1)
    return threads[0].id if threads else None


async def plan(context: Context, request: Request) -> Plan:
    text = request.text[:MOST_READ_CHARS]
    arguments: dict[str, object]
    sender, topic = SENDER.search(text), TOPIC.search(text)
    who = next(filter(None, sender.groups())) if sender else None
    query = query_for(who, topic[1] if topic else None)
    unread = bool(re.search(r"\b(?:unread|new)\b", text, re.I))
    singled_out = query or re.search(
        rf"\b(?:last|latest|newest|that|{'|'.join(PLACES)})\b", text, re.I
    )
    if READING.match(text) and ONE.search(text) and singled_out:
        pointing = not query and not re.search(r"\b(?:last|latest|newest)\b", text, re.I)
        thread_id = thread_meant(context, text) if pointing else None
        title, tool = "Read the mail", "gmail_read"
        arguments = {"thread_id": thread_id} if thread_id else {"query": query or "in:inbox"}
    elif query:
        title, tool = "Search mail", "gmail_search"
        arguments = {"query": f"{query} is:unread" if unread else query}
    else:
        title, tool, arguments = "List mail", "gmail_list", {"unread": True} if unread else {}
    summarised = bool(re.match(r"summari[sz]e", text, re.I))
    step = PlanStep(
        id=context.new_id("mail"), title=title, tool=tool, arguments=arguments, shown=not summarised
    )
    return Plan(steps=[step, chat.answer_from(context, [step.id])] if summarised else [step])
