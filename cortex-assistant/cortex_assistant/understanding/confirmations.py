"""A plain yes or no, which needs no model. Only a reply that holds nothing but a yes approves."""

import re
from typing import Literal

Verdict = Literal["approve", "reject"]

# With each run of one letter written once, so that "yehhhh" and "yuppp" need no entries.
YES = re.compile(
    r"ye[sahp]{0,2}|y[au][hps]?|y|ok(?:ay|ey)?|k|sure(?: thing)?|confirm(?:ed)?|aprove[d]?|corect"
    r"|go ahead|go for it|go on|proced|do it|do that|send(?: it| that)?|bok(?: it| that)?|ship it"
    r"|create it|ad it|(?:sounds|loks|al) (?:god|great|fine|right)(?: to me)?|lgtm|perfect"
    r"|absolutely|definitely|of course|al ?right|afirmative|please do"
    r"|thats (?:fine|right|god)|👍|✅"
)
NO = re.compile(
    r"no(?:pe)?|nah?|naw|n|cancel(?: it| that| this)?|reject(?:ed| it)?|stop|abort|negative"
    r"|never ?mind|nvm|forget (?:it|that|about it)|no way|not (?:now|anymore)|discard(?: it)?"
    r"|(?:dont|do not)(?: (?:send|do|bok|create|ad)(?: it| that| this)?)?|s[ck]ra(?:p|tch) (?:it"
    r"|that)"
    r"|i changed my mind|drop it|skip it|👎|❌"
)
COURTESY = r"please|pls|thanks|thank you|thx|now|just|and|oh|actualy|then|great"
# These can only be about an action, where "yes" may answer any question.
EXPLICIT = re.compile(r"\b(?:confirm|aprove|(?:send|bok|do) it|cancel|reject|abort)")
ALL = re.compile(r" (?:them )?(?:al|both)(?: of them)?\b(?! (?:god|right))|^both ")
# Any sign that is not known to be harmless: "yes?", "sure...", "ok 🛑".
DOUBT = re.compile(r"[^\w\s.,!;:'’\"“”()*&—–👍✅👎❌🙏🙂😊\ufe0f\U0001f3fb-\U0001f3ff-]|\.\.\.")
DOUBLE_NEGATIVE = re.compile(r"\b(?:dont|do not) (?:cancel|stop|abort|reject|forget|discard|skip)")


def _plain(text: str) -> str:
    words = re.sub(r"[^\w\s👍✅👎❌]|_", " ", re.sub(r"['’]", "", text.casefold()))
    return re.sub(r"(\D)\1+", r"\1", " ".join(words.split()))


def verdict_of(text: str) -> Verdict | None:
    """A question mark, a condition or any other word makes it None."""
    if len(text) > 200 or DOUBT.search(text) or DOUBLE_NEGATIVE.search(_plain(text)):
        return None
    words = ALL.sub(" ", _plain(text)).strip()
    for verdict, pattern in (("reject", NO), ("approve", YES)):
        phrase = f"(?:{pattern.pattern})"
        spare = COURTESY + ("|ok(?:ay)?|wait" if verdict == "reject" else "")
        if re.fullmatch(f"(?:(?:{spare}) )*{phrase}(?: +(?:{phrase}|{spare}))*", words):
            return "reject" if verdict == "reject" else "approve"
    return None


def is_explicit(text: str) -> bool:
    return EXPLICIT.search(_plain(text)) is not None


def means_all(text: str) -> bool:
    return ALL.search(_plain(text)) is not None


def has_doubt(text: str) -> bool:
    """By its signs alone, in any language. Then no model's confidence makes it a yes."""
    return DOUBT.search(text.replace("¡", "")) is not None
