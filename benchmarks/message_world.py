"""The person who sends the benchmark's messages: their tasks, events, facts and conversations."""

import re
from datetime import date, datetime
from types import SimpleNamespace
from typing import Any, cast
from uuid import UUID, uuid4
from zoneinfo import ZoneInfo

from cortex_assistant.context import Context, Json, Latest
from cortex_assistant.roles import Models
from cortex_core.settings import Settings
from cortex_tools.google.contacts import UnknownContact
from cortex_tools.tasks.models import Task


def stub(**parts: object) -> Any:
    return cast(Any, SimpleNamespace(**parts))


NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("Europe/London"))  # A Wednesday.
KNOWN = re.compile(r"\b(?:dana|noor|rahul|lena|carlos)\b", re.I)
TITLES = [
    *("Call the plumber", "Renew the passport", "Write the quarterly report"),
    *("Book the car service", "Pay the electricity bill", "Steuererklärung abgeben"),
    *("Geschenk für Mama kaufen", "Fahrrad reparieren", "Comprar billetes de tren"),
    *("Regar las plantas", "Return the library books"),
]
TASKS = [
    stub(id=uuid4(), title=it, deadline=None, status="done" if it == TITLES[-1] else "todo")
    for it in TITLES
]
EVENTS = [
    {
        "id": f"e{day}{hour}",
        "title": title,
        "start": f"2027-03-{day}T{hour:02}:00:00+00:00",
        "end": f"2027-03-{day}T{hour + 1}:00:00+00:00",
    }
    for title, day, hour in [
        ("Dentist", 11, 14),
        ("Team standup", 12, 9),
        ("Lunch with Noor", 12, 13),
        ("Elternabend", 15, 19),
        ("Clase de guitarra", 16, 18),
    ]
]
FACTS = {
    "f1": "The user's cat is called Tofu.",
    "f2": "The user's home town is Leeds.",
    "f3": "Der Nutzer wohnt in der Parkstraße 12.",
    "f4": "El color favorito del usuario es el azul.",
}
# What the turn before was about, by a row's `scene`.
SCENES = {
    "task": Latest("task", ["Remind me to call the plumber"], task_id=str(TASKS[0].id)),
    "finished": Latest("task", ["I returned the library books"], task_id=str(TASKS[-1].id)),
    "booked": Latest("scheduler", ["Book the dentist tomorrow at 2"], event=EVENTS[0]),
    "agenda": Latest("scheduler", ["What is on my calendar today?"]),
    "inbox": Latest("email", ["Check my inbox"], thread_ids=["t1", "t2", "t3"]),
    "weather": Latest("web", ["What's the weather in Lisbon?"]),
    "mail": Latest(None, ["Ask Rahul about the budget"]),
    "event": Latest(None, ["Set up a meeting with Rahul tomorrow at 9"]),
}
PENDING = {
    "mail": stub(
        tool="gmail_send",
        arguments={
            **{"to": ["rahul@example.com"], "cc": [], "bcc": [], "subject": "Budget"},
            "body": "Hi Rahul,\n\nI wanted to ask whether we could go over the budget this week.",
        },
    ),
    "event": stub(
        tool="calendar_create",
        arguments={
            **{"title": "Meeting with Rahul", "attendees": ["rahul@example.com"], "location": ""},
            **{"start": "2027-03-11T09:00:00+00:00", "end": "2027-03-11T10:00:00+00:00"},
            **{"time_zone": "Europe/London", "minutes": None, "repeat": None},
        },
    ),
}


class Connected(Context):
    """Someone with every account connected, who knows five people."""

    async def missing(self, tool: str) -> None:
        return None

    async def address_of(self, who: str) -> str:
        if "@" in who:
            return who
        if known := KNOWN.search(who):
            return f"{known[0].lower()}@example.com"
        raise UnknownContact(f"I know no address for “{who}”. What is it?")

    async def tasks(self) -> list[Task]:
        return TASKS

    async def coming_events(self) -> list[Json]:
        return [it for it in EVENTS if str(self.now.date()) <= it["start"][:10]]

    async def thread_matching(self, query: str) -> Any:
        return stub(id="found", subject="Plans")

    async def profile(self) -> dict[str, str]:
        return {"name": "Maya", "time_zone": "Europe/London"}

    async def recalled(self, query: str, limit: int) -> list[tuple[UUID, str, date]]:
        return []

    async def unlearned(self) -> list[str]:
        return []

    async def facts(self, about: str) -> dict[str, str]:
        return FACTS


def person(models: Models, message: str, scene: str | None = None) -> Context:
    kit, latest = stub(settings=Settings.model_construct()), SCENES[scene] if scene else Latest()
    return Connected(kit, stub(enabled=True), models, uuid4(), message, NOW, latest)
