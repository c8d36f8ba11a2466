"""Running one graph: which steps are skipped, and who performs the others."""

from datetime import UTC, datetime
from functools import partial
from typing import assert_never

from cortex_core.telemetry.traces import span
from cortex_engine.events import AgentSkipped, OutputReached
from cortex_engine.executions.checkpoints import Checkpoint, Outcome
from cortex_engine.graph.models import (
    AgentNode,
    ApprovalNode,
    BranchNode,
    LoopNode,
    MemoryNode,
    OutputNode,
    PipelineNode,
    RunnableNode,
    ToolNode,
    TriggerNode,
)
from cortex_engine.graph.plan import FACTS, POOL_WRITTEN
from cortex_engine.worker.attempt.frame import Frame
from cortex_engine.worker.attempt.scheduler import run_steps
from cortex_engine.worker.calls.model_call import Postponed
from cortex_engine.worker.calls.tool_call import AwaitingDecision
from cortex_engine.worker.nodes.agent import run_agent
from cortex_engine.worker.nodes.approval import run_approval
from cortex_engine.worker.nodes.branch import run_branch
from cortex_engine.worker.nodes.pipeline import SubPipeline
from cortex_engine.worker.nodes.tool import filled_arguments, run_tool
from cortex_engine.worker.segments.message_steps import store_words


async def run_frame(frame: Frame) -> bool:
    """Do all that can be done, and say whether that was everything."""
    run, after = frame.run, frame.plan.after
    settled = {step for step in after if frame.prefix + step in run.done}
    return await run_steps(after, settled, partial(_perform, frame), run.decisions.news)


async def _perform(frame: Frame, step: str) -> bool:
    run, path = frame.run, frame.prefix + step
    if step.startswith(POOL_WRITTEN):
        return True
    if path in run.postponed:
        return False
    node = frame.plan.nodes[step.removesuffix(FACTS)]
    assert not isinstance(node, MemoryNode)  # A pool is no step.
    if isinstance(node, AgentNode) and step.endswith(FACTS):
        with run.clock.working(path), span("node facts", {"cortex.path": path}):
            await store_words(frame, node)
        return True
    if passed_over := _why_not(frame, node):
        outcome, reason = passed_over
        frame.settle(
            node, AgentSkipped(**frame.at(node), reason=reason), outcome=outcome, text=reason
        )
        return True
    frame.began.setdefault(node.id, datetime.now(UTC))
    with span(f"node {node.kind}", {"cortex.path": path}):
        try:
            return await _run_node(frame, node)
        except Postponed as postponed:
            run.postponed[path] = postponed.until
            return False
        except AwaitingDecision:
            return False


def _why_not(frame: Frame, node: RunnableNode) -> tuple[Outcome, str] | None:
    if not frame.plan.senders[node.id]:
        return None
    senders = frame.senders(node)
    if stopped := next((sender for sender in senders if sender.outcome == "stopped"), None):
        return "stopped", stopped.text
    if not senders:
        for result in map(frame.result, frame.plan.senders[node.id]):
            if result.case:
                return "skipped", f"“{result.name}” took the case “{result.case}”."
            if result.kind == "tool" and result.outcome == "failed":
                return "skipped", f"“{result.name}” failed."
        return "skipped", "Everything before it was skipped."
    if node.kind != "agent" and not any(sender.passed_on.strip() for sender in senders):
        quoted = filled_arguments(frame, node)[1] if isinstance(node, ToolNode) else []
        if all(result.outcome == "completed" for result in quoted):  # Otherwise it fails.
            return "skipped", "No text reached it."
    return None


async def _run_node(frame: Frame, node: RunnableNode) -> bool:
    run, place = frame.run, frame.at(node)
    match node:
        case TriggerNode():
            # The run's own follows from its row, so it needs no stored checkpoint.
            run.done[node.id] = Checkpoint(
                path=node.id, kind="trigger", name=node.label, text=frame.input
            )
        case AgentNode():
            with run.clock.working(place["path"]):
                await run_agent(frame, node)
        case BranchNode():
            with run.clock.working(place["path"]):
                await run_branch(frame, node, frame.arrival(node))
        case ApprovalNode():
            return run_approval(frame, node, frame.arrival(node))
        case ToolNode():
            with run.clock.working(place["path"]):
                await run_tool(frame, node)
        case PipelineNode() | LoopNode():
            return await SubPipeline(frame, node, frame.arrival(node), run_frame).run()
        case OutputNode():
            arrival = frame.arrival(node)
            frame.settle(node, OutputReached(**place, output=arrival.text), **vars(arrival))
        case _:
            assert_never(node)
    return True
