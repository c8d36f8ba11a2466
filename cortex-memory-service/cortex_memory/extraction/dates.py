"""Anchoring English relative dates, which would be wrong by the time they are recalled."""

import re
from datetime import date, timedelta

from cortex_core.words import numbers

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS = {"yesterday": -1, "last night": -1, "tomorrow": 1}
STEPS = {"last": -1, "this": 0, "next": 1}
RELATIVE = re.compile(
    r"(?P<preposition>\b(?:since|until|by|from|before|after|for|of|on|in|to) )?(?<!the )\b(?:"
    r"(?P<day>today|tonight|yesterday|tomorrow|last night|this (?:morning|afternoon|evening))"
    rf"|(?P<step>last|this|next) (?P<period>week|month|year|{'|'.join(WEEKDAYS)})"
    r"|(?P<count>\w{1,8}) (?P<unit>day|week|month|year)s? ago"
    r")\b(?!')",
    re.I,
)


def anchor_dates(sentence: str, today: date) -> str:
    def replace(match: re.Match[str]) -> str:
        anchored = _anchor(match, today)
        if anchored is None:
            return match[0]
        preposition, when = anchored
        return f"{match['preposition'] or preposition}{when}"

    return RELATIVE.sub(replace, sentence)


def _anchor(match: re.Match[str], today: date) -> tuple[str, str] | None:
    if match["day"]:
        return _shift(today, "day", DAYS.get(match["day"].lower(), 0))
    if match["step"]:
        period, step = match["period"].lower(), STEPS[match["step"].lower()]
        if period not in WEEKDAYS:
            return _shift(today, period, step)
        ahead = (WEEKDAYS.index(period) - today.weekday()) % 7
        return _shift(today, "day", {-1: ahead - 7, 0: ahead, 1: ahead or 7}[step])
    word = match["count"].lower()
    count = "1" if word in {"a", "one"} else next(iter(numbers(word)), "")
    if not count.isdigit() or int(count) > 999:
        return None
    return _shift(today, match["unit"].lower(), -int(count))


def _shift(today: date, unit: str, count: int) -> tuple[str, str]:
    """A preposition and a date, no more exact than the unit."""
    if unit == "year":
        return "in ", str(today.year + count)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
        return "in ", f"{date(year, month + 1, 1):%B %Y}"
    if unit == "week":
        monday = today + timedelta(weeks=count, days=-today.weekday())
        return "in ", f"the week of {monday.day} {monday:%B %Y}"
    day = today + timedelta(days=count)
    return "on ", f"{day.day} {day:%B %Y}"
