"""What the built-in tools work with."""

from dataclasses import dataclass

from cortex_assistant.profile import Profiles
from cortex_core.db.connection import Database
from cortex_core.settings import Settings
from cortex_engine.tools.tool import Args, Tool
from cortex_memory.interface import MemoryService


@dataclass(frozen=True)
class Kit:
    db: Database
    settings: Settings
    memory: MemoryService
    profiles: Profiles


class KitTool(Tool[Args]):
    """A subclass in any file of `tools/` joins the registry."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
