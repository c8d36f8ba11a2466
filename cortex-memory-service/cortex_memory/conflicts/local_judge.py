"""Judging with no provider: a cheap model rules pairs out, and the local one weighs the rest.

The inference model misses few contradictions, but sees one in any two facts that differ. The local
chat model knows that someone can speak two languages, but is unsure. Together they do well.
"""

from dataclasses import dataclass

from cortex_core.providers.chat import MemoryModels
from cortex_core.words import is_latin, is_negated, names, numbers, terms
from cortex_memory.conflicts.names import differ_in_every_name, likeness
from cortex_memory.conflicts.nli import Nli
from cortex_memory.conflicts.verdicts import Verdict
from cortex_memory.questions import Question, log_odds
from cortex_memory.store.conflict_checks import Check

# Probabilities from the inference model.
MAY_CONTRADICT = 0.02
ENTAILS = 0.9
UNREAD = 0.99  # Stands in for it where it cannot read the script.
# A logistic regression on the benchmark's development pairs.
RELATION_WEIGHT, BOTH_WEIGHT, INFERENCE_WEIGHT, BIAS = 0.87, 0.59, 0.42, -2.3
# Below these, the first question settles it.
NO_CLASH = {"same thing": 0.01, "reworded": 0.45, "unclear": 0.45}
CLASH = 0.3
CLASH_AFTER_CHANGE = -1.0  # Enough to ask a person, if the newer fact tells of a change.
SURE = 1.0
TELLS_OF_CHANGE = 0.7

MAX_SAME_CHARS = 400  # The inference model may not have read all of a longer text.
MAX_CHARS = 1_500
COMPATIBLE = Verdict("compatible")


def _pair(a: str, b: str) -> str:
    return f"A: {a[:MAX_CHARS]}\nB: {b[:MAX_CHARS]}"


def _both(a: str, b: str) -> str:
    return f"{_pair(a, b)}\nCan both be true?"


def _change(fact: str) -> str:
    return f"{fact[:MAX_CHARS]}\nDoes it tell of a change?"


RELATION = Question(
    """\
You compare an older note A with a newer note B. Answer with one word.
"unrelated": they are about different people, things, events or attributes. Similar names are \
different things.
"more": B adds one more value, event or detail, and A stays true.
"changed": B says that things have changed since A, so A is over.
"disagree": they contradict each other, and B does not speak of a change.""",
    [
        (_pair(a, b), relation)
        for a, b, relation in [
            ("Ana lives in Cork.", "Ana moved to Bern last week.", "changed"),
            ("Ana habla griego.", "Ana habla danés.", "more"),
            ("The staging port is 81.", "The live port is 443.", "unrelated"),
            ("The trial lasts 14 days.", "New users get a month's trial.", "disagree"),
            ("Rui bought a lamp.", "Rui bought a desk.", "more"),
            ("Ida is allergic to eggs.", "Ida is no longer allergic to eggs.", "changed"),
            ("Alder College is in York.", "Alder Academy is in Bath.", "unrelated"),
            ("Kai is the head of Finch.", "The head of Finch is Zoe.", "disagree"),
            ("The app uses Redis.", "The app uses Kafka.", "more"),
            ("Uwe fährt einen Golf.", "Uwe fährt jetzt einen Polo.", "changed"),
            ("The parcel was sent on Monday.", "The parcel is due on Friday.", "unrelated"),
            ("Ben has a dog.", "Ben does not have a dog.", "disagree"),
        ]
    ],
)
BOTH = Question(
    """\
You compare two notes in a memory. Say whether both can be true now.
"yes": they are about different people, things, events or attributes; or the attribute can have \
several values at once; or they agree.
"no": they give different values for one attribute of the same person or thing, or one denies or \
ends the other.""",
    [
        (_both(a, b), answer)
        for a, b, answer in [
            ("Ana speaks Greek.", "Ana speaks Danish.", "yes"),
            ("Ana lives in Cork.", "Ana moved to Bern.", "no"),
            (
                "The head of Alder College is Tim Roe.",
                "The head of Alder Academy is Joy Lim.",
                "yes",
            ),
            ("The trial lasts 14 days.", "The trial lasts a month.", "no"),
            ("Leo works at Finch.", "Leo lives in Turin.", "yes"),
            ("Order 81 was delivered.", "Order 82 was not delivered.", "yes"),
            ("Ben is vegan.", "Ben eats fish every week.", "no"),
            ("Mia's brother has a cat.", "Mia has no cat.", "yes"),
            ("Kai leads the audit.", "Zoe leads the audit.", "no"),
            ("Ida is allergic to eggs.", "Ida is allergic to soy.", "yes"),
            ("Uwe hat ein Auto.", "Uwe hat kein Auto mehr.", "no"),
            ("Rui visited Rome in May.", "Rui visited Kyiv in July.", "yes"),
        ]
    ],
)
CHANGE = Question(
    'Say "yes" if the words of the note say that something has changed, moved, ended or been '
    'replaced. Say "no" if it only states or denies something.',
    [
        (_change(fact), answer)
        for fact, answer in [
            ("Ana moved to Bern.", "yes"),
            ("Ben lives in Oslo.", "no"),
            ("Ida does not eat eggs.", "no"),
            ("Uwe raucht nicht mehr.", "yes"),
            ("The order was delivered on Friday.", "no"),
            ("The trial is now 30 days.", "yes"),
            ("Rosa no tiene coche.", "no"),
            ("Kai isn't a member anymore.", "yes"),
        ]
    ],
)


