"""Judging without an LLM. It never says "update": only a person or an LLM retires a fact."""

from collections.abc import Sequence

from cortex_memory.conflicts import rules
from cortex_memory.conflicts.nli import Inference, Nli
from cortex_memory.conflicts.queue import Check
from cortex_memory.conflicts.verdicts import Verdict
from cortex_memory.embedding import Embedder
from cortex_memory.words import is_negated, names, numbers, terms

SAME_MATTER = 0.35  # The cosine that two facts need once their shared names are taken out.
CONTRADICTS = 0.5
ENTAILS = 0.9
MAX_SAME_CHARS = 400  # The model may not have read all of a longer text.
COMPATIBLE = Verdict("compatible")


class LocalJudge:
    def __init__(self, nli: Nli, embedder: Embedder) -> None:
        self._nli = nli
        self._embedder = embedder

    async def judge(self, checks: Sequence[Check]) -> dict[Check, Verdict]:
        doubtful = [c for c in checks if not rules.can_both_hold(c.a_text, c.b_text)]
        doubtful = await self._on_the_same_matter(doubtful)
        forward = [(check.a_text, check.b_text) for check in doubtful]
        inferences = await self._nli.infer(forward + [(b, a) for a, b in forward])
        verdicts = dict.fromkeys(checks, COMPATIBLE)
        for place, check in enumerate(doubtful):
            verdicts[check] = _verdict(check, inferences[place], inferences[place + len(doubtful)])
        return verdicts

    async def rest_if_idle(self) -> None:
        await self._nli.stop_if_idle()

    async def _on_the_same_matter(self, checks: list[Check]) -> list[Check]:
        """A shared name alone takes a pair through the gate: where Ravi lives, what Ravi owns."""
        bare = [text for c in checks for text in rules.without_shared_names(c.a_text, c.b_text)]
        vectors = await self._embedder.embed(bare)
        cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
        return [c for c, cosine in zip(checks, cosines, strict=True) if cosine >= SAME_MATTER]


def _verdict(check: Check, forward: Inference, backward: Inference) -> Verdict:
    if min(forward.contradiction, backward.contradiction) >= CONTRADICTS:
        return Verdict("contradiction", "The local judge found that these cannot both be true.")
    entailed = min(forward.entailment, backward.entailment) >= ENTAILS
    return Verdict("same") if entailed and _same_details(check.a_text, check.b_text) else COMPATIBLE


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
