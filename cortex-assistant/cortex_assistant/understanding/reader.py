"""From a message to its requests: first the topic, then that topic's form."""

from contextlib import suppress
from dataclasses import replace
from math import prod
from statistics import multimode

from cortex_assistant.context import Context
from cortex_assistant.plan import Reading, Specialist
from cortex_assistant.understanding import forms
from cortex_assistant.understanding.checks import SETTING, URGENCY
from cortex_assistant.understanding.form import Filled, Form
from cortex_assistant.understanding.quotes import Said
from cortex_assistant.understanding.time_words import with_its_day
from cortex_assistant.understanding.topics import SPLIT, TOPIC
from cortex_assistant.understanding.which import alike, named
from cortex_core.errors import CortexError
from cortex_core.words import terms

SPECIALISTS: dict[str, tuple[Specialist, Form]] = {
    "task": ("task", forms.TASK),
    "calendar": ("scheduler", forms.CALENDAR),
    "overview": ("briefing", forms.CALENDAR.only({"list": ("when",), "none": ()})),
    "mail": ("email", forms.MAIL),
    "drive": ("drive", forms.FILES),
    "memory": ("memory", forms.MEMORY),
    "web": ("web", forms.WEB),
}
TOPICS = {specialist: topic for topic, (specialist, _) in SPECIALISTS.items()}
ONE_TOPIC = TOPIC.only({topic: () for topic in TOPIC.choices if topic != "multiple"})
DETAIL = forms.MEMORY.only({"update": ("detail", "value")})
LEAST_FIT = 0.3  # Below this, the model would rather have answered outside the form.
LIKELY, CLEAR = 0.6, 0.8
DATED = ("task", "calendar")
EASILY_CONFUSED = (*DATED, "chat")  # "Push it to 5" could be any of them.
MOST_SHOWN = 2
SHOWN_CHARS = 60


async def topic_of(context: Context, said: Said, form: Form = TOPIC) -> Filled:
    """Raises `Unusable` or `CortexError`, as all here do."""
    bare = await _like_tasks(context, said.own)
    lead = f"{_last(context)}\n{bare}".strip()
    quick, is_usual = await _glance(context, form, said.own, lead)
    if quick.confidence is None:
        return quick
    # Told of the last topic, the local model stays on it, so it also reads the message alone.
    if bare != lead:
        fresh, fits = await _glance(context, form, said.own, bare)
        least = LIKELY if fits and fresh.choice not in EASILY_CONFUSED else CLEAR
        is_remark = fresh.choice == "chat" and fits  # Many follow-ups look like chat, alone.
        is_other = (is_remark or fresh.choice in SPECIALISTS) and fresh.choice != quick.choice
        # A move splits the vote between these two, though it is clearly neither mail nor the web.
        is_dated = quick.choice not in DATED and sum(fresh.odds.get(it, 0) for it in DATED) > CLEAR
        if is_other and (is_dated or fresh.is_surer_than(least)):
            quick, is_usual, lead = fresh, fits, bare
    is_several = quick.choice == "multiple" and quick.is_surer_than(LIKELY)  # The split checks it.
    if is_several or (is_usual and quick.is_surer_than(CLEAR)):
        return quick
    return await form.fill(context.models, said.own, lead)


async def _glance(context: Context, form: Form, words: str, lead: str) -> tuple[Filled, bool]:
    """Without the nearest examples, which cost a small CPU seconds; and whether they agree."""
    quick = await replace(form, more_examples=()).fill(context.models, words, lead)
    near = [topic for _, topic in form.nearest(f"{lead}\n{words}".strip())]
    return quick, quick.choice in multimode(near or [quick.choice])


async def requests_in(context: Context, said: Said, topic: Filled) -> list[Reading]:
    if topic.choice != "multiple":
        return [await _read(context, said, topic.without("multiple"))]
    parts = (await SPLIT.fill(context.models, said.own)).values.values()
    each = [Said(part, said.quotes) for part in dict.fromkeys(parts)] or [said]
    return [await _read(context, it, await topic_of(context, it, ONE_TOPIC)) for it in each]


