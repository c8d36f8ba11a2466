"""Store two facts that disagree, keep the newer, and run a canvas that then knows it."""

import json
from pathlib import Path

from cortex_sdk import Cortex

with Cortex() as cortex:
    exported = json.loads(Path(__file__).with_name("support.json").read_text(encoding="utf-8"))
    canvas = cortex.create_canvas(**exported)

    cortex.add_memory(canvas.id, "Kenji wants paper invoices.", subject="kenji")
    added = cortex.add_memory(canvas.id, "Kenji does not want paper invoices.", subject="kenji")
    for conflict in added.conflicts:
        print(f"“{conflict.b.text}” contradicts “{conflict.a.text}”")
        cortex.resolve_conflict(conflict.id, "keep_b")

    print(cortex.run(canvas.id, "How will I get my invoice?", subject="kenji").output)
