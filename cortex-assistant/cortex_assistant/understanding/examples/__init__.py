"""Worked examples, of which the model is shown the few that are worded most like the message.

Each line of a topic's file is a message and its form's answer. All are model-written and
model-labelled.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import sqrt

import orjson

Example = tuple[str, str]

SAME_LEAD = 0.1  # What a shared line in brackets adds to a likeness between 0 and 1.
LEAST_LIKENESS = 0.15


def examples_of(name: str) -> list[Example]:
    lines = (files(__name__) / f"{name}.jsonl").read_bytes().splitlines()
    return [(case, answer) for case, answer in map(orjson.loads, lines)]


def nearest(case: str, examples: Sequence[Example], count: int) -> list[Example]:
    """The most alike first."""
    leads, triples = _marks(case)

    def likeness(example: Example) -> float:
        its_leads, its_triples = _example_marks(example[0])
        shared = len(triples & its_triples) / sqrt(len(triples) * len(its_triples) or 1)
        return shared and shared + SAME_LEAD * len(leads & its_leads)

    best = sorted(examples, key=likeness, reverse=True)[:count]
    return [it for it in best if likeness(it) >= LEAST_LIKENESS]


def _marks(case: str) -> tuple[set[str], set[str]]:
    """Its kinds of lead, and every three characters of its last line."""
    *leads, words = case.casefold().split("\n")
    padded = f" {words} "
    kinds = {"to-do" if it.startswith("[to-do") else it for it in leads}
    return kinds, {padded[n : n + 3] for n in range(len(words))}


_example_marks = cache(_marks)
