"""Whether a remembered text is about certain days."""

import re
from contextlib import suppress
from datetime import date, timedelta

from cortex_assistant.times.repeats import CODES, find_repeat
from cortex_core.days import NoSuchTime, find_days


def is_about(text: str, said_on: date, first: date, last: date) -> bool:
    """A fact has its date written out. Words that are not learned yet may still say "tomorrow"."""
    if any(str(first) <= day <= str(last) for day in re.findall(r"\d{4}-\d\d-\d\d", text)):
        return True
    rule, _ = find_repeat(text)
    if rule and "BYDAY" in rule:
        weekdays = {CODES[(first + timedelta(n)).weekday()] for n in range((last - first).days + 1)}
        return not weekdays.isdisjoint(rule.partition("BYDAY=")[2].split(","))
    with suppress(NoSuchTime):
        if days := find_days(text, said_on, month_first=False)[0]:
            return days.first <= last and first <= (days.last or days.first)
    return False
