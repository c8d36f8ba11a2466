"""Where one request in a message ends and the next begins."""

import re

from cortex_assistant.language.requests import MOST_READ_CHARS, POLITE, Request, classify

JOINT = re.compile(
    r"(?P<firm>(?<=[.!?;])(?<![ap]\.m\.)\s+|\n+|,? (?:and )?(?:then|also|after that),? )|,? and "
    r"|, ",
    re.I,
)
# After these words, "and" goes on with what is to be written or done, and starts no new request.
DICTATION = re.compile(r"\b(?:saying|that says|telling|remind me|task|to-?do)\b|:", re.I)
OWN_VERB = re.compile(r"(?:add|create|remind|put|schedule|show|list|what|check my)\b", re.I)


def requests_in(message: str) -> list[Request]:
    """A part is a request of its own only if it reads as one by itself."""
    whole = classify(message)
    if len(message) > MOST_READ_CHARS or (whole.composing and whole.specialist == "chat"):
        return [whole]
    parts, start = [], 0
    for joint in JOINT.finditer(message):
        before, after = message[start : joint.start()], message[joint.end() :]
        if not POLITE.sub("", before).strip() or _is_quoting(before):
            continue
        first_after = classify(JOINT.split(after)[0] if joint["firm"] else after)
        if _is_boundary(classify(before), first_after, bool(joint["firm"])):
            parts.append(before)
            start = joint.end()
    return [classify(part) for part in (*parts, message[start:])]


def _is_quoting(text: str) -> bool:
    return text.count('"') % 2 == 1 or text.count("“") > text.count("”")


def _is_boundary(before: Request, after: Request, firm: bool) -> bool:
    dictating = before.specialist in ("email", "task") and DICTATION.search(before.text)
    if after.specialist == "chat":  # More about the request before it, unless that is complete.
        return firm and before.specialist in ("briefing", "drive") and len(after.text.split()) > 3
    if dictating:
        return bool(OWN_VERB.match(after.text)) or (firm and before.specialist == "task")
    return firm or before.specialist != "chat" or not before.is_question
