"""Run `scripts/benchmark`, which sets up what this needs."""

import argparse
import sys
from pathlib import Path

import uvloop

from benchmarks.speed.bench import open_bench
from benchmarks.speed.chart import chart
from benchmarks.speed.figures import Figure, table
from benchmarks.speed.servers import Failed
from benchmarks.speed.works import demo, growth, pipelines, recall, starting, streaming, throughput
from cortex_core.errors import CortexError

WORKS = {
    work.__name__.rpartition(".")[2]: work.measure
    for work in (pipelines, throughput, starting, recall, streaming, growth, demo)
}


async def measure(names: list[str]) -> list[Figure]:
    """Each work gets a new Postgres, so that none pays for tidying up after another."""
    figures = []
    for name in names:
        print(f"Measuring {name}", file=sys.stderr)
        async with open_bench() as bench:
            figures += await WORKS[name](bench)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description="Measure Cortex's speed.")
    parser.add_argument("works", nargs="*", help=f"any of {', '.join(WORKS)}; all by default")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the results as SVG")
    arguments = parser.parse_args()
    if unknown := set(arguments.works) - WORKS.keys():
        parser.error(f"there is no work called {min(unknown)}; choose from {', '.join(WORKS)}")
    try:
        figures = uvloop.run(measure(arguments.works or list(WORKS)))
    except (Failed, CortexError) as error:
        sys.exit(str(error))
    print(table(figures))
    if arguments.chart:
        arguments.chart.write_text(chart(figures))


if __name__ == "__main__":
    main()
