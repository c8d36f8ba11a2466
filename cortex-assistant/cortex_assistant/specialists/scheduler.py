import re
from datetime import timedelta

from cortex_assistant.language.requests import Request
from cortex_assistant.language.statements import REASON
from cortex_assistant.language.times import read_when
from cortex_assistant.plan import Open, Plan, PlanStep
from cortex_assistant.specialists.context import Context, capitalised, people_in, tidied
from cortex_tools.google.addresses import ADDRESS

MAKING = re.compile(
    r"^(?:book|schedule|pencil in|block(?: out| off)?|add|create|set ?up|arrange|organi[sz]e|put"
    r"|make|plan|invite|new)\b(?: me| us)?(?: in\b)?",
    re.I,
)
CALENDAR = re.compile(r"\b(?:on|in|to|into) (?:my |the )?(?:google )?(?:calendar|diary)\b", re.I)
NAMED = re.compile(
    r"^(?:an? |the )?(?:new )?(?:calendar )?(?:event|entry|time)\b(?: called| named| for|:)?", re.I
)
GUEST = rf"(?:{ADDRESS.pattern}|(?-i:[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)?))"
GUESTS = rf"(?P<guests>{GUEST}(?:(?:,|,? and| &) {GUEST})*)"
INVITING = re.compile(rf"(?:^|,? (?:and )?)invit(?:e|ing) {GUESTS}(?: to\b)?", re.I)
WITH = re.compile(rf"\bwith {GUESTS}", re.I)
WHOLE_DAYS = re.compile(
    r"\b(?:birthday|anniversary|holiday|vacation|day off)\b(?! party| dinner| lunch)", re.I
)
CANNOT_CHANGE = "Nothing was changed. I can add events, but not move or cancel them."
DAYS_AHEAD = 6


async def plan(context: Context, request: Request) -> Plan:
    if re.match(r"reschedule|move|cancel|delete", request.text, re.I):
        return Plan(words=[CANNOT_CHANGE])
    if MAKING.match(request.text):
        return await _create(context, request.text)
    when = read_when(request.text, context.now)
    first = when.day or context.now.date()
    ahead = not when.day and re.search(r"\b(?:next|upcoming|when|coming up)\b", request.text, re.I)
    last = when.last_day or first + timedelta(DAYS_AHEAD if ahead else 0)
    step = PlanStep(
        id=context.new_id("calendar"),
        title="Read the calendar",
        tool="calendar_list",
        arguments={"start": first.isoformat(), "end": last.isoformat()},
    )
    return Plan(steps=[step])


async def _create(context: Context, text: str) -> Plan:
    if missing := await context.missing("calendar_create"):
        return Plan(words=[f"Nothing was booked. {missing}"])
    when = read_when(CALENDAR.sub(" ", text), context.now)
    start = when.moment(context.now)
    when.all_day |= not when.start and bool(WHOLE_DAYS.search(text))
    if start is None or (when.last_day and not when.all_day) or not (when.start or when.all_day):
        asked = (
            "At what time" if when.day and not when.last_day else "On which day, and at what time"
        )
        question = f"Nothing is booked yet. {asked}? You can also say “all day”."
        return Plan(words=[question], open=Open(request=text, needs="time"))

    assumptions = list(when.assumptions)
    if when.day is None:
        assumptions.append(f"No day was given, so it is {start:%A}.")
    invited = INVITING.search(when.rest) or WITH.search(when.rest)
    attendees = []
    for who in people_in(invited["guests"]) if invited else ():
        context.named.append(who)
        if address := await context.address_of(who):
            attendees.append(address)
        else:
            assumptions.append(f"{who} is not invited: I know no address.")
    title = tidied(MAKING.sub("", REASON.sub("", INVITING.sub("", when.rest)).strip()))
    title = re.sub(r"^(?:for )?(?:(?:an?|the|my) )?", "", tidied(NAMED.sub("", title)), flags=re.I)
    if not title:
        assumptions.append("No title was given.")
    arguments = {
        "title": capitalised(title or "Busy")[:300],
        "start": start.isoformat(),
        "end": when.last_day and when.last_day.isoformat(),
        "minutes": None if when.all_day else when.minutes,
        "attendees": attendees,
        "time_zone": when.zone,
    }
    step = PlanStep(
        id=context.new_id("event"),
        title="Add the event",
        tool="calendar_create",
        arguments={name: value for name, value in arguments.items() if value},
        assumptions=assumptions,
    )
    return Plan(steps=[step])
