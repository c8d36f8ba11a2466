"""The names and figures in two facts, by their capitals and digits.

Records such as "The head of Alder College is Tim Roe" are each other's nearest neighbours. Asking a
model about them all would take hours, and a small one takes Alder Academy for Alder College.
"""

from dataclasses import dataclass
from itertools import groupby

from cortex_core.days import NAMES as CALENDAR
from cortex_core.words import WORD, terms

Name = frozenset[str]  # The words of one run.


@dataclass(frozen=True)
class _Named:
    names: list[Name]
    rest: set[str]  # The keywords between them.
    opens_with_a_word: bool  # Its first name may have a capital only because it comes first.


def differ_in_every_name(a: str, b: str) -> bool:
    """As with "Velden University is in Lyon" and "Velden Institute is in Oslo"."""
    one, other = _split(a, b), _split(b, a)
    if min(len(one.names), len(other.names)) < 2:
        return False
    if one.rest != other.rest and (one.opens_with_a_word or other.opens_with_a_word):
        return False
    if not (_names_a_thing(one.names[0]) and _names_a_thing(other.names[0])):
        return False  # "On Monday at 3" and "on Tuesday at 4" are two answers about one thing.
    return not any(_may_be_one(x, y) for x in one.names for y in other.names)


def differ_in_one_name_at_most(a: str, b: str) -> bool:
    """With more, it is not clear that both are about the same thing."""
    one, other = set(_split(a, b).names), set(_split(b, a).names)
    return min(len(one - other), len(other - one)) <= 1


def _split(text: str, other: str) -> _Named:
    """A word that the other fact writes without a capital is no name."""
    plain = set(WORD.findall(other))
    names, rest = [], set()
    words = WORD.findall(text)
    for is_name, run in groupby(
        words, lambda w: not (w[0].islower() or (w.istitle() and w.lower() in plain))
    ):
        phrase = " ".join(run)
        if not is_name:
            rest |= terms(phrase)
        elif terms(phrase):
            names.append(frozenset(phrase.casefold().split()))
    return _Named(names, rest, bool(names) and names[0] == {words[0].casefold()})


def _may_be_one(x: Name, y: Name) -> bool:
    """A first name or a surname may stand for the whole."""
    short, long = sorted((x, y), key=len)
    return x == y or (len(short) == 1 and short < long and _names_a_thing(short))


def _names_a_thing(name: Name) -> bool:
    on_calendar = any(CALENDAR.weekday(word) is not None or CALENDAR.month(word) for word in name)
    return not on_calendar and any(word.isalpha() for word in name)
