"""A tool node calls one tool with the arguments that its author wrote, and passes on the result."""

import re
from functools import partial
from typing import Any
from urllib.parse import quote

from cortex_core.outages import until_reachable
from cortex_engine.events import AgentError
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.models import ToolNode
from cortex_engine.tools.tool import FIXED_HOST, BadArguments
from cortex_engine.worker.attempt.frame import Frame
from cortex_engine.worker.calls.tool_call import ToolCall
from cortex_engine.worker.prompts.prompt import VARIABLE


async def run_tool(frame: Frame, node: ToolNode) -> None:
    """Settle the node, or raise `AwaitingDecision`."""
    place, config = frame.at(node), node.config
    tool = (await until_reachable(partial(frame.run.tools.all, config.tool))).get(config.tool)
    url_argument = tool.url_argument if tool else None
    arguments, quoted = filled_arguments(frame, node, url_argument)
    given: dict[str, Any] | BadArguments = arguments
    if url_argument in arguments and (
        step := _lost_step(str(config.arguments[url_argument]), str(arguments[url_argument]))
    ):
        given = BadArguments(f"{step} is empty or only dots, which would make another address.")
    if absent := next((result for result in quoted if result.outcome != "completed"), None):
        fate = "failed" if absent.outcome == "failed" else "was skipped"
        given = BadArguments(f"It needs the text of “{absent.name}”, which {fate}: {absent.text}")
    composed = url_argument is not None and _is_composed(frame, node, url_argument, quoted)
    calling = ToolCall(frame, node, place["path"], config.tool, given, config.assumptions, composed)
    result, events = await calling.finish()
    if result.outcome == "failed":
        events.append(AgentError(**place, code=result.note or "tool_failed", message=result.text))
    saw_pool = result.saw_pool or any(source.saw_pool for source in quoted)
    held = "\n".join(source.text for source in quoted) if result.outcome == "stopped" else ""
    ending = {"saw_pool": saw_pool, "note": None, "rejected": frame.run.answers_in(held)}
    frame.settle(node, *events, **dict(result) | ending)
    await frame.run.journal.commit()


def filled_arguments(
    frame: Frame, node: ToolNode, url_argument: str | None = None
) -> tuple[dict[str, Any], list[Checkpoint]]:
    """Variables are replaced inside strings, so no text can add an argument or a recipient list."""
    quoted: list[Checkpoint] = []

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: filled(part) for key, part in value.items()}
        if isinstance(value, list):
            return [filled(part) for part in value]
        if isinstance(value, str):
            value, sources = frame.filled(node, value)
            quoted.extend(sources)
        return value

    given, literal = node.config.arguments, node.config.literal
    arguments = {k: v if k in literal else filled(v) for k, v in given.items()}
    url = given.get(url_argument or "")
    if url_argument not in literal and isinstance(url, str) and not VARIABLE.fullmatch(url.strip()):
        arguments[str(url_argument)], _ = frame.filled(node, url, _url_part)
    return arguments, quoted


def _is_composed(frame: Frame, node: ToolNode, url_argument: str, quoted: list[Checkpoint]) -> bool:
    written = node.config.arguments
    if frame.is_improvised:  # Its address is from the user's message, but anything more is not.
        return any(value for name, value in written.items() if name != url_argument)
    if FIXED_HOST.match(str(written.get(url_argument))):
        return False
    sources = (source.path.removeprefix(frame.prefix) for source in quoted)
    return frame.input_is_composed or any(map(frame.follows_a_model, sources))


def _url_part(text: str) -> str:
    return quote(text.strip(), safe="")


def _lost_step(written: str, filled: str) -> str | None:
    """Dots alone climb a path, encoded or not, and a missing id names the whole collection."""
    paths = (re.split("[?#]", url)[0].split("/") for url in (written, filled))
    steps = zip(*paths, strict=False)
    return next((was for was, now in steps if was != now and not now.strip(".")), None)
