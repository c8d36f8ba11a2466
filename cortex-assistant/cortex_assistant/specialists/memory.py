import re
from typing import Any

from cortex_assistant.language.requests import Request
from cortex_assistant.plan import Plan, PlanStep
from cortex_assistant.specialists.context import Context, capitalised, tidied

REMEMBER = re.compile(
    r"^(?:remember|memori[sz]e|(?:(?:make|take) a )?note(?: down| to self)?|(?:keep|bear) in mind"
    r"|do(?:n['’]?t| not) forget)\b(?: that\b| this(?=:))?[:,]?\s*",
    re.I,
)
SETTING = re.compile(
    r"^(?:(?:set|change|update) )?my (?P<key>[\w ]+?)(?: in my profile)? (?:is|to) (?P<value>.+)"
    r"|^call me (?P<name>.+)",
    re.I,
)
FORGETTING = (
    "Nothing has been erased. To see or erase what I remember, open the pool “Assistant” under "
    "Memory."
)


def fact_in(text: str) -> str:
    """The question mark of "can you remember that …?" would make it no statement."""
    return capitalised(REMEMBER.sub("", text)).rstrip("?")


async def plan(context: Context, request: Request) -> Plan:
    def step(title: str, tool: str, **arguments: Any) -> Plan:
        step_id = context.new_id("memory")
        return Plan(steps=[PlanStep(id=step_id, title=title, tool=tool, arguments=arguments)])

    text = request.text
    if re.match(r"forget|erase", text, re.I):
        return Plan(words=[FORGETTING])
    if REMEMBER.match(text):
        fact = fact_in(text)
        if not tidied(fact):
            return Plan(words=["What shall I remember?"])
        return step("Remember", "memory_add", text=fact, keep="all")
    if setting := SETTING.match(text):
        value = tidied(setting["value"] or setting["name"])
        key = setting["key"] or "name"
        return step("Change the profile", "profile_put", key=key, value=value, confidence=1)
    profile = step("Read the profile", "profile_get")
    if re.search(r"\bprofile\b", text, re.I):
        return profile
    topic = tidied(re.split(r"\b(?:about|for|of)\b", text, maxsplit=1)[-1])
    if topic.lower() in ("me", "us", tidied(text).lower()):
        return step("Search memory", "memory_search", query="the user", limit=15) + profile
    return step("Search memory", "memory_search", query=topic[:2_000])
