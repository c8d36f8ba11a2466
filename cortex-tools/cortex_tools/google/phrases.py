"""Phrases that several receipts use."""

from datetime import date, datetime

from cortex_core.text import counted

# Not `strftime`, whose names follow the server's locale.
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def tally(number: int, noun: str, where: str, more: bool) -> str:
    """As in: 3 threads in your inbox; there may be more."""
    things = f"{counted(number, noun).capitalize()} {where}"
    return f"{things}; there may be more." if more else f"{things}."


def reference(kind: str, thing_id: str) -> str:
    """What a model needs for its next call."""
    return f"{kind} `{thing_id.replace('`', '')}`"


def day_name(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.year:04}-{day.month:02}-{day.day:02}"


def stamp(moment: datetime) -> str:
    return f"{day_name(moment)} {moment:%H:%M}"


def exact(moment: datetime) -> str:
    """Fri 2027-03-12 09:30 +05:30"""
    offset = f"{moment:%z}"
    return f"{stamp(moment)} {offset[:3]}:{offset[3:5]}"
