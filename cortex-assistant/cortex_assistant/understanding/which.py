"""Which task, event or fact is meant."""

from collections.abc import Mapping

from cortex_assistant.context import Context
from cortex_assistant.understanding.form import Form
from cortex_core.words import terms

WHICH = Form(
    "Give the number of the item that the user means, or 0 if it is not in the list.",
    dict.fromkeys("0123456789", ()),
    [
        ("1 Paint the fence\n2 Call the garage\nUser: lo del taller ya está", "2"),
        ("1 Pay rent\n2 Buy stamps\nUser: I paid the gas bill", "0"),
        ("1 Book a hotel\n2 Fix the bike\n3 Feed the fish\nUser: the first one", "1"),
        ("1 Keller aufräumen\n2 Oma anrufen\n3 Reifen wechseln\nUser: tyres are urgent", "3"),
        ("1 The user's boat is green.\n2 The user has a sister.\nUser: my sister's job", "0"),
        ("1 The user works at Finch.\nUser: my employer", "1"),
        ("1 The user's son is called Leo.\nUser: el nombre de mi hijo", "1"),
    ],
)
MOST_LISTED = 9
LABEL_CHARS = 120
SHORT_WORD = 3  # Articles and prepositions, in most languages.


def alike(words: str, labels: Mapping[str, str]) -> list[str]:
    """The ids of those that share a word with `words`, the most alike first."""
    wanted = terms(words)

    def shared(id_: str) -> int:
        common = wanted & terms(labels[id_])
        return sum(len(it) > SHORT_WORD or not it.isascii() for it in common)

    return sorted(filter(shared, labels), key=shared, reverse=True)


def named(words: str, labels: Mapping[str, str]) -> list[str]:
    """The ids of those that have all of the words, or else most of them."""
    exact = [id_ for id_, label in labels.items() if label.casefold() == words.casefold()]
    wanted = terms(words)
    shares = {id_: len(wanted & terms(label)) / (len(wanted) or 1) for id_, label in labels.items()}
    best = max(shares.values(), default=0)
    return exact or [id_ for id_, share in shares.items() if share == best > 1 / 2]


async def which(context: Context, words: str, labels: Mapping[str, str]) -> str | None:
    """The model's choice among the likeliest. None if it is none of them, or if it is unsure."""
    ids = list(labels)
    if len(ids) > MOST_LISTED:
        ids = (alike(words, labels) or ids)[:MOST_LISTED]
    if not ids:
        return None
    lines = [f"{n} {' '.join(labels[it].split())[:LABEL_CHARS]}" for n, it in enumerate(ids, 1)]
    form = WHICH.only(dict.fromkeys(map(str, range(len(ids) + 1)), ()))
    filled = await form.fill(context.models, f"User: {words}", "\n".join(lines))
    is_sure = filled.is_surer_than(context.kit.settings.planner_confidence)
    return ids[int(filled.choice) - 1] if is_sure and filled.choice != "0" else None
