"""From a message to its requests: first the topic, then that topic's form."""

from dataclasses import replace
from math import prod

from cortex_assistant.context import Context
from cortex_assistant.plan import Reading, Specialist
from cortex_assistant.understanding import forms
from cortex_assistant.understanding.checks import URGENCY
from cortex_assistant.understanding.form import Filled, Form
from cortex_assistant.understanding.quotes import Said
from cortex_assistant.understanding.topics import SPLIT, TOPIC
from cortex_assistant.understanding.which import alike, named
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
ONE_TOPIC = TOPIC.only({topic: () for topic in TOPIC.choices if topic != "several"})
LEAST_FIT = 0.3  # Below this, the model would rather have answered outside the form.
MOST_SHOWN = 2
SHOWN_CHARS = 60


async def topic_of(context: Context, said: Said, form: Form = TOPIC) -> Filled:
    """Raises `Unusable` or `CortexError`, as all here do."""
    return await form.fill(context.models, said.own, await _lead(context, said.own))


async def requests_in(context: Context, said: Said, topic: Filled) -> list[Reading]:
    if topic.choice != "several":
        return [await _read(context, said, topic.without("several"))]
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
        lead = await _lead(context, words, topic.choice)
    filled = await form.fill(context.models, words, lead)
    if filled.choice == "none" and (second := filled.runner_up()) and second.choice == "list":
        filled = await form.only({"list": form.choices["list"]}).fill(context.models, words, lead)
        filled = replace(filled, odds={})  # A list changes nothing.
    other = topic.runner_up()
    if other and other.choice == "task" and await _names_a_task(context, filled):
        return await _read(context, said, replace(other, odds={"task": 1.0}))
    if filled.choice == "none" or (filled.odds and sum(filled.odds.values()) < LEAST_FIT):
        if other and other.choice in SPECIALISTS:
            return await _read(context, said, other)
        if filled.choice == "none":
            return chat.with_(action="none")
    values = dict(filled.values)
    if "text" in values and not said.dictates:
        values.setdefault("about", values.pop("text"))
    is_extra = "priority" in values and filled.choice != "priority"
    if is_extra and (await URGENCY.fill(context.models, words)).choice == "no":
        del values["priority"]
    if "place" in values and values["place"] in values.get("title", ""):
        del values["place"]
    if words != said.own and not terms(values.get("query", "")) & terms(said.own):
        values["query"] = words.replace("\n", " ")  # The model only repeated the last look-up.
    odds = [it.confidence for it in (topic, filled) if it.confidence is not None]
    return Reading(
        specialist=specialist,
        action=filled.choice,
        text=said.stated,
        values=said.restored(values),
        confidence=prod(odds) if odds else None,
    )


async def _names_a_task(context: Context, filled: Filled) -> bool:
    """Tasks are moved to another day in the same words as events."""
    if filled.choice != "move":
        return False
    titles = {it.title: it.title for it in await context.tasks() if it.status != "done"}
    return bool(named(filled.values.get("event", ""), titles))


async def _lead(context: Context, words: str, topic: str | None = None) -> str:
    """The conversation and the tasks, in as few words as will do: each costs a small CPU time."""
    last = TOPICS.get(context.latest.specialist or "chat")
    lines = [f"[last: {last}]"] if last and topic in (None, last) else []
    if topic in (None, "task"):
        titles = alike(words, {it.title: it.title for it in await context.tasks()})
        lines += [f"[to-do: {title[:SHOWN_CHARS]}]" for title in titles[:MOST_SHOWN]]
    return "\n".join(lines)
