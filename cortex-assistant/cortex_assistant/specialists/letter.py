"""Taking a request for a mail apart: to whom, about what, and in which words."""

import re
from dataclasses import dataclass

from cortex_assistant.language.vocabulary import MAIL, MOST_READ_CHARS
from cortex_assistant.specialists.context import capitalised, people_in, tidied

KIND = rf"(?:{MAIL}|follow-?\s?up|note|reply|response|reminder|line|thank[- ]you)"
# What ends the list of recipients, and begins what the mail is to say.
LINK = (
    r"(?=,? (?:about|regarding|re\b|saying|that\b|asking|telling|thanking|letting"
    r"|and (?:say|ask|tell|let|thank|b?cc\b)"
    r"|(?:to|with|on|for|know|if|whether|I|we|the|b?cc|subject|body|today|now)\b)"
    r"|:| [-–—] |[.!?]?$|[.!?] )"
)
RECIPIENTS = [
    re.compile(
        rf"^(?:send|shoot|drop) (?!an? |the |it )(?P<who>.+?) an?(?: [\w-]+){{0,2}}? {KIND}", re.I
    ),
    re.compile(rf"^(?:e-?mail|mail|message|tell|ask|let|ping)(?: to)? (?P<who>.+?){LINK}", re.I),
    re.compile(rf"^.*?\b(?:to|(?<=up )with) (?P<who>.+?){LINK}", re.I),
]
COPY = re.compile(rf",? (?:and |with )?(?P<field>b?cc):? (?P<who>.+?){LINK}", re.I)
SUBJECT = re.compile(
    r",? ?(?:with )?(?:the )?subject(?: line)?:? (?:[\"“'](?P<quoted>.+?)[\"”']"
    r"|(?P<plain>.+?)(?=,? (?:and )?(?:the )?(?:body|saying)\b|[,.]? ?$|[,.] ))",
    re.I,
)
DICTATED = re.compile(
    r"(?:\bbody:? |^\s*: ?|\bsaying: )[\"“]?(?P<plain>.+?)[\"”]?\s*$|[\"“](?P<quoted>.+)[\"”]",
    re.I | re.S,
)
TOPIC = re.compile(
    r"\b(?:about|regarding|re|on)\b:? (.+?)(?=,? (?:and|saying|asking)\b|[.!?]? ?$|[.!?] )", re.I
)
GIST = re.compile(
    r"^[\s,.–—-]*(?:(?:and )?(?:say(?:ing)?|(?:tell|let)\w* \w+|know|that|to|asking|if)\b ?)*", re.I
)
SUBJECT_WORDS = 8


@dataclass(frozen=True)
class AskedLetter:
    recipients: dict[str, list[str]]  # "to", "cc" and "bcc", as the user named them.
    subject: str
    subject_given: bool
    topic: str | None
    body: str | None  # Set when the user dictated it.


def read_letter(request: str) -> AskedLetter:
    text, beyond = request[:MOST_READ_CHARS], request[MOST_READ_CHARS:]
    subject = SUBJECT.search(text)
    text = re.sub(r" (?:by|via|over) e-?mail\b", "", SUBJECT.sub("", text, count=1), count=1)
    named = next(filter(None, (pattern.match(text) for pattern in RECIPIENTS)), None)
    rest = text[named.end() :] if named else text
    recipients = {"to": people_in(named["who"]) if named else []}
    while copy := COPY.match(rest):
        recipients[copy["field"].lower()] = people_in(copy["who"])
        rest = rest[copy.end() :]
    dictated = DICTATED.search(rest)
    topic = TOPIC.match(rest.lstrip(" ,"))
    body = dictated and (dictated["plain"] or dictated["quoted"])
    if dictated and beyond:
        body = (rest[dictated.start(dictated.lastgroup or 0) :] + beyond).rstrip('"”')
    gist = tidied(
        topic[1] if topic else " ".join(GIST.sub("", body or rest).split()[:SUBJECT_WORDS])
    )
    if re.search(r"follow-?\s?up", text[: len(text) - len(rest)], re.I):
        gist = f"Following up on {gist}" if topic else "Following up"
    given = subject and (subject["quoted"] or subject["plain"])
    title = given or capitalised(gist)[:200] or "Hello"
    return AskedLetter(recipients, title, bool(given), topic[1] if topic else None, body)
