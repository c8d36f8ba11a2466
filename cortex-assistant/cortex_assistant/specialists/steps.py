"""What the specialists share."""

from collections.abc import Mapping
from typing import Any

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, PlanStep, Reading, Unsure
from cortex_assistant.understanding.checks import SUBJECT
from cortex_assistant.understanding.which import WHICH, alike, guess, named, resembling, touching
from cortex_core.words import terms
from cortex_tools.google.contacts import UnknownContact

SURE = 0.75  # What it takes to choose a task that has no word like the message's.
MOST_OFFERED = 5
MOST_PEOPLE = 10
MOST_SUBJECT_TOKENS = 30


def one_step(context: Context, word: str, label: str, tool: str, /, **arguments: Any) -> Plan:
    given = {name: value for name, value in arguments.items() if value}
    return Plan(steps=[PlanStep(id=context.new_id(word), title=label, tool=tool, arguments=given)])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def as_title(words: str) -> str:
    return capitalised(" ".join(words.split()).rstrip(".,!?"))


def people_in(context: Context, words: str | None) -> list[str]:
    """A pronoun stands for whoever the message has named before."""
    people = [who.strip(" .!?") for who in (words or "").split(",") if who.strip(" .!?")]
    return [who if terms(who) or not context.named else context.named[-1] for who in people]


async def addresses_of(context: Context, reading: Reading, field: str) -> list[str]:
    """Raises `Unsure` for the first that is not known."""
    people = people_in(context, reading.values.get(field))
    if sum("@" not in who for who in people) > MOST_PEOPLE:
        raise Unsure(f"Who is it for? Name {MOST_PEOPLE} people at most.", "words", about=field)
    found = []
    for who in people:
        try:
            found.append(reading.addresses.get(who) or await context.address_of(who))
        except UnknownContact as error:
            raise Unsure(f"{error} Or say “cancel”.", "address", about=who) from None
    return list(dict.fromkeys(found))


async def one_meant(
    context: Context, reading: Reading, kind: str, labels: Mapping[str, str], latest: str | None
) -> str:
    """The id of the task or event that the request is about. Raises `Unsure`."""
    if reading.chosen and reading.chosen in labels:
        return reading.chosen
    words = reading.values.get(kind, "")
    latest = latest if latest in labels else None
    fitting = named(words, labels)
    if len(fitting) == 1:
        return fitting[0]
    if not fitting:
        # The model may have left out the words that name it. A new title or time is none.
        rest = reading.text
        for field in ("title", "when"):
            rest = rest.replace(reading.values.get(field, ""), "", 1)
        near = [] if (similar := alike(rest, labels)) else resembling(words, labels)
        similar += near
        touched = [it for it in touching(rest, labels) if it != latest]
        if latest and not terms(words) and {*similar, *touched} <= {latest}:
            return latest
        may_point = not similar and set(touching(words, labels)) <= {latest}
        if latest and may_point and await _only_points(context, reading.text):
            return latest
        last = [latest] if latest else []
        likely = [*similar, *touched, *last] if similar else [*touched, *last, *labels]
        offered = {it: labels[it] for it in likely}
        chosen, confidence = await guess(context, WHICH, reading.text, offered)
        least = context.kit.settings.planner_confidence if chosen in similar + touched else SURE
        # A change to an event waits for approval, which shows the event.
        if chosen and (kind == "event" or confidence is None or confidence > least):
            return chosen
        if len(near) == 1 and not chosen and confidence and confidence < SURE:
            return near[0]  # The local model leans to "none".
        fitting = list(dict.fromkeys(likely))
    options = [(id_, labels[id_]) for id_ in fitting[:MOST_OFFERED]]
    listed = "; ".join(f"{n}. {label}" for n, (_, label) in enumerate(options, 1))
    raise Unsure(f"Which {kind} do you mean? {listed}", "choice", about=kind, options=options)


async def _only_points(context: Context, words: str) -> bool:
    subject = await SUBJECT.write(context.models, words, MOST_SUBJECT_TOKENS)
    return subject.strip(" .“”").lower() == "it"
