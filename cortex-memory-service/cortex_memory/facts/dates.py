"""Putting the date in place of "tomorrow", which would be wrong by the time it is recalled.

The model says which words name a day, a library reads them, and the model writes the fact again.
"""

from dataclasses import dataclass
from datetime import date, datetime, time

from cortex_core.gateway.chat import MemoryModels
from cortex_core.relative_days import YEAR, read_date, read_period, words_for_a_day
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
        ("Uwe hat Dr. Freitag als Zahnarzt.", "none"),
        ("Kim saw the dentist on Tuesday.", "on Tuesday, past"),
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
MOST_LOST_TERMS = 1  # Besides the words that were replaced.


@dataclass(frozen=True)
class Dated:
    text: str
    valid_from: datetime | None = None  # Set when the words place it before it was said.


async def with_date(
    models: MemoryModels, threads: Threads, fact: str, speech: Speech, language: str
) -> Dated:
    """Unchanged where the day is unclear: the fact is still shown with when it was said."""
    today = speech.at.date()

    # The model may have written English although the message was not.
    likely = {
        code: found
        for code in dict.fromkeys([language, "en"])
        if (found := await threads.run(words_for_a_day, fact, today, code))
    }
    if not likely and not YEAR.search(fact):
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
    if YEAR.search(speech.text):
        written = await WRITTEN.line(models, speech.text, max_tokens=16)
        if written in speech.text:
            own_date = await threads.run(read_date, written, language)
            today = own_date or today
    readings = (
        (meant, period)
        for code, found in likely.items()
        for meant in ([words] if _qualifies(words, found) else [words, found])
        if (period := read_period(meant, today, code, is_past))
    )
    if (reading := next(readings, None)) is None:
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


def _qualifies(words: str, day: str) -> bool:
    """As "pasado" does "mañana". A time of day does not, nor do words elsewhere in the fact."""
    return day.casefold() in words.casefold() and any(map(str.isalpha, terms(words) - terms(day)))