async def _read(context: Context, said: Said, topic: Filled) -> Reading:
    chat = Reading(
        specialist="chat", action=topic.choice, text=said.stated, confidence=topic.confidence
    )
    if topic.choice not in SPECIALISTS:
        return chat
    specialist, form = SPECIALISTS[topic.choice]
    words, lead = said.own, ""
    if specialist == "web" and context.latest.specialist == "web":
        words = f"{Said.of(context.latest.messages[-1]).stated}\n{words}"
    elif specialist in ("task", "scheduler", "email"):
        tasks = await _like_tasks(context, words) if specialist == "task" else ""
        last = _last(context) if context.latest.specialist == specialist else ""
        lead = f"{last}\n{tasks}".strip()
    filled = await form.fill(context.models, words, lead)
    if filled.choice == "none" and (second := filled.runner_up()) and second.choice == "list":
        filled = await form.only({"list": form.choices["list"]}).fill(context.models, words, lead)
        filled = replace(filled, odds={})  # A list changes nothing.
    other = topic.runner_up()
    if other and other.choice == "task" and await _names_a_task(context, filled):
        return await _read(context, said, replace(other, odds={"task": 1.0}))
    if specialist == "task" and filled.odds and await _names_an_event(context, filled, words):
        return await _read(context, said, replace(topic, choice="calendar", odds={"calendar": 1.0}))
    if filled.choice == "none" or (filled.odds and sum(filled.odds.values()) < LEAST_FIT):
        if other and other.choice in SPECIALISTS and "[to-do" not in lead:
            return await _read(context, said, other)
        if filled.choice == "none":
            return chat.with_(action="none")
    may_be_remark = other and other.choice == "chat" and not topic.is_surer_than(LIKELY)
    if filled.choice == "keep" and may_be_remark:  # Which is remembered too.
        return chat.with_(action="chat")
    values = await _checked(context, said, words, filled)
    odds = [it.confidence for it in (topic, filled) if it.confidence is not None]
    return Reading(
        specialist=specialist,
        action=filled.choice,
        text=said.stated,
        values=said.restored(values),
        confidence=prod(odds) if odds else None,
    )


async def _checked(context: Context, said: Said, words: str, filled: Filled) -> dict[str, str]:
    """The values, without the slips that a small model is prone to."""
    models, values = context.models, dict(filled.values)
    if "text" in values and not said.dictates:
        values.setdefault("about", values.pop("text"))
    is_extra = "priority" in values and filled.choice != "priority"
    if is_extra and (await URGENCY.fill(models, words)).choice == "no":
        del values["priority"]
    if (
        "setting" in values
        and filled.odds
        and (await SETTING.fill(models, words)).choice == "other"
    ):
        values = (await DETAIL.fill(models, words)).values
    if "place" in values and values["place"] in values.get("title", ""):
        del values["place"]
    if "project" in values and values["project"] == values.get("title"):
        del values["project"]
    if filled.choice in ("add", "book") and "when" in values:
        values["when"] = with_its_day(context, words, values["when"], values.get("title", ""))
    if words != said.own and not terms(values.get("query", "")) & terms(said.own):
        values["query"] = words.replace("\n", " ")  # The model only repeated the last look-up.
    return values


async def _names_a_task(context: Context, filled: Filled) -> bool:
    """Tasks are moved to another day in the same words as events."""
    if filled.choice != "move":
        return False
    titles = {it.title: it.title for it in await context.tasks() if it.status != "done"}
    return bool(named(filled.values.get("event", ""), titles))


async def _names_an_event(context: Context, filled: Filled, words: str) -> bool:
    """And no task, though the model took it for a change to one."""
    if filled.choice != "deadline" and not (filled.choice == "rename" and "task" in filled.values):
        return False
    words = words.replace(filled.values.get("when", ""), "", 1)
    if await _like_tasks(context, words) or await context.missing("calendar_list"):
        return False
    with suppress(CortexError):
        events = await context.coming_events()
        return bool(alike(words, {it["id"]: it["title"] for it in events}))
    return False


def _last(context: Context) -> str:
    """The conversation, in as few words as will do: each costs a small CPU time."""
    last = TOPICS.get(context.latest.specialist or "chat")
    return f"[last: {last}]" if last else ""


async def _like_tasks(context: Context, words: str) -> str:
    titles = alike(words, {it.title: it.title for it in await context.tasks()})
    return "\n".join(f"[to-do: {title[:SHOWN_CHARS]}]" for title in titles[:MOST_SHOWN])
