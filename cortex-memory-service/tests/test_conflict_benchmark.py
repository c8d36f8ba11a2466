"""The benchmark's counting, with the scripted model server as judge behind the real gateway."""

import json

import pytest

from benchmarks.conflicts import DATA, Pair, false_alarms, read_facts, read_pairs, score_pairs
from benchmarks.scratch import gateway_for
from cortex_core.errors import SetupError
from cortex_core.gateway.chat import ignore
from cortex_core.settings import Settings
from cortex_memory.service import open_memory

MONDAY = "The review is on Monday."
RELATIONS = {"Tuesday": "contradiction", "Friday": "update", "too": "same"}


def by_weekday(request):
    verdicts = [
        {
            "pair": pair["pair"],
            "reason": "So says the script.",
            "relation": RELATIONS.get(pair["b"].split()[-1].rstrip("."), "compatible"),
        }
        for pair in json.loads(request.user)
    ]
    return json.dumps({"verdicts": verdicts})


@pytest.fixture
async def judged(memory_database, sql, model, tmp_path):
    model.script({"You compare pairs": by_weekday})
    settings = Settings(
        home=tmp_path, llm_base_url=model.base_url, memory_model="scripted-small", _env_file=None
    )
    async with (
        gateway_for(memory_database, settings) as gateway,
        open_memory(memory_database, settings, gateway, ignore) as memory,
    ):
        yield memory


async def test_each_outcome_is_counted_against_its_label(judged):
    pairs = [
        Pair(a=MONDAY, b=b, label=label)
        for b, label in [
            ("The review is on Tuesday.", "contradiction"),
            ("The review is now on Friday.", "contradiction"),
            ("The review is on Saturday.", "contradiction"),
            ("Anouk keeps bees until Tuesday.", "contradiction"),  # Below the gate.
            ("The review is written up on Tuesday.", "compatible"),
            ("The review is prepared on Monday too.", "compatible"),
        ]
    ]

    score = await score_pairs(judged, pairs)

    assert str(score) == "precision 0.667 (2/3), recall 0.500 (2/4), wrongly merged 1"


async def test_a_pools_alarms_are_counted_once_for_each_write(judged):
    facts = [MONDAY, "The review is short.", "The review is written up on Tuesday."]

    assert await false_alarms(judged, facts) == facts[2:]


def test_the_test_sets_share_no_pair_with_the_development_set():
    development = set(read_pairs(DATA / "development-pairs.jsonl"))

    assert development.isdisjoint(read_pairs(DATA / "conflict-pairs.jsonl"))
    assert development.isdisjoint(read_pairs(DATA / "held-out-pairs.jsonl"))
    assert len(set(read_facts(DATA / "pool.txt"))) == 500


def test_a_bad_line_is_named(tmp_path):
    file = tmp_path / "pairs.jsonl"
    file.write_text('\n{"a": "x", "b": "y", "label": "clash"}\n')

    with pytest.raises(SetupError, match="line 2 label"):
        read_pairs(file)
