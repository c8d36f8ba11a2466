"""A PDF page's characters, joined into phrases. Only they tell which text is raised."""

from collections import Counter
from collections.abc import Iterator
from ctypes import byref, c_double
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from cortex_core.files import markup

# In heights of a letter.
COLUMN_GAP = 0.75
SHIFT = 0.12
SMALLER = 0.92
BROKEN_WORD = "\x02\ufffe"  # PDFium's marks for a hyphen at the end of a line.


@dataclass(frozen=True)
class Box:
    """From the page's top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, rect: Any) -> "Box":
        return cls(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height)

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        centre = (other.left + other.right) / 2
        return self.left <= centre <= self.right and self.top <= other.middle <= self.bottom


@dataclass(frozen=True)
class Phrase(Box):
    """Words on one line, with no wide gap between them."""

    text: str
    is_marked: bool  # Some of it is raised or lowered.


Letter = tuple[str, float, float, float, float, float]  # With its box and its baseline.


def phrases_of(page: Any, text_page: Any) -> list[Phrase]:
    groups: list[list[Letter]] = []
    last: Letter | None = None
    for letter in _letters(page, text_page):
        text, left, top, _, bottom, baseline = letter
        if text == " ":
            if last:
                groups[-1].append((" ", *last[1:]))
            continue
        size = max(bottom - top, last[4] - last[2] if last else 0)
        is_on_line = last and abs(baseline - last[5]) < 0.6 * size
        if not (last and is_on_line and -size < left - last[3] < COLUMN_GAP * size):
            groups.append([])
        elif groups[-1][-1][0] == " " and left - last[3] < 0.1 * size:
            while groups[-1][-1][0] == " ":  # PDFium breaks the line where the baseline moves.
                groups[-1].pop()
        groups[-1].append(last := letter)
    return list(map(_phrase, groups))


def lines_of(phrases: list[Phrase]) -> list[list[Phrase]]:
    lines: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda it: it.middle):
        if not lines or phrase.middle - lines[-1][0].middle > phrase.height / 2:
            lines.append([])
        lines[-1].append(phrase)
    return [sorted(line, key=lambda it: it.left) for line in lines]


def _letters(page: Any, text_page: Any) -> Iterator[Letter]:
    from pypdfium2 import raw

    left, _, _, top = page.get_cropbox()
    handle, box, x, y = text_page.raw, raw.FS_RECTF(), c_double(), c_double()
    for at in range(text_page.count_chars()):
        text = chr(min(raw.FPDFText_GetUnicode(handle, at), 0x10FFFF))
        if text.isspace():
            yield " ", 0, 0, 0, 0, 0
            continue
        raw.FPDFText_GetLooseCharBox(handle, at, byref(box))
        raw.FPDFText_GetCharOrigin(handle, at, byref(x), byref(y))
        edges = box.left - left, top - box.top, box.right - left, top - box.bottom
        yield "-" if text in BROKEN_WORD else text, *edges, top - y.value


def _phrase(letters: list[Letter]) -> Phrase:
    size = max(it[4] - it[2] for it in letters)
    full = [it for it in letters if it[4] - it[2] >= SMALLER * size]
    [(baseline, _)] = Counter(round(it[5], 1) for it in full).most_common(1)

    def shift(letter: Letter) -> int:
        rise = baseline - letter[5]
        is_small = letter[4] - letter[2] < SMALLER * size
        return (
            (1 if rise > 0 else -1) if abs(rise) > (SHIFT if is_small else 2 * SHIFT) * size else 0
        )

    runs = [(way, "".join(it[0] for it in run)) for way, run in groupby(letters, shift)]
    text = "".join(markup.shifted(run, up=way > 0) if way else run for way, run in runs)
    edges = letters[0][1], full[0][2], max(it[3] for it in letters), full[0][4]
    return Phrase(*edges, " ".join(text.split()), any(way for way, _ in runs))
