"""An installation's own tools, from a folder or installed packages, which upgrades leave alone."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from inspect import getmembers, isclass
from pathlib import Path
from types import ModuleType
from typing import Any

from cortex_core.errors import SetupError
from cortex_engine.tools.tool import AnyTool
from cortex_tools.kit import Kit, KitTool

ENTRY_POINTS = "cortex.tools"
PACKAGE = "cortex_own_tools"  # The folder's files are its modules, and so shadow no library.
REQUIRED = ("title", "description", "arguments")


def load_own_tools(kit: Kit, taken: set[str]) -> list[AnyTool]:
    """A tool that cannot be loaded stops the start, since its canvases would all fail."""
    folder = kit.settings.tools_folder or kit.settings.home / "tools"
    if kit.settings.tools_folder and not folder.is_dir():
        raise SetupError(f"Correct CORTEX_TOOLS_FOLDER: there is no folder {folder}.")
    places: dict[str, Callable[[], object]] = {
        **{str(file): partial(_import, file) for file in sorted(folder.glob("[!.]*.py"))},
        **{point.value: point.load for point in entry_points(group=ENTRY_POINTS)},
    }
    tools: dict[str, AnyTool] = {}
    for place, load in places.items():
        try:
            for tool in (kind(kit) for kind in _tool_classes(load())):
                for field in REQUIRED:
                    getattr(tool, field)
                if tool.name in taken or tools.setdefault(tool.name, tool) is not tool:
                    raise ValueError(f"another tool is called {tool.name}")
        except Exception as error:
            raise SetupError(f"The tools in {place} cannot be loaded: {error!r}.") from error
    return list(tools.values())


def _import(file: Path) -> ModuleType:
    sys.modules.setdefault(PACKAGE, ModuleType(PACKAGE)).__path__ = [str(file.parent)]
    return import_module(f"{PACKAGE}.{file.stem}")


def _tool_classes(loaded: Any) -> list[type[KitTool[Any]]]:
    """An entry point names a tool or a module. A class without a name is a base for others."""
    if not isinstance(loaded, ModuleType):
        return [loaded]
    own = (it for _, it in getmembers(loaded, isclass) if it.__module__ == loaded.__name__)
    return [it for it in own if issubclass(it, KitTool) and hasattr(it, "name")]
