"""The built-in tools. To add one, add a file here with a subclass of `KitTool`."""

from importlib import import_module
from inspect import getmembers, isabstract, isclass
from pkgutil import iter_modules

from cortex_assistant.kit import Kit, KitTool
from cortex_engine.tools.registry import Registry


def registry_of(kit: Kit) -> Registry:
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    built_in = [
        kind(kit)
        for module in modules
        for _, kind in getmembers(module, isclass)
        if issubclass(kind, KitTool) and not isabstract(kind) and kind.__module__ == module.__name__
    ]
    return Registry(built_in, [kit.mcp.tools], enabled=kit.settings.tools)
