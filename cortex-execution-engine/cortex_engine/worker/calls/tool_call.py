"""One call of a tool: asking first if it writes outside, and never making such a write twice."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import count
from typing import Any
from uuid import UUID, uuid4, uuid5

from cortex_core.errors import CortexError
from cortex_core.outages import until_reachable
from cortex_core.text import storable_json
from cortex_engine.approval import Approval
from cortex_engine.events import (
    ApprovalDecided,
    ApprovalRequested,
    Event,
    MemoryWrite,
    NodeNotice,
    ToolCalled,
    ToolResult,
)
from cortex_engine.executions import ledger
from cortex_engine.executions.checkpoints import Checkpoint, Outcome
from cortex_engine.executions.found_memories import with_found
from cortex_engine.executions.from_backup import MAY_BE_DONE
from cortex_engine.executions.ledger import Result, Status, ToolCallRecord
from cortex_engine.graph.conditions import as_json
from cortex_engine.graph.models import RunnableNode, ToolNode
from cortex_engine.graph.variables import parsed
from cortex_engine.tools.tool import (
    AnswerReceipt,
    AnyTool,
    Arguments,
    Call,
    MemoryReceipt,
    OutcomeUnknown,
    Receipt,
)
from cortex_engine.worker.attempt.frame import Frame, recipe_of
from cortex_engine.worker.attempt.journal import Fenced
from cortex_engine.worker.attempt.retries import retry_for_call, retry_message, wait_before
from cortex_memory.message_models import Recalled, Said
from cortex_memory.models import Memory, MemoryVersion, Passage

log = logging.getLogger(__name__)

OUTCOMES: dict[Status, Outcome] = {"done": "completed", "rejected": "stopped"}
UNKNOWN = "It is not known whether “{}” went through, so it was not tried again. Check by hand."
BETWEEN_ATTEMPTS = "between_attempts"  # A note: nothing has been done, so a crash leaves no doubt.
COMPOSED = "A model wrote this address. Whoever runs that server will see all of it."


class AwaitingDecision(Exception):
    """A person has been asked, and has not decided."""


@dataclass
class ToolCall:
    frame: Frame
    node: RunnableNode
    path: str  # The node's own, or within an agent "agent:2.1".
    name: str
    given: dict[str, Any] | CortexError  # The arguments, or why there are none.
    assumptions: Sequence[str] = ()
    is_composed: bool = False  # A model chose where it goes.
    _found: Sequence[Recalled] = ()
    _added: Sequence[Memory] = ()

    async def finish(self) -> tuple[Checkpoint, list[Event]]:
        """What to record, or raise `AwaitingDecision`."""
        run = self.frame.run
        earlier = run.reusable(self.path, self._asked)
        if earlier and not await self._reads_memory():
            reused = earlier.model_copy(update={"reused": True, "added": [], "said": []})
            summary, _, details = reused.stored().text.partition("\n\n")
            return reused, [
                self._result_event("done", Result(summary=summary, details=details), True)
            ]
        entry = await until_reachable(lambda: ledger.by_id(run.db, self._id))
        if entry is None or entry.status == "started":
            with ExitStack() as acting:
                entry = await self._attempt(entry, acting)
        result = entry.receipt
        assert result is not None
        checkpoint = Checkpoint(
            path=self.path,
            kind="call",
            outcome=OUTCOMES.get(entry.status, "failed"),
            text=result.text,
            data=_data_of(result) if entry.status == "done" else None,
            left_out=result.left_out,
            recipe=self._asked,
            found=result.found,
            recalled=[memory.id for memory in result.found],
            saw_pool=bool(result.found),
            added=result.added,
            said=result.said,
            note=result.code,
        )
        writes = [MemoryWrite(**self.frame.at(self.node), memory=one) for one in self._added]
        events: list[Event] = [self._result_event(entry.status, result), *writes]
        return await with_found(checkpoint, run.memory), events

    async def _reads_memory(self) -> bool:
        tools = await until_reachable(partial(self.frame.run.tools.all, self.name))
        return self.name in tools and tools[self.name].reads_memory

    @property
    def _id(self) -> UUID:
        return uuid5(self.frame.run.job.id, self.path)

    @property
    def _asked(self) -> str:
        given = sorted(self.given.items()) if isinstance(self.given, dict) else None
        return recipe_of(self.name, given)

    async def _attempt(self, begun: ToolCallRecord | None, acting: ExitStack) -> ToolCallRecord:
        entry = begun or ToolCallRecord(
            id=self._id,
            execution_id=self.frame.run.job.id,
            path=self.path,
            tool=self.name,
            effect="read",
            asked=self._asked,
            arguments=self.given if isinstance(self.given, dict) else {},
            status="started",
        )
        is_in_doubt = begun is not None and not begun.notes.get(BETWEEN_ATTEMPTS)
        try:
            tool = await until_reachable(partial(self.frame.run.tools.get, self.name))
            if begun is None:
                entry = await self._cleared(tool, entry.model_copy(update={"effect": tool.effect}))
            elif tool.effect != "read" and not tool.resumable and is_in_doubt:
                raise OutcomeUnknown(UNKNOWN.format(tool.title))
            if entry.status == "started":
                if tool.effect != "read":  # Until its outcome is written down.
                    acting.enter_context(self.frame.run.actions.under_way(entry.execution_id))
                entry = await self._perform(tool, entry)
        except CortexError as error:
            entry = _failed(entry, error)
        if is_in_doubt and entry.effect == "outside" and entry.status == "failed" and entry.receipt:
            doubt = f"{UNKNOWN.format(self.name)} {entry.receipt.summary}"
            entry = _failed(
                entry, OutcomeUnknown(doubt)
            )  # The attempt that broke off may have acted.
        try:
            await self._write(entry)
        except Fenced:
            if entry.status == "done":
                await until_reachable(lambda: ledger.write_late(self.frame.run.db, entry))
            raise
        return entry

    async def _cleared(self, tool: AnyTool, entry: ToolCallRecord) -> ToolCallRecord:
        """The entry with the arguments to perform, or already ended."""
        if isinstance(self.given, CortexError):
            raise self.given
        arguments = tool.read(self.given)
        if self.frame.run.is_trial and tool.effect != "read":
            summary = f"A trial changes nothing, so “{tool.title}” was left out."
            return _ended(entry, "done", Result(summary=summary, left_out=True))
        if tool.effect != "outside":
            if await self._may_go_unasked(tool, arguments):
                return entry
            if self.frame.run.is_trial:
                summary = f"A trial asks nobody, so “{tool.title}” was left out."
                return _ended(entry, "done", Result(summary=summary, left_out=True))
            return await self._decided(tool, entry, [COMPOSED])
        assumptions = list(self.assumptions)
        for earlier in await self._writes_before_retry():
            if earlier.status != "done":
                raise OutcomeUnknown(UNKNOWN.format(tool.title))
            assert earlier.receipt is not None
            if earlier.asked == entry.asked or self.node.kind == "tool":
                return _ended(entry, "done", earlier.receipt, arguments=earlier.arguments)
            assumptions.append(f"This is wanted as well as the earlier: {earlier.receipt.summary}")
        if self.frame.run.job.restored:
            assumptions.insert(0, MAY_BE_DONE)
        elif isinstance(self.node, ToolNode) and not self.frame.is_improvised:
            asking = partial(tool.is_preapproved, self.frame.owner_id, self.node.config.arguments)
            unasked = f"{self.path}:ask1" not in self.frame.run.decisions.asked
            if unasked and await until_reachable(partial(asking, arguments)):
                return entry
        return await self._decided(tool, entry, assumptions)

    async def _may_go_unasked(self, tool: AnyTool, arguments: Arguments) -> bool:
        if not self.is_composed:
            return True
        if f"{self.path}:ask1" in self.frame.run.decisions.asked:
            return False
        return await until_reachable(partial(tool.may_read_unasked, self.frame.owner_id, arguments))

    async def _decided(
        self, tool: AnyTool, entry: ToolCallRecord, assumptions: Sequence[str]
    ) -> ToolCallRecord:
        approval = await self._decision(tool, entry.arguments, assumptions)
        if approval.status == "rejected":
            summary = f"{approval.decided_by} rejected “{tool.title}”, so it was not done."
            return _ended(entry, "rejected", Result(summary=summary), arguments=approval.arguments)
        return entry.model_copy(update={"arguments": approval.arguments})

    async def _writes_before_retry(self) -> list[ToolCallRecord]:
        run, node_path = self.frame.run, self.frame.at(self.node)["path"]
        if run.job.retry_of is None:
            return []
        kin = await until_reachable(
            lambda: ledger.outside_writes_of_kin(run.db, run.job.id, self.name)
        )
        own = (entry for entry in kin if entry.path.partition(":")[0] == node_path)
        return sorted(own, key=lambda entry: entry.asked != self._asked)

    async def _decision(
        self, tool: AnyTool, arguments: dict[str, Any], assumptions: Sequence[str]
    ) -> Approval:
        """A revised approval leads to the next, with the new arguments."""
        run, place = self.frame.run, self.frame.at(self.node)
        for number in count(1):
            path = f"{self.path}:ask{number}"
            approval = run.decisions.asked.get(path)
            if approval is None:
                await self._ask(tool, path, arguments, assumptions)
            if approval is None or approval.status in ("pending", "withdrawn"):
                break
            if path not in run.done:
                decided = ApprovalDecided(**place, approval=approval)
                run.record(Checkpoint(path=path, kind="decision"), decided)
            if approval.status != "revised":
                return approval
            arguments, assumptions = approval.arguments, ()
        raise AwaitingDecision

    async def _ask(
        self, tool: AnyTool, path: str, arguments: dict[str, Any], assumptions: Sequence[str]
    ) -> None:
        run, place = self.frame.run, self.frame.at(self.node)
        proposal = await until_reachable(
            lambda: tool.propose(run.job.user_id, tool.read(arguments))
        )
        approval = Approval(
            id=uuid4(),
            execution_id=run.job.id,
            node_id=self.node.id,
            path=path,
            name=self.node.label,
            message=proposal.question,
            tool=tool.name,
            arguments=proposal.arguments.model_dump(mode="json", by_alias=True),
            fields=list(proposal.fields),
            assumptions=[*assumptions, *proposal.assumptions],
            created_at=datetime.now(UTC),
        )
        run.decisions.asked[path] = approval
        run.journal.add(ApprovalRequested(**place, approval=approval))

    async def _perform(self, tool: AnyTool, entry: ToolCallRecord) -> ToolCallRecord:
        run, place = self.frame.run, self.frame.at(self.node)

        async def note(more: Mapping[str, Any]) -> None:
            nonlocal entry
            entry = entry.model_copy(update={"notes": {**entry.notes, **more}})
            await self._write(entry)

        async def mark(is_waiting: bool) -> None:
            nonlocal entry
            notes = {name: it for name, it in entry.notes.items() if name != BETWEEN_ATTEMPTS}
            entry = entry.model_copy(update={"notes": notes})
            await note({BETWEEN_ATTEMPTS: True} if is_waiting else {})

        arguments = tool.read(entry.arguments)
        run.journal.add(
            ToolCalled(**place, call_id=entry.id, tool=tool.name, arguments=entry.arguments)
        )
        if tool.effect != "read":
            await run.journal.commit()  # Whatever led to this call must outlive it.
        await mark(False)
        source = self.frame.source(self.node)

        async def perform() -> Receipt:
            call = Call(
                run.job.user_id,
                self.frame.owner_id,
                entry.id,
                source,
                run.job.subject,
                entry.notes,
                note,
                run.job.time_zone,
                lambda text: self.frame.is_improvised or text in run.job.input,
                self.is_composed,
            )
            return await tool.perform(call, arguments)

        try:
            repeatable = tool.effect == "read" or tool.resumable
            patiently = partial(run.memory_wait, lambda: until_reachable(perform))
            receipt = await self._with_retries(tool, patiently if repeatable else perform, mark)
            return _ended(entry, "done", self._stored(receipt))
        except Fenced:
            raise
        except CortexError as error:
            return _failed(entry, error)
        except Exception:
            log.exception("The tool %s hit a fault in run %s", tool.name, run.job.id)
            fault = CortexError(f"“{tool.title}” hit a fault. The server's log has the cause.")
            outside = tool.effect == "outside"
            return _failed(entry, OutcomeUnknown(UNKNOWN.format(tool.title)) if outside else fault)

    async def _with_retries(
        self,
        tool: AnyTool,
        once: Callable[[], Awaitable[Receipt]],
        mark: Callable[[bool], Awaitable[None]],
    ) -> Receipt:
        """An agent's own `retry` is for its turn, so its calls have the default."""
        run, place = self.frame.run, self.frame.at(self.node)
        written = self.frame.retry_of(self.node) if isinstance(self.node, ToolNode) else None
        failures = 0
        while True:
            try:
                return await once()
            except CortexError as error:
                failures += 1
                seconds = wait_before(retry_for_call(written, tool.effect, error), failures, error)
                if seconds is None:
                    raise
                message = storable_json(retry_message(error, failures, seconds))
            run.journal.add(NodeNotice(**place, code="retry", message=message))
            await mark(True)
            await run.back_off(place["path"], seconds)
            await mark(False)  # This raises if the run has been stopped meanwhile.

    def _stored(self, receipt: Receipt) -> Result:
        if isinstance(receipt, MemoryReceipt):
            self._found, self._added = receipt.found, receipt.added
        return Result(
            **storable_json(receipt.model_dump(mode="json", include=set(Receipt.model_fields))),
            answer=storable_json(receipt.answer) if isinstance(receipt, AnswerReceipt) else None,
            found=[MemoryVersion(id=one.id, version=one.version) for one in self._found],
            added=[one.id for one in self._added],
            said=receipt.said if isinstance(receipt, MemoryReceipt) else [],
        )

    async def _write(self, entry: ToolCallRecord) -> None:
        job, db = self.frame.run.job, self.frame.run.db
        if not await until_reachable(lambda: ledger.write(db, entry, job.user_id, job.attempt)):
            raise Fenced

    def _result_event(self, status: Status, result: Result, reused: bool = False) -> ToolResult:
        return ToolResult.model_validate(
            {
                **self.frame.at(self.node),
                **result.model_dump(include={"summary", "details", "links", "code"}),
                "call_id": self._id,
                "tool": self.name,
                "status": status,
                "memories": [one for one in self._found if isinstance(one, Memory)],
                "messages": [one for one in self._found if isinstance(one, Said)],
                "passages": [one for one in self._found if isinstance(one, Passage)],
                "reused": reused,
            }
        )


def _data_of(result: Result) -> str | None:
    if result.answer is not None:
        return as_json(parsed(result.answer))
    return as_json(result.data) if result.data else None


def _ended(entry: ToolCallRecord, status: Status, result: Result, **more: object) -> ToolCallRecord:
    return entry.model_copy(update={"status": status, "receipt": result, **more})


def _failed(entry: ToolCallRecord, error: CortexError) -> ToolCallRecord:
    status: Status = "unknown" if isinstance(error, OutcomeUnknown) else "failed"
    return _ended(entry, status, Result(summary=storable_json(str(error)), code=error.code))
