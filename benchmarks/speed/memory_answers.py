"""What the benchmark's model tells Cortex's memory and Mem0: one fact for each purchase named."""

import re

import orjson

from cortex_memory.conflicts import llm_judge, overlaps
from cortex_memory.facts import checks, dates, extraction

MODEL = "memory"
PURCHASE = re.compile(r"I bought a \w+ under order \d+\.")
FIXED = {
    checks.WORTH.instructions: "work",
    checks.STANCE.instructions: "telling",
    checks.SUPPORT.instructions: "yes",
    overlaps.FOLLOWS.instructions: "no",
    **dict.fromkeys((extraction.CLAIMED.instructions, dates.WHEN.instructions), "none"),
}


def purchase(thing: str, number: int) -> str:
    return f"I bought a {thing} under order {number}."


def answer(system: str, asked: str) -> str:
    system = system.partition("\n\nAnswer with JSON of this schema")[0]
    if system in FIXED:
        return FIXED[system]
    if system == llm_judge.INSTRUCTIONS:
        agree = {"relation": "compatible", "reason": ""}
        verdicts = [{"pair": pair["pair"], **agree} for pair in orjson.loads(asked)]
        return orjson.dumps({"verdicts": verdicts}).decode()
    # Earlier turns come first in both programs' prompts.
    facts = [f"The customer{said[1:]}" for said in PURCHASE.findall(asked)[-1:]]
    if system == extraction.STATED.instructions:
        return "".join(facts) or "none"
    if "## New Messages" in asked:
        return orjson.dumps({"memory": [{"id": "0", "text": fact} for fact in facts]}).decode()
    return "none"
