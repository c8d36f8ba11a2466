"""The speed benchmark's own parts. No peer is installed here, and nothing is timed."""

import subprocess
from xml.etree import ElementTree

import psutil
import pytest

from benchmarks.speed.bench import open_bench
from benchmarks.speed.chart import chart
from benchmarks.speed.cortex import cortex_serving, person_at
from benchmarks.speed.facts import COUNT, PARAPHRASES, STATEMENTS, made_up
from benchmarks.speed.figures import Figure, table
from benchmarks.speed.model import Pace
from benchmarks.speed.servers import MB, Failed, Server
from benchmarks.speed.works.streaming import AGENTS, Watch
from cortex_core.words import terms

FIGURES = [
    Figure("Chain <20>", 70, "ms", "LangGraph", 100, at_most=0.6),
    Figure("Runs", 120, "runs/s", "Langflow", 10, at_least=10),
    Figure("Lost", 0, "", at_most=0),
    Figure("Demo", 41.26, "s"),
]


def test_the_table_says_which_targets_are_missed():
    assert table(FIGURES).splitlines()[2:] == [
        "| Chain <20> | 70 ms | LangGraph: 100 ms | 0.70× | at most 0.6×: **missed** |",
        "| Runs | 120 runs/s | Langflow: 10 runs/s | 12.00× | at least 10×: met |",
        "| Lost | 0 |  |  | at most 0: met |",
        "| Demo | 41.3 s |  |  |  |",
    ]


def test_the_chart_draws_each_peers_pair_to_scale():
    bars = [it for it in ElementTree.fromstring(chart(FIGURES)) if it.get("x") and it.get("width")]

    assert [int(bar.get("width")) for bar in bars] == [294, 420, 420, 35]


def test_the_queries_for_vector_recall_share_no_keyword_with_the_facts():
    stated = terms(" ".join(made_up(STATEMENTS, COUNT // 100)))

    assert not stated & terms(" ".join(PARAPHRASES))


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux reports each mapping.")
def test_libraries_count_in_full_though_other_programs_use_them():
    with psutil.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"started\n")
        process.stdout.readline()

        assert Server("", process, 0).megabytes() >= 0.9 * process.memory_info().rss / MB


async def test_it_counts_missing_tokens_and_refuses_a_failed_run(monkeypatch):
    monkeypatch.setenv("CORTEX_EMBEDDING_MODEL", "the-callers-own")
    async with (
        open_bench() as bench,
        cortex_serving(bench, await bench.new_database()) as server,
        person_at(server) as person,
    ):
        whole, short = Watch(), Watch()
        await whole.run(person, await person.draw([[Pace(it.tokens) for it in AGENTS]]))
        await short.run(person, await person.draw([[Pace(it.tokens - 1) for it in AGENTS]]))
        with pytest.raises(Failed, match="A run ended with"):
            await person.run(await person.draw([[Pace(1, "never")]]))

    assert bench.settings.embedding_model != "the-callers-own"
    assert (whole.lost, short.lost) == (0, len(AGENTS))
