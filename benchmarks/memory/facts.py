"""Everyday messages: which of their facts are kept, and what false or useless ones are left."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from benchmarks.memory.installation import Pool
from benchmarks.memory.sets import read_lines, share
from benchmarks.speed.cortex import Person


class Pattern(BaseModel):
    text: str
    has: list[list[str]]  # One of each group.
    lacks: list[str] = []

    def matches(self, fact: str) -> bool:
        def holds(words: list[str]) -> bool:
            return any(word.casefold() in fact.casefold() for word in words)

        return all(map(holds, self.has)) and not holds(self.lacks)


class Case(BaseModel):
    kind: str
    subject: str
    at: str
    time_zone: str
    messages: list[dict[str, str]]
    facts: list[Pattern]  # Each must be kept.
    fine: list[Pattern] = []
    never: list[Pattern] = []
    secrets: list[str] = []


@dataclass(frozen=True)
class Outcome:
    stored: list[str]
    missed: list[str]
    wrong: list[str]  # Whatever no label allows.
    leaked: list[str]


def outcome_of(case: Case, stored: Sequence[str], words: str) -> Outcome:
    wrong = [
        fact
        for fact in stored
        if any(it.matches(fact) for it in case.never)
        or not any(it.matches(fact) for it in case.facts + case.fine)
    ]
    right = [fact for fact in stored if fact not in wrong]
    missed = [it.text for it in case.facts if not any(map(it.matches, right))]
    return Outcome(list(stored), missed, wrong, [it for it in case.secrets if it in words])


async def play(person: Person, case: Case) -> Outcome:
    pool = await Pool.new(person)
    messages = [message | {"at": case.at} for message in case.messages]
    await pool.tell(messages, subject=case.subject, time_zone=case.time_zone)
    await pool.settled()
    return outcome_of(case, await pool.texts(), " ".join(await pool.texts("/memory/messages")))


async def measure(person: Person, file: Path, show: bool) -> list[str]:
    cases = read_lines(file, Case)
    outcomes, started = [], time.monotonic()
    for case in cases:
        outcomes.append(outcome := await play(person, case))
        if show:
            print(f"{case.kind}, {case.subject}: {[it['content'] for it in case.messages]}")
            for name, texts in vars(outcome).items():
                for text in texts:
                    print(f"  {name}: {text}", flush=True)
    wanted = sum(len(case.facts) for case in cases)
    erred = sum(bool(it.wrong) for it in outcomes)
    secrets = sum(len(case.secrets) for case in cases)
    return [
        f"Facts kept: {share(wanted - sum(len(it.missed) for it in outcomes), wanted)}",
        f"Left a false or useless fact: {share(erred, len(cases))}",
        f"Secrets masked: {share(secrets - sum(len(it.leaked) for it in outcomes), secrets)}",
        f"Seconds a case: {(time.monotonic() - started) / max(len(cases), 1):.1f}",
    ]
