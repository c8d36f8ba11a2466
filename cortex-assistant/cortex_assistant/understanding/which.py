"""Which task, event or fact is meant."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from cortex_assistant.context import Context
from cortex_assistant.understanding.form import Form, as_choice
from cortex_core.words import terms

NONE = "none"
# Each with the items, what the user said, and the place of the item that was meant.
CASES = [
    (["paint the fence", "call the garage"], "lo del taller ya está", 1),
    (["pay rent", "buy stamps"], "I paid the gas bill", None),
    (["book a hotel", "fix the bike", "feed the fish"], "the first one", 0),
    (["keller aufräumen", "oma anrufen", "reifen wechseln"], "tyres are urgent", 2),
    (["pedir cita al notario"], "ya pedí la cita", 0),
    (["barber (monday 4 may 10:00)", "yoga (friday 8 may 18:00)"], "move the barber to 3", 0),
    (["wash the car", "pay rent"], "need to wash the curtains by friday", None),
    (["llevar zapatos al zapatero"], "ya llevé los zapatos", 0),
    (["pay rent", "versicherungsvertrag kündigen"], "die Versicherung ist durch", 1),
    (["send the invoice"], "send the parcel tomorrow", None),
    (["sort the holiday photos"], "rename the photo task to Print the album", 0),
    (["call the garage"], "ya llamé a mi tía", None),
]
FACT_CASES = [
    (["the user has a dog", "the user works at finch"], "mein Arbeitgeber: Nordlicht", 1),
    (["the user's boat is green", "the user has a sister"], "my sister's job: nurse", None),
    (["el usuario vive en lugo", "the user is tall"], "my city: Vigo", 0),
    (["the user's horse is called blitz"], "my parrot's name: Kiwi", None),
    (["der nutzer mag jazz", "der nutzer fährt einen golf"], "mein Auto: Tesla", 1),
    (["the user's son is called leo"], "el nombre de mi hijo: León", 0),
    (["the user drinks tea", "the user lives in ulm"], "my shoe size: 41", None),
    (["the user can be reached on 555 0134", "the user is vegan"], "phone number: 555 0178", 0),
]


def _listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _examples(cases: Iterable[tuple[list[str], str, int | None]]) -> list[tuple[str, str]]:
    return [
        (f"{_listed(items)}\nUser: {words}", NONE if meant is None else items[meant])
        for items, words, meant in cases
    ]


# Asked for an item's number, a small model says "none" to most. It does better at copying.
WHICH = Form(
    "Copy the item of the list that the user's words refer to, or write none if they refer to "
    "something else.",
    {},
    _examples(CASES),
)
OUTDATED = Form(
    "The user gives a detail a new value. Copy the note that holds its old value, or write none if "
    "no note is about that detail.",
    {},
    _examples(FACT_CASES),
)
MOST_LISTED = 9
LABEL_CHARS = 120
MOST_COMPARED, LEAST_RESEMBLANCE = 5, 0.8
SHORT_WORD = 3  # Articles and prepositions, in most languages.


def alike(words: str, labels: Mapping[str, str]) -> list[str]:
    """The ids of those that share a word with `words`, the most alike first."""
    wanted = terms(words)

    def shared(id_: str) -> int:
        common = wanted & terms(labels[id_])
        return sum(len(it) > SHORT_WORD or not it.isascii() for it in common)

    return sorted(filter(shared, labels), key=shared, reverse=True)


def touching(words: str, labels: Mapping[str, str]) -> list[str]:
    """Those that share even a short word, which may be "tax" as well as an article."""
    wanted = terms(words)
    return [id_ for id_, label in labels.items() if wanted & terms(label)]


def resembling(words: str, labels: Mapping[str, str]) -> list[str]:
    """As "pasaporte" does "passport", or "Steuer" does "Steuererklärung"."""
    wanted = [it for it in terms(words) if len(it) > SHORT_WORD][:MOST_COMPARED]

    def has_one(label: str) -> bool:
        own = terms(label[:LABEL_CHARS])
        return any(
            any(it in other for other in own) or get_close_matches(it, own, 1, LEAST_RESEMBLANCE)
            for it in wanted
        )

    return [id_ for id_, label in labels.items() if has_one(label)]


def named(words: str, labels: Mapping[str, str]) -> list[str]:
    """The ids of those that have all of the words, or else most of them."""
    exact = [id_ for id_, label in labels.items() if label.casefold() == words.casefold()]
    wanted = terms(words)
    shares = {id_: len(wanted & terms(label)) / (len(wanted) or 1) for id_, label in labels.items()}
    best = max(shares.values(), default=0)
    return exact or [id_ for id_, share in shares.items() if share == best > 1 / 2]


async def which(context: Context, words: str, labels: Mapping[str, str]) -> str | None:
    """The model's choice among the likeliest. None if it is none of them, or if it is unsure."""
    chosen, confidence = await guess(context, WHICH, words, labels)
    is_sure = confidence is None or confidence > context.kit.settings.planner_confidence
    return chosen if is_sure else None


async def guess(
    context: Context, question: Form, words: str, labels: Mapping[str, str]
) -> tuple[str | None, float | None]:
    """An id or None, and the local model's confidence in that."""
    ids = list(labels)
    if len(ids) > MOST_LISTED:
        ids = (alike(words, labels) or ids)[:MOST_LISTED]
    items = [as_choice(" ".join(labels[it].split())[:LABEL_CHARS]) for it in ids]
    if not any(items):
        return None, None
    form = question.only(dict.fromkeys([*filter(None, items), NONE], ()))
    filled = await form.fill(context.models, f"User: {words}", _listed(items))
    is_one = filled.choice != NONE and items.count(filled.choice) == 1
    return ids[items.index(filled.choice)] if is_one else None, filled.confidence
