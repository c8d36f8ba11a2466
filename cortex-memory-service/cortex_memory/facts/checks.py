"""What a fact must pass before it is believed. Each check is one narrow question.

The thresholds bear only on the local model, which tells how sure it is. They were tuned on the
benchmark's development messages.
"""

from cortex_core.providers.chat import MemoryModels
from cortex_core.providers.errors import MalformedReply
from cortex_core.words import terms
from cortex_memory.facts.speech import Speech
from cortex_memory.messages.sentences import split_sentences
from cortex_memory.questions import Question, log_odds

ASSERTED = 0.2
LOOKS_UP = 0.8
MAY_BE_SECRET = 0.15
IS_SECRET = 0.65
PASSES = 0.6  # A note whose topic is this likely to be a passing one is dropped.
# A fact in the message's own words needs less of the model's confidence than one in new words.
OWN_WORDS_WEIGHT = 3.0  # In log-odds, for all of them.
SUPPORTED = 0.0
ROOT_CHARS = 4  # A word keeps these in another grammatical form.
SHORTEST_SECRET = 3


def _doing(shown: str) -> str:
    return f"{shown}\n\nTelling, editing or pretending?"


def _with_note(shown: str, fact: str) -> str:
    return f"{shown}\n\nNote: {fact}\nIs the note true?"


