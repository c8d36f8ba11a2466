"""Pairs that can both be true although an inference model calls them contradictions.

Such a model learns from captions of one scene, so it assumes that two sentences describe the same
person, thing and moment. Remembered facts often do not.
"""

import re

from cortex_core.words import is_negated, names, numbers, terms, word_set
from cortex_memory.conflicts.phrasing import (
    AUXILIARY,
    CALENDAR,
    ids,
    own_values,
    predicate,
    subject,
    subject_names,
)

# One holder at a time, so a second name in the same place is a clash.
SOLE_ROLE = re.compile(
    r"\b(?:is|was|as) (?:now )?(?:the|head|chief|lead|in charge|responsible|\w+'s)\b"
    r"|\b(?:owns|leads|heads|manages|maintains|runs|chairs|(?:took|takes|taken) over)\b(?! an?\b)"
)
# Relations that a person or thing can have to many others at once.
STANDING = re.compile(
    r"\b(?:speaks?|knows?|likes?|loves?|enjoys?|dislikes?|hates?|plays?|reads?|writes?|eats?"
    r"|drinks?|wears?|collects?|teaches|studies|practi[sc]es|follows|volunteers|learning"
    r"|supports?|accepts?|offers?|sells?|stocks?|serves?|includes?|contains?|covers?|integrates?"
    r"|depends on|ships? to|(?:has|have|owns?|keeps?|holds?|needs?) an?|can|access to|available"
    r"|experienced?|skilled|fluent|proficient|certified|allergic|allergy|interested|member of"
    r"|friends?|good at|familiar|compatible|afraid"
    # To speak, like and play in German, French, Spanish, Italian and Portuguese.
    r"|spricht|parle|habla|parla|fala|mag|aime|gustan?|piace|gosta"
    r"|spielt|joue|juega|toca|gioca|suona|joga)\b"
)
REPEATABLE = re.compile(
    r"(?<!\bis )(?<!\bare )(?<!\bbe )"  # "Is billed monthly" is a state, not an event.
    r"\b(?:worked|visited|attended|studied|travell?ed|met|won|bought|ordered|returned|paid|charged"
    r"|billed|refunded|called|contacted|emailed|asked|reported|requested|received|completed"
    r"|applied|reviewed)\b"
)
# Most verbs take many objects ("grows", "imports", "mentors"), so it is the others that are listed.
ONE_AT_A_TIME = terms(
    """lives resides stays sits works reports belongs prefers favours favors wants plans intends
    expects chooses picks pays banks drives commutes goes comes uses runs stores keeps hosts
    deploys ships delivers points defaults listens targets requires starts begins opens ends closes
    expires renews leaves departs arrives lands meets happens occurs falls lasts costs weighs
    measures equals returns remains becomes ranks identifies subscribes rents occupies faces"""
)
MANY_AFTER_ALL = re.compile(r"works? (?:on|with)\b|listens? to\b")
PURPOSE = word_set("for as to in on at by from")
# Its capital comes from its place, so "Records are" names nobody.
PLURAL = re.compile(r"[A-Z][a-z]+s (?:are|were|have|do)\b")
ADDITIVE = re.compile(r"\b(?:also|another|as well)\b")
EXCLUSIVE = re.compile(r"\b(?:only|sole|once|prefer\w*|favou?rite|primary|default)\b", re.I)
CHANGE = re.compile(
    r"\b(?:now|instead|anymore|no longer|stopped|switched|changed|moved|relocated"
    r"|transferred|replaced|renamed|reassigned|promoted|pushed back|brought forward"
    r"|postponed|rescheduled|(?:up|down)graded|raised|lowered|increased|reduced|extended)\b",
    re.I,
)


