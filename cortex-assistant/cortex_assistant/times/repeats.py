"""From "every 2 weeks on Monday" to an RRULE."""

import re

from cortex_core.days import NAMES

FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekday|weekend"
DAYS = rf"(?:{DAY})s?(?:(?:,|,? and) (?:{DAY})s?)*"
EVERY = r"(?:every|each)(?: (?P<interval>\d{1,3}|other))?"
PATTERNS = [
    rf"(?:every |the )?(?P<place>{'|'.join(PLACES)}) (?P<days>{DAY}) of (?:every|each|the) "
    r"(?P<unit>month)",
    rf"(?:{EVERY} (?P<unit>day|week|month|year)s?|(?P<adverb>daily|weekly|monthly|yearly))"
    rf"(?:,? (?:on )?(?P<days>{DAYS}))?",
    rf"{EVERY} (?P<days>{DAYS})",
    rf"(?=(?:{DAY})s)(?P<days>{DAYS})",
    rf"{EVERY} (?P<daily>)(?=morning|afternoon|evening|night)",
]


def find_repeat(text: str) -> tuple[str | None, str]:
    """The rule, and the text without the words for it."""
    found = next(filter(None, (re.search(rf"\b{it}\b", text, re.I) for it in PATTERNS)), None)
    if found is None:
        return None, text
    said = {name: value.lower() for name, value in found.groupdict().items() if value}
    unit = said.get("unit", "week" if "days" in said else "day")
    parts = {"FREQ": said.get("adverb", FREQUENCIES[unit]).upper()}
    if interval := said.get("interval"):
        parts["INTERVAL"] = "2" if interval == "other" else interval
    if days := said.get("days"):
        place = str(PLACES.get(said.get("place", ""), ""))
        codes = (code for day in re.findall(DAY, days) for code in _codes(day))
        parts["BYDAY"] = ",".join(place + code for code in codes)
    rule = ";".join(f"{name}={value}" for name, value in parts.items())
    return rule, f"{text[: found.start()]} {text[found.end() :]}"


def _codes(day: str) -> tuple[str, ...]:
    several = {"weekday": CODES[:5], "weekend": CODES[5:]}
    return several.get(day) or (CODES[NAMES.weekday(day) or 0],)