@dataclass(frozen=True)
class LocalJudge:
    nli: Nli
    models: MemoryModels

    async def judge(self, check: Check) -> Verdict:
        """Each step costs more than the last, so a pair leaves at the first that settles it."""
        a, b = check.a_text, check.b_text
        if differ_in_every_name(a, b):
            return COMPATIBLE
        inferred = UNREAD
        if is_latin(a + b):
            [forward] = await self.nli.infer([(a, b)])
            may_be_same = forward.entailment >= ENTAILS and _same_details(a, b)
            if not may_be_same and (check.with_retired or forward.contradiction < MAY_CONTRADICT):
                return COMPATIBLE
            [backward] = await self.nli.infer([(b, a)])
            if may_be_same:
                return Verdict("same") if backward.entailment >= ENTAILS else COMPATIBLE
            inferred = backward.contradiction
        return COMPATIBLE if check.with_retired else await self._weigh(a, b, inferred)

    async def rest_if_idle(self) -> None:
        await self.nli.stop_if_idle()

    async def _weigh(self, a: str, b: str, inferred: float) -> Verdict:
        relation = await RELATION.odds(self.models, _pair(a, b))
        clash = relation["changed"] + relation["disagree"]
        alike = likeness(a, b)
        if clash < NO_CLASH[alike]:
            return COMPATIBLE
        exclusive = (await BOTH.odds(self.models, _both(a, b)))["no"]
        score = (
            RELATION_WEIGHT * log_odds(clash)
            + BOTH_WEIGHT * log_odds(exclusive)
            + INFERENCE_WEIGHT * log_odds(inferred)
            + BIAS
        )
        if score < CLASH_AFTER_CHANGE:
            return COMPATIBLE
        sure = score >= SURE and alike != "unclear"
        if (await CHANGE.odds(self.models, _change(b)))["yes"] >= TELLS_OF_CHANGE:
            return Verdict("update", "The newer fact tells of a change.", sure)
        if score < CLASH:
            return COMPATIBLE
        reason = "The local judge found that these cannot both be true."
        return Verdict("contradiction", reason, sure)


def _same_details(a: str, b: str) -> bool:
    """Folding hides one wording, so the model's word alone is not enough."""
    return (
        max(len(a), len(b)) <= MAX_SAME_CHARS
        and numbers(a) == numbers(b)
        and is_negated(a) == is_negated(b)
        and names(a) <= terms(b)
        and names(b) <= terms(a)
    )