def are_about_different_things(a: str, b: str) -> bool:
    def each_has_its_own(of_a: set[str], of_b: set[str]) -> bool:
        return bool(of_a - terms(b)) and bool(of_b - terms(a))

    if each_has_its_own(ids(a), ids(b)):
        return True
    if each_has_its_own(subject_names(a), subject_names(b)):
        is_reworded = predicate(a)[:2] != predicate(b)[:2] and any(map(PLURAL.match, (a, b)))
        return not (is_reworded or _fill_one_role(a, b))
    # "Her home phone" and "her work phone": one subject phrase, but for a single word.
    subject_a, subject_b = subject(a), subject(b)
    if len(subject_a) != len(subject_b) or len(subject_a) < 2:
        return False
    swaps = [(x, y) for x, y in zip(subject_a, subject_b, strict=True) if x.lower() != y.lower()]
    return (
        len(swaps) == 1
        and each_has_its_own(*map(terms, swaps[0]))
        and predicate(a)[:1] == predicate(b)[:1]  # Otherwise it is more likely a rewording.
    )


def are_two_of_many(a: str, b: str) -> bool:
    """As with two languages that one person speaks."""
    if is_negated(a) != is_negated(b) or EXCLUSIVE.search(f"{a} {b}") or CHANGE.search(b):
        return False
    if ADDITIVE.search(b):
        return True
    if ids(a) & ids(b):
        return False  # Two accounts of one order or ticket.
    # A changed amount or date of one value is not a second value.
    said_a, said_b = (" ".join(predicate(text)) for text in (a, b))  # "The offer" is no verb.
    for relation, not_values in ((REPEATABLE, set[str]()), (STANDING, CALENDAR)):
        if relation.search(said_a) and relation.search(said_b):
            differing = terms(relation.sub("", a)) ^ terms(relation.sub("", b))
            return any(not numbers(term) for term in differing - not_values)
    return _are_objects_of_one_verb(a, b)


def differ_only_in_values(a: str, b: str) -> bool:
    """As with two places where one person lives."""
    differing = terms(a) ^ terms(b)
    return all(numbers(term) for term in differing - names(a) - names(b))


def with_value_of(a: str, b: str) -> str | None:
    """`b` with its one name or number changed to `a`'s, if the two word their claims differently.

    The result agrees with `a` only where both give the same attribute: "works at Corvid" and "is
    employed by Corvid" agree, while "lives in Leeds" and "works at Leeds" do not.
    """
    own_a, own_b = own_values(a, b), own_values(b, a)
    if len(own_a) != 1 or len(own_b) != 1 or differ_only_in_values(a, b):
        return None
    if CHANGE.search(b) or is_negated(a) != is_negated(b):
        return None
    return b[: own_b[0].start()] + own_a[0][0] + b[own_b[0].end() :]


def _fill_one_role(a: str, b: str) -> bool:
    rest_a, rest_b = terms(a) - subject_names(a), terms(b) - subject_names(b)
    same_place = rest_a <= rest_b or rest_b <= rest_a
    same_named_place = bool(names(a) & rest_a) and names(a) & rest_a == names(b) & rest_b
    shares_the_role = len(rest_a & rest_b) >= 2 and same_named_place
    same_object = len(predicate(a)) > 2 and predicate(a)[1:] == predicate(b)[1:]
    takes_over = bool(CHANGE.search(b)) and len(rest_a & rest_b) >= 2
    is_one_role = same_place or shares_the_role or same_object or takes_over
    return bool(SOLE_ROLE.search(a) and SOLE_ROLE.search(b)) and is_one_role


def _are_objects_of_one_verb(a: str, b: str) -> bool:
    """As with "grows beans" and "grows leeks"."""
    said_a, said_b = predicate(a), predicate(b)
    if subject(a) != subject(b) or not said_a or said_a[:1] != said_b[:1]:
        return False
    verb = said_a[0]
    if not re.fullmatch("[a-z]{3,}s", verb) or any(map(AUXILIARY.fullmatch, said_a + said_b)):
        return False  # With an "are" to follow, it was a plural noun.
    if terms(verb) <= ONE_AT_A_TIME and not MANY_AFTER_ALL.match(" ".join(said_a)):
        return False
    if any(numbers(term) or term in CALENDAR for term in terms(a) ^ terms(b)):
        return False
    return not _end_with_one_purpose(said_a, said_b)


def _end_with_one_purpose(a: list[str], b: list[str]) -> bool:
    """A shared ending such as "for indentation" leaves room for one value."""
    for word_a, word_b in zip(reversed(a), reversed(b), strict=False):
        if word_a != word_b:
            break
        if word_a in PURPOSE:
            return True
    return False
