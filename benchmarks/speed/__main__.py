"""Run `scripts/benchmark`, which sets up what this needs."""

import argparse
import signal
import sys
from pathlib import Path

import uvloop

from benchmarks.speed.bench import open_bench
from benchmarks.speed.chart import chart
from benchmarks.speed.figures import Figure, table
from benchmarks.speed.servers import Failed
from benchmarks.speed.works import (
    demo,
    growth,
    imports,
    large_pools,
    pipelines,
    recall,
    starting,
    streaming,
    throughput,
    turns,
)
from cortex_core.errors import CortexError

WORKS = {
    work.__name__.rpartition(".")[2]: work.measure
    for work in (
        pipelines,
        throughput,
        starting,
        recall,
        turns,
        large_pools,
        imports,
        streaming,
        growth,
        demo,
    )
}


async def measure(names: list[str], figures: list[Figure]) -> None:
    """Each work gets a new Postgres, so that none pays for tidying up after another."""
    for name in names:
        print(f"Measuring {name}", file=sys.stderr)
        async with open_bench() as bench:
            figures += await WORKS[name](bench)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description="Measure Cortex's speed.")
    parser.add_argument("works", nargs="*", help=f"any of {', '.join(WORKS)}; all by default")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the results as SVG")
    arguments = parser.parse_args()
    if unknown := set(arguments.works) - WORKS.keys():
        parser.error(f"there is no work called {min(unknown)}; choose from {', '.join(WORKS)}")
    if arguments.chart and (arguments.chart.is_dir() or not arguments.chart.parent.is_dir()):
        parser.error(f"cannot write {arguments.chart}; name a file in a folder that exists")
    # Like Ctrl+C, so that the servers are stopped.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    figures: list[Figure] = []
    try:
        uvloop.run(measure(arguments.works or list(WORKS), figures))
    except (Failed, CortexError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        if figures:  # A work that fails does not cost the figures of those before it.
            print(table(figures))
    if arguments.chart:
        arguments.chart.write_text(chart(figures))
    if missed := sum(figure.is_missed for figure in figures):
        sys.exit(f"Targets missed: {missed}.")


if __name__ == "__main__":
    main()
