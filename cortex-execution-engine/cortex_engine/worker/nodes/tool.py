"""A tool node calls one tool with the arguments that its author wrote, and passes on the result."""

from functools import partial
from typing import Any

from cortex_core.errors import CortexError
from cortex_core.outages import until_reachable
from cortex_engine.events import AgentError
from cortex_engine.executions.arguments import arguments_for
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.models import ToolNode
from cortex_engine.tools.tool import FIXED_HOST
from cortex_engine.worker.attempt.frame import Frame
from cortex_engine.worker.calls.tool_call import ToolCall


async def run_tool(frame: Frame, node: ToolNode) -> None:
    """Settle the node, or raise `AwaitingDecision`."""
    place, config, inputs = frame.at(node), node.config, frame.inputs(node)
    tool = (await until_reachable(partial(frame.run.tools.all, config.tool))).get(config.tool)
    given: dict[str, Any] | CortexError
    try:
        given = arguments_for(config, inputs, tool)
    except CortexError as error:
        given = error
    url_argument, quoted = tool.url_argument if tool else None, inputs.quoted
    composed = url_argument is not None and _is_composed(frame, node, url_argument, quoted)
    calling = ToolCall(frame, node, place["path"], config.tool, given, config.assumptions, composed)
    result, events = await calling.finish()
    ending: dict[str, Any] = {"note": None}
    if result.outcome == "failed":
        ending["error_code"] = code = result.note or "tool_failed"
        events.append(AgentError(**place, code=code, message=result.text))
    if result.outcome == "stopped":
        ending["rejected"] = frame.run.answers_in("\n".join(source.text for source in quoted))
    ending["saw_pool"] = result.saw_pool or any(source.saw_pool for source in quoted)
    frame.settle(node, *events, **dict(result) | ending)
    await frame.run.journal.commit()


def _is_composed(frame: Frame, node: ToolNode, url_argument: str, quoted: list[Checkpoint]) -> bool:
    written = node.config.arguments
    if frame.is_improvised:  # Its address is from the user's message, but anything more is not.
        return any(value for name, value in written.items() if name != url_argument)
    if FIXED_HOST.match(str(written.get(url_argument))):
        return False
    sources = (source.path.removeprefix(frame.prefix) for source in quoted)
    return frame.input_is_composed or any(map(frame.follows_a_model, sources))
