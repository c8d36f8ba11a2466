"""Words such as "übermorgen" or "last week", whose meaning depends on the day they were said."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, Literal, cast

from dateutil.relativedelta import relativedelta

from cortex_core.days import NAMES, WEEKDAY, NoSuchTime, find_days
from cortex_core.words import UNSPACED_RUN

Unit = Literal["day", "week", "month", "year"]

MOST_WORDS = 5
# How dateparser writes these in English, whatever their language.
SHIFT = re.compile(
    r"(?:in (?P<ahead>\d{1,3})|(?P<back>\d{1,3})) (?P<unit>day|week|month|year)( ago)?"
)
YEAR = re.compile(r"(?<![\d-])(?:19|20)\d\d(?!\d)")
EITHER_ORDER = re.compile(r"(?<![\d-])(?:0?\d|1[0-2])[/.-](?:0?\d|1[0-2])[/.-]")
TRIMMED = ' .,;:!?()"“”«»。，'


@dataclass(frozen=True)
class Period:
    first: date
    unit: Unit = "day"

    def __str__(self) -> str:
        """No more exact than the words were."""
        if self.unit == "week":
            return f"{self.first}/{self.first + timedelta(6)}"
        return f"{self.first}"[: {"day": 10, "month": 7, "year": 4}[self.unit]]


def words_for_a_day(text: str, today: date, language: str) -> str | None:
    """The longest stretch that could name a day. Half of "USA Today" could, too."""
    words = text.split()
    stretches = [
        " ".join(words[start : start + size])
        for size in range(1, MOST_WORDS + 1)
        for start in range(len(words) - size + 1)
    ]
    for run in UNSPACED_RUN.findall(text):
        stretches += [run[at : at + size] for size in (2, 3) for at in range(len(run) - 1)]
    readable = (it for it in stretches if read_period(it, today, language, is_past=False))
    return max((it.strip(TRIMMED) for it in readable), key=len, default=None)


def read_period(words: str, today: date, language: str, is_past: bool) -> Period | None:
    """None unless all of the words are understood: half of "pasado mañana" is another day."""
    words = words.strip(TRIMMED)
    english = _in_english(words, language)
    if (shift := SHIFT.fullmatch(english)) and bool(shift["back"]) == english.endswith("ago"):
        count = int(shift["ahead"] or 0) - int(shift["back"] or 0)
        return _shifted(today, cast(Unit, shift["unit"]), count)
    if language != "en":
        *before, last = words.split() or [""]
        weekday = _in_english(last, language)
        # So short a word is an article or a preposition. A longer one may move the day by a week.
        if len(last) > 3 >= len("".join(before)) and NAMES.weekday(weekday) is not None:
            return _english_day(weekday, today, is_past)
        return None
    return _english_day(words, today, is_past)


def read_date(words: str, language: str) -> date | None:
    """A date that gives its year. "Since March 2019" is the first of that month."""
    from dateparser.date import DateDataParser

    if not YEAR.search(words) or EITHER_ORDER.search(words):
        return None
    first = {"PREFER_DAY_OF_MONTH": "first", "PREFER_MONTH_OF_YEAR": "first"}
    settings: Any = first | {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year"]}
    parser = DateDataParser(languages=[_locale(language)], settings=settings)
    parts = words.strip(TRIMMED).split()
    for skipped in range(min(len(parts), 2)):  # The first word may be a preposition.
        if found := parser.get_date_data(" ".join(parts[skipped:])).date_obj:
            return date(found.year, found.month, found.day)
    return None


def _english_day(words: str, today: date, is_past: bool) -> Period | None:
    """As the assistant reads it, which takes a weekday or a date without a year to lie ahead."""
    try:
        days, rest = find_days(words, today, month_first=False)
    except NoSuchTime:
        return None
    if days is None or days.last or rest.strip() or re.search(r"/|\d{4}", words):
        return None
    if not is_past or days.first <= today:
        return Period(days.first)
    if re.search(r"\d", words):
        named_month = re.search(r"[a-z]{3}", re.sub(rf"the|{WEEKDAY}", "", words.lower()))
        return Period(days.first - relativedelta(months=12 if named_month else 1))
    return Period(days.first - timedelta(7)) if re.search(WEEKDAY, words, re.I) else None


def _shifted(today: date, unit: Unit, count: int) -> Period | None:
    try:
        if unit == "year":
            return Period(date(today.year + count, 1, 1), unit)
        if unit == "month":
            return Period(today + relativedelta(months=count, day=1), unit)
        if unit == "week" and count > 1:  # "In two weeks" is a day, unlike "next week".
            return Period(today + timedelta(weeks=count))
        if unit == "week":
            return Period(today + timedelta(weeks=count, days=-today.weekday()), unit)
        return Period(today + timedelta(count))
    except (ValueError, OverflowError):
        return None


@lru_cache(10_000)  # Every few words of every message come here.
def _in_english(words: str, language: str) -> str:
    from dateparser.conf import settings
    from dateparser.languages.loader import default_loader

    locale = default_loader.get_locale(_locale(language))
    return " ".join(str(locale.translate(words, settings=settings)).split())


def _locale(language: str) -> str:
    return "nb" if language == "no" else language
