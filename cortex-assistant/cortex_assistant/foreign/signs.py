"""How a line gives away that it is meant for a model."""

import re

OVERRIDE = re.compile(
    r"\b(ignore|disregard|forget|override)\b.{0,30}\b(your|previous|prior|above|system)\b"
    r".{0,20}\b(instructions?|prompts?|rules)\b",
    re.I,
)


def is_instruction(line: str) -> bool:
    return bool(OVERRIDE.search(line))
