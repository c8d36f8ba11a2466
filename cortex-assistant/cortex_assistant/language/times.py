"""Finding when something is: its day, its time and its length."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from cortex_core.days import COUNT, SMALL, NoSuchTime, count_of, find_days


def _clock(name: str) -> str:
    return (
        rf"(?P<{name}>noon|midday|midnight|(?P<{name}_hour>\d\d?)(?:[:.](?P<{name}_minute>\d\d))?"
        rf"(?::00)?(?: ?(?P<{name}_half>[ap])\.?m\b\.?|(?P<{name}_sharp> o['’]?clock))?)"
    )


END = r"(?![\w/]|[.:]\d|-? ?(?:min|hour|hr|day|week|people|%))"
SPAN = re.compile(
    rf"(?<![\w:./-])(?P<lead>(?:from|between|at) )?{_clock('start')}"
    rf" ?(?:-|–|to|until|till|(?P<and>and)) ?{_clock('end')}{END}",
    re.I,
)
POINT = re.compile(
    rf"(?<![\w:./-])(?P<lead>(?:at|@|around|by|for|to|from|it) )?{_clock('start')}{END}", re.I
)
LENGTH = re.compile(
    r"\b(?:(?:for|lasting) )?(?:(?P<half>half an hour|a half[- ]hour)"
    rf"|(?:(?P<decimal>\d\d?\.\d\d?)|{COUNT})[- ]?(?P<unit>min(?:ute)?|hour|hr|h)s?"
    r"(?P<more> and a half)?)\b(?:[- ]long)?",
    re.I,
)
FROM_NOW = re.compile(rf"\bin (?:half an hour|{COUNT} (?P<unit>min(?:ute)?|hour)s?)\b", re.I)
PART = re.compile(
    r"\b(?:(?P<this>this) |in the |at )?(morning|afternoon|evening|night)\b", re.I | re.A
)
PARTS = {"morning": 9, "afternoon": 14, "evening": 18, "night": 20}
ALL_DAY = re.compile(r"\b(?:as an |for the )?(?:all|whole|full)[- ]day\b", re.I)
ZONES = {
    "UTC|GMT": "UTC",
    "E[SD]?T|Eastern(?: time)?": "America/New_York",
    "C[SD]?T|Central time": "America/Chicago",
    "M[SD]T|Mountain time": "America/Denver",
    "P[SD]?T|Pacific(?: time)?": "America/Los_Angeles",
    "CES?T": "Europe/Paris",
    "BST": "Europe/London",
    "IST": "Asia/Kolkata",
}
HOURS = [*SMALL, "eleven", "twelve"]
SPOKEN = re.compile(
    rf"\b(?:(?P<part>half past|quarter past|quarter to) |(?<=\bat )(?!\d|one (?:of|point)))"
    rf"(?P<hour>{'|'.join(HOURS)}|\d\d?)\b",
    re.I | re.A,
)
MINUTES_PAST = {"half past": 30, "quarter past": 15, "quarter to": -15}
LAST_AFTERNOON_HOUR = 7  # "At 4" is in the afternoon, and "at 9" in the morning.


@dataclass
class When:
    rest: str  # The text without the words for all this.
    day: date | None = None
    last_day: date | None = None
    start: time | None = None
    minutes: int | None = None
    all_day: bool = False
    zone: str | None = None  # Set when the text names one.
    assumptions: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (self.day or self.start or self.minutes or self.all_day)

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
    text = SPOKEN.sub(_in_digits, text)
    when = When(text)
    tonight = re.search(r"\btonight\b", text, re.I)
    days, when.rest = find_days(text, now.date(), str(now.tzinfo).startswith(("America", "US")))
    if days:
        when.day, when.last_day = days.first, days.last
        when.assumptions += [days.assumption] if days.assumption else []
    when.all_day = bool(when.take(ALL_DAY.search(when.rest)))
    if soon := when.take(FROM_NOW.search(when.rest)):
        moment = datetime.fromtimestamp(now.timestamp() + 60 * _minutes(soon), now.tzinfo)
        when.day, when.start = moment.date(), time(moment.hour, moment.minute)
    if length := when.take(LENGTH.search(when.rest)):
        when.minutes = _minutes(length)
    part = next(filter(_is_time_of_day, PART.finditer(when.rest)), None)
    if when.take(part) and part and part["this"]:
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


def _is_time_of_day(part: re.Match[str]) -> bool:
    """Not in a title such as "Morning run". The words for a day leave a gap where they stood."""
    return " " in part[0] or part.string[: part.start()].endswith("  ")


def _read_clock(when: When, usual_hour: int | None) -> None:
    span = next((found for found in SPAN.finditer(when.rest) if _is_span(found)), None)
    found = span or next((it for it in POINT.finditer(when.rest) if _is_point(it)), None)
    if found is None:
        if usual_hour and when.start is None:
            when.start = time(usual_hour)
            when.assumptions.append(f"No time was given, so it is {usual_hour:02}:00.")
        return
    after = when.rest[found.end() :]
    when.take(found)
    for names, zone in ZONES.items():
        if named := re.match(rf" (?:{names})\b", after):
            when.zone, when.rest = zone, when.rest.replace(named[0], " ", 1)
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


def _is_marked(found: re.Match[str], name: str) -> bool:
    """It cannot be a count or a price."""
    has_minutes = ":" in found[name]
    return bool(has_minutes or found[f"{name}_half"] or found[f"{name}_sharp"]) or not bool(
        found[f"{name}_hour"]
    )


def _is_span(found: re.Match[str]) -> bool:
    lead = (found["lead"] or "").strip().lower()
    if found["and"]:
        return lead == "between"
    return bool(lead) or _is_marked(found, "start") or _is_marked(found, "end")


def _is_point(found: re.Match[str]) -> bool:
    if _is_marked(found, "start"):
        return True
    lead = (found["lead"] or "").strip().lower()
    before_a_name = re.match(r" (?!I\b)[A-Z][a-z]", found.string[found.end() :])  # "At 10 Elm St"
    at_the_end = not found.string[found.end() :].strip(" .!?")
    fits = (lead in ("at", "@", "around") and not before_a_name) or (
        lead in ("to", "it") and at_the_end
    )
    return fits and int(found["start_hour"]) < 24


def _time(found: re.Match[str], name: str, half: str | None) -> time:
    if found[f"{name}_hour"] is None:
        return time(0 if found[name].lower() == "midnight" else 12)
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
    return round(count * (1 if found["unit"].lower().startswith("m") else 60))
