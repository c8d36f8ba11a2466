"""What a fact must pass before it is believed. Each check is one narrow question.

The thresholds bear only on the local model, which tells how sure it is. They were tuned on the
benchmark's development messages.
"""

from typing import Literal

from cortex_core.gateway.chat import MemoryModels
from cortex_memory.facts.speech import Speech
from cortex_memory.questions import Question, log_odds

WORTH_KEEPING = 0.5
MAY_BE_SECRET = 0.9
# A small model is unsure of either question alone, so their log-odds are added.
LEAST_ASSERTED = 0.15
LEAST_SUPPORTED = 0.1
TOGETHER = -1.0
SHORTEST_SECRET = 3


def _note(fact: str) -> str:
    return f"Note: {fact}\nKind?"


def _doing(shown: str) -> str:
    return f"{shown}\n\nTelling, editing or pretending?"


def _with_note(shown: str, fact: str) -> str:
    return f"{shown}\n\nNote: {fact}\nIs the note true?"


WORTH = Question(
    """\
Say what kind of note this is.
"fact": it tells something about a person's life or a business: a trait, habit, hobby, family, \
home, job, project, health, belongings, contact details, an order, a problem, a plan, a rule, or \
how they like things done.
"chat": it tells only of this conversation: a greeting, thanks, agreement, a passing mood, a \
question asked, a one-off task or a platitude.
"secret": it gives a password, PIN or access code.""",
    [
        (_note(note), kind)
        for note, kind in [
            ("Ana juggles.", "fact"),
            ("Omar thanks the assistant and says goodbye.", "chat"),
            ("Ada's door code is 7781.", "secret"),
            ("Uwe möchte Preise immer in Euro.", "fact"),
            ("Kim wants a poem about rain.", "chat"),
            ("Ada's sister's phone is 555-0172.", "fact"),
            ("Liv wants to know how far the moon is.", "chat"),
            ("Rosa no come ajo.", "fact"),
            ("Gia è contenta.", "chat"),
            ("Tom wants to be addressed as Doctor.", "fact"),
            ("Leo will be back in a minute.", "chat"),
            ("Mei wants distances in miles.", "fact"),
            ("Rest is good for everyone.", "chat"),
            ("Tom was charged twice.", "fact"),
        ]
    ],
)
SECRET = Question(
    'Copy the password, PIN, code or key that the note gives. Write "none" if it gives none.',
    [
        ("Ada's door code is 7781.", "7781"),
        ("Leo's phone number is 555-0172.", "none"),
        ("Uwe meldet sich als uwe3 mit blauermond an.", "blauermond"),
        ("Kim's password has expired.", "none"),
    ],
)
STANCE = Question(
    """\
Say what the writer is doing.
"telling": telling, asking, instructing or complaining about their real life, or passing on what \
someone said to them.
"editing": handing over a text to be translated, corrected, shortened or summarised.
"pretending": supposing, wishing, role-playing or writing fiction.""",
    [
        (_doing(shown), stance)
        for shown, stance in [
            ("Ana: Which shoes suit my flat feet?", "telling"),
            ("Theo: Say I won the lottery and owned a vineyard. What would I pay?", "pretending"),
            ("Hugo: Corrige ça : « Je suis pilote et j'ai trois fils. »", "editing"),
            ("Ada: ref 5512-90. from now on send my parcels to the office", "telling"),
            (
                "(Earlier, Liv: can you trim a bio? Assistant: Send it over.)\nLiv: I have sailed solo for nine years.",
                "editing",
            ),
            ("Uwe: Meine Kundennummer ist 8810. Bitte siez mich.", "telling"),
            (
                "(Earlier, Assistant: Let's rehearse. You are a judge.)\nKim: I have sat on this court for ten years.",
                "pretending",
            ),
            ('Ben: gist pls: "I run a farm and I employ six people."', "editing"),
            ("Gia: Il mio capo è Ugo. Sua moglie fa la sarta.", "telling"),
            ("Rosa: Supón que soy actriz. Vivo en Roma y tengo un yate.", "pretending"),
            ("Tom: oh lovely, the app I'm coding crashed again", "telling"),
        ]
    ],
)
SUPPORT = Question(
    """\
You check notes against the message that they came from.
"yes": the message really says or clearly reveals this, about this very person.
"no": it is about someone else, was corrected or denied, is sarcasm, or adds something.""",
    [
        (_with_note(shown, note), answer)
        for shown, note, answer in [
            ("Ines: My aunt is here. She can't have gluten.", "Ines cannot have gluten.", "no"),
            ("Ana: Which shoes suit my flat feet?", "Ana has flat feet.", "yes"),
            ("Rosa: Vivo en Vigo, perdón, en Lugo.", "Rosa vive en Vigo.", "no"),
            ("Ada: it's on the 4th. no wait, the 6th", "Ada's event is on the 6th.", "yes"),
            ("Tom: Oh lovely, more stairs. Just what my bad hip needs.", "Tom loves stairs.", "no"),
            (
                "Uwe: Mein Sohn Jan ist 20. Er studiert in Graz.",
                "Uwes Sohn Jan studiert in Graz.",
                "yes",
            ),
            ("Sam: > I sold my flat.\n> Karl\nwhat do I say?", "Sam sold his flat.", "no"),
            ("(Earlier, Assistant: Your shoe size?)\nMei: 38", "Mei's shoe size is 38.", "yes"),
        ]
    ],
)


async def worth(models: MemoryModels, fact: str) -> Literal["keep", "drop", "secret"]:
    odds = await WORTH.odds(models, _note(fact))
    if odds["secret"] >= MAY_BE_SECRET:
        return "secret"
    return "keep" if 1 - odds["chat"] >= WORTH_KEEPING else "drop"


async def secret_in(models: MemoryModels, fact: str, speech: Speech) -> str | None:
    """The value, if the model finds one that the message holds."""
    value = (await SECRET.line(models, fact, max_tokens=40)).strip("\"'`.")
    is_real = value.lower() != "none" and len(value) >= SHORTEST_SECRET
    return value if is_real and value in speech.text else None


async def borne_out(models: MemoryModels, speech: Speech, facts: list[str]) -> list[str]:
    """Those that the speaker asserts, and that the words support.

    Fiction, suppositions and text handed over to be worked on assert nothing.
    """
    if not facts:
        return []
    # An agent's claim is believed only as that, so its stance does not matter.
    asserted = 0.5
    if not speech.is_claim:
        asserted = (await STANCE.odds(models, _doing(speech.shown)))["telling"]
    kept = []
    for fact in facts if asserted >= LEAST_ASSERTED else ():
        supported = (await SUPPORT.odds(models, _with_note(speech.shown, fact)))["yes"]
        if supported >= LEAST_SUPPORTED and log_odds(asserted) + log_odds(supported) >= TOGETHER:
            kept.append(fact)
    return kept
