from functools import partial

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, Reading, Unsure, Unusable
from cortex_assistant.specialists.steps import capitalised, one_step
from cortex_assistant.understanding import wordings
from cortex_assistant.understanding.which import which
from cortex_core.words import FUNCTION_WORDS, WORD, terms
from cortex_tools.profile.store import label_of

FORGETTING = (
    "Nothing has been erased. To see or erase what I remember, open the pool “Assistant” under "
    "Memory."
)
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
        facts = await context.facts(detail)
        entries = {name: f"The user's {name} is {old}." for name, old in profile.items()}
        chosen = await which(context, detail, facts | entries)
        if chosen and chosen in facts:
            text = await _reworded(context, facts[chosen], detail, value)
            return step("Change a fact", "memory_update", fact=chosen, text=text)
        key = chosen or key
    return step("Change the profile", "profile_put", key=key[:100], value=value, confidence=1)


async def _reworded(context: Context, fact: str, detail: str, value: str) -> str:
    case = f"{fact}\n{detail}: {value}"
    text = await wordings.FACT.write(context.models, case, len(case))
    if not terms(value) <= terms(text) or len(terms(text) - terms(case)) > MOST_NEW_TERMS:
        raise Unusable("The model did not put the new value into the remembered fact.")
    return text
