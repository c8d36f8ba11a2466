"""Running one graph: which steps are skipped, and who performs the others."""

import asyncio
from datetime import UTC, datetime
from functools import partial
from typing import assert_never

from cortex_core.telemetry.traces import span
from cortex_engine.events import AgentSkipped, OutputReached
from cortex_engine.executions.arguments import arguments_for
from cortex_engine.executions.checkpoints import Checkpoint, Outcome
from cortex_engine.executions.inputs import MissingValue
from cortex_engine.graph.models import (
    AgentNode,
    ApprovalNode,
    BranchNode,
    CodeNode,
    LoopNode,
    MemoryNode,
    OutputNode,
    PipelineNode,
    RunnableNode,
    TextNode,
    ToolNode,
    TriggerNode,
)
from cortex_engine.graph.plan import FACTS, POOL_WRITTEN
from cortex_engine.worker.attempt.frame import Frame
from cortex_engine.worker.attempt.retries import TryAgain
from cortex_engine.worker.attempt.scheduler import run_steps
from cortex_engine.worker.calls.model_call import Postponed
from cortex_engine.worker.calls.tool_call import AwaitingDecision
from cortex_engine.worker.nodes.agent import run_agent
from cortex_engine.worker.nodes.approval import run_approval
from cortex_engine.worker.nodes.branch import run_branch
from cortex_engine.worker.nodes.pipeline import SubPipeline
from cortex_engine.worker.nodes.text_and_code import run_code, run_text
from cortex_engine.worker.nodes.tool import run_tool
from cortex_engine.worker.segments.message_steps import store_words
from cortex_engine.worker.trials.given_results import settle_as_earlier, settle_as_told


async def run_frame(frame: Frame) -> bool:
    """Do all that can be done, and say whether that was everything."""
    run, after = frame.run, frame.plan.after
    settled = {step for step in after if frame.prefix + step in run.done}
    return await run_steps(after, settled, partial(_perform, frame), run.decisions.news)


async def _perform(frame: Frame, step: str) -> bool:
    run, path = frame.run, frame.prefix + step
    if step.startswith(POOL_WRITTEN):
        return True
    node = frame.plan.nodes[step.removesuffix(FACTS)]
    assert not isinstance(node, MemoryNode)  # A pool is no step.
    if isinstance(node, AgentNode) and step.endswith(FACTS):
        with run.clock.working(path), span("node facts", {"cortex.path": path}):
            await store_words(frame, node)
        return True
    if settle_as_earlier(frame, node):
        return True
    while not _pass_over(frame, node):
        if path in run.postponed:
            return False
        frame.began.setdefault(node.id, datetime.now(UTC))
        with span(f"node {node.kind}", {"cortex.path": path}):
            try:
                return settle_as_told(frame, node) or await _run_node(frame, node)
            except Postponed as postponed:
                run.postponed[path] = postponed.until
                return False
            except AwaitingDecision:
                return False
            except TryAgain as again:
                await asyncio.sleep(again.seconds)
    return True


def _pass_over(frame: Frame, node: RunnableNode) -> bool:
    if passed_over := _why_not(frame, node):
        outcome, reason = passed_over
        skipped = AgentSkipped(**frame.at(node), reason=reason)
        frame.settle(node, skipped, outcome=outcome, text=reason)
    return passed_over is not None


def _why_not(frame: Frame, node: RunnableNode) -> tuple[Outcome, str] | None:
    inputs, incoming = frame.inputs(node), frame.plan.senders[node.id]
    senders = inputs.senders
    if stopped := next((sender for sender in senders if sender.outcome == "stopped"), None):
        return "stopped", stopped.text
    if node.kind != "trigger" and (failure := frame.barred_by(node)):
        return "skipped", f"“{failure.name}” failed."
    if not incoming:
        return None
    if not senders:
        for result in map(frame.result, incoming):
            if result.case:
                return "skipped", f"“{result.name}” took the case “{result.case}”."
            if result.outcome == "failed":
                return "skipped", f"“{result.name}” failed."
            if result.outcome == "completed":
                return "skipped", f"“{result.name}” did not fail."
        return "skipped", "Everything before it was skipped."
    if node.kind == "agent" or any(sender.passed_on.strip() for sender in senders):
        return None
    if node.kind in ("text", "code") and any(it.outcome == "completed" for it in senders):
        return None
    if isinstance(node, ToolNode):
        try:
            arguments_for(node.config, inputs, None)
        except MissingValue:
            return None  # It fails, and says what it lacks.
    return "skipped", "No text reached it."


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
                await run_branch(frame, node, frame.inputs(node).arrival)
        case ApprovalNode():
            return run_approval(frame, node)
        case TextNode():
            run_text(frame, node)
        case CodeNode():
            with run.clock.working(place["path"]):
                await run_code(frame, node)
        case ToolNode():
            with run.clock.working(place["path"]):
                await run_tool(frame, node)
        case PipelineNode() | LoopNode():
            return await SubPipeline(frame, node, frame.inputs(node).arrival, run_frame).run()
        case OutputNode():
            arrival = frame.inputs(node).arrival
            frame.settle(node, OutputReached(**place, output=arrival.text), **vars(arrival))
            if not frame.prefix and not run.done.keys() >= frame.plan.after.keys():
                run.journal.hurry()  # Otherwise the run's end is about to take the reply along.
        case _:
            assert_never(node)
    return True
