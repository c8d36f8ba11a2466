"""Finding the day, or the days, that a sentence names, for the assistant and for memory."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.parser import parserinfo
from dateutil.relativedelta import relativedelta

NAMES = parserinfo()
MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
# "Sun", "sat" and "wed" are words of their own, so they count only before a time or a date.
WEEKDAY = (
    r"(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|thu(?:rs?)?|fri"
    r"|(?:wed|sat|sun)(?=,? (?:at )?\d))\.?"
)
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?![:.]\d| ?[ap]\.?m\b)"
YEAR = r"(?:,? (?P<year>20\d\d))?"
SMALL = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
COUNT = rf"(?P<count>\d{{1,3}}|an?|{'|'.join(SMALL)})"
LEAD = r"\b(?:(?:on|for|by|due|due on|due by|until|before|to) )?"
OFFSETS = {"yesterday": -1, "today": 0, "tonight": 0, "day after tomorrow": 2}


class NoSuchTime(ValueError):
    """The words look like a date or a time, but there is none such."""


@dataclass(frozen=True)
class Days:
    first: date
    last: date | None = None  # Set for a stretch of days.
    assumption: str | None = None


def count_of(word: str) -> int:
    word = word.lower()
    return int(word) if word.isdigit() else SMALL.index(word) + 1 if word in SMALL else 1


def _named(found: re.Match[str], today: date) -> Days:
    month = NAMES.month(found["month"]) or 0
    return Days(_next(today, month, int(found["day"]), found["year"]))


def _numeric(found: re.Match[str], today: date, month_first: bool) -> Days:
    first, second = int(found["a"]), int(found["b"])
    swap = first > 12 or (second <= 12 and not month_first)
    day = _next(today, *((second, first) if swap else (first, second)), found["year"])
    ambiguous = first != second and max(first, second) <= 12
    return Days(day, assumption=f"{first}/{second} is {day.day} {day:%B}." if ambiguous else None)


def _next(today: date, month: int, day: int, year: str | None) -> date:
    """Without a year, the next such day."""
    if year:
        return date(int(year) % 100 + 2000, month, day)
    return date(today.year + ((month, day) < (today.month, today.day)), month, day)


def _weekday(found: re.Match[str], today: date) -> Days:
    ahead = ((NAMES.weekday(found["weekday"][:3]) or 0) - today.weekday()) % 7
    which = (found["which"] or "").lower()
    if which == "last":
        return Days(today + timedelta(ahead - 7))
    if found["week"] or which.startswith("next"):  # In the week that begins next Monday.
        ahead += 7 * (today.weekday() + ahead < 7)
    day = today + timedelta(ahead)
    doubtful = which == "next" or not (ahead or which)
    words = f"{which} {day:%A}".strip()
    return Days(day, assumption=f"“{words}” is {day:%Y-%m-%d}." if doubtful else None)


def _stretch(found: re.Match[str], today: date) -> Days:
    later = (found["which"] or "").lower() == "next"
    monday = today - timedelta(today.weekday() - 7 * later)
    first, last = {
        "week": (monday, monday + timedelta(6)),
        "weekend": (monday + timedelta(5), monday + timedelta(6)),
        "month": (
            today + relativedelta(months=later, day=1),
            today + relativedelta(months=later, day=31),
        ),
    }[found["unit"].lower()]
    return Days(max(first, today), last)


def _ahead(found: re.Match[str], today: date) -> date:
    count, unit = count_of(found["count"]), found["unit"].lower()
    if unit == "month":
        return today + relativedelta(months=count)
    return today + timedelta(count * (7 if unit == "week" else 1))


def _of_month(found: re.Match[str], today: date) -> Days:
    day = int(found["day"])
    return Days((today + relativedelta(months=day < today.day, day=1)).replace(day=day))


Reader = Callable[[re.Match[str], date], Days]
READERS: list[tuple[str, Reader]] = [
    (r"(?P<iso>\d{4}-\d\d-\d\d)(?:T(?=\d)|\b)", lambda m, _: Days(date.fromisoformat(m["iso"]))),
    (rf"(?:{WEEKDAY},? )?(?:the )?{DAY}(?: of)? {MONTH}{YEAR}(?!\w)", _named),
    (rf"(?:{WEEKDAY},? )?{MONTH} (?:the )?{DAY}{YEAR}\b", _named),
    (
        rf"{COUNT} (?P<unit>day|week|month)s? from (?:today|now)\b",
        lambda m, today: Days(_ahead(m, today)),
    ),
    (
        r"(?:the )?(?P<word>day after tomorrow|tomorrow|tmrw|today|tonight|yesterday)(?:['’]s)?\b",
        lambda m, today: Days(today + timedelta(OFFSETS.get(m["word"].lower(), 1))),
    ),
    (rf"(?:{WEEKDAY},? )?the (?P<day>\d\d?)(?:st|nd|rd|th)\b(?! (?:floor|time|round))", _of_month),
    (
        rf"(?:(?P<which>next week(?: on)?|this coming|this|next|coming|last) )?{WEEKDAY}(?!\w)"
        r"(?:['’]s)?(?P<week> (?:of )?next week)?",
        _weekday,
    ),
    (rf"in {COUNT} (?P<unit>day|week|month)s?\b", lambda m, today: Days(_ahead(m, today))),
    (
        rf"(?:in |over )?(?:the )?next {COUNT} (?P<unit>day|week)s?\b",
        lambda m, today: Days(today, _ahead(m, today) - timedelta(1)),
    ),
    (r"(?:(?:the )?end of )?(?P<which>this|next|the) (?P<unit>weekend|week|month)\b", _stretch),
]
NUMERIC = r"(?P<a>\d\d?)/(?P<b>\d\d?)(?:/(?P<year>(?:20)?\d\d))?\b"


def find_days(text: str, today: date, month_first: bool) -> tuple[Days | None, str]:
    """The days, and the text without the words that name them."""
    numeric: Reader = lambda found, today: _numeric(found, today, month_first)  # noqa: E731
    for pattern, read in [*READERS, (NUMERIC, numeric)]:
        if found := re.search(LEAD + pattern, text, re.I):
            try:
                return read(found, today), f"{text[: found.start()]} {text[found.end() :]}"
            except ValueError:
                raise NoSuchTime(f"There is no such day as “{found[0].strip()}”.") from None
    return None, text
