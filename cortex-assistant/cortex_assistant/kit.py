"""What the built-in tools work with."""

from dataclasses import dataclass
from typing import Self

from cortex_assistant.google.connections import Google
from cortex_assistant.homes import Homes
from cortex_assistant.http.store import HttpStore
from cortex_assistant.mcp.servers import McpServers
from cortex_assistant.profile import Profiles
from cortex_assistant.tasks.projects import Projects
from cortex_assistant.tasks.service import Tasks
from cortex_assistant.web.search import WebSearch
from cortex_core.db.connection import Database
from cortex_core.keys import Keys
from cortex_core.settings import Settings
from cortex_engine.tools.tool import Args, Tool
from cortex_memory.interface import MemoryService


@dataclass(frozen=True)
class Kit:
    db: Database
    settings: Settings
    memory: MemoryService
    homes: Homes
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
            Homes(db),
            profiles,
            tasks,
            google,
            WebSearch(settings),
            HttpStore(db, keys),
            McpServers(db, settings, keys),
        )


class KitTool(Tool[Args]):
    """A subclass in any file of `tools/` joins the registry."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
