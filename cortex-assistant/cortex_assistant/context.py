"""What a turn may look at while it plans."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any
from uuid import UUID

from cortex_assistant.plan import Specialist
from cortex_assistant.roles import Models
from cortex_engine.tools.registry import SWITCHED_OFF, Registry
from cortex_memory.message_models import MessageListing, Said
from cortex_memory.models import Listing, Memory, Recall, Source
from cortex_tools.google.account.requests import open_account
from cortex_tools.google.calendar.client import Calendar
from cortex_tools.google.calendar.times import Span
from cortex_tools.google.contacts import find_address
from cortex_tools.google.gmail.client import Thread, threads_matching
from cortex_tools.kit import Kit
from cortex_tools.memory.tools import EVENT
from cortex_tools.tasks.models import Task

MOST_FINISHED = 50
MOST_FACTS = 4
DAYS_AHEAD = 60

Json = dict[str, Any]


@dataclass
class Latest:
    """What "it" and "that one" may mean. No text of a mail or a page is among it."""

    specialist: Specialist | None = None  # Of the last request that was more than chat.
    messages: list[str] = field(default_factory=list)  # The user's, oldest first.
    task_id: str | None = None
    old_titles: dict[str, str] = field(default_factory=dict)  # Of renamed tasks, by id.
    event: Json | None = None
    thread_ids: list[str] = field(default_factory=list)  # Of mail, as listed or read.
    draft: Json | None = None  # Saved, and not sent.


@dataclass(frozen=True)
class Context:
    kit: Kit
    tools: Registry
    models: Models
    user_id: UUID
    message: str
    now: datetime  # In the person's time zone.
    latest: Latest = field(default_factory=Latest)
    has_local_model: bool = False
    named: list[str] = field(default_factory=list)  # So far in this message: who "her" may be.
    _ids: Counter[str] = field(default_factory=Counter)

    def new_id(self, word: str) -> str:
        self._ids[word] += 1
        return word if self._ids[word] == 1 else f"{word}{self._ids[word]}"

    async def missing(self, tool: str) -> str | None:
        if not self.tools.enabled:
            return SWITCHED_OFF
        return await (await self.tools.get(tool)).missing(self.user_id)

    async def address_of(self, who: str) -> str:
        """Raises `UnknownContact`."""
        return await find_address(self.kit.contacts, self.user_id, who)

    async def tasks(self) -> list[Task]:
        """The open ones by urgency, then those finished lately."""
        zone = await self.kit.profiles.time_zone(self.user_id)
        finished = await self.kit.tasks.by_urgency(self.user_id, zone, done=True)
        unfinished = await self.kit.tasks.by_urgency(self.user_id, zone, done=False)
        return unfinished + finished[:MOST_FINISHED]

    async def coming_events(self) -> list[Json]:
        zone = await self.kit.profiles.time_zone(self.user_id)
        first, last = self.now.date(), self.now.date() + timedelta(DAYS_AHEAD)
        async with open_account(self.kit.google, self.user_id, "calendar") as account:
            events, _ = await Calendar(account, zone).during(Span.of_days(first, last, zone))
        return [event.data() for event in events]

    async def thread_matching(self, query: str) -> Thread | None:
        return next(iter(await threads_matching(self.kit.google, self.user_id, query, 1)), None)

    async def profile(self) -> dict[str, str]:
        return {it.key: it.value for it in await self.kit.profiles.entries(self.user_id)}

    async def recalled(self, query: str, limit: int) -> list[tuple[UUID, str, date]]:
        """Each memory with the day on which it was said. Receipts are left out."""
        scope = (await self.kit.assistant_pools.of(self.user_id)).scope
        reader = Source(kind="person", name="Assistant", user_id=self.user_id)
        recall = Recall(scopes=[scope], query=query, subject=None, limit=limit, reader=reader)
        found = await self.kit.memory.recall(recall)
        zone = self.now.tzinfo
        return [
            (
                it.id,
                it.text,
                (it.at if isinstance(it, Said) else it.created_at).astimezone(zone).date(),
            )
            for it in found
            if isinstance(it, Said) or (isinstance(it, Memory) and it.category != EVENT)
        ]

    async def unlearned(self) -> list[str]:
        """What was said lately, and whose facts are still to come."""
        scope = (await self.kit.assistant_pools.of(self.user_id)).scope
        latest = await self.kit.memory.list_messages(MessageListing(scope=scope))
        return [it.text for it in latest.items if it.learning]

    async def facts(self, about: str) -> dict[str, str]:
        """By id, the closest first."""
        scope = (await self.kit.assistant_pools.of(self.user_id)).scope
        listing = Listing(scope=scope, query=about, loose=True, limit=MOST_FACTS)
        found = (await self.kit.memory.list_memories(listing)).items
        return {str(fact.id): fact.text for fact in found if fact.subject is None}
