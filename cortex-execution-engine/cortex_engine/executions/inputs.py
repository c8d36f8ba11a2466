"""What one node receives. A run and the editor's preview both work it out here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID

from cortex_core.errors import InvalidRequest
from cortex_core.text import listed
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.conditions import ABSENT, Untestable, as_json, field_of, read_json
from cortex_engine.graph.models import RunnableNode
from cortex_engine.graph.plan import Plan
from cortex_engine.graph.variable_problems import ERROR_FIELDS
from cortex_engine.graph.variables import Value, parsed

# When one of these fails, its edges are not taken. After any other, the next go on without text.
NEEDED = ("branch", "tool", "text", "code", "approval")
NOT_YET = "It has not run yet."  # Why a node counts as skipped in a preview.


class MissingValue(InvalidRequest):
    code = "invalid_arguments"


@dataclass(frozen=True)
class Arrival:
    """The text that reached a node."""

    text: str
    data: str | None  # Set, like `author`, when one node gave all of it.
    author: str | None
    saw_pool: bool
    cited: list[UUID]


@dataclass
class Inputs:
    plan: Plan
    node: RunnableNode
    result: Callable[[str], Checkpoint]  # Of a step before it.
    graphs_input: str
    subject: str | None
    quoted: list[Checkpoint] = field(default_factory=list)  # Those that `lookup` has drawn on.

    @cached_property
    def hiders(self) -> list[Checkpoint]:
        return [self.result(hider) for hider in self.plan.hiders.get(self.node.id, ())]

    @property
    def input(self) -> str:
        """After a node that hides the input, that node's text takes its place."""
        if not self.hiders:
            return self.graphs_input
        return "\n\n".join(filter(None, (hider.passed_on for hider in self.hiders)))

    @cached_property
    def senders(self) -> list[Checkpoint]:
        """The results on those of its incoming edges that were taken."""
        taken = (self._on_edge(sender) for sender in self.plan.senders[self.node.id])
        return [result for result in taken if result]

    @property
    def messages(self) -> list[Checkpoint]:
        """For an agent. It gets the input anyway, so a node that passes that on adds nothing."""
        return [
            sender
            for sender in self.senders
            if sender.passed_on
            and sender not in self.hiders
            and (sender.kind == "agent" or sender.text != self.input)
        ]

    @property
    def arrival(self) -> Arrival:
        senders = [sender for sender in self.senders if sender.passed_on.strip()]
        only = senders[0] if len(senders) == 1 else None
        return Arrival(
            text="\n\n".join(sender.text for sender in senders),
            data=only.data if only else None,
            author=(only.author or only.name) if only else None,
            saw_pool=any(sender.saw_pool for sender in senders),
            cited=[passage_id for sender in senders for passage_id in sender.cited],
        )

    @cached_property
    def earlier(self) -> list[str]:
        """The ids of the nodes before it."""
        ancestors = self.plan.ancestors(self.node.id)
        return [node_id for node_id in self.plan.nodes if node_id in ancestors]

    def lookup(self, name: str, path: str | None) -> Value | None:
        """A variable's value. Raises `MissingValue` for a field that is not there."""
        if name == "subject" and path is None:
            return Value(self.subject or "")
        if name == "input" or self._is_withheld(name):
            self.quoted += self.hiders
            return _field(self.input, name, path) if path else Value(self.input)
        if name not in self.plan.nodes or name not in self.earlier:
            return None
        result = self._seen(name, asks_why=path in ERROR_FIELDS)
        # One fallback can serve several nodes, of which only one has failed.
        asks_cause = path in ERROR_FIELDS and name in self.plan.error_edges
        if asks_cause and result.outcome == "skipped":
            return Value.of(None)
        self.quoted.append(result)
        if path is None:
            is_typed = result.kind == "code" and result.outcome == "completed"
            return Value(result.passed_on, parsed(result.data or "") if is_typed else ABSENT)
        if result.outcome != "completed":
            raise needed(result, f"{{{{{name}.{path}}}}} from")
        if result.left_out:
            return Value(f"({name}.{path})")
        try:
            return _field(result.data or result.text, name, path)
        except MissingValue:
            if asks_cause and (path == "error" or self.node.id in self.plan.error_edges[name]):
                return Value.of(None)
            raise

    def values(self) -> dict[str, Any]:
        """For code. A node that did not complete has None, or its error if it has an error edge."""
        given = parsed(self.input)
        values = {"input": given, "subject": self.subject}
        for name in self.earlier:
            if not self._is_withheld(name) and self._is_before_hiding(name):
                continue
            result = self._seen(name, asks_why=True)
            self.quoted.append(result)
            value = parsed(result.data or result.text) if result.outcome == "completed" else None
            values[name] = given if self._is_withheld(name) else value
        return values

    def _is_before_hiding(self, name: str) -> bool:
        """Its text may hold the input, so it takes an edge or a variable to get it."""
        plan = self.plan
        is_safe = name in plan.hiders or name in plan.hiding
        return bool(self.hiders) and not is_safe and name not in plan.senders[self.node.id]

    def _is_withheld(self, name: str) -> bool:
        return bool(self.hiders) and name in self.plan.input_carriers and name in self.earlier

    def _seen(self, name: str, asks_why: bool = False) -> Checkpoint:
        """A failure reads as its cause at the end of an error edge, and where that is asked for."""
        result, handlers = self.result(name), self.plan.error_edges.get(name, ())
        if not (result.outcome == "failed" and handlers and (asks_why or self.node.id in handlers)):
            return result
        # An error can quote the input.
        saw_input = self.hiders and name not in self.plan.hiders
        why = "Its error is hidden, with the input." if saw_input else result.text
        cause = {"error": why, "code": result.error_code}
        text = f"“{result.name}” failed: {why}"
        return Checkpoint(
            path=result.path, kind="cause", name="Cortex", text=text, data=as_json(cause)
        )

    def _on_edge(self, sender: str) -> Checkpoint | None:
        result, edge = self._seen(sender), (sender, self.node.id)
        if result.outcome == "stopped" or result.kind == "cause":
            return result
        if result.outcome == "skipped" or edge not in self.plan.cases:
            return None
        if result.outcome == "failed":
            return None if result.kind in NEEDED or sender in self.plan.error_edges else result
        if result.kind == "branch" and result.case not in self.plan.cases[edge]:
            return None
        if self._is_withheld(sender):
            return result.model_copy(update={"text": "", "data": None})
        return result


