"""When an event is."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator

from cortex_engine.tools.tool import BadArguments
from cortex_tools.google.phrases import day_name, exact, stamp
from cortex_tools.json_request import Json

DAY = timedelta(days=1)
DEFAULT_MINUTES = 60
YEARS = range(1970, 2200)
RELATIVE = {"yesterday": -1, "today": 0, "tomorrow": 1}
BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _as_text(given: object) -> object:
    return given.isoformat() if isinstance(given, date) else given


def _moment(text: str) -> str:
    text = text.strip().upper()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or not BARE_DATE.match(text) or moment.year not in YEARS:
        raise ValueError("write it like 2027-03-12 or 2027-03-12T09:30, in 1970 to 2199")
    return text if BARE_DATE.fullmatch(text) else moment.isoformat(timespec="seconds")


def _day(text: str) -> str:
    return text.strip().lower() if text.strip().lower() in RELATIVE else _moment(text)[:10]


Moment = Annotated[str, BeforeValidator(_as_text), AfterValidator(_moment)]
Day = Annotated[str, BeforeValidator(_as_text), AfterValidator(_day)]


def day_meant(day: str, zone: ZoneInfo) -> date:
    if day in RELATIVE:
        return datetime.now(zone).date() + RELATIVE[day] * DAY
    return date.fromisoformat(day)


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone)


@dataclass(frozen=True)
class Span:
    """The end is not part of it. Whole days run between the zone's midnights."""

    start: datetime
    end: datetime
    all_day: bool = False

    @classmethod
    def of_days(cls, first: date, last: date, zone: ZoneInfo) -> Self:
        if last < first:
            raise BadArguments(f"The last day, {last}, is before the first, {first}.")
        return cls(midnight(first, zone), midnight(last + DAY, zone), all_day=True)

    @classmethod
    def of_event(cls, event: Json, zone: ZoneInfo) -> Self:
        start, end = event["start"], event.get("end") or event["start"]
        if start.get("dateTime"):
            return cls(_read(start, zone), _read(end, zone))
        first = date.fromisoformat(start["date"])
        return cls.of_days(first, max(first, date.fromisoformat(end["date"]) - DAY), zone)

    @property
    def last_day(self) -> date:
        return self.end.date() - DAY

    def touches(self, other: "Span") -> bool:
        start, opens = self.start.timestamp(), other.start.timestamp()
        return start < other.end.timestamp() and (self.end.timestamp() > opens or start >= opens)

    def as_arguments(self) -> Json:
        if self.all_day:
            return {"start": self.start.date().isoformat(), "end": self.last_day.isoformat()}
        return {"start": self.start.isoformat(), "end": self.end.isoformat()}

    def for_google(self) -> Json:
        ends = {"start": self.start, "end": self.end}
        if self.all_day:
            return {name: {"date": it.date().isoformat()} for name, it in ends.items()}
        return {
            name: {"dateTime": it.isoformat(), "timeZone": str(it.tzinfo)}
            for name, it in ends.items()
        }

    def days(self) -> str:
        first, last = day_name(self.start), day_name(self.last_day)
        return first if first == last else f"{first} to {last}"

    def brief(self) -> str:
        return (
            str(self) if self.all_day else f"{stamp(self.start)} to {self._until(stamp(self.end))}"
        )

    def __str__(self) -> str:
        if self.all_day:
            return f"{self.days()}, all day"
        return f"{exact(self.start)} to {self._until(exact(self.end))}"

    def _until(self, in_full: str) -> str:
        is_near = self.start.date() == self.end.date()
        same_clock = self.start.utcoffset() == self.end.utcoffset()
        return f"{self.end:%H:%M}" if is_near and same_clock else in_full


def planned(
    start: str, end: str | None, minutes: int | None, zone: ZoneInfo
) -> tuple[Span, list[str]]:
    """The time that was asked for, and what had to be assumed."""
    if end and bool(BARE_DATE.fullmatch(start)) != bool(BARE_DATE.fullmatch(end)):
        raise BadArguments("Give both the start and the end a time of day, or neither.")
    assumptions: list[str] = []
    if BARE_DATE.fullmatch(start):
        if minutes:
            raise BadArguments("An event that lasts some minutes needs a time of day to start at.")
        span = Span.of_days(date.fromisoformat(start), date.fromisoformat(end or start), zone)
    else:
        begins = _placed(start, zone, assumptions)
        # In UTC, since arithmetic within one zone goes by the clock on the wall.
        ends = begins + timedelta(minutes=minutes or DEFAULT_MINUTES)
        if end:
            by_length, ends = ends, _placed(end, zone, assumptions)
            if minutes and ends != by_length:
                raise BadArguments("The end and the minutes disagree. Give one of them.")
        elif not minutes:
            assumptions.append(f"It lasts {DEFAULT_MINUTES} minutes, since no end was given.")
        span = Span(begins.astimezone(zone), ends.astimezone(zone))
        if ends <= begins:
            raise BadArguments(f"The event must end after it starts, at {exact(span.start)}.")
    if (span.start + DAY if span.all_day else span.start) < datetime.now(UTC):
        assumptions.append("It starts in the past.")
    return span, assumptions


def _placed(text: str, zone: ZoneInfo, assumptions: list[str]) -> datetime:
    given = datetime.fromisoformat(text)
    if given.tzinfo:
        return given.astimezone(UTC)
    first, second = (given.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first != second:
        fault = "does not exist" if first > second else "happens twice"
        assumptions.append(
            f"{stamp(given)} {fault} in {zone} because the clocks change, so it is taken as "
            f"{exact(first.astimezone(zone))}."
        )
    return first


def _read(when: Json, zone: ZoneInfo) -> datetime:
    moment = datetime.fromisoformat(when["dateTime"])
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=ZoneInfo(when.get("timeZone") or zone.key))
    return moment.astimezone(zone)
