"""Cutting text into sentences and parts. Joined again, they are exactly the text."""

import re

# A wrong cut, as after "Dr.", only makes a quote shorter: models read whole parts.
BOUNDARY = re.compile(r"[.!?।؟][\"'”»)]*\s+|[。！？]\s*|\n\s*")
MAX_SENTENCE_CHARS = 500
MAX_PART_CHARS = 1_200  # About what the embedding model takes in at once.
MAX_PART_SENTENCES = 48  # A bit for each fits a JavaScript number.


def split_sentences(text: str) -> list[str]:
    sentences = []
    start = 0
    while start < len(text):
        end = min(start + MAX_SENTENCE_CHARS, len(text))
        if boundary := BOUNDARY.search(text, start + 1, end):
            end = boundary.end()
        elif end < len(text):
            end = text.rfind(" ", start, end) + 1 or end
        sentences.append(text[start:end])
        start = end
    return sentences


def split_parts(text: str) -> list[list[str]]:
    """Each part is embedded, recalled and read for facts by itself."""
    parts: list[list[str]] = [[]]
    for sentence in split_sentences(text):
        size = sum(map(len, parts[-1])) + len(sentence)
        if size > MAX_PART_CHARS or len(parts[-1]) == MAX_PART_SENTENCES:
            parts.append([])
        parts[-1].append(sentence)
    return parts
