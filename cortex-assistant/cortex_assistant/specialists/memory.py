import asyncio
from functools import partial
from time import monotonic

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, Reading, Unsure, Unusable
from cortex_assistant.specialists.steps import capitalised, one_step
from cortex_assistant.understanding import wordings
from cortex_assistant.understanding.which import OUTDATED, guess
from cortex_core.words import FUNCTION_WORDS, WORD, terms
from cortex_tools.profile.store import label_of

FORGETTING = (
    "Nothing has been erased. To see or erase what I remember, open the pool “Assistant” under "
    "Memory."
)
STILL_LEARNING = (
    "Nothing was changed: I am still learning from something that you told me, which may be about "
    "that. Please ask again in a few minutes."
)
WAIT_SECONDS, LOCAL_WAIT_SECONDS, POLL_SECONDS = 15, 150, 0.5
SURE = 0.7
MOST_OFFERED = 3
NEW = "?"  # No fact or profile value has this id.
MOST_NEW_TERMS = 2  # That a reworded fact may have, besides the user's.


async def plan(context: Context, reading: Reading) -> Plan:
    step = partial(one_step, context, "memory")
    match reading.action:
        case "forget":
            return Plan(words=[FORGETTING])
        case "update":
            return await _update(context, reading)
        case "keep":
            if not (fact := reading.values.get("fact")):
                raise Unsure("What shall I remember?", "words", about="fact")
            # The question mark of "can you remember that …?" would make it no statement.
            return step("Remember", "memory_add", text=capitalised(fact).rstrip("?"), keep="all")
    if terms(about := reading.values.get("about", "")):
        return step("Search memory", "memory_search", query=about)
    everything = step("Search memory", "memory_search", query="the user", limit=15)
    return everything + step("Read the profile", "profile_get")


async def _update(context: Context, reading: Reading) -> Plan:
    """A detail that neither the profile nor a fact has yet goes into the profile."""
    step = partial(one_step, context, "memory")
    detail = reading.values.get("setting") or reading.values.get("detail")
    if not detail:
        raise Unsure("Which detail shall I change?", "words", about="detail")
    if not (value := reading.values.get("value", "").rstrip(".!?")):
        raise Unsure("What shall I change it to?", "words", about="value")
    key = " ".join(it for it in WORD.findall(detail.lower()) if it not in FUNCTION_WORDS) or detail
    profile = {label_of(name): old for name, old in (await context.profile()).items()}
    same = [name for name in profile if terms(name) == terms(detail)]
    if same or "setting" in reading.values:
        key = same[0] if same else key
    else:
        is_learned = await _wait_for_learning(context, detail)
        facts = await context.facts(detail)
        entries = {name: f"The user's {name} is {old}." for name, old in profile.items()}
        chosen = await _outdated(context, reading, detail, value, facts | entries)
        if chosen and chosen in facts:
            text = await _reworded(context, facts[chosen], detail, value)
            return step("Change a fact", "memory_update", fact=chosen, text=text)
        if not (chosen or is_learned):
            return Plan(words=[STILL_LEARNING])  # Its old value would arrive after the new one.
        if not chosen and (reading.confidence or 1) < SURE:  # Then it was only something to note.
            return step("Remember", "memory_add", text=capitalised(reading.text), keep="all")
        key = chosen or key
    return step("Change the profile", "profile_put", key=key[:100], value=value, confidence=1)


async def _wait_for_learning(context: Context, detail: str) -> bool:
    """Of what was just said about the detail. False if that takes too long."""
    deadline = monotonic() + (LOCAL_WAIT_SECONDS if context.has_local_model else WAIT_SECONDS)
    while any(terms(detail) & terms(it) for it in await context.unlearned()):
        if monotonic() > deadline:
            return False
        await asyncio.sleep(POLL_SECONDS)
    return True


async def _outdated(
    context: Context, reading: Reading, detail: str, value: str, notes: dict[str, str]
) -> str | None:
    """The note that has the old value. Raises `Unsure`.

    The local model takes a dog's name for a cat's, so its choice must share a word with the detail.
    """
    if reading.chosen:
        return reading.chosen if reading.chosen in notes else None
    chosen, confidence = await guess(context, OUTDATED, f"{detail}: {value}", notes)
    wanted = terms(detail)
    if confidence is None or (chosen and wanted & terms(notes[chosen])):
        return chosen
    whole = [id_ for id_, note in notes.items() if wanted and wanted <= terms(note)]
    if not chosen and not whole and confidence > SURE:
        return None
    likely = list(dict.fromkeys([*whole, *filter(None, [chosen]), *notes]))[:MOST_OFFERED]
    options = [*((id_, notes[id_]) for id_ in likely), (NEW, "None of these, it is new.")]
    listed = " ".join(f"{n}. {label}" for n, (_, label) in enumerate(options, 1))
    raise Unsure(f"Which of these has changed? {listed}", "choice", about="note", options=options)


async def _reworded(context: Context, fact: str, detail: str, value: str) -> str:
    case = f"{fact}\n{detail}: {value}"
    text = await wordings.FACT.write(context.models, case, len(case))
    if not terms(value) <= terms(text) or len(terms(text) - terms(case)) > MOST_NEW_TERMS:
        raise Unusable("The model did not put the new value into the remembered fact.")
    return text
