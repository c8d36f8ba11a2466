"""Extraction without an LLM: keep the sentences that state something, and make each stand alone."""

import re
from collections.abc import Iterator
from datetime import date

from cortex_memory.extraction import people
from cortex_memory.extraction.dates import anchor_dates
from cortex_memory.extraction.facts import MAX_FACT_CHARS, Fact, Origin, categorise
from cortex_memory.extraction.secrets import holds_secret
from cortex_memory.extraction.sentences import sentences
from cortex_memory.extraction.statements import is_filler, is_statement, without_lead_in
from cortex_memory.words import FUNCTION_WORDS, UNSPACED_RUN, names, numbers

MAX_CHARS = 20_000
# A statement often carries a request or a courtesy on its back.
TRAILER = re.compile(
    r"(?:[,;]| -| —)(?: so| and| but)? (?:(?:can|could|would|will) you|please|thanks|thank you"
    r"|(?:what|how|why) (?:is|are|do|does|did|can|should))\b.*$",
    re.I,
)
LISTENER = re.compile(r"\byour?\b", re.I)
FULL_STOP = re.compile(r"[.!。\uff01।][\"\u201d)]?$")
ANY_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had)\b|^\w+ (?:\w+ )?[a-z]+(?:s|ed) ")


def extract(text: str, origin: Origin, subject: str | None, today: date) -> Iterator[Fact]:
    name = people.display_name(subject)
    person = name if subject else None  # Whom "he" or "she" means at this point.
    for written in sentences(text[:MAX_CHARS].replace("\u2019", "'")):
        if len(written) > MAX_FACT_CHARS or holds_secret(written):
            continue
        sentence = TRAILER.sub(".", without_lead_in(written))
        if not is_statement(sentence) or (origin == "output" and not _is_finding(sentence)):
            continue
        resolved = people.resolve_third_person(sentence, person)
        person = people.person_named(sentence) or person
        if resolved is None:
            continue
        resolve = people.resolve_speaker if origin == "input" else people.resolve_listener
        fact = _finished(anchor_dates(resolve(resolved, name), today), name)
        yield Fact(fact, categorise(fact), origin)


def _is_finding(sentence: str) -> bool:
    """Small models say a great deal, so an agent's sentence has more to prove than a person's."""
    was_cut_off = sentence.split()[-1] in FUNCTION_WORDS
    if was_cut_off or is_filler(sentence):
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
