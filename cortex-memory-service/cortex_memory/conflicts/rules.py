"""Pairs that can both be true although an inference model calls them contradictions.

Such a model learns from captions of one scene, so it assumes that two sentences describe the same
person, thing and moment. Remembered facts often do not.
"""

import re

from cortex_memory.words import (
    FUNCTION_WORDS,
    NUMBER_WORDS,
    WORD,
    is_negated,
    names,
    numbers,
    terms,
    word_set,
)

TOKEN = re.compile(r"\w+(?:['\u2019.@/-]\w+)*")
ID = re.compile(
    r"\b[A-Z]+[-_]?\d[\w-]*|(?<=#)\d+"
    r"|\b(?i:order|invoice|ticket|account|case|issue|bug|request|claim|contract|customer|booking"
    r"|shipment|parcel|payment|transaction|flight|room|unit|item|server|build|sprint)"
    r" (?:number |no\. )?(?P<number>\d[\w-]*)"
)
# In "Her seat is B14" the id is what is claimed, not what the claim is about.
BEFORE_A_VALUE = re.compile(r"\b(?:is|are|now|to|in|at|uses|runs(?: on)?) (?:\w+ )?#?$")
VALUE_WORD = rf"(?:[A-Z$€£\d][\w-]*(?:[.,:]\d+)*|(?:{'|'.join(NUMBER_WORDS)})\b)"
VALUE = re.compile(rf"(?<= ){VALUE_WORD}(?: {VALUE_WORD})*")
AUXILIARY = re.compile(r"(?:is|are|was|were|has|have|had|does|do|did|will|can|must)(?:n't|not)?")
CALENDAR = terms(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december"""
)
ARTICLES = word_set("the a an")
MAX_SUBJECT_WORDS = 7

# One holder at a time, so a second name in the same place is a clash.
SOLE_ROLE = re.compile(
    r"\b(?:is|was|as) (?:now )?(?:the|head|chief|lead|in charge|responsible|\w+'s)\b"
    r"|\b(?:owns|leads|heads|manages|runs|chairs|took over)\b(?! an?\b)"
)
# Relations that a person or thing can have to many others at once.
STANDING = re.compile(
    r"\b(?:speaks?|knows?|likes?|loves?|enjoys?|dislikes?|hates?|plays?|reads?|writes?|eats?"
    r"|drinks?|wears?|collects?|teaches|studies|practi[sc]es|follows|subscribes|volunteers"
    r"|supports?|accepts?|offers?|sells?|stocks?|serves?|includes?|contains?|covers?|integrates?"
    r"|depends on|ships? to|(?:has|have|owns?|keeps?|holds?|needs?) an?|can|access to|available"
    r"|experienced?|skilled|fluent|proficient|certified|allergic|allergy|interested|member of)\b"
)
REPEATABLE = re.compile(
    r"\b(?:worked|visited|attended|studied|travell?ed|met|won|bought|ordered|returned|paid|charged"
    r"|billed|refunded|called|contacted|emailed|asked|reported|requested|received|completed)\b"
)
ADDITIVE = re.compile(r"\b(?:also|another|as well)\b")
EXCLUSIVE = re.compile(r"\b(?:only|sole|once)\b", re.I)
CHANGE = re.compile(
    r"\b(?:now|instead|anymore|no longer|stopped|switched|changed|moved|relocated"
    r"|postponed|rescheduled|(?:up|down)graded|raised|lowered|increased|reduced|extended)\b",
    re.I,
)


def can_both_hold(a: str, b: str) -> bool:
    return _about_different_things(a, b) or _are_two_of_many(a, b)


def differ_only_in_values(a: str, b: str) -> bool:
    """As with two places where one person lives."""
    differing = terms(a) ^ terms(b)
    return all(numbers(term) for term in differing - names(a) - names(b))


def with_value_of(a: str, b: str) -> str | None:
    """`b` with its one name or number changed to `a`'s, if the two word their claims differently.

    The result agrees with `a` only where both give the same attribute: "works at Corvid" and "is
    employed by Corvid" agree, while "lives in Leeds" and "works at Leeds" do not.
    """
    own_a, own_b = _own_values(a, b), _own_values(b, a)
    if len(own_a) != 1 or len(own_b) != 1 or differ_only_in_values(a, b):
        return None
    if CHANGE.search(b) or is_negated(a) != is_negated(b):
        return None
    return b[: own_b[0].start()] + own_a[0][0] + b[own_b[0].end() :]


def without_shared_names(a: str, b: str) -> tuple[str, str]:
    """What is left shows whether two facts share more than whom they are about."""
    shared = (_subject_names(a) | names(a)) & (_subject_names(b) | names(b))

    def strip(text: str) -> str:
        bare = WORD.sub(lambda word: "" if terms(word[0]) & shared else word[0], text)
        return " ".join(re.sub(r"(?<!\w)['\u2019]s\b", "", bare).split()) or text

    return strip(a), strip(b)


def _about_different_things(a: str, b: str) -> bool:
    def each_has_its_own(of_a: set[str], of_b: set[str]) -> bool:
        return bool(of_a - terms(b)) and bool(of_b - terms(a))

    if each_has_its_own(_ids(a), _ids(b)):
        return True
    if each_has_its_own(_subject_names(a), _subject_names(b)):
        return not _fill_one_role(a, b)
    # "Her home phone" and "her work phone": one subject phrase, but for a single word.
    subject_a, subject_b = _subject(a), _subject(b)
    if len(subject_a) != len(subject_b) or len(subject_a) < 2:
        return False
    swaps = [(x, y) for x, y in zip(subject_a, subject_b, strict=True) if x.lower() != y.lower()]
    return (
        len(swaps) == 1
        and each_has_its_own(*map(terms, swaps[0]))
        and _verb(a) == _verb(b)  # Otherwise the swap is more likely part of a rewording.
    )


def _fill_one_role(a: str, b: str) -> bool:
    rest_a, rest_b = terms(a) - _subject_names(a), terms(b) - _subject_names(b)
    same_place = rest_a <= rest_b or rest_b <= rest_a
    same_named_place = bool(names(a) & rest_a) and names(a) & rest_a == names(b) & rest_b
    shares_the_role = len(rest_a & rest_b) >= 2 and same_named_place
    return bool(SOLE_ROLE.search(a) and SOLE_ROLE.search(b)) and (same_place or shares_the_role)


def _are_two_of_many(a: str, b: str) -> bool:
    if is_negated(a) != is_negated(b) or EXCLUSIVE.search(f"{a} {b}") or CHANGE.search(b):
        return False
    if ADDITIVE.search(b):
        return True
    if _ids(a) & _ids(b):
        return False  # Two accounts of one order or ticket.
    # "Likes tea" and "hates tea" name one value, and so does a changed amount or date of it.
    for relation, not_values in ((REPEATABLE, set[str]()), (STANDING, CALENDAR)):
        if relation.search(a) and relation.search(b):
            differing = terms(relation.sub("", a)) ^ terms(relation.sub("", b))
            return any(not numbers(term) for term in differing - not_values)
    return False


def _own_values(text: str, other: str) -> list[re.Match[str]]:
    known = terms(other)
    return [value for value in VALUE.finditer(text) if terms(value[0]) - known]


def _ids(text: str) -> set[str]:
    return {
        (found["number"] or found[0]).casefold()
        for found in ID.finditer(text)
        if not BEFORE_A_VALUE.search(text[: found.start()])
    }


def _subject_names(text: str) -> set[str]:
    named = [word for word in _subject(text) if word[0].isupper() or numbers(word)]
    return terms(" ".join(named)) - CALENDAR


def _verb(text: str) -> list[str]:
    return TOKEN.findall(text)[len(_subject(text)) :][:1]


def _subject(text: str) -> list[str]:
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
        if follows_a_name or word.endswith(("s", "ed")):
            return words[:place]
    return words[:1]
