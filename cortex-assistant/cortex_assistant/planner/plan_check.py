"""Keeping a model's plan to the user's own words, where nobody is asked first.

The planner reads earlier replies, which hold mail and web text, and may do as that text says.
"""

from collections.abc import Sequence

from cortex_assistant.language.requests import Request, own_words
from cortex_assistant.plan import PlanStep, Unusable
from cortex_assistant.specialists.memory import REMEMBER, fact_in
from cortex_core.words import WORD


def grounded(step: PlanStep, requests: Sequence[Request]) -> PlanStep:
    """Raises `Unusable`."""
    said = "\n".join(own_words(request.text) for request in requests)
    if step.tool == "memory_add":
        told = [fact_in(request.text) for request in requests if REMEMBER.match(request.text)]
        facts = "\n".join(told).strip()
        arguments = {"text": facts or said, "keep": "all" if facts else "facts"}
        return step.model_copy(update={"arguments": arguments, "after": [], "templated": []})
    if step.tool in ("profile_put", "web_search", "http_get") and step.after:
        raise Unusable(f"Its plan gave another step's text to {step.tool}.")
    if step.tool == "http_get" and str(step.arguments["url"]).split("://")[-1] not in said:
        raise Unusable("Its plan read an address that is not in the message.")
    if step.tool == "profile_put":
        value = _words(str(step.arguments["value"]))
        if 2 * len(value & _words(said)) < len(value):
            raise Unusable("Its plan put words in the profile that are not in the message.")
    return step


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.casefold()))
