"""A day, a time, a length, a zone and a repeat, from plain English words that hold nothing else."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any

from cortex_assistant.times.repeats import find_repeat
from cortex_core.days import COUNT, SMALL, NoSuchTime, count_of, find_days
from cortex_core.words import WORD, word_set
from cortex_core.zones import ZONES


def _clock(name: str) -> str:
    return (
        rf"(?P<{name}>noon|midday|midnight|(?P<{name}_hour>\d\d?)(?:[:.](?P<{name}_minute>\d\d))?"
        rf"(?::00)?(?: ?(?P<{name}_half>[ap])\.?m\b\.?|(?P<{name}_sharp> o['’]?clock))?)"
    )


END = r"(?![\w/]|[.:]\d|-? ?(?:min|hour|hr|day|week|people|%))"
SPAN = re.compile(
    rf"(?<![\w:./-]){_clock('start')}"
    rf" ?(?:-|–|to|until|till|and) ?{_clock('end')}{END}",
    re.I,
)
POINT = re.compile(rf"(?<![\w:./-]){_clock('start')}{END}", re.I)
LENGTH = re.compile(
    r"\b(?:(?:for|lasting) )?(?:(?P<half>half an hour|a half[- ]hour)"
    rf"|(?:(?P<decimal>\d\d?\.\d\d?)|{COUNT})[- ]?(?P<unit>min(?:ute)?|hour|hr|h)s?"
    r"(?P<more> and a half)?)\b(?:[- ]long)?",
    re.I,
)
FROM_NOW = re.compile(rf"\bin (?:half an hour|{COUNT} (?P<unit>min(?:ute)?|hour)s?)\b", re.I)
PART = re.compile(r"\b(?P<this>this )?(morning|afternoon|evening|night)s?\b", re.I | re.A)
PARTS = {"morning": 9, "afternoon": 14, "evening": 18, "night": 20}
ALL_DAY = re.compile(r"\b(?:as an |for the )?(?:all|whole|full)[- ]day\b", re.I)
ABBREVIATIONS = {
    "UTC|GMT": "UTC",
    "E[SD]?T|Eastern(?: time)?": "America/New_York",
    "C[SD]?T|Central time": "America/Chicago",
    "M[SD]T|Mountain time": "America/Denver",
    "P[SD]?T|Pacific(?: time)?": "America/Los_Angeles",
    "CES?T": "Europe/Paris",
    "BST|UK time": "Europe/London",
    "IST": "Asia/Kolkata",
}
HOURS = [*SMALL, "eleven", "twelve"]
SPOKEN = re.compile(
    rf"\b(?:(?P<part>half past|quarter past|quarter to) |(?!\d))"
    rf"(?P<hour>{'|'.join(HOURS)}|\d\d?)\b",
    re.I | re.A,
)
BARE_ORDINAL = re.compile(r"(?<!the )\b\d\d?(?:st|nd|rd|th)\b", re.I)
MINUTES_PAST = {"half past": 30, "quarter past": 15, "quarter to": -15}
SHIFT = re.compile(
    rf"\b(?:half an hour|{COUNT} (?P<unit>min(?:ute)?|hour|day|week)s?) (?P<way>later|earlier)\b",
    re.I,
)
UNIT_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
FILLERS = word_set("at on by for from to until before around between due the in of and starting")
MOST_ZONE_WORDS = 3
LAST_AFTERNOON_HOUR = 7  # "At 4" is in the afternoon, and "at 9" in the morning.


@dataclass
class When:
    rest: str = ""  # The text without the words for all this.
    day: date | None = None
    last_day: date | None = None
    start: time | None = None
    minutes: int | None = None
    all_day: bool = False
    zone: str | None = None  # Set when the text names one.
    repeat: str | None = None  # An RRULE.
    shift: timedelta | None = None  # As in "an hour later".
    may_be_next_week: bool = False  # The day is today, and was called by its weekday.
    assumptions: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        parts = (self.day, self.start, self.minutes, self.all_day, self.repeat, self.shift)
        return not (any(parts) or self.zone)

    @property
    def is_whole(self) -> bool:
        """Every word was understood. Half of "the day before Friday" would be another day."""
        return not self.is_empty and set(WORD.findall(self.rest.lower())) <= FILLERS

    def over(self, earlier: "When") -> "When":
        """With what it leaves open taken from words that were said before."""
        given: dict[str, Any] = {name: value for name, value in vars(self).items() if value}
        if self.day:
            given |= {"last_day": self.last_day, "may_be_next_week": self.may_be_next_week}
        given["shift"] = self.shift
        return replace(earlier, **given)

    def moment(self, now: datetime) -> datetime | date | None:
        """Local. A time without a day is the next such time."""
        if self.start is None:
            return self.day
        day = self.day or now.date() + timedelta(self.start <= now.time())
        return datetime.combine(day, self.start)

    def take(self, found: re.Match[str] | None) -> re.Match[str] | None:
        if found:
            self.rest = f"{self.rest[: found.start()]} {self.rest[found.end() :]}"
        return found


def read_when(text: str, now: datetime) -> When:
    """`now` is in the person's time zone. Raises `NoSuchTime`."""
    text = BARE_ORDINAL.sub(r"the \g<0>", SPOKEN.sub(_in_digits, text))
    when = When(text)
    tonight = re.search(r"\btonight\b", text, re.I)
    when.repeat, when.rest = find_repeat(text)
    _read_zone(when)
    if shift := when.take(SHIFT.search(when.rest)):
        way = -1 if shift["way"].lower() == "earlier" else 1
        when.shift = timedelta(minutes=way * _minutes(shift))
    days, when.rest = find_days(
        when.rest, now.date(), str(now.tzinfo).startswith(("America", "US"))
    )
    if days:
        when.day, when.last_day = days.first, days.last
        when.may_be_next_week = days.first == now.date() and bool(days.assumption)
        when.assumptions += [days.assumption] if days.assumption else []
    when.all_day = bool(when.take(ALL_DAY.search(when.rest)))
    if soon := when.take(FROM_NOW.search(when.rest)):
        moment = datetime.fromtimestamp(now.timestamp() + 60 * _minutes(soon), now.tzinfo)
        when.day, when.start = moment.date(), time(moment.hour, moment.minute)
    if length := when.take(LENGTH.search(when.rest)):
        when.minutes = _minutes(length)
    part = when.take(PART.search(when.rest))
    if part and part["this"]:
        when.day = when.day or now.date()
    _read_clock(when, PARTS[part[2].lower()] if part else PARTS["night"] if tonight else None)
    when.rest = " ".join(when.rest.split())
    return when


