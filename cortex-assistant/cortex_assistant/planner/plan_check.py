"""Keeping a model's plan to the user's own words.

A step's text may be a mail's or a page's, so it can become no recipient, address or search.
"""

from collections.abc import Sequence

from cortex_assistant.plan import PlanStep, Unusable
from cortex_core.words import WORD
from cortex_tools.google.addresses import ADDRESS

TAKE_NO_TEXT = ("web_search", "http_get", "contact_find")
PEOPLE = ("to", "cc", "bcc", "attendees")
STATED = {"profile_put": "value", "memory_update": "text", "memory_add": "text"}


def grounded(step: PlanStep, earlier: Sequence[PlanStep], said: str) -> PlanStep:
    """Raises `Unusable`."""
    if step.tool in (*TAKE_NO_TEXT, *STATED) and step.after:
        raise Unusable(f"Its plan gave another step's text to {step.tool}.")
    if step.tool == "http_get" and str(step.arguments["url"]).split("://")[-1] not in said:
        raise Unusable("Its plan read an address that is not in the message.")
    if field := STATED.get(step.tool or ""):
        value = _words(str(step.arguments[field]))
        if 2 * len(value & _words(said)) < len(value):
            raise Unusable("Its plan would remember words that are not in the message.")
    people = " ".join(str(step.arguments.get(field, "")) for field in PEOPLE)
    others = [it.id for it in earlier if it.tool != "contact_find"]
    if _addresses(people) - _addresses(said) or any(f"{{{{{it}}}}}" in people for it in others):
        raise Unusable("Its plan had a recipient who is not in the message.")
    return step


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.casefold()))


def _addresses(text: str) -> set[str]:
    return {found[0].strip("'").casefold() for found in ADDRESS.finditer(text)}
