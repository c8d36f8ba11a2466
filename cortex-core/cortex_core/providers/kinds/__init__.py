"""A module for each kind of provider. One that is added here is offered at the next start."""

from importlib import import_module
from inspect import getmembers, isclass
from pkgutil import iter_modules

from cortex_core.providers.provider import Provider

KINDS: dict[str, type[Provider]] = {
    kind.kind: kind
    for found in iter_modules(__path__)
    for _, kind in getmembers(import_module(f"{__name__}.{found.name}"), isclass)
    if issubclass(kind, Provider) and "kind" in vars(kind)
}
