"""The clients and stores that tools work with."""

from dataclasses import dataclass
from typing import Self

from cortex_core.db.connection import Database
from cortex_core.keys import Keys
from cortex_core.settings import Settings
from cortex_engine.tools.tool import Args, Tool
from cortex_memory.interface import MemoryService
from cortex_tools.google.account.connections import Google
from cortex_tools.google.contacts import ContactSources
from cortex_tools.http.store import HttpStore
from cortex_tools.mcp.servers import McpServers
from cortex_tools.memory.assistant_pools import AssistantPools
from cortex_tools.profile.store import Profiles
from cortex_tools.tasks.projects import Projects
from cortex_tools.tasks.service import Tasks
from cortex_tools.undo.undoer import Undoer
from cortex_tools.web.search import WebSearch


@dataclass(frozen=True)
class Kit:
    db: Database
    settings: Settings
    memory: MemoryService
    assistant_pools: AssistantPools
    profiles: Profiles
    tasks: Tasks
    google: Google
    web: WebSearch
    http: HttpStore
    mcp: McpServers

    @classmethod
    def over(
        cls,
        db: Database,
        settings: Settings,
        keys: Keys,
        memory: MemoryService,
        public_url: str = "",
    ) -> Self:
        """Only the API, where people connect their accounts, needs `public_url`."""
        profiles = Profiles(db)
        tasks = Tasks(db, Projects(db), profiles)
        google = Google(db, settings, keys, public_url)
        return cls(
            db,
            settings,
            memory,
            AssistantPools(db),
            profiles,
            tasks,
            google,
            WebSearch(settings),
            HttpStore(db, keys),
            McpServers(db, settings, keys),
        )

    @property
    def undoer(self) -> Undoer:
        return Undoer(self.db, self.memory, self.tasks, self.profiles)

    @property
    def contacts(self) -> ContactSources:
        return ContactSources(self.profiles, self.memory, self.assistant_pools, self.google)


class KitTool(Tool[Args]):
    """The base of an installation's own tools. docs/tools.md says where they go."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
