"""The Markdown in which every reader writes what plain text would lose."""

from collections.abc import Sequence
from itertools import accumulate

from cortex_core.files.contents import Document

PLAIN = "0123456789+-−=(),"
RAISED = str.maketrans(PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾˒")
LOWERED = str.maketrans(PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎,")


def shifted(text: str, up: bool) -> str:
    """Raised or lowered text, written so that "10⁵" can never be taken for "105"."""
    core = text.strip()
    if not any(character.isalnum() for character in core) and core not in set("+-−"):
        return text
    if set(core) <= set(PLAIN):
        return text.translate(RAISED if up else LOWERED)
    return text.replace(core, f"{'^' if up else '_'}({core})")


def heading(text: str, level: int) -> str:
    return f"{'#' * min(max(level, 1), 6)} {' '.join(text.split())}"


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. An empty cell keeps its place."""
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    if not (cells := [row for row in cells if any(row)]):
        return ""
    width = max(map(len, cells))
    lines = [f"| {' | '.join([*row, *[''] * (width - len(row))])} |" for row in cells]
    return "\n".join([lines[0], "|" + "---|" * width, *lines[1:]])


def code(text: str) -> str:
    fence = "````" if "```" in text else "```"
    return f"{fence}\n{text.strip(chr(10))}\n{fence}"


def paged(name: str, pages: Sequence[str]) -> Document:
    texts = [f"{page}\n\n" if page else "" for page in pages]
    starts = list(accumulate(map(len, texts[:-1]), initial=0))
    return Document(name=name, text="".join(texts).rstrip(), form="markdown", pages=starts)
