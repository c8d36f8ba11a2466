"""A run as someone in a conversation sees it: only its answer, as that is written."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from uuid import UUID

from cortex_engine.events import (
    AgentActivated,
    AgentSkipped,
    AgentThinking,
    ExecutionEvent,
    ToolCalled,
)
from cortex_engine.executions.feed import Feed
from cortex_engine.graph.models import AgentNode, Graph, MessageEdge, is_error_edge


@dataclass(frozen=True)
class Piece:
    text: str
    restarts: bool = False  # A worker died, and the text so far is void.


async def follow_reply(
    feed: Feed, execution_id: UUID, graph: Graph, may_retract: bool
) -> AsyncGenerator[Piece | ExecutionEvent, None]:
    """The text of the agent that feeds the output, among the run's other events.

    The last event has the whole output, which may hold more. Without `may_retract`, an agent with
    tools is not streamed, since what it says before a call is no part of its answer.
    """
    feeders = _feeders(graph)
    streams = {
        node.id
        for node in graph.nodes
        if isinstance(node, AgentNode)
        and not node.config.output_schema
        and (may_retract or not node.config.tools)
    }
    held: dict[str, str] = {}  # Until those that come before it in the output have been skipped.
    async with aclosing(feed.follow(execution_id, 0)) as events:
        async for event in events:
            match event:
                case AgentSkipped(path=path) if path in feeders:
                    feeders.remove(path)
                case AgentThinking(path=path, text=text) if path in feeders:
                    held[path] = held.get(path, "") + text
                case AgentActivated(path=path) | ToolCalled(path=path) if path in feeders:
                    held.pop(path, None)
                    if path == feeders[0]:
                        yield Piece("", restarts=True)
                case AgentThinking():
                    pass
                case _:
                    yield event
            if feeders and feeders[0] in streams and (text := held.pop(feeders[0], "")):
                yield Piece(text)


def _feeders(graph: Graph) -> list[str]:
    """The nodes whose text makes the output, in its order."""
    nodes = {node.id: node for node in graph.nodes}
    messages = (edge for edge in graph.edges if isinstance(edge, MessageEdge))
    edges = [edge for edge in messages if not is_error_edge(edge, nodes[edge.source])]
    outputs = (node.id for node in graph.nodes if node.kind == "output")
    return list(dict.fromkeys(it.source for end in outputs for it in edges if it.target == end))
