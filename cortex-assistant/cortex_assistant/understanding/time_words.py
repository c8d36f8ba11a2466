"""A time in any language: the model only says it in plain English, and the date reader reads it."""

from contextlib import suppress

from cortex_assistant.context import Context
from cortex_assistant.plan import Unsure
from cortex_assistant.times.when import When, read_when
from cortex_assistant.understanding.examples import examples_of
from cortex_assistant.understanding.form import Wording
from cortex_core.days import NoSuchTime

PLAIN_TIME = Wording(
    "Say the day, time, length or repetition in plain English, with numbers in digits. "
    "Add nothing that is not there. If the words are not about time at all, write “none”.",
    [
        ("übermorgen um halb 4", "day after tomorrow at 3:30"),
        ("el próximo martes a las 6 de la tarde", "next Tuesday at 6 pm"),
        ("jeden zweiten Montag", "every 2 weeks on Monday"),
        ("mañana por la mañana", "tomorrow morning"),
        ("bis 4. Mai, 19 Uhr", "4 May at 19:00"),
        ("a fortnight today", "in 14 days"),
        (
            "pasado mañana a las 9 y media, hora de Nueva York",
            "day after tomorrow at 9:30 New York time",
        ),
        ("Sonntag von 10 bis 12", "Sunday from 10 to 12"),
        ("media hora antes", "30 minutes earlier"),
        ("morgen früh um 7", "tomorrow at 7 am"),
        ("todos los jueves", "every Thursday"),
        ("eod", "today"),
        ("my list", "none"),
        ("besser erst am Dienstag", "Tuesday"),
        ("täglich um 8 abends", "every day at 8 pm"),
        ("lavar", "none"),
        ("para el día 20", "the 20th"),
        ("sometime friday maybe", "Friday"),
        ("back by a week", "1 week later"),
        ("el viernes", "Friday"),
    ],
    more_examples=examples_of("times"),
)
MOST_DAY_WORDS = 4
MOST_TOKENS = 30
MOST_CHARS = 200


async def when_in(context: Context, words: str | None, or_none: bool = False) -> When:
    """Each line was said after the one before. Raises `NoSuchTime`, and `Unsure` for words that
    cannot be read, unless `or_none`: a list says which days it is for, and changes nothing."""
    whole, unread = When(), None
    for line in (words or "").splitlines():
        when = When()
        with suppress(NoSuchTime):  # Read as English, "31. Mai" is 31 o'clock.
            when = read_when(line[:MOST_CHARS], context.now)
        if not when.is_whole:
            plain = await PLAIN_TIME.write(context.models, line[:MOST_CHARS], MOST_TOKENS)
            if plain.strip(" .“”").lower() == "none":  # They were taken for a time by mistake.
                continue
            when = read_when(plain[:MOST_CHARS], context.now)
        whole, unread = (when.over(whole), None) if when.is_whole else (whole, line)
    if unread and not or_none:
        question = f"I could not read “{unread[:MOST_CHARS]}” as a time. When do you mean?"
        raise Unsure(question, "time", about="when")
    return whole


def with_its_day(context: Context, message: str, words: str, title: str) -> str:
    """The model may copy "9am" out of "monday at 9am", which would then be today."""
    before, found, after = message.replace(title, "|" * bool(title), 1).partition(words)
    earlier, later = before.split(), after.split()
    with suppress(NoSuchTime):
        if not found or read_when(words[:MOST_CHARS], context.now).day:
            return words
        for count in range(MOST_DAY_WORDS, 0, -1):
            for wider in (" ".join([*earlier[-count:], words]), " ".join([words, *later[:count]])):
                when = read_when(wider[:MOST_CHARS], context.now)
                if when.is_whole and when.day and "|" not in wider:
                    return wider
    return words
