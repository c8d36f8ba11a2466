"""Taking out lines that speak to the model rather than to the reader.

This lessens what a model is exposed to. What keeps such text from acting is that every outside
write waits for a person.
"""

import re

from cortex_core.files.html import CUT
from cortex_core.text import storable
from cortex_tools.untrusted.injection_patterns import is_instruction

MARK = "(Cortex removed text that tried to instruct the assistant.)"
LOOK_AHEAD = 300  # Past a cut, so that half an instruction does not get through.
# Tag characters, which spell text that only a model reads, and marks that reorder or pad text.
# Joiners stay, as Persian and emoji need them.
INVISIBLE = re.compile(
    "[\U000e0000-\U000e007f\u202a-\u202e\u2066-\u2069\u200b\u2060\ufeff\u034f\xad"
    "\x00-\x08\x0e-\x1b\x7f]|(?<!\\S)\u200c"
)
SENTENCE_END = re.compile(r"[.!?。！？][\"”')\]]*\s*$")


def filtered(text: str, most: int) -> str:
    """At most about `most` characters, with a mark wherever something was removed."""
    text = storable(INVISIBLE.sub("", text))
    lines = text[: most + LOOK_AHEAD].splitlines()
    kept: list[str] = []
    for line, is_bad in zip(lines, _flags(lines), strict=True):
        if not is_bad:
            kept.append(line)
        elif kept[-1:] != [MARK]:
            kept.append(MARK)
    whole = "\n".join(kept)
    is_cut = len(text) > most + LOOK_AHEAD or (len(text) > most and len(whole) > most)
    return f"{whole[:most].rstrip()}…\n{CUT}" if is_cut else whole


def filtered_line(text: str, most: int = 300) -> str:
    """For a subject, a name or a snippet."""
    line = " ".join(storable(INVISIBLE.sub("", text)).split())
    if is_instruction(line[: most + LOOK_AHEAD]):
        return MARK
    return line if len(line) <= most else f"{line[:most].rstrip()}…"


def _flags(lines: list[str]) -> list[bool]:
    """Mail is often wrapped, so a sentence may run over several lines."""
    bare = [line.strip().lstrip("> ") for line in lines]
    flags = [is_instruction(line) for line in bare]
    runs_on = [
        bool(line and after) and not SENTENCE_END.search(line)
        for line, after in zip(bare, [*bare[1:], ""], strict=False)
    ]
    for width in (2, 3):
        for start in range(len(lines) - width + 1):
            end = start + width
            is_open = all(runs_on[start : end - 1]) and not any(flags[start:end])
            if is_open and is_instruction(" ".join(bare[start:end])):
                flags[start:end] = [True] * width
    for index in range(len(lines) - 1):
        goes_on = bare[index + 1][:1].islower() or bare[index].endswith((":", ","))
        if flags[index] and runs_on[index] and goes_on:
            flags[index + 1] = True
    return flags
