"""Measures memory through a throwaway Cortex, on the model that the environment names."""

import argparse
import asyncio
import sys
from pathlib import Path

from benchmarks.memory import conflicts, documents, facts, locomo
from benchmarks.memory.installation import installation
from benchmarks.memory.sets import DATA
from benchmarks.speed.servers import Failed
from cortex_core.errors import CortexError
from cortex_core.settings import load_settings

MEASURES = {
    "facts": (facts.measure, DATA / "held-out-everyday.jsonl"),
    "cases": (facts.measure, DATA / "known-failures.jsonl"),
    "support": (facts.measure, DATA / "held-out-support.jsonl"),
    "pairs": (conflicts.pairs, DATA / "unseen-pairs.jsonl"),
    "changes": (conflicts.changes, DATA / "held-out-changes.jsonl"),
    "alarms": (conflicts.alarms, DATA / "pool.txt"),
    "documents": (documents.measure, DATA / "held-out-documents.jsonl"),
    "recall": (locomo.recall, None),
    "answers": (locomo.answers, None),
}


async def _run(names: list[str], file: Path | None, show: bool) -> None:
    async with installation(load_settings()) as person:
        for name in names:
            measure, usual = MEASURES[name]
            if (data := file or usual) is None:
                raise Failed(f"`{name}` needs --file with LoCoMo's conversations.")
            figures = await measure(person, data, show)
            print(f"{name}, on {data.name}", *figures, sep="\n  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.memory", description=__doc__)
    parser.add_argument("measures", nargs="+", choices=list(MEASURES))
    parser.add_argument("--file", type=Path, help="other data, in the same format")
    parser.add_argument("--show", action="store_true", help="list what was stored or went wrong")
    options = parser.parse_args()
    try:
        asyncio.run(_run(options.measures, options.file, options.show))
    except (CortexError, Failed) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
