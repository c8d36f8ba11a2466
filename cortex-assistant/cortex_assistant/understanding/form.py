"""A narrow question, whose answer is one choice and the words of the message that give its values.

The instructions and the first examples are fixed, so the model's server reads them only once. The
local model is held to the form by a grammar. Every answer is then checked against the message.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from cortex_assistant.plan import Unusable
from cortex_assistant.roles import Models, Role
from cortex_assistant.understanding.examples import Example, nearest
from cortex_core.providers.chat import ChatRequest, Message
from cortex_core.words import MARKS, UNSPACED

# A word, an address, "1/2", a character of a script without spaces, or a sign.
LETTER = rf"(?:(?![{UNSPACED}])[\w{MARKS}])"
PIECE = re.compile(rf"\[quote\d*\]|{LETTER}+(?:[-.@+:/'’]{LETTER}+)*|\S")
SPARE_TOKENS = 40
MOST_SHOWN = 3
LEAST_RUNNER_UP = 0.1

# Words of the message in their order, a list of such, an unbroken stretch, or one of several.
Kind = Literal["words", "names", "stretch"] | tuple[str, ...]


@dataclass(frozen=True)
class Filled:
    choice: str
    values: dict[str, str]
    odds: dict[str, float]  # Of each choice. Only the local model gives them.

    @property
    def confidence(self) -> float | None:
        return self.odds[self.choice] / (sum(self.odds.values()) or 1) if self.odds else None

    def runner_up(self) -> "Filled | None":
        """With its odds as they were, so that it is never sure. It has no runner-up itself."""
        first, second, *_ = [*sorted(self.odds, key=self.odds.__getitem__, reverse=True), "", ""]
        if self.choice != first or self.odds.get(second, 0) < LEAST_RUNNER_UP:
            return None
        return replace(self, choice=second)

    def without(self, choice: str) -> "Filled":
        return replace(self, odds={it: p for it, p in self.odds.items() if it != choice})

    def is_surer_than(self, least: float) -> bool:
        return self.confidence is None or self.confidence > least


@dataclass(frozen=True)
class Form:
    instructions: str
    choices: Mapping[str, Sequence[str]]  # Each with its fields, in the order they are written.
    examples: Sequence[Example]
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # A field that is not here is "words".
    role: Role = "planner"
    more_examples: Sequence[Example] = ()  # Only the nearest of these are shown.
    most_shown: int = MOST_SHOWN

    def only(self, choices: Mapping[str, Sequence[str]]) -> Self:
        return replace(self, choices=choices)

    def nearest(self, case: str) -> list[Example]:
        fitting = [it for it in self.more_examples if it[1].partition("\n")[0] in self.choices]
        return nearest(case, fitting, self.most_shown)

    async def fill(self, models: Models, words: str, lead: str = "") -> Filled:
        """Values come from `words` alone. Raises `Unusable`, or the gateway's errors."""
        case = f"{lead}\n{words}".strip()
        request = replace(
            _request(self.instructions, [*self.examples, *self.nearest(case)[::-1]], case),
            max_tokens=SPARE_TOKENS + len(case.encode()),
            grammar=self._grammar(words),
            wants_odds=True,
        )
        reply = await models.write(self.role, request)
        first, *lines = reply.text.strip().strip("`").strip().splitlines() or [""]
        choice = as_choice(first)
        if choice not in self.choices or reply.truncated:
            raise Unusable(f"{reply.model} did not answer the question that it was asked.")
        written = (map(str.strip, line.partition(":")) for line in lines)
        values = {
            name: self._checked(name, value, words)
            for name, _, value in written
            if name in self.choices[choice] and value
        }
        return Filled(choice, values, self._odds(choice, reply.odds))

    def _checked(self, name: str, value: str, words: str) -> str:
        kind = self.kinds.get(name, "words")
        if isinstance(kind, tuple):
            if value.lower() not in kind:
                raise Unusable(f"The model's {name} was none of {', '.join(kind)}.")
            return value.lower()
        said = {piece.casefold() for piece in PIECE.findall(words)}
        if any(
            piece.casefold() not in said for piece in PIECE.findall(value) if piece[0].isalnum()
        ):
            raise Unusable(f"The model's {name} had words that are not in the message.")
        return value

    def _odds(self, chosen: str, tokens: Mapping[str, float]) -> dict[str, float]:
        """A first token that two choices share counts for the one that was written."""
        odds = dict.fromkeys([chosen, *self.choices], 0.0) if tokens else {}
        for token, chance in tokens.items():
            start = token.strip().lower()
            if choice := next((it for it in odds if start and it.startswith(start)), None):
                odds[choice] += chance
        return odds

    def _grammar(self, words: str) -> str:
        """In llama.cpp's GBNF."""

        def line(choice: str, name: str) -> str:
            """A choice cannot do without the field of its own name."""
            kind = self.kinds.get(name, "words")
            value = f"({' | '.join(map(_literal, kind))})" if isinstance(kind, tuple) else kind
            return f"({_literal(f'{chr(10)}{name}: ')} {value}){'?' * (name != choice)}"

        answers = (
            " ".join([_literal(it), *(line(it, name) for name in names)])
            for it, names in self.choices.items()
        )
        rules = [f"root ::= {' | '.join(answers)}"]
        if any(self.choices.values()):
            rules += ['names ::= words (", " words)*', *_copying(words)]
        return "\n".join(rules)


@dataclass(frozen=True)
class Wording:
    """A question whose answer is a text. The caller checks it."""

    instructions: str
    examples: Sequence[Example]
    role: Role = "planner"
    more_examples: Sequence[Example] = ()  # Only the nearest of these are shown.

    async def write(self, models: Models, case: str, max_tokens: int) -> str:
        examples = [*self.examples, *nearest(case, self.more_examples, MOST_SHOWN)[::-1]]
        request = replace(_request(self.instructions, examples, case), max_tokens=max_tokens)
        reply = await models.write(self.role, request)
        if reply.truncated or not reply.text.strip():
            raise Unusable(f"{reply.model} did not finish its answer.")
        return reply.text.strip()


def as_choice(line: str) -> str:
    """Without what a model may put around it."""
    return line.strip(" .*\"'`-").lower()


def _request(instructions: str, examples: Sequence[Example], case: str) -> ChatRequest:
    turns = [Message("system", instructions)]
    for asked, answer in examples:
        turns += [Message("user", asked), Message("assistant", answer)]
    return ChatRequest((*turns, Message("user", case)), temperature=0)


def _copying(words: str) -> list[str]:
    """`w3` is piece 3 and any later ones, `from3` begins there or later, and `s3` skips none."""
    pieces = list(PIECE.finditer(words))
    rules = ["words ::= from0", f"stretch ::= {' | '.join(f's{n}' for n in range(len(pieces)))}"]
    for n, piece in enumerate(pieces):
        text, later = _literal(piece[0]), n + 1
        if later == len(pieces):
            rules += [f"{rule}{n} ::= {text}" for rule in ("w", "from", "s")]
            continue
        gap = '" " ' * (pieces[later].start() > piece.end())
        rules += [
            f'w{n} ::= {text} ({gap}w{later} | " " from{later})?',
            f"from{n} ::= w{n} | from{later}",
            f"s{n} ::= {text} ({gap}s{later})?",
        ]
    return rules


def _literal(text: str) -> str:
    """GBNF lacks some of JSON's escapes."""
    escaped = (f"\\x{ord(it):02x}" if it < " " or it in '"\\' else it for it in text)
    return f'"{"".join(escaped)}"'
