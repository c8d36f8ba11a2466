"""Tools called directly, with the shared server's database and fakes."""

from dataclasses import dataclass, field
from uuid import UUID, uuid4

import pytest

from cortex_core.db.connection import open_database
from cortex_core.keys import Keys
from cortex_core.settings import Settings
from cortex_engine.tools.tool import Call
from cortex_memory.models import Source
from cortex_testing.server import SECRET
from cortex_tools.kit import Kit
from cortex_tools.registry import registry_of


@dataclass
class Ledger:
    """What the engine keeps of one call. Give it again to resume the call."""

    key: UUID = field(default_factory=uuid4)
    notes: dict = field(default_factory=dict)

    async def note(self, notes):
        self.notes = dict(notes)


class Tools:
    ledger = Ledger

    def __init__(self, db, settings, user_id, secret=SECRET):
        self._db, self._settings, self._user_id = db, settings, user_id
        self.kit = Kit.over(db, Settings(_env_file=None, **settings), Keys(secret), memory=None)
        self._registry = registry_of(self.kit)

    def configured(self, secret=SECRET, **settings):
        return Tools(self._db, self._settings | settings, self._user_id, secret)

    async def live_in(self, zone):
        await self.kit.profiles.follow_browser(self._user_id, zone)

    async def missing(self, name):
        return await (await self._registry.get(name)).missing(self._user_id)

    async def propose(self, name, /, **arguments):
        tool = await self._registry.get(name)
        return await tool.propose(self._user_id, tool.read(arguments))

    async def __call__(self, name, ledger=None, /, **arguments):
        tool, ledger = await self._registry.get(name), ledger or Ledger()
        source = Source(kind="agent", name="test")
        call = Call(
            self._user_id, self._user_id, ledger.key, source, None, ledger.notes, ledger.note
        )
        return await tool.perform(call, tool.read(arguments))


@pytest.fixture
async def tools(server, maya, google, web, monkeypatch):
    for module in ("account.requests", "gmail.sender", "calendar.client"):
        monkeypatch.setattr(f"cortex_tools.google.{module}.PAUSES", (0, 0))
    monkeypatch.setattr("cortex_tools.web.search.PAUSE", 0)
    settings = {
        name.removeprefix("CORTEX_").lower() if name.startswith("CORTEX_") else name: value
        for name, value in (google.settings | web.settings).items()
    }
    async with open_database(server.settings["DATABASE_URL"]) as db:
        yield Tools(db, settings, UUID(maya.id))


@pytest.fixture
async def account(google, maya):
    return await google.connect(maya)
