"""From what was read of an edit to the new arguments of the action that waits."""

import re
from typing import Any

from cortex_assistant.context import Context
from cortex_assistant.plan import Reading, Unsure
from cortex_assistant.specialists.scheduler import new_times
from cortex_assistant.specialists.steps import addresses_of, people_in
from cortex_assistant.understanding import wordings
from cortex_assistant.understanding.time_words import when_in
from cortex_engine.approval import Approval

Changes = dict[str, Any]

FIELDS = {
    "gmail_send": ("to", "also_to", "cc", "bcc", "remove", "subject", "text", "reword"),
    "calendar_create": ("invite", "remove", "title", "when", "place"),
    "calendar_move": ("when",),
}
ARGUMENTS = {"subject": "subject", "text": "body", "title": "title", "place": "location"}
SPARE_TOKENS = 150


async def changes_in(context: Context, approval: Approval, edit: Reading) -> Changes:
    """Only what differs. Raises `Unsure`, `Unusable`, `NoSuchTime` or `CortexError`."""
    old, values = approval.arguments, edit.values
    changes: Changes = {ARGUMENTS[name]: it for name, it in values.items() if name in ARGUMENTS}
    changes |= await _people(context, approval, edit)
    if "reword" in values:
        case = f"Email:\n{old['body']}\n\nChange: {values['reword']}"
        room = len(case) // 2 + SPARE_TOKENS
        changes["body"] = await wordings.MAIL_TEXT.write(context.models, case, room)
    if "when" in values:
        when = await when_in(context, values["when"])
        if when.last_day and not when.all_day:
            raise Unsure("On which day?", "time", about="when")
        changes |= new_times(context, old, when)
        changes |= {"repeat": when.repeat} if when.repeat and "repeat" in old else {}
    return {name: value for name, value in changes.items() if value != old.get(name)}


async def _people(context: Context, approval: Approval, edit: Reading) -> Changes:
    is_mail = approval.tool == "gmail_send"
    names = ("to", "cc", "bcc") if is_mail else ("attendees",)
    lists = {name: approval.arguments.get(name) or [] for name in names}
    lists |= without_people(lists, people_in(context, edit.values.get("remove")))
    for field in ("to", "also_to", "invite", "cc", "bcc"):
        if addresses := await addresses_of(context, edit, field):
            name = field if field in lists else names[0]
            kept = [] if field == "to" else lists[name]
            lists[name] = list(dict.fromkeys([*kept, *addresses]))
    return {name: people for name, people in lists.items() if name in approval.arguments}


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
