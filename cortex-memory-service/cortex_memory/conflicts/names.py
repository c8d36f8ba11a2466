"""The names and figures in two facts, by their capitals and digits.

Records such as "The head of Alder College is Tim Roe" are each other's nearest neighbours. Asking a
model about them all would take hours, and a small one takes Alder Academy for Alder College.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from cortex_core.days import NAMES as CALENDAR
from cortex_core.words import WORD, terms

Name = frozenset[str]  # The words of one run.


@dataclass(frozen=True)
class _Named:
    names: list[Name]
    rest: set[str]  # The keywords between them.
    order: list[str]  # The same, as written.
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


def likeness(a: str, b: str) -> Literal["same thing", "reworded", "unclear"]:
    """Whether the names bear out that both facts are about one thing.

    A sentence tends to name its topic first, unless it is worded the other way round.
    """
    one, other = _split(a, b), _split(b, a)
    names_a, names_b = set(one.names), set(other.names)
    if min(len(names_a - names_b), len(names_b - names_a)) > 1:
        return "unclear"
    if min(len(names_a), len(names_b)) < 2 or one.names[0] == other.names[0]:
        return "same thing"
    return "unclear" if one.order == other.order else "reworded"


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
    order = [word for word in words if word[0].islower() and terms(word)]
    return _Named(names, rest, order, bool(names) and names[0] == {words[0].casefold()})


def _may_be_one(x: Name, y: Name) -> bool:
    """A first name or a surname may stand for the whole."""
    short, long = sorted((x, y), key=len)
    return x == y or (len(short) == 1 and short < long and _names_a_thing(short))


def _names_a_thing(name: Name) -> bool:
    on_calendar = any(CALENDAR.weekday(word) is not None or CALENDAR.month(word) for word in name)
    return not on_calendar and any(word.isalpha() for word in name)