def needed(result: Checkpoint, what: str = "the text of") -> MissingValue:
    if result.outcome == "failed":  # Its own error says why, and may quote what is hidden here.
        return MissingValue(f"It needs {what} “{result.name}”, which failed.")
    if result.text == NOT_YET:
        return MissingValue(f"It needs {what} “{result.name}”, which has not run yet.")
    return MissingValue(f"It needs {what} “{result.name}”, which was skipped: {result.text}")


def _field(text: str, name: str, path: str) -> Value:
    whole, written = parsed(text), f"{{{{{name}.{path}}}}}"
    if isinstance(whole, str):
        with suppress(Untestable):
            whole = read_json(whole)
    if not isinstance(whole, dict | list):
        raise MissingValue(f"{written} has no value, since “{name}” gave no JSON.")
    if (value := field_of(whole, path)) is not ABSENT:
        return Value.of(value)
    reached = path
    while (value := field_of(whole, reached := reached.rpartition(".")[0])) is ABSENT:
        pass
    has = "has no fields"
    if isinstance(value, dict) and value:
        has = f"has {listed([key[:40] for key in value], 20)}"
    elif isinstance(value, list):
        has = f"is a list of {len(value):,}"
    raise MissingValue(f"{written} has no value: “{f'{name}.{reached}'.rstrip('.')}” {has}.")
