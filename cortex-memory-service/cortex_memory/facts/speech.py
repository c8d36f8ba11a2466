"""A stretch of what someone said, as the memory model is shown it."""

from dataclasses import dataclass, field
from datetime import date, datetime

from cortex_memory.messages.recorder import speaker_for


@dataclass(frozen=True)
class Speech:
    speaker: str
    sentences: list[str]  # One that is not to be read is empty.
    at: datetime  # In the speaker's time zone.
    subject: str | None
    is_claim: bool = False  # An agent or an assistant said it.
    earlier: list[tuple[str, str]] = field(default_factory=list)  # Speakers and their words.
    written_on: date | None = None  # Set when the text dates itself, as a diary does.

    @property
    def text(self) -> str:
        return "".join(self.sentences).strip()

    @property
    def about(self) -> str:
        """Whom a person's "I" or an agent's "you" means."""
        return speaker_for(self.subject) if self.is_claim else self.speaker

    @property
    def shown(self) -> str:
        before = " ".join(f"{speaker}: {text.strip()}" for speaker, text in self.earlier)
        who = f"Assistant, to {self.about}" if self.is_claim else self.speaker
        return (f"(Earlier, {before})\n" if before else "") + f"{who}: {self.text}"
