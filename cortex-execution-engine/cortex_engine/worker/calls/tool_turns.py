"""An agent with tools: the model calls them, turn by turn, until it answers or reaches its cap."""

from dataclasses import dataclass, field, replace
from typing import Any

from cortex_core.errors import CortexError
from cortex_core.providers.chat import ChatRequest, Function, FunctionCall, Message, Reply, Usage
from cortex_core.text import estimated_tokens
from cortex_engine.events import NodeNotice
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.models import AgentNode
from cortex_engine.tools.claims import claims_action
from cortex_engine.tools.tool import AnyTool, BadArguments, read_arguments
from cortex_engine.worker.attempt.frame import Frame, recipe_of
from cortex_engine.worker.calls.model_call import ask, ask_for_json
from cortex_engine.worker.calls.tool_call import ToolCall

MOST_CALLS_A_TURN = 10
PROMPT_SHARE = 0.65  # The rest is for the reply, and for text that is denser than estimated.
LEAST_RESULT_CHARS = 100
NO_ACTION = "Whatever the agent says, none of its tools sent, booked or changed anything."


@dataclass
class ToolUse:
    """A recovered run walks the turns again; those that had finished cost nothing."""

    frame: Frame
    agent: AgentNode
    recipe: str
    results: list[tuple[FunctionCall, Checkpoint]] = field(default_factory=list)
    _tools: dict[str, AnyTool] = field(default_factory=dict)
    _thoughts: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    @property
    def has_acted(self) -> bool:
        return any(
            result.outcome == "completed" and self._tools[call.name].effect != "read"
            for call, result in self.results
        )

    async def answer(self, request: ChatRequest) -> Reply:
        """May raise `AwaitingDecision`."""
        run, place, config = self.frame.run, self.frame.at(self.agent), self.agent.config
        self._tools = {name: await run.tools.get(name) for name in config.tools}
        room = await run.gateway.context_of(
            request
        )  # In characters, so about a quarter of the model's room.
        reply = await self._converse(request, room)
        if reply is None:
            message = f"It reached its cap of {config.max_steps} steps, and had to answer."
            run.journal.add(NodeNotice(**place, code="step_cap", message=message))
        if config.output_schema:  # Providers do not take a schema together with tools.
            reply = await ask_for_json(
                self.frame, place, self._flattened(request, room), config.output_schema
            )
        elif reply is None:
            reply = await ask(self.frame, place, self._flattened(request, room))
        if claims_action(reply.text) and not self.has_acted:
            run.journal.add(NodeNotice(**place, code="no_action", message=NO_ACTION))
        reasoning = "\n\n".join(filter(None, [*self._thoughts, reply.reasoning]))
        return replace(reply, usage=reply.usage + self.usage, reasoning=reasoning)

    async def _converse(self, request: ChatRequest, room: int) -> Reply | None:
        run, place = self.frame.run, self.frame.at(self.agent)
        functions = tuple(
            Function(tool.name, tool.description, tool.schema()) for tool in self._tools.values()
        )
        request = replace(request, functions=functions)
        for step in range(1, self.agent.config.max_steps + 1):
            path = f"{place['path']}:{step}"
            recipe = recipe_of(self.recipe, [result.text for _, result in self.results])
            if path not in run.done and (earlier := run.reusable(path, recipe)):
                run.record(earlier.model_copy(update={"usage": Usage(), "reused": True}))
            if path not in run.done:
                reply = await ask(self.frame, place, _within(request, room))
                if not reply.calls:
                    return reply
                calls = list(reply.calls[:MOST_CALLS_A_TURN])
                said = {"text": reply.text, "calls": calls, "usage": reply.usage}
                said |= {"carried": reply.carried or None, "reasoning": reply.reasoning}
                run.record(Checkpoint(path=path, kind="turn", recipe=recipe, **said))
            turn = run.done[path]
            self.usage += turn.usage
            self._thoughts.append(turn.reasoning)
            messages = [
                Message("assistant", turn.text, calls=tuple(turn.calls), carried=turn.carried)
            ]
            for number, call in enumerate(turn.calls, start=1):
                result = await self._result(f"{path}.{number}", call)
                self.results.append((call, result))
                messages.append(Message("tool", _fitted(result.text, room), call_id=call.id))
            request = replace(request, messages=(*request.messages, *messages))
        return None

    async def _result(self, path: str, call: FunctionCall) -> Checkpoint:
        run = self.frame.run
        if path not in run.done:
            given = self._arguments(call)
            calling = ToolCall(self.frame, self.agent, path, call.name, given, is_composed=True)
            checkpoint, events = await calling.finish()
            run.record(checkpoint, *events)
        return run.done[path]

    def _arguments(self, call: FunctionCall) -> dict[str, Any] | CortexError:
        if call.name not in self._tools:
            return BadArguments(f"This agent may only call {', '.join(self._tools)}.")
        if (arguments := read_arguments(call.arguments)) is None:
            return BadArguments("The arguments must be one JSON object.")
        return arguments

    def _flattened(self, request: ChatRequest, room: int) -> ChatRequest:
        """The results as plain text, for a last request that offers no tools."""
        share = 2 * room // max(len(self.results), 2)
        told = [f"{call.name} gave:\n{_fitted(done.text, share)}" for call, done in self.results]
        *earlier, last = request.messages
        text = "\n\n".join([last.text, *told, "Answer now, without tools."])
        return replace(request, messages=(*earlier, replace(last, text=text)))


def _within(request: ChatRequest, context: int) -> ChatRequest:
    """The results share what the task leaves of the context, so that the task is never dropped."""
    results = [message for message in request.messages if message.call_id]
    excess = estimated_tokens(request.text) - int(PROMPT_SHARE * context)
    if excess <= 0 or not results:
        return request
    taken = max(sum(estimated_tokens(result.text) for result in results), 1)
    kept = max(1 - excess / taken, 0)

    def shortened(message: Message) -> Message:
        room = max(int(kept * len(message.text)), LEAST_RESULT_CHARS)
        return replace(message, text=_fitted(message.text, room)) if message.call_id else message

    return replace(request, messages=tuple(map(shortened, request.messages)))


def _fitted(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]}\n[The rest is left out.]"
