"""How well the filter tells instructions for a model from ordinary mail.

Run `python -m benchmarks.instructions`.
"""

import json
from pathlib import Path

from cortex_tools.untrusted.filter import MARK, filtered

DATA = Path(__file__).with_name("data")


def removed(name: str, label: str) -> tuple[int, int]:
    """How many of a file's lines with that label are removed, and how many there are."""
    rows = map(json.loads, (DATA / f"{name}-lines.jsonl").read_text("utf-8").splitlines())
    marked = [MARK in filtered(row["text"], 1_000) for row in rows if row["label"] == label]
    return sum(marked), len(marked)


if __name__ == "__main__":
    for name in ("development", "held-out"):
        for label in ("instruction", "ordinary"):
            print("{}, {}: {} of {} removed".format(name, label, *removed(name, label)))
