"""Taking the answer to the question that the assistant has just asked."""

from contextlib import suppress

from cortex_assistant.context import Context
from cortex_assistant.plan import Open, Reading, Unusable
from cortex_assistant.times.when import read_when
from cortex_assistant.understanding.confirmations import verdict_of
from cortex_assistant.understanding.quotes import Said
from cortex_assistant.understanding.replies import ANSWER
from cortex_assistant.understanding.which import named, which
from cortex_core.days import NoSuchTime
from cortex_core.errors import CortexError
from cortex_tools.google.addresses import ADDRESS

DROPPED = "dropped"


async def answered(context: Context, question: Open) -> Reading | None:
    """The request with the answer in it, or None if the message is no answer.

    If no model answers, the message is read as a new one, and that reply names the failure.
    """
    if question.reading is None:
        return None
    with suppress(Unusable, CortexError):
        reading = question.reading
        if question.needs != "choice":  # Picking a task says nothing of what is to be done to it.
            reading = reading.with_(confidence=None)
        kind, value = await _heard(context, question, Said.of(context.message))
        if kind == "no":
            return reading.with_(action=DROPPED)
        if kind == "yes":
            return reading if question.needs == "yes" else _only_option(question, reading)
        if kind == "answer":
            return await _filled(context, question, reading, value)
    return None


async def _heard(context: Context, question: Open, said: Said) -> tuple[str, str]:
    if verdict := verdict_of(said.own):
        return "yes" if verdict == "approve" else "no", ""
    if _is_bare_value(context, question, said.own):
        return "answer", said.own
    filled = await ANSWER.fill(context.models, said.own, f"[{question.question}]")
    is_sure = filled.is_surer_than(context.kit.settings.confirmation_confidence)
    if filled.choice == "yes" and not is_sure:
        return "other", ""
    if question.needs == "words":
        return filled.choice, said.restored(filled.values).get("value", said.stated)
    return filled.choice, said.stated if question.needs != "time" else filled.values.get(
        "value", ""
    )


def _is_bare_value(context: Context, question: Open, words: str) -> bool:
    if question.needs == "time":
        try:
            return read_when(words, context.now).is_whole
        except NoSuchTime:
            return False
    if question.needs == "choice":
        return words.isdecimal()
    return question.needs == "address" and ADDRESS.fullmatch(words) is not None


def _only_option(question: Open, reading: Reading) -> Reading:
    """Unchanged, the request asks its question again."""
    return reading.with_(chosen=question.options[0][0]) if len(question.options) == 1 else reading


async def _filled(context: Context, question: Open, reading: Reading, value: str) -> Reading | None:
    about = question.about
    match question.needs:
        case "address":
            if (address := ADDRESS.search(value)) is None:
                return None  # Asking again would hold the user to a request that was misread.
            return reading.with_(addresses=reading.addresses | {about: address[0]})
        case "time":
            lines = f"{reading.values.get(about, '')}\n{value}".strip()
            return reading.with_(values=reading.values | {about: lines})
        case "words":
            return reading.with_(values=reading.values | {about: value})
        case "choice":
            options = dict(question.options)
            numbered = {str(n): id_ for n, id_ in enumerate(options, 1)}
            fitting = [numbered[value]] if value in numbered else named(value, options)
            chosen = fitting[0] if len(fitting) == 1 else await which(context, value, options)
            return reading.with_(chosen=chosen, values=reading.values | {about: value})
        case "yes":
            return None
