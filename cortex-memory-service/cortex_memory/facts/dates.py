"""Putting the date in place of "tomorrow", which would be wrong by the time it is recalled.

The model says which words name a day, a library reads them, and the model writes the fact again.
"""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from cortex_core.providers.chat import MemoryModels
from cortex_core.relative_days import YEAR, Period, read_date, read_period, words_for_a_day
from cortex_core.words import numbers, terms
from cortex_memory.facts.speech import Speech
from cortex_memory.questions import Question
from cortex_memory.threads import Threads

WHEN = Question(
    'Copy the words that say on which day something happened or will happen, then "past" or '
    '"future". Write "none" for a habit, a birthday, a name, or no day.',
    [
        ("Ana flies to Oslo next Friday at six.", "next Friday, future"),
        ("Tom reads Sport Today every Monday.", "none"),
        ("La caldera de Rosa se rompió anteayer.", "anteayer, past"),
        ("Ben's bin day is Monday.", "none"),
        ("Uwe hat Dr. Freitag als Zahnarzt.", "none"),
        ("Kim saw the dentist on Tuesday.", "on Tuesday, past"),
        ("Sam's visit was moved to Thursday.", "Thursday, future"),
        ("Ida has worked at Finch since May 2019.", "since May 2019, past"),
        ("Léa déménage dans deux semaines.", "dans deux semaines, future"),
    ],
)
REWRITE = Question(
    "Write the note again with the date in place of the given words. Change nothing else.",
    [
        (
            'Ana flies to Oslo tomorrow at six.\n"tomorrow" = 2024-05-02',
            "Ana flies to Oslo on 2024-05-02 at six.",
        ),
        ('Uwe ist letztes Jahr umgezogen.\n"letztes Jahr" = 2021', "Uwe ist 2021 umgezogen."),
        (
            'Kim quit last week.\n"last week" = 2023-01-09/2023-01-15',
            "Kim quit in the week of 2023-01-09.",
        ),
    ],
)
WRITTEN = Question(
    'Copy the date on which the text says that it was written. Write "none" if it does not say.',
    [
        ("Diary, 4 June 2020: I sold the van yesterday.", "4 June 2020"),
        ("I joined on 2 May 2018 and I leave tomorrow.", "none"),
        ("[2021-11-30] Morgen ziehe ich um.", "2021-11-30"),
    ],
)
IN_PLAIN_ENGLISH = Question(
    "Say the day in plain English, with numbers in digits and without the time of day.",
    [
        ("vorgestern", "2 days ago"),
        ("tomorrow evening", "tomorrow"),
        ("dopodomani", "in 2 days"),
        ("dentro de quince días", "in 15 days"),
        ("last night", "yesterday"),
        ("a fortnight today", "in 14 days"),
        ("lundi prochain", "next Monday"),
        ("в прошлом году", "last year"),
    ],
)
MOST_LOST_TERMS = 1  # Besides the words that were replaced.


@dataclass(frozen=True)
class Dated:
    text: str
    valid_from: datetime | None = None  # Set when the words place it before it was said.


async def as_of_own_date(
    models: MemoryModels, threads: Threads, speech: Speech, language: str
) -> Speech:
    """A diary's "yesterday" counts from its heading. The model is not shown that date, which it
    would give to what the text tells."""
    if not YEAR.search(speech.text):
        return speech
    undated = (it for sentence in speech.sentences for it in re.split(r"\S*\d\S*", sentence))
    if not await threads.run(words_for_a_day, " , ".join(undated), speech.at.date(), language):
        return speech
    written = await WRITTEN.line(models, speech.text, max_tokens=16)
    day = await threads.run(read_date, written, language)
    if day is None or written not in speech.text:
        return speech
    sentences = [sentence.replace(written, "") for sentence in speech.sentences]
    return replace(speech, sentences=sentences, written_on=day)


async def with_date(
    models: MemoryModels, threads: Threads, fact: str, speech: Speech, language: str, is_event: bool
) -> Dated:
    """Unchanged where the day is unclear: the fact is still shown with when it was said."""
    today = speech.written_on or speech.at.date()

    # The model may have written English although the message was not.
    likely = {
        code: found
        for code in dict.fromkeys([language, "en"])
        if (found := await threads.run(words_for_a_day, fact, today, code))
    }
    if not (likely or YEAR.search(fact) or is_event):
        return Dated(fact)
    words, _, tense = (await WHEN.line(models, fact, max_tokens=20)).rpartition(",")
    if not words or words.casefold() not in fact.casefold():
        return Dated(fact)
    is_past = "past" in tense

    def since(day: date | None) -> datetime | None:
        if day and is_past and day < speech.at.date():
            return datetime.combine(day, time(), speech.at.tzinfo)
        return None

    if YEAR.search(words):
        return Dated(fact, since(await threads.run(read_date, words, language)))
    reading = await threads.run(_read, words, likely, today, is_past)
    if reading is None:
        english = await IN_PLAIN_ENGLISH.line(models, words, max_tokens=12)
        if period := await threads.run(read_period, english, today, "en", is_past):
            reading = words, period
    if reading is None:
        return Dated(fact)
    words, period = reading

    text = await REWRITE.line(models, f'{fact}\n"{words}" = {period}', max_tokens=160)
    is_faithful = (
        str(period).partition("/")[0] in text
        and numbers(text) <= numbers(f"{fact} {period}")
        and numbers(fact) - numbers(words) <= numbers(text)
        and len(terms(fact) - terms(words) - terms(text)) <= MOST_LOST_TERMS
    )
    return Dated(text if is_faithful else fact, since(period.first))


def _read(
    words: str, likely: dict[str, str], today: date, is_past: bool
) -> tuple[str, Period] | None:
    """The model's words, or else those that the library found in each language."""
    for code, found in likely.items():
        for meant in [words] if _qualifies(words, found) else [words, found]:
            if period := read_period(meant, today, code, is_past):
                return meant, period
    return None


def _qualifies(words: str, day: str) -> bool:
    """As "pasado" does "mañana". A time of day does not, nor do words elsewhere in the fact."""
    return day.casefold() in words.casefold() and any(map(str.isalpha, terms(words) - terms(day)))
