"""Replacing English pronouns with whom they stand for, so that a sentence can stand alone."""

import re

from cortex_core.words import FUNCTION_WORDS, names, numbers, word_set

NAME = r"[A-ZÀ-Þ][a-zß-ž]+(?:[ -][A-ZÀ-Þ][a-zß-ž]+){0,2}"
LEADING_NAME = re.compile(rf"^(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?{NAME}(?='s | [a-z])")
LEADING_ROLE = re.compile(r"^The (?:customer|candidate|user|client|patient|applicant)\b")
RELATION = re.compile(rf"^(?:My|Our|The|His|Her)(?: [a-z]+){{1,2}},? (?:is )?(?P<name>{NAME})")
THIRD_PERSON = re.compile(r"^(?:(?P<plain>He|She)|His|Her)\b", re.I)
# Only where nothing else in the sentence could be the "it" of the next.
LEADING_THING = re.compile(
    r"^(?:(?:My|Our|The)(?: [\w#-]+){1,3}?|[A-Z][a-z]+ #?[A-Z]*-?\d[\w-]*)"
    r"(?= (?:is|was|arrived|(?:is|was|has|did|does|wo)n't)\b)",
    re.I,
)
ADVERBS = r"(?:(?:also|now|still|just|never|always|often|already|only|\w{3,}ly) )*"
CONTRACTIONS = {"'m": " am", "'re": " are", "'ve": " have", "'ll": " will", "'d": " would"}
CONJUGATED = {
    **{"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"},
    **{"don't": "doesn't", "haven't": "hasn't", "aren't": "isn't", "weren't": "wasn't"},
}
UNCHANGING = word_set(
    """was had did can cannot could will would shall should may might must ate became began bought
    broke brought built came chose drove fell felt flew forgot found gave got grew heard held kept
    knew left lost made met paid put quit ran said sat saw sent set sold spent spoke taught thought
    told took went woke won wore wrote"""
)
# Only these are known to be verbs when they follow "and": "I live in Oslo and work from home".
COMMON_VERBS = "am|have|live|work|own|like|love|want|need|prefer|speak|use|keep|play|drive|don't"
PREPOSITIONS = word_set("to for with from of at on by about charged billed sent gave")


def display_name(subject: str | None) -> str:
    if subject is None:
        return "the user"
    return subject.title() if subject.islower() and subject.replace(" ", "").isalpha() else subject


def person_named(sentence: str) -> str | None:
    """Whom a following "he" or "she" would mean."""
    if related := RELATION.match(sentence):
        return related["name"]
    found = LEADING_ROLE.match(sentence) or LEADING_NAME.match(sentence)
    if found is None:
        return None
    if found[0].split()[0].lower() in FUNCTION_WORDS and found.re is LEADING_NAME:
        return None
    # A plural, as in "Refunds take", is not followed by a singular verb.
    following = re.match(rf"'s | {ADVERBS}(?P<verb>[\w']+)", sentence[found.end() :])
    verb = following["verb"] if following else None
    is_singular = verb is None or verb.endswith(("s", "ed", "n't")) or verb in UNCHANGING
    return found[0] if is_singular else None


def resolve_third_person(sentence: str, person: str | None) -> str | None:
    """None if the sentence is about a "he" or "she" whom nothing names."""
    pronoun = THIRD_PERSON.match(sentence)
    if pronoun is None:
        return sentence
    if person is None:
        return None
    rest = sentence[pronoun.end() :]
    if not pronoun["plain"]:
        return f"{person}'s{rest}"
    rest = re.sub(r"^'s(?= (?:been|got|had)\b)", " has", rest)
    return person + re.sub(r"^'s\b", " is", rest)


def resolve_it(sentence: str, previous: str) -> str:
    """From "My order is late. It was due on Monday." to "My order was due on Monday."."""
    thing = LEADING_THING.match(previous)
    if thing is None or not (numbers(sentence) or names(sentence)):
        return sentence  # Without a detail, it is more often the "it" of "it is a shame".
    return re.sub(r"^It(?= )", lambda _: thing[0], sentence)


def resolve_speaker(sentence: str, name: str) -> str:
    """From "I keep my bees" to "Anouk keeps their bees", for example."""
    if not re.search(
        r"\b(?:I|[Mm]y)\b|^i[ ']|\b(?:to|for|with|charged|billed|gave|sent|told) me\b", sentence
    ):
        return sentence  # "Me" and "i" are words in other languages too.
    return _resolve(sentence, name, subject="i", possessive="my", others="me|myself|mine")


def resolve_listener(sentence: str, name: str) -> str:
    return _resolve(sentence, name, subject="you", possessive="your", others="yourself|yours")


def _resolve(sentence: str, name: str, subject: str, possessive: str, others: str) -> str:
    sentence = re.sub(
        rf"\b({subject})('m|'re|'ve|'ll|'d)\b",
        lambda match: match[1] + CONTRACTIONS[match[2].lower()],
        sentence,
        flags=re.I,
    )
    if re.match(rf"{subject} ", sentence, re.I):
        sentence = re.sub(
            rf"\b(and|but) ({COMMON_VERBS})\b", lambda m: f"{m[1]} {_conjugate(m[2])}", sentence
        )
    named = False

    def replace(match: re.Match[str]) -> str:
        nonlocal named
        was_named, named = named, True
        if match["possessive"]:
            return "their" if was_named else f"{name}'s"
        if other := match["other"]:
            if other.endswith("self"):
                return "themselves"
            return name if other.lower() == "me" else f"{name}'s"
        before = sentence[: match.start()].lower().split()[-1:]
        if not match["verb"] or (subject == "you" and PREPOSITIONS.intersection(before)):
            return name + (match["rest"] or "")
        return f"{name} {match['adverbs']}{_conjugate(match['verb'])}"

    pronouns = (
        rf"(?<![\w-])(?:(?P<possessive>{possessive})|(?P<other>{others})"
        rf"|{subject}(?P<rest> (?P<adverbs>{ADVERBS})(?P<verb>[a-z']+))?)(?![\w-]|\.\w)"
    )
    return re.sub(pronouns, replace, sentence, flags=re.I)


def _conjugate(verb: str) -> str:
    if verb in CONJUGATED:
        return CONJUGATED[verb]
    is_past = verb.endswith("ed") and not verb.endswith("eed")
    if is_past or verb in UNCHANGING or verb in FUNCTION_WORDS or verb.endswith("n't"):
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "z")) else f"{verb}s"
