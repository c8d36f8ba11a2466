"""What both extractors produce."""

import re
from dataclasses import dataclass
from typing import Literal

Origin = Literal["input", "output"]
Category = Literal["policy", "billing", "preference", "schedule", "contact", "profile", "general"]

MAX_FACT_CHARS = 400
MAX_FACTS: dict[Origin, int] = {"input": 20, "output": 5}

CUES: dict[Category, str] = {
    "policy": r"polic(?:y|ies)|must|required?|allowed|eligible|warranty|within \w+ (?:\w+ )?days",
    "preference": r"prefers?|preferred|wants?|likes?|loves?|dislikes?|hates?|favou?rite",
    "billing": r"charge[ds]?|refund\w*|invoices?|pa(?:id|ys?|yments?)|bill\w*|cards?|subscription",
    "schedule": r"deadline|due|meeting|appointment|interview|deliver\w*|(?:mon|tues|fri|sun)day"
    r"|(?:wednes|thurs|satur)day",
    "contact": r"address|phone|e-?mail",
    "profile": r"lives?|works?|born|speaks?|allergic|years old|experience|name is",
}


@dataclass(frozen=True)
class Fact:
    text: str
    category: Category
    origin: Origin


def categorise(text: str) -> Category:
    matching = (name for name, cue in CUES.items() if re.search(rf"\b(?:{cue})\b", text, re.I))
    return next(matching, "general")
