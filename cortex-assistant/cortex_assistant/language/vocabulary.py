"""Words that several rules share, as pieces of patterns."""

import re

MOST_READ_CHARS = 2_000  # What follows is pasted material, not a request.
MAIL = r"(?:e-?mails?|mails?|messages?|inbox|gmail|mailbox)"
EVENT = r"(?:meeting|event|appointment|call|lunch|dinner|invite|session|sync|1:1|catch-?up)"
TASK = r"(?:tasks?|to-?\s?dos?|reminders?)"
FILE = r"(?:files?|docs?|documents?|spreadsheets?|sheets?|slides|decks?|presentations?|pdfs?)"
DAY = r"(?:today|tonight|tomorrow|this \w+|next \w+|\w+day)"
QUESTION = r"(?:what|who|when|where|which|why|how|is|are|was|were|does|do|did|can|should|will|has)"
WHAT_IS = r"what(?:['’]?s| is| are)"


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.I)


_COURTESY = any_of(
    r"(?:hey|hi|hello|ok(?:ay)?|so|now|also|and|then|oh|please|pl[sz]|kindly|just)\b[,!\s]*",
    r"(?:cortex|thanks|btw|by the way|quick question|actually)\b[,:!\s]*",
    r"(?:can|could|would|will) (?:you|u) |go ahead and |help me (?:to )?|let['’]?s ",
    r"I(?:['’]d like| would like| want| need) you to ",
    r"(?:I(?:['’]d like| would like| want) to|(?:can|could) we) (?=schedule|book|set up|e-?mail)",
)
POLITE = re.compile(rf"^(?:{_COURTESY.pattern}){{1,8}}", re.I)
