"""Every tool of this installation: the built-in ones, its own, and those of MCP servers."""

from cortex_core.address_guard import AddressGuard
from cortex_engine.tools.registry import Registry
from cortex_engine.tools.tool import AnyTool
from cortex_tools.google import drive
from cortex_tools.google.calendar.change_tools import CalendarCancel, CalendarMove
from cortex_tools.google.calendar.create_tool import CalendarCreate
from cortex_tools.google.calendar.read_tools import CalendarGet, CalendarList
from cortex_tools.google.contacts import ContactFind
from cortex_tools.google.gmail.read_tools import GmailList, GmailRead, GmailSearch
from cortex_tools.google.gmail.write_tools import GmailDraft, GmailSend
from cortex_tools.http.tools import HttpGet, HttpRequest
from cortex_tools.kit import Kit
from cortex_tools.memory.tools import MemoryAdd, MemorySearch
from cortex_tools.memory.update_tool import MemoryUpdate
from cortex_tools.own_tools import load_own_tools
from cortex_tools.profile.tools import ProfileGet, ProfilePut
from cortex_tools.tasks.tools import ProjectCreate, ProjectList, TaskCreate, TaskList, TaskUpdate
from cortex_tools.undo.tool import UndoLast
from cortex_tools.web.search import WebSearchTool

GMAIL = (GmailDraft, GmailList, GmailRead, GmailSearch, GmailSend)
CALENDAR = (CalendarCancel, CalendarCreate, CalendarGet, CalendarList, CalendarMove)
GOOGLE = (*CALENDAR, drive.DriveRecent, drive.DriveSearch, *GMAIL)
MEMORY = (MemoryAdd, MemorySearch, MemoryUpdate)
TASKS = (ProjectCreate, ProjectList, TaskCreate, TaskList, TaskUpdate)


def registry_of(kit: Kit) -> Registry:
    guard = AddressGuard(kit.settings.allowed_addresses)
    tools: list[AnyTool] = [ContactFind(kit.contacts), UndoLast(kit.undoer), WebSearchTool(kit.web)]
    tools += [tool(kit.google, kit.profiles, kit.settings) for tool in GOOGLE]
    tools += [tool(kit.http, guard) for tool in (HttpGet, HttpRequest)]
    tools += [it(kit.memory, kit.assistant_pools, kit.profiles) for it in MEMORY]
    tools += [tool(kit.profiles) for tool in (ProfileGet, ProfilePut)]
    tools += [tool(kit.tasks) for tool in TASKS]
    if kit.settings.tools:
        tools += load_own_tools(kit, taken={tool.name for tool in tools})
    return Registry(sorted(tools, key=lambda it: it.name), [kit.mcp.tools], kit.settings.tools)
