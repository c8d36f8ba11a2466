"""Scripted answers to the memory service's questions, for tests of everything around them.

Unless a test says otherwise, each statement of three words or more is a fact, and passes every
check. Two facts contradict each other if one denies the other or they differ in one value.
"""

import json
import re

from cortex_core.words import NUMBER_WORDS, are_opposites, names, numbers, terms
from cortex_memory.conflicts import llm_judge, overlaps
from cortex_memory.corrections import merge_drafts
from cortex_memory.facts import checks, dates, extraction
from cortex_memory.messages.sentences import split_sentences

QUESTIONS = {
    extraction.STATED.instructions: "stated",
    extraction.CLAIMED.instructions: "claimed",
    checks.WORTH.instructions: "worth",
    checks.SECRET.instructions: "secret",
    checks.VALUE.instructions: "value",
    checks.STANCE.instructions: "stance",
    checks.ASKING.instructions: "asking",
    checks.SUPPORT.instructions: "support",
    checks.SLIP.instructions: "slip",
    dates.IN_PLAIN_ENGLISH.instructions: "english",
    dates.WHEN.instructions: "when",
    dates.WRITTEN.instructions: "written",
    dates.REWRITE.instructions: "rewrite",
    llm_judge.INSTRUCTIONS: "judge",
    overlaps.FOLLOWS.instructions: "follows",
    merge_drafts.INSTRUCTIONS: "merge",
}
SPEECH = re.compile(
    r"(?:\(Earlier, .*?\)\n)?(?:Assistant, to )?(?P<name>[^:\n]+): (?P<text>.*)\n\n[^\n]+:$", re.S
)
FIRST_PERSON = [(r"^My ", "{}'s "), (r"^I am ", "{} is "), (r"^I have ", "{} has ")]
FIRST_PERSON += [(r"^I (\w+ed|was) ", r"{} \1 "), (r"^I (\w+) ", r"{} \1s ")]


class MemoryScript:
    """Set an attribute named in `QUESTIONS` to text, or to a function of the question's last turn.

    `relation` judges one pair, and its None leaves the pair out.
    """

    def __init__(self):
        self.stated = statements
        self.claimed = lambda case: statements(case, in_first_person=False)
        self.worth = "work"  # A topic. "chat" drops the fact, and "secret" has it masked.
        self.secret = self.when = self.written = self.rewrite = "none"
        self.slip = self.english = "none"
        self.value = "password"  # What a suspected secret is. "number" and "name" are none.
        self.stance = "telling"  # Or "editing" or "pretending".
        self.asking = "news"  # Or "advice". "lookup" drops the fact.
        self.support = self.follows = "yes"
        self.relation = relation
        self.asked = []  # The name of each question, with its last turn.

    def answer(self, question, case):
        self.asked.append((question, case))
        scripted = getattr(self, question)
        return scripted(case) if callable(scripted) else scripted

    def cases(self, question):
        return [case for asked, case in self.asked if asked == question]

    def judge(self, case):
        verdicts = [
            {"pair": pair["pair"], "relation": found, "reason": "So says the script."}
            for pair in json.loads(case)
            if (found := self.relation(pair["a"], pair["b"]))
        ]
        return json.dumps({"verdicts": verdicts})

    def merge(self, case):
        older, newer = (fact["text"].rstrip(".") for fact in json.loads(case).values())
        return json.dumps({"text": f"{newer} (earlier: {older})."})


def statements(case, in_first_person=True):
    speech = SPEECH.match(case)
    if speech["text"].startswith(("Known facts:", "Said earlier:", "Today is", "Input")):
        return "none"  # An unscripted agent echoes its prompt.
    found = []
    for sentence in map(str.strip, split_sentences(speech["text"])):
        if sentence.endswith(".") and len(sentence.split()) >= 3:
            for pattern, named in FIRST_PERSON if in_first_person else ():
                sentence = re.sub(pattern, named.format(speech["name"]), sentence)
            found.append(sentence)
    return "\n".join(found) or "none"


def relation(a, b):
    own_a, own_b = terms(a) - terms(b), terms(b) - terms(a)
    values = names(a) | names(b) | numbers(f"{a} {b}") | terms(" ".join(NUMBER_WORDS))
    one_value = len(own_a) == len(own_b) == 1 and own_a | own_b <= values
    return "contradiction" if are_opposites(a, b) or one_value else "compatible"
