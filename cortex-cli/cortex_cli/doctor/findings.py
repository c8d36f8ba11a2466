"""What a check has to say. No finding may hold a secret: people paste them into bug reports."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warn", "FAIL"]
    topic: str
    text: str

    def __str__(self) -> str:
        return f"{self.level:<5} {self.topic:<13} {self.text}"
