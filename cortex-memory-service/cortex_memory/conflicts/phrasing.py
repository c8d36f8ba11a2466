"""A rough parse of a short fact: its subject, verb, ids and values."""

import re

from cortex_core.words import (
    FUNCTION_WORDS,
    NUMBER_WORDS,
    WORD,
    names,
    numbers,
    terms,
    word_set,
)

TOKEN = re.compile(r"\w+(?:['\u2019.@/-]\w+)*")
ID = re.compile(
    r"\b[A-Z]+[-_]?\d[\w-]*|(?<=#)\d+"
    r"|(?:\b(?i:order|invoice|ticket|account|case|issue|bug|request|claim|contract|customer|booking"
    r"|shipment|parcel|payment|transaction|flight|room|unit|item|server|build|sprint)"
    r" (?:number |no\. )?"
    # In any language, a long number after the first noun says which one is meant.
    r"|^(?!About|Around|Over|Under|Nearly|Almost|Roughly|Only|Some|All)"
    r"(?:(?:The|L[ae]|El|Il|O|A|Der|Die|Das|De|Het) )?[^\W\d]+ (?=\d{3,} ))(?P<number>\d[\w-]*)"
)
# In "Her seat is B14" the id is what is claimed, not what the claim is about.
BEFORE_A_VALUE = re.compile(r"\b(?:is|are|now|to|in|at|uses|runs(?: on)?) (?:\w+ )?#?$")
VALUE_WORD = rf"(?:[A-Z$€£\d][\w-]*(?:[.,:]\d+)*|(?:{'|'.join(NUMBER_WORDS)})\b)"
VALUE = re.compile(rf"(?<= ){VALUE_WORD}(?: {VALUE_WORD})*")
AUXILIARY = re.compile(r"(?:is|are|was|were|has|have|had|does|do|did|will|can|must)(?:n't|not)?")
INFLECTED = re.compile(r"(?:(?<![su])s|ed)$")  # Not "address" or "status".
CALENDAR = terms(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december"""
)
ARTICLES = word_set("the a an")
NOT_NAMES = CALENDAR | terms(
    """mr mrs ms miss dr prof one someone somebody everyone everybody anyone nobody nothing
    everything most many several few"""
)
UNNAMED = "user"  # Extraction calls whoever speaks "the user" when a run has no subject.
MAX_SUBJECT_WORDS = 7


def subject(text: str) -> list[str]:
    """The words before the first that looks like a verb."""
    words: list[str] = TOKEN.findall(text.replace("\u2019", "'"))
    for place, word in enumerate(words[1 : MAX_SUBJECT_WORDS + 1], 1):
        before = words[place - 1]
        if AUXILIARY.fullmatch(word):
            return words[:place]
        if not word.islower() or word in FUNCTION_WORDS or numbers(word) or word.endswith("'s"):
            continue
        if before.lower() in FUNCTION_WORDS or before.endswith("'s"):
            continue
        follows_a_name = before[0].isupper() and words[0].lower() not in ARTICLES
        if follows_a_name or INFLECTED.search(word):
            return words[:place]
    return words[:1]


def predicate(text: str) -> list[str]:
    """The verb and the words after it."""
    return TOKEN.findall(text)[len(subject(text)) :]


def subject_names(text: str) -> set[str]:
    """Terms for the names, numbers and code identifiers in the subject."""
    if not predicate(text):
        return set()  # Written without spaces, so the subject cannot be told from the rest.
    named = [
        word
        for word in subject(text)
        if word[0].isupper() or numbers(word) or "_" in word or word.removesuffix("'s") == UNNAMED
    ]
    return terms(" ".join(named)) - NOT_NAMES


def ids(text: str) -> set[str]:
    return {
        (found["number"] or found[0]).casefold()
        for found in ID.finditer(text)
        if not BEFORE_A_VALUE.search(text[: found.start()])
    }


def own_values(text: str, other: str) -> list[re.Match[str]]:
    """The names and numbers that `other` lacks."""
    known = terms(other)
    return [value for value in VALUE.finditer(text) if terms(value[0]) - known]


def as_an_addition(text: str) -> str:
    """From "Ines speaks Dutch" to "Ines also speaks Dutch"."""
    words = list(TOKEN.finditer(text))[: len(subject(text))]
    end = words[-1].end() if words else 0
    return f"{text[:end]} also{text[end:]}"


def without_shared_names(a: str, b: str) -> tuple[str, str]:
    """What is left shows whether two facts share more than whom they are about."""
    shared = (subject_names(a) | names(a)) & (subject_names(b) | names(b))

    def strip(text: str) -> str:
        bare = WORD.sub(lambda word: "" if terms(word[0]) & shared else word[0], text)
        return " ".join(re.sub(r"(?<!\w)['\u2019]s\b|^The(?= \W)", "", bare).split()) or text

    return strip(a), strip(b)
