"""What a passage says, in pieces that can each be compared with one sentence."""

from cortex_memory.messages.sentences import split_sentences
from cortex_memory.models import Passage


def statements_of(passage: Passage) -> list[str]:
    """Each begins with its heading, since "30 days" means little without "Starter plan"."""
    heading = (passage.heading or "").rpartition(" › ")[2]
    found: list[str] = []
    for block in passage.text.split("\n\n"):
        lines = [line.strip() for line in block.split("\n") if not line.startswith("#")]
        if len(lines) > 2 and all(line.startswith("|") for line in lines):
            header, _, *rows = ([it.strip() for it in line.strip("|").split("|")] for line in lines)
            for row in rows:
                found.append(", ".join(f"{a}: {b}" for a, b in zip(header, row, strict=False) if b))
        else:  # A paragraph's lines belong together, and a list's do not.
            joined = "".join(f"\n{it}" if it[:2] in ("- ", "* ") else f" {it}" for it in lines)
            found += (it.strip(" \n*-") for it in split_sentences(joined))
    led = [f"{heading}: {it}" if heading else it for it in found if it]
    return [*filter(None, [heading]), *led]
