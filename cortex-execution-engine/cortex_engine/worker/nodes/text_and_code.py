"""The two nodes that work something out with no model."""

from cortex_core.errors import CortexError, InvalidRequest
from cortex_engine.events import NodeComplete
from cortex_engine.executions.inputs import Inputs
from cortex_engine.graph import sandbox
from cortex_engine.graph.models import MAX_INPUT_CHARS, CodeNode, TextNode
from cortex_engine.graph.variables import Value, fill_text_or_json, parsed
from cortex_engine.worker.attempt.frame import Frame


def run_text(frame: Frame, node: TextNode) -> None:
    inputs = frame.inputs(node)
    try:
        text = fill_text_or_json(node.config.text, inputs.lookup)
        if len(text) > MAX_INPUT_CHARS:
            raise InvalidRequest(f"The text is longer than {MAX_INPUT_CHARS:,} characters.")
    except CortexError as error:
        frame.fail(node, error)
    else:
        _pass_on(frame, inputs, text)


async def run_code(frame: Frame, node: CodeNode) -> None:
    inputs = frame.inputs(node)
    try:
        data = await sandbox.run_code(
            node.config.code, inputs.values(), await frame.run.time_zone()
        )
    except sandbox.CodeFailed as error:
        frame.fail(node, error, line=error.line)
    else:
        _pass_on(frame, inputs, Value.of(parsed(data)).text, data)


def _pass_on(frame: Frame, inputs: Inputs, text: str, data: str | None = None) -> None:
    frame.settle(
        inputs.node,
        NodeComplete(**frame.at(inputs.node), output=text),
        text=text,
        data=data,
        saw_pool=frame.input_saw_pool or any(source.saw_pool for source in inputs.quoted),
        cited=list(dict.fromkeys(it for source in inputs.quoted for it in source.cited)),
    )
