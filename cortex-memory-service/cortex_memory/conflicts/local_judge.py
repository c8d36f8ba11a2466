"""Judging without an LLM. It never says "update": only a person or an LLM retires a fact.

The inference model calls two kinds of pair a contradiction. Opposites ("is retired", "works as a
nurse") still clash when either is worded as an addition. Rival values ("lives in Tartu", "lives
in Lisbon") do not, and are a conflict only if both are of one attribute, which holds one value.
"""

from collections.abc import Sequence
from statistics import fmean

from cortex_core.words import is_latin, is_negated, names, numbers, terms
from cortex_memory.conflicts import phrasing, rules
from cortex_memory.conflicts.nli import Inference, Nli
from cortex_memory.conflicts.queue import Check
from cortex_memory.conflicts.verdicts import Verdict
from cortex_memory.embedding import Embedder

# Probabilities from the inference model.
CONTRADICTS = 0.5
STILL_CONTRADICTS = 0.6
RIVALS_CONTRADICT = 0.9
ENTAILS = 0.9
AGREES = 0.5
# Cosines.
RIVALS = 0.5  # Two values of one attribute are told in like words.
CHANGED_RIVALS = 0.4  # A change is told in other words than the state: "lives", "moved".
SAME_MATTER = 0.35  # What two facts need once their shared names are taken out.
CHANGED_MATTER = 0.2
ONE_ATTRIBUTE = 0.8  # Facts less alike than this may give two attributes of one thing.

MAX_SAME_CHARS = 400  # The model may not have read all of a longer text.
COMPATIBLE = Verdict("compatible")
OPPOSITES = Verdict("contradiction", "The local judge found that these cannot both be true.")
RIVAL_VALUES = Verdict("contradiction", "The local judge found two answers to the same question.")


class LocalJudge:
    def __init__(self, nli: Nli, embedder: Embedder) -> None:
        self._nli = nli
        self._embedder = embedder

    async def judge(self, checks: Sequence[Check]) -> dict[Check, Verdict]:
        return {c: await self._verdict(c.a_text, c.b_text, c.similarity) for c in checks}

    async def rest_if_idle(self) -> None:
        await self._nli.stop_if_idle()

    async def _verdict(self, a: str, b: str, similarity: float) -> Verdict:
        """Each inference is costly, so a pair leaves at the first one that settles it."""
        if rules.are_about_different_things(a, b):
            return COMPATIBLE
        forward = await self._infer(a, b)
        if forward.entailment >= ENTAILS and _same_details(a, b):
            is_mutual = (await self._infer(b, a)).entailment >= ENTAILS
            return Verdict("same") if is_mutual else COMPATIBLE
        if forward.contradiction < CONTRADICTS:
            return COMPATIBLE
        clash = forward.contradiction
        is_change = bool(rules.CHANGE.search(b))
        if not is_change:  # "Moved to Porto" rules out the old home, but not the other way round.
            clash = min(clash, (await self._infer(b, a)).contradiction)
        if clash < CONTRADICTS:
            return COMPATIBLE
        if await self._are_opposites(a, b):
            return OPPOSITES
        if clash < RIVALS_CONTRADICT or rules.are_two_of_many(a, b):
            return COMPATIBLE
        if similarity < (CHANGED_RIVALS if is_change else RIVALS):
            return COMPATIBLE
        return RIVAL_VALUES if await self._give_one_attribute(a, b, similarity) else COMPATIBLE

    async def _are_opposites(self, a: str, b: str) -> bool:
        additions = [(a, phrasing.as_an_addition(b)), (b, phrasing.as_an_addition(a))]
        both_ways = await self._nli.infer(additions)
        return fmean(way.contradiction for way in both_ways) >= STILL_CONTRADICTS

    async def _give_one_attribute(self, a: str, b: str, similarity: float) -> bool:
        if similarity >= ONE_ATTRIBUTE or rules.differ_only_in_values(a, b):
            return True
        # A shared name alone makes facts alike: where Ravi lives, what Ravi owns.
        bare_a, bare_b = await self._embedder.embed(phrasing.without_shared_names(a, b))
        if bare_a @ bare_b < (CHANGED_MATTER if rules.CHANGE.search(b) else SAME_MATTER):
            return False
        if aligned := rules.with_value_of(a, b):
            both_ways = await self._nli.infer([(a, aligned), (aligned, a)])
            return any(way.entailment >= AGREES for way in both_ways)
        return True

    async def _infer(self, premise: str, hypothesis: str) -> Inference:
        [inference] = await self._nli.infer([(premise, hypothesis)])
        return inference


def _same_details(a: str, b: str) -> bool:
    """Folding hides one wording, so the model's word alone is not enough."""
    return (
        max(len(a), len(b)) <= MAX_SAME_CHARS
        and numbers(a) == numbers(b)
        and is_negated(a) == is_negated(b)
        and names(a) <= terms(b)
        and names(b) <= terms(a)
        and is_latin(a + b)  # The model takes two texts in another script for the same one.
    )