def _in_digits(spoken: re.Match[str]) -> str:
    word = spoken["hour"].lower()
    hour = int(word) if word.isdigit() else HOURS.index(word) + 1
    if not spoken["part"]:
        return str(hour)
    hour, minute = divmod(hour * 60 + MINUTES_PAST[spoken["part"].lower()], 60)
    return f"{hour or 12}:{minute:02}"


def _read_zone(when: When) -> None:
    for names, zone in ABBREVIATIONS.items():
        if when.take(re.search(rf"\b(?:{names})\b", when.rest, re.I)):
            when.zone = zone
            return
    for words in range(MOST_ZONE_WORDS, 0, -1):
        found = re.search(rf"(?<!\S)((?:\S+ ){{{words}}})time\b", when.rest, re.I)
        if found and (city := ZONES.get(found[1].strip().replace(" ", "_").casefold())):
            when.zone = city
            when.take(found)
            return


def _read_clock(when: When, usual_hour: int | None) -> None:
    span = SPAN.search(when.rest)
    found = when.take(span or POINT.search(when.rest))
    if found is None:
        if usual_hour and when.start is None:
            when.start = time(usual_hour)
            when.assumptions.append(f"No time was given, so it is {usual_hour:02}:00.")
        return
    half = found["start_half"] or (usual_hour and "ap"[usual_hour >= 12]) or None
    if span:
        end = _time(span, "end", span["end_half"] or None)
        when.start = _time(span, "start", half or span["end_half"])
        if when.start >= end and not half and span["end_half"]:  # "11 to 1 pm"
            when.start = _time(span, "start", "ap"[span["end_half"].lower() == "a"])
        minutes = (end.hour - when.start.hour) * 60 + end.minute - when.start.minute
        when.minutes = minutes % (1440 if span["end_half"] or end.hour > 12 else 720) or None
    else:
        when.start = _time(found, "start", half)
        hour = found["start_hour"]
        if hour and not half and not hour.startswith("0") and int(hour) < 12:
            when.assumptions.append(f"“{found['start']}” is {when.start:%H:%M}.")


def _time(found: re.Match[str], name: str, half: str | None) -> time:
    if found[f"{name}_hour"] is None:  # The midnight of a day is the one that ends it.
        return time(23, 59) if found[name].lower() == "midnight" else time(12)
    hour, minute = int(found[f"{name}_hour"]), int(found[f"{name}_minute"] or 0)
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half.lower() == "p")
    elif 1 <= hour <= LAST_AFTERNOON_HOUR and not found[f"{name}_hour"].startswith("0"):
        hour += 12
    if hour > 23 or minute > 59:
        raise NoSuchTime(f"There is no such time as “{found[name]}”.")
    return time(hour, minute)


def _minutes(found: re.Match[str]) -> int:
    if found["unit"] is None:
        return 30
    parts = found.groupdict()
    count = float(parts["decimal"]) if parts.get("decimal") else count_of(found["count"])
    count += 0.5 * bool(parts.get("more"))
    return round(count * UNIT_MINUTES[found["unit"][0].lower()])
