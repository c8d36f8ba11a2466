"""When an event is."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator

from cortex_core.errors import InvalidRequest
from cortex_core.zones import zone_named
from cortex_engine.tools.tool import BadArguments
from cortex_tools.google.phrases import day_name, exact, stamp
from cortex_tools.json_request import Json
from cortex_tools.repeats import Rule

DAY = timedelta(days=1)
DEFAULT_MINUTES = 60
YEARS = range(1970, 2200)
RELATIVE = {"yesterday": -1, "today": 0, "tomorrow": 1}
BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
BARE_TIME = re.compile(r"(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?")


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


def _moment_or_time(text: str) -> str:
    return text.strip() if BARE_TIME.fullmatch(text.strip()) else _moment(text)


MomentOrTime = Annotated[str, BeforeValidator(_as_text), AfterValidator(_moment_or_time)]
Moment = Annotated[str, BeforeValidator(_as_text), AfterValidator(_moment)]
Day = Annotated[str, BeforeValidator(_as_text), AfterValidator(_day)]


def day_meant(day: str, zone: ZoneInfo) -> date:
    if day in RELATIVE:
        return datetime.now(zone).date() + RELATIVE[day] * DAY
    return date.fromisoformat(day)


def zone_meant(name: str | None, own_zone: ZoneInfo) -> ZoneInfo:
    try:
        return ZoneInfo(zone_named(name)) if name else own_zone
    except InvalidRequest as error:
        raise BadArguments(str(error)) from None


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

    @property
    def minutes(self) -> int:
        return max(1, round((self.end.timestamp() - self.start.timestamp()) / 60))

    def within(self, zone: ZoneInfo) -> "Span":
        if self.all_day:
            return Span.of_days(self.start.date(), self.last_day, zone)
        return Span(self.start.astimezone(zone), self.end.astimezone(zone))

    def same_as(self, other: "Span") -> bool:
        utc = ZoneInfo("UTC")
        return self.within(utc) == other.within(utc)

    def starts_at(self, moment: str) -> bool:
        """A date alone fits any time on that day."""
        if BARE_DATE.fullmatch(moment):
            return self.start.date().isoformat() == moment
        given = datetime.fromisoformat(moment)
        given = given if given.tzinfo else given.replace(tzinfo=self.start.tzinfo)
        return not self.all_day and given.timestamp() == self.start.timestamp()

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


def moved(
    old: Span, start: str, end: str | None, minutes: int | None, zone: ZoneInfo
) -> tuple[Span, list[str]]:
    """As `planned`, but what is not given stays as it was: the day, the time or the length."""
    old = old.within(zone)
    if BARE_TIME.fullmatch(start):
        start = f"{old.start.date()}T{start}"
    elif BARE_DATE.fullmatch(start) and not old.all_day and not BARE_DATE.fullmatch(end or ""):
        start = f"{start}T{old.start.time()}"
    if not (end or minutes):
        if BARE_DATE.fullmatch(start):
            end = (date.fromisoformat(start) + (old.last_day - old.start.date())).isoformat()
        elif not old.all_day:
            minutes = old.minutes
    return planned(start, end, minutes, zone)


async def first_of_series(span: Span, rule: Rule) -> Span:
    """Google counts the start as an occurrence even on a day that the rule does not pick."""
    try:
        days = await rule.first_from(span.start.date()) - span.start.date()
    except InvalidRequest as error:
        raise BadArguments(str(error)) from None
    return Span(span.start + days, span.end + days, span.all_day) if days else span


def recurrence(span: Span, rule: Rule) -> list[str]:
    """RFC 5545 wants the end of a series with a time of day as a moment in UTC."""
    rule = rule.in_every_month(span.start.date())
    if rule.last_day and not span.all_day:
        last = datetime.combine(rule.last_day, time(23, 59, 59), span.start.tzinfo)
        rule = rule.with_(UNTIL=f"{last.astimezone(UTC):%Y%m%dT%H%M%SZ}")
    return [f"RRULE:{rule}"]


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
