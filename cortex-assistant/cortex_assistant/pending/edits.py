"""Changes to a pending action, read by rule: "make it 3 pm", "yes but to Dana"."""

import re
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from cortex_assistant.language.times import When, read_when
from cortex_assistant.language.vocabulary import MOST_READ_CHARS
from cortex_assistant.specialists.context import Context, people_in, tidied
from cortex_engine.approval import Approval

Changes = dict[str, Any]

OPENING = re.compile(
    r"^(?:(?:y[eaup]+[sh]*|ok(?:ay)?|sure|no+(?:pe)?|nah|wait|oh|hm+|actually|but|and|also|please"
    r"|fine|sorry|(?:can|could) (?:you|we)|let['’]s)\b[\s,.!-]*)+"
    r"|\b(?:instead|please|too|as well)\b",
    re.I,
)
TEXT_FIELD = re.compile(
    r"(?:(?:change|set|make|use) )?(?:the )?(?P<field>subject|title|name|body|text|location|place)"
    r"(?: line)?(?: to| is| should be|:)? (?P<value>.+)|(?:call it|name it"
    r"|rename it(?: to)?) (?P<name>.+)",
    re.I | re.S,
)
FIELDS = {
    "gmail_send": {"subject": "subject", "title": "subject", "body": "body", "text": "body"},
    "calendar_create": {
        **dict.fromkeys(("subject", "title", "name"), "title"),
        **dict.fromkeys(("location", "place"), "location"),
    },
}
PEOPLE = re.compile(
    r"(?:(?P<to>(?:(?:send|mail|email|address)(?: it| that)? |make it |(?:change"
    r"|set) (?:the )?recipient )?to)"
    r"|(?:add )?(?P<copy>b?cc):?|(?P<add>add|invite|include|with)|(?P<remove>remove|without|drop))"
    r" (?P<who>.+?)(?: (?:to|in|on|as) (?P<as_copy>b?cc))?",
    re.I,
)
MOVING = re.compile(
    r"\b(?:make|move|change|push|shift|set|do|book|put|start|it|that|the|time|day|date|to|for|at|on"
    r"|how|what|about|rather|better|should|be|only|just|long|and)\b|[\W_]",
    re.I,
)
SHIFTING = re.compile(r"\b(?:back|later|(?P<earlier>earlier|sooner))\b(?: by\b)?", re.I)
MOST_NAME_WORDS = 3


async def changes_in(context: Context, approval: Approval, message: str) -> Changes | None:
    """None unless the rules understand all of it. May raise `ToolError` or `NoSuchTime`."""
    if approval.tool not in FIELDS or len(message) > MOST_READ_CHARS:
        return None
    opening = OPENING.match(message.strip())
    text = message.strip()[opening.end() if opening else 0 :]
    if found := TEXT_FIELD.fullmatch(text):
        field = FIELDS[approval.tool].get((found["field"] or "title").lower())
        value = (found["value"] or found["name"]).strip().strip('"“”')
        dictated = field != "body" or re.search(r"[:\"“]", text)  # Not "make the text shorter".
        comparative = re.fullmatch(r"(?:a bit |much )?(?:\w+er|(?:more|less) \w+)\W*", value)
        if field and dictated and not comparative:
            return {field: value if field == "body" else tidied(value)}
        return None
    text = tidied(OPENING.sub(" ", text))
    if approval.tool == "calendar_create" and (moved := _moved(context, approval.arguments, text)):
        return moved
    found = PEOPLE.fullmatch(text)
    return await _people(context, approval, found) if found else None


def _moved(context: Context, event: Changes, text: str) -> Changes | None:
    when = read_when(text, context.now)
    if when.minutes and "T" in event["start"] and (way := SHIFTING.search(when.rest)):
        shift = timedelta(minutes=when.minutes) * (-1 if way["earlier"] else 1)
        moved = datetime.fromisoformat(event["start"]) + shift
        moved = moved.astimezone(ZoneInfo(event["time_zone"]))
        when = When(SHIFTING.sub("", when.rest), day=moved.date(), start=moved.time())
    if when.is_empty or when.last_day or MOVING.sub("", when.rest):
        return None
    if when.all_day or ("T" not in event["start"] and not when.start):
        day = when.day or date.fromisoformat(event["start"][:10])
        return {"start": day.isoformat(), "end": None, "minutes": None}
    start, minutes = datetime.fromisoformat(event["start"]), when.minutes
    if "T" in event["start"]:
        minutes = minutes or (datetime.fromisoformat(event["end"]) - start) // timedelta(minutes=1)
        start = start.astimezone(ZoneInfo(event["time_zone"]))
    moment = datetime.combine(when.day or start.date(), when.start or start.time())
    zone = when.zone or event["time_zone"]
    return {"start": moment.isoformat(), "end": None, "minutes": minutes, "time_zone": zone}


async def _people(context: Context, approval: Approval, found: re.Match[str]) -> Changes | None:
    people = people_in(found["who"])
    named = all(len(who.split()) <= MOST_NAME_WORDS for who in people)
    if not named or re.match(r"(?:an?|the|some|more|it|that)\b|\d", found["who"], re.I):
        return None
    mail = approval.tool == "gmail_send"
    copy = (found["copy"] or found["as_copy"] or "").lower()
    field = (copy or "to") if mail else "attendees"
    if found["remove"]:
        lists = ("to", "cc", "bcc") if mail else (field,)
        return without_people({name: approval.arguments[name] for name in lists}, people) or None
    addresses = [await context.require_address(who) for who in people]
    changes: Changes = {field: addresses if found["to"] else approval.arguments[field] + addresses}
    return changes


def without_people(lists: dict[str, list[str]], people: list[str]) -> Changes:
    """The lists that change. "Dan" stands for Dana only where there is no Dan."""
    everyone = [one for addresses in lists.values() for one in addresses]
    meant: set[str] = set()
    for who in people:
        start = rf"(?<![^\W_]){re.escape(who)}"
        whole = [one for one in everyone if re.search(rf"{start}(?![^\W_])", one, re.I)]
        meant.update(whole or (one for one in everyone if re.search(start, one, re.I)))
    return {
        name: [one for one in addresses if one not in meant]
        for name, addresses in lists.items()
        if not meant.isdisjoint(addresses)
    }
