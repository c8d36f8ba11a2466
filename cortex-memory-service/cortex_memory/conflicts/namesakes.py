"""One sentence with other names in it, as in a table of records.

Such facts are each other's nearest neighbours, and asking a model about them all would take hours.
"""

from itertools import groupby

from cortex_core.days import NAMES as CALENDAR
from cortex_core.words import WORD, terms


def differ_in_every_name(a: str, b: str) -> bool:
    """As with "Velden University is in Lyon" and "Velden Institute is in Oslo"."""
    (names_a, rest_a), (names_b, rest_b) = _split(a), _split(b)
    if rest_a != rest_b or min(len(names_a), len(names_b)) < 2:
        return False
    if not (_is_named(names_a[0]) and _is_named(names_b[0])):
        return False  # "On Monday at 3" and "on Tuesday at 4" are two answers about one thing.
    return not any(x <= y or y <= x for x in names_a for y in names_b)


def _split(text: str) -> tuple[list[set[str]], set[str]]:
    """Each run of capitalised words and figures, and the keywords between them."""
    names, rest = [], set()
    for is_name, run in groupby(WORD.findall(text), lambda word: not word[0].islower()):
        words = " ".join(run)
        if not is_name:
            rest |= terms(words)
        elif terms(words):
            names.append(set(words.casefold().split()))
    return names, rest


def _is_named(name: set[str]) -> bool:
    on_calendar = any(CALENDAR.weekday(word) is not None or CALENDAR.month(word) for word in name)
    return not on_calendar and any(word.isalpha() for word in name)
