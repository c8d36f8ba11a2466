"""Extraction without an LLM: keep the sentences that state something, and make each stand alone."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain, pairwise

from cortex_core.secret_spotting import announces_secret, holds_secret
from cortex_core.words import FUNCTION_WORDS, UNSPACED_RUN, names, numbers
from cortex_memory.extraction import people
from cortex_memory.extraction.dates import anchor_dates
from cortex_memory.extraction.facts import MAX_FACT_CHARS, Fact, Origin, categorise
from cortex_memory.extraction.sentences import sentences
from cortex_memory.extraction.standalone import is_commentary, stands_alone
from cortex_memory.extraction.statements import is_filler, is_statement, without_lead_in

MAX_CHARS = 20_000
# A statement often carries a request or a courtesy on its back.
TRAILER = re.compile(
    r"(?:[,;]| -| —)(?: so| and| but)? (?:(?:can|could|would|will) you|please|thanks|thank you"
    r"|(?:what|how|why) (?:is|are|do|does|did|can|should))\b.*$",
    re.I,
)
LISTENER = re.compile(r"\byour?\b", re.I)
FULL_STOP = re.compile(r"[.!。\uff01।][\"\u201d)]?$")
NAME_FIELD = re.compile(rf"(?i:(?:full )?name|candidate|customer|applicant): ({people.NAME})\.?")
PERSONAL_FIELD = re.compile(
    r"(?:e-?mail|phone|address|location|experience|skills|languages|education|(?:current )?role"
    r"|notice period|(?:expected )?salary|availability|score|plan|order): ",
    re.I,
)
OTHER_FIELD = re.compile(r"(?:[^\W\d]+|option \w+): ", re.I)  # "Confidence: 0.9": of what?
LONGEST_UNFINISHED = 10  # In words. A list item needs no full stop; a longer line was cut off.
ANY_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had)\b|^\w+ (?:\w+ )?[a-z]+(?:s|ed) ")


def extract(text: str, origin: Origin, subject: str | None, today: date) -> Iterator[Fact]:
    name = people.display_name(subject)
    person = name if subject else None  # Whom "he" or "she" means at this point.
    for previous, written in pairwise(chain([""], sentences(_straight(text[:MAX_CHARS])))):
        if len(written) > MAX_FACT_CHARS or holds_secret(written) or announces_secret(previous):
            continue
        if named := NAME_FIELD.fullmatch(written):
            person = named[1]
        sentence = TRAILER.sub(".", without_lead_in(written))
        sentence = people.resolve_it(sentence, without_lead_in(previous))
        if person and PERSONAL_FIELD.match(sentence):
            sentence = f"{person}'s {sentence[0].lower()}{sentence[1:]}"
        if not is_statement(sentence) or not stands_alone(sentence) or holds_secret(sentence):
            continue
        if origin == "output" and not _is_finding(sentence):
            continue
        resolved = people.resolve_third_person(sentence, person)
        person = people.person_named(sentence) or person
        if resolved is None:
            continue
        resolve = people.resolve_speaker if origin == "input" else people.resolve_listener
        fact = _finished(anchor_dates(resolve(resolved, name), today), name)
        yield Fact(fact, categorise(fact), origin)


def _straight(text: str) -> str:
    return text.replace("\u2019", "'")


def _is_finding(sentence: str) -> bool:
    """Small models say a great deal, so an agent's sentence has more to prove than a person's."""
    words = sentence.split()
    is_unfinished = len(words) > LONGEST_UNFINISHED and not FULL_STOP.search(sentence)
    if is_unfinished or words[-1] in FUNCTION_WORDS or OTHER_FIELD.match(sentence):
        return False
    if is_filler(sentence) or is_commentary(sentence):
        return False
    has_detail = bool(numbers(sentence) or names(sentence))
    if LISTENER.search(sentence) and not has_detail:
        return False
    label, colon, value = sentence.partition(": ")
    if colon and len(label.split()) <= 4:
        return bool(numbers(value)) and (len(value.split()) <= 4 or is_statement(value))
    return bool(FULL_STOP.search(sentence) or ANY_VERB.search(sentence))


def _finished(sentence: str, name: str) -> str:
    if not (sentence.startswith(name) and " " not in name):  # An id keeps its case.
        first = sentence.split()[0]
        sentence = sentence[0].upper() + sentence[1:] if first.islower() else sentence
    if FULL_STOP.search(sentence) or UNSPACED_RUN.match(sentence[-1]):
        return re.sub(r"!+$", ".", sentence)
    return f"{sentence}."
