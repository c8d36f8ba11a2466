"""Judging without an LLM. It never says "update": only a person or an LLM retires a fact."""

from collections.abc import Sequence

from cortex_memory.conflicts import rules
from cortex_memory.conflicts.nli import Nli
from cortex_memory.conflicts.queue import Check
from cortex_memory.conflicts.verdicts import Verdict
from cortex_memory.embedding import Embedder
from cortex_memory.words import is_negated, names, numbers, terms

SAME_MATTER = 0.28  # The cosine that two facts need once their shared names are taken out.
CHANGED_MATTER = 0.2  # A change is told in other words than the state: "lives", "moved".
ONE_ATTRIBUTE = 0.75  # Facts less alike than this may give two attributes of one thing.
NEAR_TWINS = 0.85  # So alike that little is left of them without the names.
CONTRADICTS = 0.5
ENTAILS = 0.9
AGREES = 0.3
MAX_SAME_CHARS = 400  # The model may not have read all of a longer text.
COMPATIBLE = Verdict("compatible")


class LocalJudge:
    def __init__(self, nli: Nli, embedder: Embedder) -> None:
        self._nli = nli
        self._embedder = embedder

    async def judge(self, checks: Sequence[Check]) -> dict[Check, Verdict]:
        doubtful = [c for c in checks if not rules.can_both_hold(c.a_text, c.b_text)]
        doubtful = await self._on_the_same_matter(doubtful)
        verdicts = dict.fromkeys(checks, COMPATIBLE)
        for check in doubtful:
            verdicts[check] = await self._verdict(check)
        return verdicts

    async def rest_if_idle(self) -> None:
        await self._nli.stop_if_idle()

    async def _verdict(self, check: Check) -> Verdict:
        a, b = check.a_text, check.b_text
        both_ways = await self._nli.infer([(a, b), (b, a)])
        if all(way.entailment >= ENTAILS for way in both_ways) and _same_details(a, b):
            return Verdict("same")
        if any(way.contradiction < CONTRADICTS for way in both_ways):
            return COMPATIBLE
        if check.similarity < ONE_ATTRIBUTE and (aligned := rules.with_value_of(a, b)):
            both_ways = await self._nli.infer([(a, aligned), (aligned, a)])
            if all(way.entailment < AGREES for way in both_ways):
                return COMPATIBLE
        return Verdict("contradiction", "The local judge found that these cannot both be true.")

    async def _on_the_same_matter(self, checks: list[Check]) -> list[Check]:
        """A shared name alone takes a pair through the gate: where Ravi lives, what Ravi owns."""
        bare = [text for c in checks for text in rules.without_shared_names(c.a_text, c.b_text)]
        vectors = await self._embedder.embed(bare)
        cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
        return [c for c, cosine in zip(checks, cosines, strict=True) if _is_one_matter(c, cosine)]


def _is_one_matter(check: Check, bare_cosine: float) -> bool:
    floor = CHANGED_MATTER if rules.CHANGE.search(check.b_text) else SAME_MATTER
    return (
        bare_cosine >= floor
        or check.similarity >= NEAR_TWINS
        or rules.differ_only_in_values(check.a_text, check.b_text)
    )


def _same_details(a: str, b: str) -> bool:
    """Folding hides one wording, so the model's word alone is not enough."""
    return (
        max(len(a), len(b)) <= MAX_SAME_CHARS
        and numbers(a) == numbers(b)
        and is_negated(a) == is_negated(b)
        and names(a) <= terms(b)
        and names(b) <= terms(a)
        and _is_readable(a + b)
    )


def _is_readable(text: str) -> bool:
    """The model knows English, and takes two texts in another script for the same one."""
    return all(character < "\u0250" for character in text if character.isalpha())
