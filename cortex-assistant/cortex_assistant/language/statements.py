"""What a message states, as against what it asks for or quotes. Only that may be remembered."""

import re
from collections.abc import Iterator, Sequence

from cortex_assistant.language.requests import Request, own_words
from cortex_assistant.language.vocabulary import MOST_READ_CHARS, any_of

RELATION = (
    r"(?:wife|husband|partner|(?:girl|boy)?friend|mother|father|mum|mom|dad|sister|brother|son"
    r"|daughter|aunt|uncle|cousin|boss|manager|colleague|assistant|accountant|lawyer|doctor|dentist"
    r"|landlord|neighbou?r|dog|cat)"
)
# "Email my accountant Noor"
INTRODUCED = re.compile(
    rf"\b[Mm]y ({RELATION}),? (?!\w+day\b|Tomorrow|I\b)([A-Z][a-z]+(?: (?!\w+day\b)[A-Z][a-z]+)?)\b"
)
# "Find a restaurant, since I am vegan"
REASON = re.compile(r",? \b(?:because|since|as) ((?:I|my|we|our)\b[^.!?]+)", re.I)
DICTATION = any_of(r"\b(?:saying|that|telling|asking)\b|[:\"“]")
SELF_DESCRIPTION = any_of(
    r"^(?:my|our)\b",
    r"^(?:I|we)(?:['’]m|['’]re| am| are| live| work| like| love| hate| prefer| moved| never)\b",
)


def stated_in(requests: Sequence[Request], acted_on: bool) -> str:
    """`acted_on`: a model found a request in what the rules took for chat."""
    return "\n".join(text for request in requests for text in _stated(request, acted_on))


def _stated(request: Request, acted_on: bool) -> Iterator[str]:
    if request.specialist == "chat" and not request.composing:
        own = own_words(request.text)
        sentences = re.split(r"(?<=[.!?])\s+", own)
        yield from filter(SELF_DESCRIPTION.match, sentences) if acted_on else [own]
    elif request.specialist not in ("chat", "memory"):
        own = DICTATION.split(request.text[:MOST_READ_CHARS])[0]
        yield from (f"My {relation} is {name}." for relation, name in INTRODUCED.findall(own))
        if request.specialist != "email":  # There, the reason is part of the mail.
            reasons = filter(SELF_DESCRIPTION.match, REASON.findall(own))
            yield from (f"{reason[0].upper()}{reason[1:]}." for reason in reasons)
