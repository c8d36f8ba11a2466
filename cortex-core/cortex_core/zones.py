"""Time zones by name."""

from functools import cache
from zoneinfo import available_timezones

from cortex_core.errors import InvalidRequest


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime", "Factory"})
    return {name.rpartition("/")[2].casefold(): name for name in reversed(names)} | {
        name.casefold(): name for name in names
    }


def zone_named(text: str) -> str:
    """Also takes the city alone."""
    if name := _zones().get(text.strip().replace(" ", "_").casefold()):
        return name
    raise InvalidRequest(f"“{text[:80]}” is no time zone. Write it like Europe/Tallinn.")
