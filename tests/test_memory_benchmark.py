"""The memory benchmark's counting, through a real Cortex on the scripted model."""

import json

import pytest

from benchmarks.memory import conflicts, documents, facts, locomo
from benchmarks.memory.sets import DATA, read_lines
from benchmarks.speed.cortex import person_at
from cortex_core.errors import SetupError

MONDAY = "The review is on Monday."
RELATIONS = {"Tuesday": "contradiction", "Friday": "update", "too": "same"}


@pytest.fixture
async def person(server):
    async with person_at(server) as person:
        yield person


def written(tmp_path, lines):
    file = tmp_path / "set.jsonl"
    file.write_text("\n".join(map(json.dumps, lines)))
    return file


async def test_each_pairs_outcome_is_counted_against_its_label(person, model, tmp_path):
    model.memory.relation = lambda a, b: RELATIONS.get(b.split()[-1].rstrip("."), "compatible")
    pairs = [
        {"a": MONDAY, "b": b, "label": label, "kind": "update" if "now" in b else ""}
        for b, label in [
            ("The review is on Tuesday.", "contradiction"),
            ("The review is now on Friday.", "contradiction"),
            ("The review is on Saturday.", "contradiction"),
            ("Anouk keeps bees until Tuesday.", "contradiction"),  # Below the gate.
            ("The review is written up on Tuesday.", "compatible"),
            ("The review is prepared on Monday too.", "compatible"),
        ]
    ]

    assert await conflicts.pairs(person, written(tmp_path, pairs), show=False) == [
        "Precision: 0.667 (2/3)",
        "Recall: 0.500 (2/4)",
        "Updates that replaced the old fact: 1.000 (1/1)",
        "Compatible facts replaced: 0.000 (0/2)",
        "Wrongly merged: 1",
    ]


async def test_lost_and_outdated_facts_are_told_apart(person, model, tmp_path):
    model.memory.relation = lambda a, b: "contradiction" if "Tuesday" in b else "compatible"
    entries = {MONDAY: True, "The review is short.": False, "The review is on Tuesday.": False}
    file = written(tmp_path, [{"text": text, "outdated": old} for text, old in entries.items()])

    replaced, lost, _ = await conflicts.changes(person, file, show=False)

    assert (replaced[-5:], lost[-5:]) == ("(1/1)", "(1/2)")


async def test_a_fact_that_no_label_allows_is_wrong(person, model, tmp_path):
    case = {"kind": "plain", "subject": "noor", "at": "2026-03-13T18:00", "time_zone": "UTC"}
    case["facts"] = [{"text": "Noor keeps bees.", "has": [["bees"]]}]
    said = ["I keep bees.", "I keep bees. Nice weather today.", "Hello!"]
    file = written(tmp_path, [case | {"messages": [{"role": "user", "content": s}]} for s in said])

    kept, wrong, *_ = await facts.measure(person, file, show=False)

    assert (kept[-5:], wrong[-5:]) == ("(2/3)", "(1/3)")


async def test_recall_is_scored_on_conversations_that_were_not_tuned_on(person, tmp_path):
    turns = ["I keep bees on the roof.", "My canoe is green."]
    sample = {
        "conversation": {
            "session_1_date_time": "1:56 pm on 8 May, 2023",
            "session_1": [
                {"speaker": "Ada", "dia_id": f"D1:{n}", "text": text}
                for n, text in enumerate(turns)
            ],
        },
        "qa": [
            {"question": "Where are the bees?", "evidence": ["D1:0"], "category": 1},
            {"question": "Lattice chromodynamics?", "evidence": ["D1:1"], "category": 1},
            {"question": "Who sang?", "evidence": ["D1:1"], "category": locomo.ADVERSARIAL},
        ],
    }
    file = written(tmp_path, [[sample] * 3])

    assert await locomo.recall(person, file, show=False) == [
        "Evidence recall@10: 0.500 (2 questions)"
    ]


async def test_a_question_counts_only_under_its_own_heading(person, tmp_path, monkeypatch):
    (tmp_path / "farm.md").write_text("# Bees\n\nBees make honey.\n\n# Tax\n\nIt is due in May.")
    monkeypatch.setenv("DOCUMENTS", str(tmp_path))
    asked = {"file": "farm.md", "question": "Where does honey come from?"}
    file = written(tmp_path, [asked | {"headings": [it]} for it in ("Bees", "Tax")])

    answered, _ = await documents.measure(person, file, show=False)

    assert answered.endswith("(1/2)")


def test_the_held_out_sets_share_nothing_with_the_development_sets():
    pairs = set(read_lines(DATA / "development-pairs.jsonl", conflicts.Pair))
    said = [
        {str(case.messages) for case in read_lines(DATA / f"{name}-everyday.jsonl", facts.Case)}
        for name in ("development", "held-out")
    ]

    assert pairs.isdisjoint(read_lines(DATA / "unseen-pairs.jsonl", conflicts.Pair))
    assert said[0].isdisjoint(said[1])
    assert len(said[1]) >= 150


def test_a_bad_line_is_named(tmp_path):
    file = tmp_path / "pairs.jsonl"
    file.write_text('\n{"a": "x", "b": "y", "label": "clash"}\n')

    with pytest.raises(SetupError, match="line 2 label"):
        read_lines(file, conflicts.Pair)
