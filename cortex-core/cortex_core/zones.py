"""Time zones by name."""

from importlib.resources import files

from cortex_core.errors import InvalidRequest

# `zoneinfo.available_timezones` would open every zone's file.
NAMES = sorted(set(files("tzdata").joinpath("zones").read_text().split()) - {"Factory"})
BY_CITY = {name.rpartition("/")[2].casefold(): name for name in reversed(NAMES)}
ZONES = BY_CITY | {name.casefold(): name for name in NAMES}


def zone_named(text: str) -> str:
    """Also takes the city alone."""
    if name := ZONES.get(text.strip().replace(" ", "_").casefold()):
        return name
    raise InvalidRequest(f"“{text[:80]}” is no time zone. Write it like Europe/Tallinn.")
