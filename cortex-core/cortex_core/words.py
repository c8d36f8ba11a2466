"""Splitting and comparing text, in any script."""

import hashlib
import re
import unicodedata
from functools import lru_cache

import snowballstemmer


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Python's \w leaves out combining marks, which would cut Hindi and Thai words at each vowel.
MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
# Thai, Lao, Burmese, Khmer, kana and Han have no spaces; Korean joins particles to its words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
WORD = re.compile(rf"(?:[^\W_]|[{MARKS}])+")
ACCENTS = re.compile("[\u0300-\u036f]")
COMPOUND = re.compile(r"\b\w+(?:[-./@]\w+)+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
NEGATION = re.compile(r"\b(?:not|no|never|cannot|without|neither|none)\b|n['\u2019]t\b", re.I)
CONTRACTED = re.compile(r"\b\w+n['\u2019]t\b", re.I)

FUNCTION_WORDS = word_set(
    """a about after all also am an and any are as at be because been before being both but by can
    could d did do does during each every for from had has have he her here hers him his how i if
    in into is it its just ll m me my no not of on or our re s she since so some t than that the
    their them then there these they this those to too until us ve very was we were what when
    where which while who why will with within would you your"""
)
NUMBER_WORDS = {
    **dict(zip(["two", "three", "four", "five", "six", "seven"], "234567", strict=True)),
    **{"eight": "8", "nine": "9", "ten": "10", "eleven": "11", "twelve": "12", "twice": "2"},
    **{"fourteen": "14", "fifteen": "15", "twenty": "20", "thirty": "30", "forty": "40"},
    **{"fifty": "50", "sixty": "60", "ninety": "90", "hundred": "100", "thousand": "1000"},
}


def fingerprint(text: str) -> bytes:
    """Equal for texts that differ only in case, spacing or a closing full stop."""
    plain = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return hashlib.sha256(plain.replace("\u2019", "'").rstrip(".!。").encode()).digest()


def terms(text: str) -> set[str]:
    """What keyword search matches: stems, whole ids, and character pairs where spaces are rare."""
    text = text.casefold()
    found: set[str] = set()
    if not text.isascii():
        text = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
        for run in UNSPACED_RUN.findall(text):
            found.update(run[start : start + 2] for start in range(len(run)))
            found.update(character for character in run if character >= "\u3400")
        text = UNSPACED_RUN.sub(" ", text)
    found.update(stem(word) for word in WORD.findall(text) if word not in FUNCTION_WORDS)
    found.update(whole for whole in COMPOUND.findall(text) if NUMBER.search(whole))
    return found


def stem(word: str) -> str:
    return _english_stem(word) if word.isascii() and word.isalpha() and len(word) < 30 else word


@lru_cache(maxsize=20_000)
def _english_stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def numbers(text: str) -> set[str]:
    """The numbers in a text, so that "five", "05" and "5.00" are all "5"."""
    written = {re.sub(r"^0+(?=\d)|,(?=\d{3})|\.0+$", "", number) for number in NUMBER.findall(text)}
    spelled = {NUMBER_WORDS[word] for word in WORD.findall(text.lower()) if word in NUMBER_WORDS}
    return written | spelled


def names(text: str) -> set[str]:
    """Terms for the capitalised words, bar the first: its capital says nothing."""
    return terms(" ".join(word for word in WORD.findall(text)[1:] if word[0].isupper()))


def is_latin(text: str) -> bool:
    return all(character < "\u0250" for character in text if character.isalpha())


def is_negated(text: str) -> bool:
    return NEGATION.search(text) is not None


def are_opposites(a: str, b: str, name: str = "") -> bool:
    """Whether a negation is all that sets them apart, bar a name that stands for a pronoun."""
    of_a, of_b = (terms(NEGATION.sub("", CONTRACTED.sub("", t))) - terms(name) for t in (a, b))
    return is_negated(a) != is_negated(b) and of_a == of_b
