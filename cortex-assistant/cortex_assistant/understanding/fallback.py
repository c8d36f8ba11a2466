"""A few unmistakable English commands, for when no model answers. Anything else is refused."""

import re
from contextlib import suppress
from datetime import datetime

from cortex_assistant.plan import Reading, Specialist
from cortex_assistant.times.when import read_when
from cortex_assistant.understanding.quotes import Said
from cortex_core.days import NoSuchTime

COMMANDS: list[tuple[Specialist, str, str]] = [
    ("briefing", "list", r"what(?:['’]s| is) on my plate(?: today)?|(?:daily |morning )?briefing"),
    ("task", "list", r"(?:list|show) my (?:open )?tasks"),
    ("task", "add", r"(?:add a task|remind me) to (?P<title>.+?)(?: by (?P<when>.+))?"),
    ("memory", "keep", r"remember that (?P<fact>.+)"),
]
# Where a second request could begin.
JOINT = re.compile(r"[,;:]|[.!?] |\b(?:and|then)\b", re.I)


def command_in(said: Said, now: datetime) -> Reading | None:
    for specialist, action, pattern in COMMANDS:
        found = re.fullmatch(rf"(?:please )?(?:{pattern})[.!?]?", said.own, re.I)
        if found and not said.quotes and not JOINT.search(said.own):
            values = {name: value for name, value in found.groupdict().items() if value}
            if _is_plain(values, now):
                return Reading(specialist=specialist, action=action, text=said.own, values=values)
    return None


def _is_plain(values: dict[str, str], now: datetime) -> bool:
    """A title with a time in it may be a deadline, or may not."""
    with suppress(NoSuchTime):
        deadline_is_read = "when" not in values or read_when(values["when"], now).is_whole
        return deadline_is_read and read_when(values.get("title", ""), now).is_empty
    return False
