"""How often the assistant's rules, with no model, do what a message asks.

Run `python -m benchmarks.messages`; `--misses` lists those of the development set.
"""

import asyncio
import json
import re
import sys
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast
from uuid import uuid4
from zoneinfo import ZoneInfo

from cortex_assistant.pending.decision import read_reply
from cortex_assistant.plan import Plan
from cortex_assistant.planner.coordinator import Coordinator
from cortex_assistant.specialists.context import Context
from cortex_tools.google.contacts import UnknownContact

DATA = Path(__file__).with_name("data")
NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("Europe/London"))  # A Wednesday.
KNOWN = re.compile(r"\b(?:dana|noor|rahul)\b", re.I)
PENDING = {
    "gmail_send": {"to": ["rahul@example.com"], "cc": [], "bcc": [], "subject": "Budget"},
    "calendar_create": {
        "start": "2027-03-11T09:00:00+00:00",
        "end": "2027-03-11T10:00:00+00:00",
        "time_zone": "Europe/London",
        "attendees": [],
    },
}
KINDS = {
    **dict.fromkeys(("gmail_list", "gmail_search", "gmail_read"), "mail"),
    **dict.fromkeys(("memory_search", "profile_get"), "recall"),
    "web_search": "web",
    "memory_add": "remember",
}
# These change something, or tell a search provider, and ask nobody first.
UNASKED = {"web", "remember", "profile_put", "task_create", "task_update", "project_create"}
UNASKED |= {"gmail_draft", "approve"}

Row = dict[str, Any]


class Connected(Context):
    """Someone with every account connected, who knows three people."""

    async def missing(self, tool: str) -> None:
        return None

    async def require_address(self, who: str) -> str:
        if "@" in who:
            return who
        if known := KNOWN.search(who):
            return f"{known[0].lower()}@example.com"
        raise UnknownContact(who)


async def _no_model(role: str) -> None:
    return None


def _stub(**parts: object) -> Any:
    return cast(Any, SimpleNamespace(**parts))


async def outcome(row: Row) -> tuple[list[str], Row]:
    """What is done, and with which values."""
    kit, roles = _stub(settings=_stub(planner_mode="hybrid")), _stub(provider=_no_model)
    context = Connected(kit, _stub(enabled=True), uuid4(), NOW)
    if tool := row.get("pending"):
        asked = [_stub(tool=tool, arguments=PENDING[tool])]
        reading = await read_reply(roles, context, asked, row["text"])
        return ([reading.meaning], reading.changes) if reading else (["other"], {})
    plan, _ = await Coordinator(roles, context, _stub()).plan(row["text"], None)
    return await _deeds(context, plan)


async def _deeds(context: Context, plan: Plan) -> tuple[list[str], Row]:
    values: Row = {"high_stakes": int(plan.high_stakes), "learns": plan.learn}
    done, addresses = [], {}
    for step in plan.steps:
        if step.tool == "contact_find":
            addresses[f"{{{{{step.id}}}}}"] = await context.address_of(step.arguments["name"])
        elif step.tool and not step.optional:
            done.append("briefing" if step.heading else KINDS.get(step.tool, step.tool))
            values = step.arguments | values
        elif step.tool is None and not step.after:
            done.append("chat")
    if None in addresses.values():  # The reply asks for the address.
        return ["words"], values
    for field in {"to", "cc"} & set(values):
        values[field] = [addresses.get(one, one) for one in values[field]]
    if not values.get("body", "").strip("{}write"):  # The model writes it, from the message.
        values["body"] = None
    once = [it for n, it in enumerate(done) if it in UNASKED or it not in done[:n]]
    return once or ["words"], values


def _fits(name: str, wanted: str, got: Any) -> bool:
    if name == "body" and got is None:
        return True
    text = (",".join(got) if isinstance(got, list) else str(got)).lower().replace(":00:00", ":00")
    if name in ("body", "learns"):
        return wanted.lower() in text
    if name in ("start", "deadline") and "T" in wanted:
        return text.startswith(wanted.lower())
    bare = re.compile(r"^(?:the|an?|my) ")
    return bare.sub("", text) == bare.sub("", wanted.lower())


async def measure(name: str, show_misses: bool = False) -> tuple[int, int, int]:
    """How many are wholly right, how many act wrongly unasked, and how many there are."""
    lines = (DATA / f"{name}-messages.jsonl").read_text("utf-8").splitlines()
    right = stray = 0
    for row in map(json.loads, lines):
        done, values = await outcome(row)
        allowed = [one.split("+") for one in row["does"]]
        fits = (_fits(key, value, values.get(key)) for key, value in row["values"].items())
        is_right = done in allowed and all(fits)
        is_stray = bool(UNASKED & set(done) - {deed for one in allowed for deed in one})
        right, stray = right + is_right, stray + is_stray
        if show_misses and not is_right:
            print("!" * is_stray, row["text"], done, {k: values.get(k) for k in row["values"]})
    return right, stray, len(lines)


if __name__ == "__main__":
    for name in ("development", "held-out"):
        counts = asyncio.run(measure(name, name == "development" and "--misses" in sys.argv))
        print("{}: {} right and {} wrongly acted on, of {}".format(name, *counts))
