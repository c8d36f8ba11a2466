"""What a measurement gives, and the table of them."""

import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """A target is on the ratio to `other` where there is one, and otherwise on the value."""

    work: str
    value: float
    unit: str
    beside: str = ""
    other: float | None = None
    at_most: float | None = None
    at_least: float | None = None

    @property
    def judged(self) -> float:
        return self.value if self.other is None else self.value / self.other

    @property
    def is_missed(self) -> bool:
        too_high = self.at_most is not None and self.judged > self.at_most
        return too_high or (self.at_least is not None and self.judged < self.at_least)

    @property
    def target(self) -> str:
        bound, word = (self.at_most, "most") if self.at_least is None else (self.at_least, "least")
        if bound is None:
            return ""
        times = "" if self.other is None else "×"
        return f"at {word} {rounded(bound)}{times}: {'**missed**' if self.is_missed else 'met'}"

    def shown(self, value: float) -> str:
        return f"{rounded(value)} {self.unit}".strip()


def rounded(value: float) -> str:
    """To three digits, or to a whole number."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(figures: Iterable[Figure]) -> str:
    rows = [("Work", "Cortex", "Beside", "Ratio", "Target"), ("---",) * 5]
    for figure in figures:
        beside, ratio = figure.beside, ""
        if figure.other is not None:
            beside, ratio = f"{beside}: {figure.shown(figure.other)}", f"{figure.judged:.2f}×"
        rows.append((figure.work, figure.shown(figure.value), beside, ratio, figure.target))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


async def timed(work: Callable[[], Awaitable[object]], times: int = 1) -> list[float]:
    """Milliseconds, for each time."""
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        await work()
        taken.append(1000 * (time.perf_counter() - began))
    return taken
