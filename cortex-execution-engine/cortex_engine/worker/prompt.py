"""What an agent is told."""

import re
from collections.abc import Callable, Sequence

from cortex_core.gateway.chat import Message
from cortex_memory.models import Memory

VARIABLE = re.compile(r"\{\{([A-Za-z0-9_-]{1,64})\}\}")


def fill(template: str, lookup: Callable[[str], str | None]) -> str:
    """Replace known variables in one pass, so that braces in their values stay text."""

    def replacement(found: re.Match[str]) -> str:
        value = lookup(found[1])
        return found[0] if value is None else value

    return VARIABLE.sub(replacement, template)


def compose(
    prompt: str,
    memories: Sequence[Memory],
    messages: Sequence[tuple[str, str]],
    run_input: str,
    subject: str | None,
) -> tuple[Message, ...]:
    """`messages` pairs each earlier agent's name with its text.

    Facts go in the user's turn, where small models heed them better than in the system message.
    Every word costs time on the embedded model, so the framing is as short as it can be.
    """
    blocks = []
    if memories:
        blocks.append("\n".join(["Known facts:", *map(_line, memories)]))
    blocks += [f"{name} wrote:\n{text}" for name, text in messages]
    if run_input and (blocks or subject):
        blocks.append(f"Input{f' about {subject}' if subject else ''}:\n{run_input}")
    elif run_input:
        blocks.append(run_input)
    turn = Message("user", "\n\n".join(blocks) or "Begin.")
    return (Message("system", prompt), turn) if prompt.strip() else (turn,)


def _line(memory: Memory) -> str:
    mark = ", disputed" if memory.disputed else ""
    return f"- {memory.text} ({memory.created_at:%Y-%m-%d}{mark})"
