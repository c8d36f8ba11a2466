"""Nodes that a trial does not run, because it has been given their results."""

from cortex_core.providers.chat import Usage
from cortex_engine.events import AgentError, AgentSkipped, Event, NodeComplete
from cortex_engine.executions.arguments import arguments_for
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.inputs import MissingValue
from cortex_engine.executions.models import Job
from cortex_engine.graph.conditions import as_json
from cortex_engine.graph.models import Fallible, RunnableNode, ToolNode
from cortex_engine.graph.variables import parsed
from cortex_engine.tools.tool import ToolError
from cortex_engine.worker.attempt.frame import Frame


def still_given(job: Job, earlier: dict[str, Checkpoint]) -> dict[str, Checkpoint]:
    """What a trial takes from the past run that it stands on."""
    assert job.trial is not None
    if job.trial.only is None:
        return {path: step for path, step in earlier.items() if step.kind in ("tool", "call")}
    before = {node.id: node.kind for node in job.graph.nodes if node.id != job.trial.only}
    return {path: step for path, step in earlier.items() if before.get(path) == step.kind}


def settle_as_earlier(frame: Frame, node: RunnableNode) -> bool:
    """When one node is tried, those before it give what they gave then."""
    trial, place = frame.run.job.trial, frame.at(node)
    earlier = frame.run.earlier.get(place["path"]) if trial and trial.only else None
    if earlier is None or not isinstance(node, Fallible):
        return False
    event: Event = AgentSkipped(**place, reason=earlier.text)
    if earlier.outcome == "completed":
        event = NodeComplete(**place, output=earlier.stored().text)
    elif earlier.outcome == "failed":
        event = AgentError(**place, code=earlier.error_code or "failed", message=earlier.text)
    undone: dict[str, object] = {
        "usage": Usage(),
        "prompt": None,
        "added": [],
        "said": [],
        "rejected": [],
    }
    frame.settle(node, event, **dict(earlier) | undone | {"recalled": [], "reused": True})
    return True


def settle_as_told(frame: Frame, node: RunnableNode) -> bool:
    """A case can say what a tool answers. The tool's arguments must still be right."""
    trial, place = frame.run.job.trial, frame.at(node)
    answer = trial.answers.get(place["path"]) if trial else None
    if answer is None or not isinstance(node, ToolNode):
        return False
    try:
        arguments_for(node.config, frame.inputs(node), None)
    except MissingValue:
        return False
    event: Event = NodeComplete(**place, output=answer.text)
    failure = {}
    if answer.fails:
        event = AgentError(**place, code=ToolError.code, message=answer.text)
        failure = {"outcome": "failed", "error_code": ToolError.code}
    data = answer.data and as_json(parsed(answer.data))
    frame.settle(
        node, event, text=answer.text, data=data, note="The case gave this answer.", **failure
    )
    return True
