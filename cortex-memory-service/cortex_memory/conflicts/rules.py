"""Pairs that can both be true although an inference model calls them contradictions.

Such a model learns from captions of one scene, so it assumes that two sentences describe the same
person, thing and moment. Remembered facts often do not.
"""

import re

from cortex_memory.words import (
    FUNCTION_WORDS,
    WORD,
    is_negated,
    names,
    numbers,
    stem,
    terms,
    word_set,
)

TOKEN = re.compile(r"\w+(?:[-.@/]\w+)*")
CODE = re.compile(r"\b[A-Za-z]+[-_]?\d[\w-]*|(?<=#)\d+")
AUXILIARIES = word_set(
    "is are was were has have had does do did will can cannot must should may won isn doesn"
)
ARTICLES = word_set("the a an")
CALENDAR = word_set(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may
    june july august september october november december"""
)
# One holder at a time, so a second name in the same place is a clash.
SOLE_ROLE = re.compile(
    r"\b(?:is|was|as) (?:now )?(?:the|head|chief|lead|in charge|responsible)\b"
    r"|\b(?:owns|leads|heads|manages|runs|chairs)\b|\bis \w+(?: \w+)?'s\b"
)
# Relations that one person or thing can have to many, and events that can happen again.
SEVERAL_VALUES = re.compile(
    r"\b(?:speaks?|knows?|likes?|loves?|enjoys?|dislikes?|hates?|plays?|reads?|collects?|teaches"
    r"|supports?|accepts?|offers?|sells?|includes?|contains?|covers?|integrates?|ships? to"
    r"|(?:has|have|owns?|keeps?|holds?|needs?) an?|experienced?|skilled|fluent|proficient"
    r"|certified|allergic|allergy|interested|member of|worked|visited|attended|studied"
    r"|bought|ordered|paid|charged|billed|called|contacted|asked|reported|requested|received)\b"
)
EXCLUSIVE = re.compile(
    r"\b(?:only|now|instead|anymore|stopped|switched|changed|just|sole|single|once|twice)\b", re.I
)


def can_both_hold(a: str, b: str) -> bool:
    return _about_different_things(a, b) or _are_two_of_many(a, b)


def without_shared_names(a: str, b: str) -> tuple[str, str]:
    """What is left shows whether two facts share more than whom they are about."""
    shared = (_topic(a) | names(a)) & (_topic(b) | names(b))

    def strip(text: str) -> str:
        bare = WORD.sub(lambda m: "" if terms(m[0]) & shared else m[0], text)
        return " ".join(re.sub(r"(?<!\w)['\u2019]s\b", "", bare).split()) or text

    return strip(a), strip(b)


def _about_different_things(a: str, b: str) -> bool:
    if _each_has_its_own(_codes(a), _codes(b), a, b) and not _only_codes_are_values(a, b):
        return True
    if not _each_has_its_own(_topic(a), _topic(b), a, b):
        return False
    same_post = SOLE_ROLE.search(a) and SOLE_ROLE.search(b) and _same_object(a, b)
    return not same_post


def _only_codes_are_values(a: str, b: str) -> bool:
    """In "Her seat is 14C" the code is the claim; in "She paid for A-12" it is a thing."""
    value = re.compile(r"\b(?:is|are|now|to|in|at|on|uses|runs)\s+(?:\w+\s+)?#?$")
    return all(
        value.search(text[: code.start()]) for text in (a, b) for code in CODE.finditer(text)
    )


def _same_object(a: str, b: str) -> bool:
    rest_a, rest_b = terms(a) - _topic(a), terms(b) - _topic(b)
    indefinite = re.search(r"\b(?:owns|leads|manages|runs) an?\b", f"{a} {b}")
    return not indefinite and (rest_a <= rest_b or rest_b <= rest_a)


def _are_two_of_many(a: str, b: str) -> bool:
    if is_negated(a) != is_negated(b) or EXCLUSIVE.search(a) or EXCLUSIVE.search(b):
        return False
    if _codes(a) & _codes(b):
        return False  # Two accounts of one order or ticket.
    relations_a, relations_b = SEVERAL_VALUES.findall(a), SEVERAL_VALUES.findall(b)
    if not (relations_a and relations_b):
        return False
    values_a, values_b = (terms(SEVERAL_VALUES.sub("", text)) for text in (a, b))
    differing = values_a ^ values_b
    # "Likes tea" against "hates tea" names one value, and so does a changed amount of it.
    dated = bool(differing & {stem(word) for word in CALENDAR})
    return dated or any(not term[0].isdigit() and not _is_amount(term) for term in differing)


def _is_amount(term: str) -> bool:
    return bool(numbers(term))


def _each_has_its_own(of_a: set[str], of_b: set[str], a: str, b: str) -> bool:
    return bool(of_a - terms(b)) and bool(of_b - terms(a))


def _codes(text: str) -> set[str]:
    return {code.casefold() for code in CODE.findall(text)}


def _topic(text: str) -> set[str]:
    """The names and ids that come before the verb."""
    tokens = TOKEN.findall(text)
    found: list[str] = []
    for place, token in enumerate(tokens[:8]):
        lower = token.lower()
        if lower in AUXILIARIES:
            break
        if token[0].isupper() or any(character.isdigit() for character in token):
            if lower not in FUNCTION_WORDS | CALENDAR:
                found.append(token)
        elif place and _looks_like_a_verb(lower, after=tokens[place - 1].lower()):
            break
        elif found and lower != "s" and tokens[place - 1] in found and lower not in FUNCTION_WORDS:
            break  # A word that directly follows a name is its verb, in most languages.
    return terms(" ".join(found))


def _looks_like_a_verb(word: str, after: str) -> bool:
    inflected = word.endswith(("s", "ed")) and word not in FUNCTION_WORDS
    return inflected and after not in ARTICLES and after != "s"
