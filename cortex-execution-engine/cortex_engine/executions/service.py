"""Starting, finding and stopping executions. The work itself is the worker's."""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal
from uuid import UUID, uuid4

import asyncpg

from cortex_core.db.connection import Database
from cortex_core.db.paging import page_of, read_cursor
from cortex_core.errors import CortexError, NotFound
from cortex_core.schema import Page
from cortex_engine.events import ExecutionError
from cortex_engine.executions import checkpoints, queue, repository
from cortex_engine.executions.append import Entry, append
from cortex_engine.executions.models import Execution, RunRequest
from cortex_engine.graph.models import Graph, TriggerConfig
from cortex_engine.graph.plan import make_plan
from cortex_memory.interface import MemoryService


class KeyReused(CortexError):
    status = 409
    code = "idempotency_key_reused"

    def __init__(self) -> None:
        super().__init__("This Idempotency-Key started a different run. Use a new key.")


@dataclass(frozen=True)
class Executions:
    db: Database
    memory: MemoryService

    async def start(
        self, user_id: UUID, canvas_id: UUID, graph: Graph, request: RunRequest, key: str | None
    ) -> UUID:
        """Store the run and queue it, or give the run that this key has already started."""
        request_hash = _hash(canvas_id, request) if key else None
        if earlier := await self._started_with(user_id, key, request_hash):
            return earlier
        make_plan(graph, canvas_id)
        given = _input_and_subject(graph, request)
        new = repository.NewExecution(
            id=uuid4(),
            canvas_id=canvas_id,
            user_id=user_id,
            graph=graph.document(),
            input=given.input,
            subject=given.subject,
            shared_memory=request.shared_memory,
            pool_ids=list({canvas_id, *graph.named_pools}),
            idempotency_key=key or None,
            request_hash=request_hash,
            workflow_id=queue.new_workflow_id(),
        )
        with suppress(asyncpg.ForeignKeyViolationError):  # The canvas was deleted just now.
            async with self.db.acquire() as conn, conn.transaction():
                if await repository.insert(conn, new):
                    await queue.enqueue(conn, new.id, new.workflow_id)
                    return new.id
        if twin := await self._started_with(user_id, key, request_hash):
            return twin
        raise NotFound("canvas")

    async def open(self, user_id: UUID, execution_id: UUID) -> Execution:
        """A run is visible to the person who started it."""
        execution = await repository.by_id(self.db, user_id, execution_id)
        if execution is None:
            raise NotFound("run")
        return execution

    async def list(
        self, user_id: UUID, canvas_id: UUID, limit: int, cursor: str | None
    ) -> Page[Execution]:
        before = read_cursor(cursor)
        rows = await repository.on_canvas(self.db, user_id, canvas_id, before, limit + 1)
        return page_of(rows, limit, lambda execution: (execution.created_at, execution.id))

    async def cancel(self, execution_id: UUID) -> None:
        await self.stop(execution_id, "cancelled", "The run was stopped.")

    async def stop(
        self, execution_id: UUID, code: Literal["cancelled", "failed"], message: str
    ) -> None:
        """End a run from outside. It is over once this returns, whatever its worker is doing."""
        pending = 0
        with suppress(CortexError):
            pending = (await self.memory.verdicts(execution_id, wait=0)).pending
        async with self.db.acquire() as conn, conn.transaction():
            if (seized := await repository.seize(conn, execution_id)) is None:
                return
            attempt, started_at = seized
            done = await checkpoints.load(conn, execution_id)
            summary = checkpoints.summarize(done.values(), started_at, pending)
            last = ExecutionError(code=code, message=message, summary=summary)
            await append(conn, uuid4(), [Entry(execution_id, attempt, [last])])

    async def delete_all(self, canvas_id: UUID) -> None:
        await repository.delete_on_canvas(self.db, canvas_id)

    async def canvases_with_subject(self, user_id: UUID, pool_id: UUID, subject: str) -> set[UUID]:
        """Where a subject has been run against a pool."""
        return await repository.canvases_with_subject(self.db, user_id, pool_id, subject)

    async def delete_subject(self, user_id: UUID, pool_id: UUID, subject: str) -> int:
        return await repository.delete_with_subject(self.db, user_id, pool_id, subject)

    async def _started_with(
        self, user_id: UUID, key: str | None, request_hash: bytes | None
    ) -> UUID | None:
        earlier = await repository.by_key(self.db, user_id, key) if key else None
        if earlier and earlier[1] != request_hash:
            raise KeyReused
        return earlier[0] if earlier else None


def _input_and_subject(graph: Graph, request: RunRequest) -> TriggerConfig:
    # The trigger's subject belongs to the trigger's input. Someone else's words are never
    # filed under the sample customer.
    if request.input is not None or graph.trigger is None:
        return TriggerConfig(input=request.input or "", subject=request.subject)
    sample = graph.trigger.config
    return TriggerConfig(input=sample.input, subject=request.subject or sample.subject)


def _hash(canvas_id: UUID, request: RunRequest) -> bytes:
    return sha256(
        canvas_id.bytes + request.model_dump_json(exclude_defaults=True).encode()
    ).digest()
