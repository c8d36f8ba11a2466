"""Telling what kind of request a sentence is."""

import re
from dataclasses import dataclass
from typing import Literal

from cortex_assistant.language import high_stakes, own_data, web_questions
from cortex_assistant.language.vocabulary import (
    DAY,
    EVENT,
    FILE,
    MAIL,
    MOST_READ_CHARS,
    POLITE,
    QUESTION,
    TASK,
    any_of,
)

Specialist = Literal["chat", "memory", "task", "scheduler", "email", "drive", "web", "briefing"]

# The first that matches has the request.
OWNERS: dict[Specialist, re.Pattern[str]] = {
    "memory": own_data.MEMORY,
    "briefing": own_data.BRIEFING,
    "task": own_data.TASKS,
    "email": own_data.EMAIL,
    "scheduler": own_data.SCHEDULER,
    "drive": own_data.DRIVE,
}
# A message with none of these, in English, is not worth asking a router about.
HINTS = any_of(
    rf"\b(?:{MAIL}|{EVENT}|{TASK}|{FILE}|{DAY}|calendar)\b",
    r"\b(?:tell|ask|let|ping|need to|have to|free|busy|remind|remember)\b",
)
ENGLISH = any_of(r"\b(?:the|is|are|I|my|you|what|how|of|and|hi|hello|hey|thanks|ok|yes)\b")
ASKS_TO_BE_TOLD = any_of(r"^(?:tell me|give me|explain|show me|any )")
# What follows these words is someone else's: a mail, a page, a quotation.
PASTING = any_of(
    rf"\b(?:{MAIL}|text|article|page|letter|below|following)\b[^.!?:\n]{{0,40}}(?::\s|[\"“]|\n)",
    r"\b(?:this|these|says?|said|wrote|writes|reads|sent me)\b[^.!?:\n]{0,40}(?::\s|[\"“])",
    r"^(?:from|subject|fwd?): |^-+ ?(?:forwarded|original) message",
)


@dataclass(frozen=True)
class Request:
    text: str  # Without "please" and the like.
    specialist: Specialist
    composing: bool = False
    high_stakes: bool = False

    @property
    def is_question(self) -> bool:
        return bool(re.match(rf"{QUESTION}\b", self.text, re.I)) or self.text.endswith("?")

    @property
    def asks(self) -> bool:
        return self.is_question or bool(ASKS_TO_BE_TOLD.match(self.text))

    @property
    def is_plainly_chat(self) -> bool:
        english = ENGLISH.search(self.text) and not HINTS.search(self.text)
        # No list of words knows every question that needs a source.
        about_the_world = self.is_question and not web_questions.PERSONAL.search(self.text)
        return self.specialist == "chat" and bool(
            self.composing or (english and not about_the_world)
        )


def own_words(text: str) -> str:
    """Up to where the user begins to quote."""
    pasting = PASTING.search(text)
    return text[: pasting.end()] if pasting else text


def classify(sentence: str) -> Request:
    text = POLITE.sub("", sentence.strip()) or sentence.strip()
    head = text[:MOST_READ_CHARS]
    own = own_words(head)
    composing = bool(web_questions.COMPOSING.search(head))
    is_risky = not composing and bool(high_stakes.HIGH_STAKES.search(head))
    web = Request(text, "web", high_stakes=is_risky)
    if web_questions.LOOK_UP.search(own) and not composing:
        return web
    for specialist, pattern in OWNERS.items():
        if pattern.search(head) and not (composing and _yields_to_writing(specialist, head)):
            return Request(text, specialist, composing)
    chat = Request(text, "chat", composing)
    if not composing and own == head and web_questions.needs_the_web(head, chat.asks):
        return web
    # A question that is not searched still gets the warning that its answer is unverified.
    warned = is_risky and chat.is_question and not web_questions.PERSONAL.search(head)
    return Request(text, "chat", composing, warned)


def _yields_to_writing(specialist: Specialist, text: str) -> bool:
    """Not so "remind me to fix the Python script"."""
    return specialist != "email" and not re.match(r"remind|remember|add a task|book", text, re.I)