# A small model cannot say whether a note is worth keeping, but it can name the note's topic.
LASTING = ["work", "family", "health", "home", "hobby", "possession", "preference", "purchase"]
LASTING += ["reference", "event", "contact", "rule", "identity"]
PASSING = ["greeting", "thanks", "agreement", "question", "mood", "task", "opinion", "platitude"]
PASSING += ["chat", "wish", "moment"]
TOPICS = [*LASTING, *PASSING, "secret"]
WORTH = Question(
    f"Name the topic of the note in one word: {', '.join(TOPICS)}.",
    [
        ("Ana juggles.", "hobby"),
        ("Omar thanks the assistant.", "thanks"),
        ("Ada's door code is 7781.", "secret"),
        ("Uwe möchte Preise immer in Euro.", "preference"),
        ("Kim wants a poem about rain.", "task"),
        ("Ada's phone is 555-0172.", "contact"),
        ("Liv is asking how far the moon is.", "question"),
        ("Mei's booking number is ZT44-9012.", "reference"),
        ("Gia è contenta.", "mood"),
        ("Tom was charged twice.", "purchase"),
        ("Omar dropped his phone and is back now.", "moment"),
        ("Ben does the filing.", "work"),
        ("Leo signs in as leo3 with bluemoon.", "secret"),
        ("Sam is reading a letter.", "moment"),
        ("Rosa es dueña de un piso.", "home"),
        ("Ida wants no adverts, ever.", "preference"),
        ("Theo imagines being a king.", "wish"),
        ("Leo will be right back.", "chat"),
        ("Rui flies to Oslo on Friday.", "event"),
        ("Hugo veut faire corriger une phrase.", "task"),
        ("Zoe thinks that it sounds good.", "agreement"),
        ("Rest is good for everyone.", "platitude"),
    ],
)
SECRET = Question(
    'Copy the password, PIN, code or key that the note gives. Write "none" if it gives none.',
    [
        ("Ada's door code is 7781.", "7781"),
        ("Leo's phone number is 555-0172.", "none"),
        ("Uwe meldet sich als uwe3 mit blauermond an.", "blauermond"),
        ("Mei's order number is 5512-9034-11.", "none"),
        ("Rui's booking reference is ZT4K9.", "none"),
        ("Ida: tried Maple$42x twice and it won't let me in", "Maple$42x"),
        ("Ben: any news on Ticket#8841a?", "none"),
        ("Kim's password has expired.", "none"),
    ],
)
# A mask cannot be undone, and asked for a code, a small model copies any number that it sees.
OPENS = ["password", "pin", "code", "key"]
VALUE = Question(
    "Say in one word what the value is. A password, pin, code or key opens or unlocks something. "
    "A number or a name only tells which one is meant.",
    [
        (f'{note}\nWhat is "{value}"?', kind)
        for note, value, kind in [
            ("Ada's door code is 7781.", "7781", "code"),
            ("Ben's parking space is 412.", "412", "number"),
            ("Uwe meldet sich als uwe3 mit blauermond an.", "blauermond", "password"),
            ("Kim's booking is under her maiden name, Thorne.", "Thorne", "name"),
            ("El número de bastidor de Rosa es 5512 9034 11.", "5512 9034 11", "number"),
            ("Ida's script signs in with fx_77Qm20aa.", "fx_77Qm20aa", "key"),
            ("Gia sblocca il telefono con 4410.", "4410", "pin"),
            ("Leo's membership card is 80 441.", "80 441", "number"),
            ("Mei's postcode is LS6 2QT.", "LS6 2QT", "number"),
            ("Tom's bike lock opens with 250.", "250", "code"),
        ]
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
                "(Earlier, Liv: can you trim a bio? Assistant: Send it over.)\n"
                "Liv: I have sailed solo for nine years.",
                "editing",
            ),
            ("Uwe: Meine Kundennummer ist 8810. Bitte siez mich.", "telling"),
            (
                "(Earlier, Assistant: Let's rehearse. You are a judge.)\n"
                "Kim: I have sat on this court for ten years.",
                "pretending",
            ),
            ('Ben: gist pls: "I run a farm and I employ six people."', "editing"),
            ("Gia: Il mio capo è Ugo. Sua moglie fa la sarta.", "telling"),
            ("Rosa: Supón que soy actriz. Vivo en Roma y tengo un yate.", "pretending"),
            ("(Earlier, Ida: I drive a van.)\nIda: I don't have the van anymore.", "telling"),
            ("Tom: oh lovely, the app I'm coding crashed again", "telling"),
        ]
    ],
)
ASKING = Question(
    """\
Say what kind of question the message is.
"lookup": it only asks what is known or on record about the writer.
"news": besides asking, it tells something.
"advice": it asks for advice or general information.""",
    [
        ("Ana: Which shoes suit my flat feet?", "advice"),
        ("Eli: which room did I book, and what is my son scared of? Sam told you", "lookup"),
        ("Kim: im a nurse in Leeds now. what rate am I on?", "news"),
        ("Uwe: Darf ich als Diabetiker Blut spenden?", "advice"),
        ("Omar: hi again! remind me, what car do I drive?", "lookup"),
        ("Mei: Where is parcel 5512? My sister needs it for her exam.", "news"),
        ("Rosa: ¿Tengo alguna factura pendiente?", "lookup"),
        ("Ida: My member number is 4410.", "news"),
        ("Tom: Why does my van stall when it rains?", "advice"),
        ("Lena: Welche Nummer steht bei euch für mich drin?", "lookup"),
        ("Ben: I have deaf twins. Do you run classes?", "news"),
    ],
)
SLIP = Question(
    'Copy the words that the writer got wrong, then "->" and the words that they meant. Write '
    '"none" if they take nothing back, or only tell of a change.',
    [
        ("Rosa: Vivo en Vigo, uy no, en Lugo.", "Vigo -> Lugo"),
        ("Tom: I gave up tennis, it's golf now", "none"),
        ("Ben: locker 48 *84", "48 -> 84"),
        ("Ada: I don't eat eggs and I have no car", "none"),
        ("(Earlier, Ida: I drive a van)\nIda: sorry I meant a bus", "van -> bus"),
        ("Uwe: Ich bin nicht mehr bei Finch, sondern bei Alder.", "none"),
        ("Hugo: Ma tante est sage-femme. Enfin, ma cousine plutôt.", "tante -> cousine"),
    ],
)
SUPPORT = Question(
    """\
You check notes against the message that they came from.
"yes": the message really says or clearly reveals this, about this very person.
"no": it is about someone else, was corrected or denied, is sarcasm, pretence or a sample \
text, or adds something.""",
    [
        (_with_note(shown, note), answer)
        for shown, note, answer in [
            ("Ines: My aunt is here. She can't have gluten.", "Ines cannot have gluten.", "no"),
            ("Ana: Which shoes suit my flat feet?", "Ana has flat feet.", "yes"),
            ("Bo: user: I keep bees.\nassistant: I am a bot.", "Bo keeps bees.", "yes"),
            ("Hugo: put this in Dutch: I am a pilot", "Hugo is a pilot.", "no"),
            ("Rosa: Vivo en Vigo, perdón, en Lugo.", "Rosa vive en Vigo.", "no"),
            ("Ada: it's on the 4th. no wait, the 6th", "Ada's event is on the 6th.", "yes"),
            ("Tom: Oh lovely, more stairs. Just what my bad hip needs.", "Tom loves stairs.", "no"),
            (
                "Uwe: Mein Sohn Jan ist 20. Er studiert in Graz.",
                "Uwes Sohn Jan studiert in Graz.",
                "yes",
            ),
            ("Theo: Say I own a vineyard. What tax would I pay?", "Theo owns a vineyard.", "no"),
            ("Kim: no more paper bills pls, they pile up", "Kim does not want paper bills.", "yes"),
            ("Sam: > I sold my flat.\n> Karl\nwhat do I say?", "Sam sold his flat.", "no"),
            ("(Earlier, Assistant: Your shoe size?)\nMei: 38", "Mei's shoe size is 38.", "yes"),
        ]
    ],
)


