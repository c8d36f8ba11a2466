"""A time in any language: the model only says it in plain English, and the date reader reads it."""

from cortex_assistant.context import Context
from cortex_assistant.plan import Unsure
from cortex_assistant.times.when import When, read_when
from cortex_assistant.understanding.form import Wording

PLAIN_TIME = Wording(
    "Say the day, time, length or repetition in plain English, with numbers in digits. "
    "Add nothing that is not there.",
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
        ("back by a week", "1 week later"),
        ("el viernes", "Friday"),
    ],
)
MOST_TOKENS = 30
MOST_CHARS = 200


async def when_in(context: Context, words: str | None, or_none: bool = False) -> When:
    """Each line was said after the one before. Raises `NoSuchTime`, and `Unsure` for words that
    cannot be read, unless `or_none`: a list says which days it is for, and changes nothing."""
    whole, unread = When(), None
    for line in (words or "").splitlines():
        when = read_when(line[:MOST_CHARS], context.now)
        if not when.is_whole:
            plain = await PLAIN_TIME.write(context.models, line[:MOST_CHARS], MOST_TOKENS)
            when = read_when(plain[:MOST_CHARS], context.now)
        whole, unread = (when.over(whole), None) if when.is_whole else (whole, line)
    if unread and not or_none:
        question = f"I could not read “{unread[:MOST_CHARS]}” as a time. When do you mean?"
        raise Unsure(question, "time", about="when")
    return whole
