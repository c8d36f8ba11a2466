"""Where one request in a message ends and the next begins."""

import re
from dataclasses import replace
from itertools import islice, pairwise

from cortex_assistant.language.requests import PASTING, Request, classify
from cortex_assistant.language.vocabulary import DAY, MOST_READ_CHARS, POLITE, any_of

JOINT = re.compile(
    r"(?P<firm>(?<=[.!?;])(?<![ap]\.m\.)\s+|\n+|,? (?:and )?(?:then|also|after that),? )"
    r"|,? and |, (?:so )?",
    re.I,
)
MOST_JOINTS = 40
# After these words, "and" goes on with what is to be written or done, and starts no new request.
DICTATION = any_of(r"\b(?:saying|that says|telling|remind me|task|to-?do)\b|:")
VERBATIM = any_of(r":\s|\bbody\b")
OWN_VERB = any_of(r"(?:add|create|remind|put|schedule|show|list|what|check my)\b")
ABOUT_ONESELF = any_of(r"(?:I|my|we|our)\b")
ASIDE = any_of(r"^(?:btw|by the way)\b|\b(?:btw|by the way)\W*$")
ANOTHER_TASK = re.compile(r"(?<=\w),? and (?:another(?: one)?|one)(?= to )", re.I)
PUT_IT = any_of(r"^(?:put|add) (?:it|that|this)(?= (?:on|in|to|into)\b)")
HAVING = any_of(r"^(?:I|we)(?: have|['’]ve)(?: got)?(?: to)? |^(?:I|we) need to ")
FRONTED = any_of(
    rf"(?:(?:(?:on |for )?{DAY}|morning|afternoon|evening|at \d[\d:.]*(?: ?[ap]m)?"
    r"|in \w+ (?:minute|hour|day|week)s?),? ){1,3}"
)
PLACE = re.compile(r"\b(?:in|to|at|visiting) ([A-Z][\w-]+(?: [A-Z][\w-]+)?)")


def requests_in(message: str) -> list[Request]:
    """A part is a request of its own only if it reads as one by itself."""
    message = _with_time_last(message)
    whole = classify(message)
    if len(message) > MOST_READ_CHARS or (whole.composing and whole.specialist == "chat"):
        return [whole]
    if whole.specialist == "task":
        message = ANOTHER_TASK.sub(" and add a task", message)
    parts, start = [], 0
    for joint in islice(JOINT.finditer(message), MOST_JOINTS):
        before, after = message[start : joint.start()], message[joint.end() :]
        if not POLITE.sub("", before).strip() or _is_quoting(before):
            continue
        first = classify(before)
        if first.specialist == "chat" and PASTING.search(before + joint[0]):
            break
        if _is_boundary(first, JOINT.split(after)[0] if joint["firm"] else after, joint):
            parts.append(before)
            start = joint.end()
    requests = [classify(part) for part in (*parts, message[start:])]
    return requests[:1] + [_completed(*pair) for pair in pairwise(requests)]


def _with_time_last(message: str) -> str:
    """As the specialists read it: "tomorrow, remind me to call" ends with "tomorrow"."""
    if fronted := FRONTED.match(message[:MOST_READ_CHARS]):
        request = message[fronted.end() :]
        if classify(request).specialist in ("task", "scheduler") and not JOINT.search(request):
            return f"{request.rstrip('.!?')} {fronted[0].strip(' ,')}"
    return message


def _is_quoting(text: str) -> bool:
    return text.count('"') % 2 == 1 or text.count("“") > text.count("”")


def _is_boundary(before: Request, following: str, joint: re.Match[str]) -> bool:
    after, firm = classify(following), bool(joint["firm"])
    if before.specialist == "email" and VERBATIM.search(before.text):
        return joint[0].strip(", ").lower() in ("then", "and then") and after.specialist != "chat"
    if after.specialist == "chat":
        return firm and _is_complete(before, after, bool(ASIDE.search(following)))
    if before.specialist in ("email", "task") and DICTATION.search(before.text):
        return bool(OWN_VERB.match(after.text)) or (firm and before.specialist == "task")
    return firm or before.specialist != "chat" or not before.is_question


def _is_complete(request: Request, sentence: Request, is_aside: bool) -> bool:
    """Otherwise the sentence after it says more about the request."""
    if is_aside or request.specialist == "web":
        return True
    if request.specialist in ("task", "scheduler"):
        return sentence.is_question or bool(ABOUT_ONESELF.match(sentence.text))
    return request.specialist in ("briefing", "drive") and len(sentence.text.split()) > 3


def _completed(before: Request, request: Request) -> Request:
    """With what "it" or "there" stands for in the statement before it."""
    text, stated = request.text, before.text.rstrip(".!")
    if before.specialist != "chat" or before.is_question:
        return request
    if request.specialist in ("scheduler", "task") and (put := PUT_IT.match(text)):
        return replace(request, text=f"Put {HAVING.sub('', stated)}{text[put.end() :]}")
    if request.specialist != "web":
        return request
    if request.high_stakes and re.search(r"\b(?:that|this)\b|\bit \w+\W*$", text, re.I):
        return replace(request, text=f"{stated[-150:]}, {text}")
    if places := PLACE.findall(stated):
        return replace(request, text=re.sub(r"(?<!is )\bthere\b", f"in {places[-1]}", text))
    return request
