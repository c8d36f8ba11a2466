from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from cortex_assistant.context import Context, Json
from cortex_assistant.plan import Plan, Reading, Unsure
from cortex_assistant.specialists.steps import as_title, one_meant, one_step, people_in
from cortex_assistant.times.when import When
from cortex_assistant.understanding.time_words import when_in
from cortex_assistant.understanding.which import named
from cortex_tools.google.contacts import UnknownContact

DAYS_LISTED = 7


async def plan(context: Context, reading: Reading) -> Plan:
    if reading.action == "list":
        when = await when_in(context, reading.values.get("when"), or_none=True)
        first = when.day or context.now.date()
        last = when.last_day or when.day or first + timedelta(DAYS_LISTED - 1)
        days = {"start": first.isoformat(), "end": last.isoformat()}
        return one_step(context, "calendar", "Read the calendar", "calendar_list", **days)
    if missing := await context.missing("calendar_create"):
        deed = "booked" if reading.action == "book" else "changed"
        return Plan(words=[f"Nothing was {deed}. {missing}"])
    return await (_book if reading.action == "book" else _change)(context, reading)


async def _book(context: Context, reading: Reading) -> Plan:
    values = reading.values
    when = await when_in(context, values.get("when"))
    start = when.moment(context.now.astimezone(ZoneInfo(when.zone)) if when.zone else context.now)
    start = start or (context.now.date() if when.repeat and when.all_day else None)
    if start is None or (when.last_day and not when.all_day) or not (when.start or when.all_day):
        has_day = when.repeat or (when.day and not when.last_day)
        asked = "At what time" if has_day else "On which day, and at what time"
        raise Unsure(f"{asked}? You can also say “all day”.", "time", about="when")

    assumptions = list(when.assumptions)
    if not (when.day or when.repeat):
        assumptions.append(f"No day was given, so it is {start:%A}.")
    attendees = []
    for who in people_in(context, values.get("guests")):
        context.named.append(who)
        try:
            attendees.append(await context.address_of(who))
        except UnknownContact:
            assumptions.append(f"{who} is not invited: I know no address.")
    if "title" not in values:
        assumptions.append("No title was given.")
    plan = one_step(
        context,
        "event",
        "Add the event",
        "calendar_create",
        title=as_title(values.get("title", "Busy"))[:300],
        start=start.isoformat(),
        end=when.last_day and when.last_day.isoformat(),
        minutes=None if when.all_day else when.minutes,
        attendees=attendees,
        location=values.get("place"),
        time_zone=when.zone,
        repeat=when.repeat,
    )
    return Plan(steps=[plan.steps[0].model_copy(update={"assumptions": assumptions})])


async def _change(context: Context, reading: Reading) -> Plan:
    if (event := await _event_meant(context, reading)) is None:
        return Plan(words=["Nothing was changed: I found no coming event."])
    if reading.action == "cancel":
        series = "series" in reading.values
        label = "Cancel the event"
        return one_step(
            context, "event", label, "calendar_cancel", event_id=event["id"], series=series
        )
    when = await when_in(context, reading.values.get("when"))
    if when.is_empty or when.last_day or when.repeat:
        raise Unsure("To which day or time?", "time", about="when")
    times = new_times(context, event, when)
    return one_step(
        context, "event", "Move the event", "calendar_move", event_id=event["id"], **times
    )


async def _event_meant(context: Context, reading: Reading) -> Json | None:
    today, latest = context.now.date(), context.latest.event
    events = {event["id"]: event for event in await context.coming_events()}
    if latest:  # What was just booked keeps the zone that it was booked in.
        events[latest["id"]] = events.get(latest["id"], latest) | {
            "time_zone": latest.get("time_zone")
        }
    if not events:
        return None
    labels = {id_: _label(event, today) for id_, event in events.items()}
    fitting = named(reading.values.get("event", ""), labels)
    if len({events[it]["title"] for it in fitting}) == 1 and not reading.chosen:
        return events[fitting[0]]  # Of a series, the next one.
    return events[
        await one_meant(context, reading, "event", labels, latest["id"] if latest else None)
    ]


def _label(event: Json, today: date) -> str:
    start = datetime.fromisoformat(event["start"])
    day = {0: "today, ", 1: "tomorrow, "}.get((start.date() - today).days, "")
    time = f" {start:%H:%M}" if "T" in event["start"] else ""
    return f"{event['title']} ({day}{start:%A} {start.day} {start:%B}{time})"


def new_times(context: Context, event: Json, when: When) -> Json:
    """What `when` leaves out stays: the day, the time, the length and the zone."""
    zone = ZoneInfo(event.get("time_zone") or str(context.now.tzinfo))
    is_timed = "T" in event["start"]
    if when.all_day or not (is_timed or when.start):
        old = date.fromisoformat(event["start"][:10])
        day = when.day or old + (when.shift or timedelta())
        last = when.last_day or day
        if not (is_timed or when.last_day) and event.get("end"):
            last += date.fromisoformat(event["end"][:10]) - old
        return {"start": day.isoformat(), "end": last.isoformat(), "minutes": None}
    start, minutes = datetime.fromisoformat(event["start"]), when.minutes
    if is_timed:
        minutes = minutes or event.get("minutes")
        minutes = minutes or (datetime.fromisoformat(event["end"]) - start) // timedelta(minutes=1)
        start = start.astimezone(zone) + (when.shift or timedelta())
    moment = datetime.combine(when.day or start.date(), when.start or start.time())
    zone_name = when.zone or zone.key
    return {"start": moment.isoformat(), "end": None, "minutes": minutes, "time_zone": zone_name}
