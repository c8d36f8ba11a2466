"""Long conversations in the format of LoCoMo (Maharana and others, 2024), which is not included.

The first two conversations of a file were tuned on, so only the others are scored.
"""

import json
import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.memory.installation import Pool
from benchmarks.memory.sets import read_text, share
from benchmarks.speed.cortex import Person
from cortex_core.words import numbers, terms

TUNED_ON = 2
ADVERSARIAL = 5  # These questions have no answer in the conversation.
RECALLED = 10
SAMPLE = 8  # Questions of each conversation, for answers.
LATEST_CHARS = 13_000  # About what the local model's 4,096 tokens leave room for.
PROMPT = "Answer the question about the conversation in a few words."


@dataclass(frozen=True)
class Conversation:
    pool: Pool
    turns: dict[str, str]  # From LoCoMo's id of each turn to Cortex's.
    transcript: str
    questions: list[Any]


async def recall(person: Person, file: Path, show: bool) -> list[str]:
    shares = []
    for conversation in await _load(person, file):
        for question in conversation.questions:
            named = re.findall(r"D\d+:\d+", " ".join(question["evidence"]))
            if evidence := {conversation.turns[it] for it in named if it in conversation.turns}:
                found = await conversation.pool.recall(question["question"], limit=RECALLED)
                shares.append(len(evidence & {item["id"] for item in found}) / len(evidence))
                if show and shares[-1] < 1:
                    print(f"{shares[-1]:.2f} {question['question']}")
    return [f"Evidence recall@{RECALLED}: {fmean(shares):.3f} ({len(shares)} questions)"]


async def answers(person: Person, file: Path, show: bool) -> list[str]:
    """An agent that recalls from the messages, beside one that is given the latest of them."""
    right = {"With recall": 0, "With the latest messages that fit": 0}
    asked = 0
    for conversation in await _load(person, file):
        latest = conversation.transcript[-LATEST_CHARS:].partition("\n")[2]
        canvases = [
            await _agent(person, PROMPT, conversation.pool.id),
            await _agent(person, f"{latest}\n\n{PROMPT}", None),
        ]
        sample = random.Random(0).sample(conversation.questions, SAMPLE)
        asked += len(sample)
        for way, canvas in zip(right, canvases, strict=True):
            for question in sample:
                given = (await person.run(canvas, input=question["question"]))["output"]
                right[way] += (good := is_right(given, str(question["answer"])))
                if show:
                    print(
                        way,
                        good,
                        question["question"],
                        question["answer"],
                        given,
                        sep=" | ",
                        flush=True,
                    )
    return [f"{way}: {share(count, asked)}" for way, count in right.items()]


def is_right(given: str, expected: str) -> bool:
    """It has the expected answer's figures, and at least half of its keywords."""
    wanted = terms(expected) or {expected.casefold()}
    found = terms(given) | set(given.casefold().replace(",", " ").replace(".", " ").split())
    return numbers(expected) <= numbers(given) and 2 * len(wanted & found) >= len(wanted)


async def _agent(person: Person, prompt: str, pool_id: str | None) -> str:
    config = {"prompt": prompt, "temperature": 0, "max_tokens": 32}
    nodes: list[dict[str, Any]] = [
        {"id": "in", "kind": "trigger"},
        {"id": "agent", "kind": "agent", "config": config},
        {"id": "out", "kind": "output"},
    ]
    edges = [
        {"kind": "message", "source": "in", "target": "agent"},
        {"kind": "message", "source": "agent", "target": "out"},
    ]
    if pool_id:
        nodes.append({"id": "pool", "kind": "memory", "config": {"pool_id": pool_id}})
        edges.append({"kind": "memory", "source": "agent", "target": "pool", "access": "read"})
    graph = {"format": 1, "nodes": nodes, "edges": edges}
    return str((await person.post("/canvases", name="Benchmark", graph=graph))["id"])


async def _load(person: Person, file: Path) -> list[Conversation]:
    """Words only: on a CPU, learning the facts of 2,000 turns would take most of a day."""
    loaded = []
    for sample in json.loads(read_text(file))[TUNED_ON:]:
        pool, sessions = await Pool.new(person), sample["conversation"]
        turns: dict[str, str] = {}
        lines = []
        for name in (name for name in sessions if re.fullmatch(r"session_\d+", name)):
            written = sessions[f"{name}_date_time"]
            at = datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
            said = sessions[name]
            messages = [
                {"role": "user", "name": it["speaker"], "content": it["text"], "at": at.isoformat()}
                for it in said
            ]
            ids = await pool.tell(messages, conversation_id=name, learn=False)
            turns |= dict(zip((it["dia_id"] for it in said), ids, strict=True))
            lines += [f"({at:%Y-%m-%d})", *(f"{it['speaker']}: {it['text']}" for it in said)]
        questions = [it for it in sample["qa"] if it["category"] != ADVERSARIAL]
        loaded.append(Conversation(pool, turns, "\n".join(lines), questions))
    return loaded
