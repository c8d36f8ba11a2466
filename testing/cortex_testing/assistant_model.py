"""Scripted answers to the assistant's questions, for tests of everything around them.

A message that no test has scripted is read as the fallback's commands read it, or else as chat.
"""

from datetime import UTC, datetime

from cortex_assistant.understanding import checks, replies, time_words, topics, which, wordings
from cortex_assistant.understanding.fallback import command_in
from cortex_assistant.understanding.quotes import Said
from cortex_assistant.understanding.reader import SPECIALISTS, TOPICS

QUESTIONS = {
    **{form.instructions: "action" for _, form in SPECIALISTS.values()},
    topics.TOPIC.instructions: "topic",
    topics.SPLIT.instructions: "action",
    replies.DECISION.instructions: "decision",
    replies.ANSWER.instructions: "answer",
    checks.URGENCY.instructions: "urgency",
    checks.ASKED.instructions: "is_asked",
    checks.SUBJECT.instructions: "subject",
    which.WHICH.instructions: "which",
    which.OUTDATED.instructions: "which",
    time_words.PLAIN_TIME.instructions: "time",
    wordings.MAIL_TEXT.instructions: "mail_text",
    wordings.FACT.instructions: "fact",
}


class AssistantScript:
    """Set an attribute named in `QUESTIONS` to its answer, and `failure` to replace them all."""

    def __init__(self):
        self.which, self.urgency, self.subject = "0", "yes", "something"
        self.time = self.mail_text = self.fact = "unscripted"
        self.is_asked, self.failure = "yes", None
        self.asked = []  # The name of each question, with its last turn.
        self._heard = {}

    def hears(self, message, meaning, **fields):
        """Script a message and give it back. `meaning` is like "task add" or "decision change"."""
        topic, _, action = meaning.partition(" ")
        lines = [action, *(f"{name.strip('_')}: {value}" for name, value in fields.items())]
        self._heard[Said.of(message).own] = topic, "\n".join(lines)
        return message

    def hears_several(self, *parts):
        numbered = {str(n): part for n, part in enumerate(parts, 1)}
        return self.hears(" and ".join(parts), "multiple split", **numbered)

    def answer(self, question, case):
        self.asked.append((question, case))
        if self.failure:
            return self.failure
        if question == "which":  # By its place in the list, from 1.
            return ["none", *case.splitlines()][int(self.which)]
        if question not in ("topic", "action", "decision", "answer"):
            return getattr(self, question)
        words = case.splitlines()[-1]
        if words not in self._heard and (read := command_in(Said.of(words), datetime.now(UTC))):
            self.hears(words, f"{TOPICS[read.specialist]} {read.action}", **read.values)
        topic, filled = self._heard.get(words, ("chat", ""))
        if question == "topic":
            return topic if topic in topics.TOPIC.choices else "chat"
        return filled if question in ("action", topic) else "other"