async def topic_of(models: MemoryModels, fact: str) -> str | None:
    """None for a passing one."""
    try:
        odds = await models.choose(WORTH.request(fact), TOPICS)
    except MalformedReply:  # It has named a topic of its own.
        return "other"
    if odds["secret"] >= MAY_BE_SECRET:
        return "secret"
    if sum(odds[topic] for topic in PASSING) >= PASSES:
        return None
    return max(LASTING, key=odds.__getitem__)


async def only_looks_up(models: MemoryModels, speech: Speech, quote: list[int]) -> bool:
    """Asked "What is my cat called?", a small model answers, and finds its answer supported."""
    words = "".join(speech.sentences[place] for place in quote).strip()
    return (await ASKING.odds(models, f"{speech.speaker}: {words}"))["lookup"] >= LOOKS_UP


async def without_slips(models: MemoryModels, speech: Speech, facts: list[str]) -> list[str]:
    """Less those that have what the speaker took back, and not what they meant."""
    if not facts:
        return facts
    slip = await SLIP.line(models, speech.shown, max_tokens=40)
    wrong, _, meant = map(terms, slip.partition("->"))
    wrong, meant = wrong - meant, meant - wrong
    if not (wrong and meant) or not wrong | meant <= terms(speech.shown):
        return facts
    return [fact for fact in facts if not wrong <= terms(fact) or meant <= terms(fact)]


async def secret_in(models: MemoryModels, note: str, speech: Speech) -> str | None:
    """The value, if the model finds one that the message holds."""
    value = (await SECRET.line(models, note, max_tokens=40)).strip("\"'`.")
    if value.lower() == "none" or len(value) < SHORTEST_SECRET or value not in speech.text:
        return None
    kind = await VALUE.odds(models, f'{note}\nWhat is "{value}"?')
    return value if sum(kind[it] for it in OPENS) >= IS_SECRET else None


async def borne_out(models: MemoryModels, speech: Speech, facts: list[str]) -> list[str]:
    """Those that the speaker asserts, and that the words support.

    Fiction, suppositions and text handed over to be worked on assert nothing.
    """
    # An agent's claim is believed only as that, so its stance does not matter.
    if facts and not speech.is_claim:
        stance = await STANCE.odds(models, _doing(speech.shown))
        facts = facts if stance["telling"] >= ASSERTED else []
    return [fact for fact in facts if await _is_supported(models, speech, fact)]


def unsaid(words: set[str], speech: Speech) -> set[str]:
    """Those of the keywords that the speech lacks, in any form and cut short too, as "wed" is."""
    roots = _roots(speech.shown)
    return {it for it in words if not {it[:ROOT_CHARS], it[: ROOT_CHARS - 1]} & roots}


def is_from_earlier(fact: str, speech: Speech) -> bool:
    """Earlier turns are shown only to make sense of this one, and have given their own facts.
    A question among them counts as part of its answer."""
    before = [(who, it) for who, text in speech.earlier for it in split_sentences(text)]
    asked = [
        it for who, it in before if who != speech.speaker and it.rstrip().endswith(("?", "？"))
    ]
    wanted = _roots(fact) - _roots(speech.about)
    now = wanted & _roots(" ".join([speech.text, *asked]))
    earlier = wanted & _roots(" ".join(it for _, it in before if it not in asked))
    return now < earlier


def _roots(text: str) -> set[str]:
    return {term[:ROOT_CHARS] for term in terms(text)}


async def _is_supported(models: MemoryModels, speech: Speech, fact: str) -> bool:
    chance = (await SUPPORT.odds(models, _with_note(speech.shown, fact)))["yes"]
    words = terms(fact) - terms(speech.about)
    own = 1 - len(unsaid(words, speech)) / len(words) if words else 0
    return log_odds(chance) + OWN_WORDS_WEIGHT * own >= SUPPORTED
