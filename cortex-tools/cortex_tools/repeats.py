"""How a task or an event repeats: an RFC 5545 rule that picks days.

The time of day is kept apart, on the wall clock, so a change of daylight saving moves nothing.
"""

import asyncio
import re
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Annotated, Self

from dateutil.rrule import rrulestr
from pydantic import AfterValidator, Field

from cortex_core.errors import InvalidRequest
from cortex_core.text import counted, listed

EXAMPLE = "FREQ=WEEKLY;BYDAY=WE"
UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
DAYS = {"MO": "Monday", "TU": "Tuesday", "WE": "Wednesday", "TH": "Thursday", "FR": "Friday"}
WORKING_DAYS = set(DAYS)
DAYS |= {"SA": "Saturday", "SU": "Sunday"}
PLACES = {"": "", "1": "the first ", "2": "the second ", "3": "the third ", "4": "the fourth "}
PLACES |= {"-1": "the last "}
_DAY = "|".join(DAYS)
_OF_MONTH = r"-?(?:[1-9]|[12]\d|3[01])"
PARTS = {
    "FREQ": "|".join(UNITS),
    "INTERVAL": r"[1-9]\d{0,2}",
    "COUNT": r"[1-9]\d{0,2}",
    "UNTIL": r"\d{8}(?:T\d{6}Z?)?",
    "WKST": _DAY,
}
LISTS = {
    "BYDAY": rf"(?:[+-]?[1-5])?(?:{_DAY})",
    "BYMONTHDAY": _OF_MONTH,
    "BYMONTH": r"[1-9]|1[0-2]",
    "BYSETPOS": _OF_MONTH,
}
PARTS |= {name: f"(?:{one})(?:,(?:{one}))*" for name, one in LISTS.items()}
SHORTEST_MONTH = 28


@dataclass(frozen=True)
class Rule:
    parts: dict[str, str]

    @classmethod
    def read(cls, text: str) -> Self:
        parts: dict[str, str] = {}
        for part in text.strip().upper().removeprefix("RRULE:").rstrip(";").split(";"):
            name, _, value = part.partition("=")
            if name in ("BYHOUR", "BYMINUTE", "BYSECOND"):
                raise ValueError(f"leave out {name}: the deadline or the start gives the time")
            if name not in PARTS or name in parts or not re.fullmatch(PARTS[name], value, re.A):
                raise ValueError(
                    f"“{part[:40]}” cannot be used. Write a rule like {EXAMPLE}, daily at most"
                )
            parts[name] = value
        if "FREQ" not in parts:
            raise ValueError(f"it needs a FREQ, as in {EXAMPLE}")
        if "COUNT" in parts and "UNTIL" in parts:
            raise ValueError("give COUNT or UNTIL, not both")
        if parts["FREQ"] in ("DAILY", "WEEKLY") and (
            parts.keys() & {"BYMONTHDAY", "BYSETPOS"} or re.search(r"\d", parts.get("BYDAY", ""))
        ):
            raise ValueError("a place in the month needs FREQ=MONTHLY or FREQ=YEARLY")
        if "UNTIL" in parts:
            parts["UNTIL"] = f"{date.fromisoformat(parts['UNTIL'][:8]):%Y%m%d}"
        return cls({"FREQ": parts["FREQ"], **parts})

    def __str__(self) -> str:
        return ";".join(f"{name}={value}" for name, value in self.parts.items())

    @property
    def last_day(self) -> date | None:
        return date.fromisoformat(self.parts["UNTIL"]) if "UNTIL" in self.parts else None

    def with_(self, **parts: str) -> "Rule":
        return Rule(self.parts | parts)

    def in_every_month(self, start: date) -> "Rule":
        """RFC 5545 skips a month that has no 31st. People mean its last day."""
        chosen = self.parts.get("BYMONTHDAY", str(start.day))
        is_plain = chosen.isdecimal() and not self.parts.keys() & {"BYDAY", "BYSETPOS"}
        if self.parts["FREQ"] != "MONTHLY" or not is_plain or int(chosen) <= SHORTEST_MONTH:
            return self
        days = ",".join(map(str, range(SHORTEST_MONTH, int(chosen) + 1)))
        return self.with_(BYMONTHDAY=days, BYSETPOS="-1")

    async def next_from(self, start: date, earliest: date) -> tuple[date, int] | None:
        """The first day from `earliest` on of a series, and how many came before it."""

        def search() -> tuple[date, int] | None:  # It takes a second to rule out 30 February.
            rule = rrulestr(
                str(self.in_every_month(start)), dtstart=datetime.combine(start, time())
            )
            return next(
                ((it.date(), n) for n, it in enumerate(rule) if it.date() >= earliest), None
            )

        return await asyncio.to_thread(search)

    async def first_from(self, start: date) -> date:
        """A series that begins on the day found has the rule's own rhythm from there."""
        if found := await self.with_(INTERVAL="1").next_from(start, start):
            return found[0]
        raise InvalidRequest(f"No day from {start} on fits the rule {self}.")

    def in_words(self) -> str:
        """Such as "every 2 weeks on Monday, 5 times". An unusual rule is given as it is."""
        parts, unit = self.parts, UNITS[self.parts["FREQ"]]
        days = parts["BYDAY"].replace("+", "").split(",") if "BYDAY" in parts else []
        dates = parts["BYMONTHDAY"].split(",") if "BYMONTHDAY" in parts else []
        if (
            parts.keys() & {"BYMONTH", "BYSETPOS"}
            or (days and dates)
            or (unit == "year" and (days or dates))
            or any(day[:-2] not in PLACES for day in days)
            or any(int(number) < -1 for number in dates)
        ):
            return f"by the rule {self}"
        named = [PLACES[day[:-2]] + DAYS[day[-2:]] for day in days]
        named += ["the last day" if number == "-1" else f"day {number}" for number in dates]
        on = "weekday" if set(days) == WORKING_DAYS else listed(named, len(named)) if named else ""
        interval = int(parts.get("INTERVAL", 1))
        if on and interval == 1 and unit in ("day", "week"):
            words = f"every {on}"
        else:
            words = f"every {unit if interval == 1 else counted(interval, unit)}"
            words += f" on {'weekdays' if on == 'weekday' else on}" if on else ""
        if "COUNT" in parts:
            return f"{words}, {counted(int(parts['COUNT']), 'time')}"
        return f"{words} until {self.last_day}" if self.last_day else words


def repeat_in_words(repeat: str | None) -> str | None:
    return Rule.read(repeat).in_words() if repeat else None


Repeat = Annotated[str, Field(max_length=200), AfterValidator(lambda text: str(Rule.read(text)))]
HOW_TO_REPEAT = f"An RRULE that picks days, like {EXAMPLE}. It holds no time of day."
