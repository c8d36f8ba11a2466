"""Setting aside what the user quotes or pastes, by its punctuation alone.

The model that chooses the action sees "[quote]" in its place. So that text can become a title or a
mail's body, but it can choose no tool and no recipient.
"""

import re
from dataclasses import dataclass

MOST_READ_CHARS = 1_000
QUOTED = re.compile(
    # What follows a colon, if that is more than one line or sentence.
    r"(?<=:)(?:[ \t]*+\n\s*+| (?=[^\n]{0,1000}?(?:\n|[^\W\d]{2}[.!?] )\s*+\S))(?P<pasted>.+)"
    # Lines behind ">", and all after a blank line, unless that follows a greeting's comma.
    r"|(?:^|\n)(?P<cited>>.+)|(?<!,)\n[ \t]*+\n\s*+(?P<below>.+)"
    # Five words or more in quotation marks. Fewer are a name or a title.
    r"|[\"“„«](?P<quoted>(?:[^\s\"“”„«»]++\s++){4,}+[^\"“”„«»]*+)[\"”“»]",
    re.S,
)
MARK = re.compile(r"\[quote\d*\]")


@dataclass(frozen=True)
class Said:
    own: str
    quotes: dict[str, str]

    @classmethod
    def of(cls, message: str) -> "Said":
        quotes: dict[str, str] = {}

        def set_aside(text: str) -> str:
            mark = f"[quote{len(quotes) + 1 if quotes else ''}]"
            quotes[mark] = text
            return f" {mark}"

        beyond = message[MOST_READ_CHARS:]

        def replaced(found: re.Match[str]) -> str:
            nonlocal beyond
            text = found[found.lastgroup or 0]
            if found.lastgroup != "quoted":
                text, beyond = text + beyond, ""
            return set_aside(text.strip())

        own = QUOTED.sub(replaced, message[:MOST_READ_CHARS])
        own += set_aside(beyond) if beyond else ""
        return cls(" ".join(own.split()), quotes)

    @property
    def stated(self) -> str:
        return MARK.sub("", self.own).strip()

    @property
    def dictates(self) -> bool:
        """Only words after a colon or in quotation marks are taken as they stand."""
        return bool(self.quotes or re.search(r':\s|["“„«]', self.own))

    def restored(self, values: dict[str, str]) -> dict[str, str]:
        """Only in the fields that are mere text."""
        whole = {
            name: MARK.sub(lambda mark: self.quotes.get(mark[0], mark[0]), value)
            if name in ("text", "title", "subject", "fact", "value", "task", "event")
            else MARK.sub("", value)
            for name, value in values.items()
        }
        return {name: _unquoted(value) for name, value in whole.items() if _unquoted(value)}


def _unquoted(value: str) -> str:
    value = value.strip()
    return value if re.search(r'["“”„«»]', value[1:-1]) else value.strip('"“”„«» ')
