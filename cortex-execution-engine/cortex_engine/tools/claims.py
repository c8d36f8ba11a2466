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
CLAIM = re.compile(
    rf"\b(?:I|we)(?:['’]ve| have)?(?: just| now| already| successfully| gone ahead and)* {DEEDS}\b"
    rf"(?:(?= (?:it|that|them|you)\b)|[^.!?\n]*\b{THINGS})"
    rf"|\b(?:I|we)(?:['’]ve| have)?(?: just| now| already)* (?:booked|e-?mailed|scheduled)\b"
    rf"|\b(?:it|that|you|{THINGS}s?\b[^.!?\n]{{0,60}}?)"
    rf"(?:['’]s|['’]re| is| are| ha(?:s|ve) been| was)(?: now| all| successfully)*"
    rf" (?:sent|booked|(?:re)?scheduled|added|created|set|confirmed|on (?:your|the) calendar)\b"
    rf"|^\W*(?:done|all set|sent|booked|scheduled)\s*(?:[.!,:—–-]|$)"
    rf"|^\W*{THINGS} {DEEDS}\b",
    re.I | re.M,
)


def claims_action(text: str) -> bool:
    return CLAIM.search(text) is not None


def without_claims(text: str) -> str:
    sentences = re.split(r"(?<=[.!?\n])(?=\s)", text)
    return "".join(sentence for sentence in sentences if not claims_action(sentence))
