"""Noticing a model that says it has acted. Only a receipt can say that."""

import re

DEEDS = (
    r"(?:sent|e-?mailed|forwarded|replied|booked|(?:re)?scheduled|added|created|saved|set up|put"
    r"|invited|cancell?ed|deleted|removed|moved|updated|marked|ordered|reserved|paid|arranged)"
)
THINGS = (
    r"(?:e-?mail|mail|message|reply|invit\w+|event|meeting|appointment|booking|reservation"
    r"|reminder|task|calendar|draft|to-?do)"
)
I_HAVE = r"\b(?:I|we)(?:['’]ve| have)?(?: just| now| already| successfully| gone ahead and){0,3}"
IS_NOW = r"(?:['’]s|['’]re| is| are| ha(?:s|ve) been| was)(?: now| all| successfully){0,3}"
STATE = r"(?:sent|booked|(?:re)?scheduled|added|created|set|confirmed|[oi]n (?:your|the) calendar)"
CLAIMS = (
    # I have sent it. I added the event.
    rf"{I_HAVE} {DEEDS}\b(?:(?= (?:it|that|them|you)\b)|[^.!?\n]{{0,200}}\b{THINGS})",
    rf"{I_HAVE} (?:booked|e-?mailed|scheduled)\b",
    # Your appointment has been scheduled.
    rf"\b{THINGS}s?\b[^.!?\n]{{0,60}}?{IS_NOW} {STATE}\b",
    # The vet is booked. It's set for Friday; but not "it is set on Mars".
    rf"{IS_NOW} (?:booked\b|[oi]n your calendar)",
    rf"\b(?:it|that|you){IS_NOW} {STATE}(?= ?(?:[.!,]|$)| for\b| to (?:your|the)\b)",
    # Done! Booked for Friday. Email sent.
    r"^[^\w\n]{0,9}(?:done|all set|sent|booked|scheduled) ?(?:[.!,:—–-]|$)",
    rf"^[^\w\n]{{0,9}}(?:{THINGS} {DEEDS}|booked|scheduled (?:for|it|the|your))\b",
)
CLAIM = re.compile("|".join(CLAIMS), re.I | re.M)


def claims_action(text: str) -> bool:
    return CLAIM.search(text) is not None


def without_claims(text: str) -> str:
    sentences = re.split(r"(?<=[.!?\n])(?=\s)", text)
    return "".join(sentence for sentence in sentences if not claims_action(sentence))
