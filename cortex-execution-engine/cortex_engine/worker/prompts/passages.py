"""Cutting long text into passages, and ranking those for a question."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cortex_core.words import terms

PASSAGE_CHARS = 900
BREAKS = ("\n\n", "\n", ". ", "。", " ")
CAMEL_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Cover the text, breaking at the end of a paragraph or line where there is one."""
    start = 0
    while start < len(text):
        end = start + PASSAGE_CHARS
        if end < len(text):
            breaks = ((text.rfind(mark, start + PASSAGE_CHARS // 3, end), mark) for mark in BREAKS)
            end = next((at + len(mark) for at, mark in breaks if at >= 0), end)
        yield start, min(end, len(text))
        start = end


def search_terms(text: str) -> set[str]:
    """A name such as refundOrder is found by its parts too."""
    split = CAMEL_HUMP.sub(" ", text)
    return terms(text) if split == text else terms(f"{text} {split}")


class Ranking:
    def __init__(self, passages: Sequence[str]) -> None:
        self._count = len(passages)
        self._holders: dict[str, list[int]] = {}
        for number, passage in enumerate(passages):
            for term in search_terms(passage):
                self._holders.setdefault(term, []).append(number)

    def scores(self, questions: Mapping[str, float]) -> dict[int, float]:
        """Rare terms count most. Each question has a weight, and a long one's terms count less."""
        scores: defaultdict[int, float] = defaultdict(float)
        for question, weight in questions.items():
            asked = search_terms(question)
            for term in asked:
                holders = self._holders.get(term, [])
                rarity = math.log(1 + (self._count - len(holders) + 0.5) / (len(holders) + 0.5))
                for number in holders:
                    scores[number] += weight * rarity / math.sqrt(len(asked))
        return scores
