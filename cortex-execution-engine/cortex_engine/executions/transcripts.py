"""A run as people read it afterwards: each step with its prompt, memories and reply."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import get_args
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.cursors import read_number
from cortex_core.errors import NotFound
from cortex_core.providers.chat import Usage
from cortex_core.schema import Page, Schema
from cortex_engine.events import MemoryRead
from cortex_engine.executions import repository
from cortex_engine.executions.checkpoints import Checkpoint, Outcome
from cortex_engine.executions.found_memories import ERASED, with_found
from cortex_engine.executions.models import Order
from cortex_engine.executions.prompts import Reference, in_quotes
from cortex_engine.executions.stored_events import from_bodies
from cortex_engine.graph.models import NodeKind
from cortex_memory.interface import MemoryService
from cortex_memory.message_models import Said
from cortex_memory.models import Memory, MemoryVersion, Passage
from cortex_workspace.attachments.service import Attachments

SHOWN_KINDS = [kind for kind in get_args(NodeKind) if kind != "trigger"]


class Prompt(Schema):
    system: str
    user: str
    images: int
    earlier_messages: int  # Of its conversation, which stood between the two.


class TranscriptStep(Schema):
    path: str
    node_id: str
    name: str
    kind: NodeKind
    outcome: Outcome  # "stopped" is a rejected approval, and everything downstream of one.
    text: str  # What it passed on, or why it did not complete.
    handled: bool  # It failed, and an error edge took over.
    case: str | None
    note: str | None
    prompt: Prompt | None  # As it was sent, but for what has been erased since.
    memories: list[Memory]
    messages: list[Said]
    passages: list[Passage]
    cited: list[UUID]  # The passages that its text rests on.
    provider: str | None
    model: str | None
    reasoning: str
    usage: Usage
    truncated: bool
    reused: bool
    started_at: datetime
    ended_at: datetime


@dataclass(frozen=True)
class Transcripts:
    db: Database
    memory: MemoryService
    attachments: Attachments

    async def order(self, execution_id: UUID) -> Order:
        if order := await repository.order_of(self.db, execution_id):
            return order
        raise NotFound("run")

    async def steps(
        self, execution_id: UUID, limit: int, cursor: str | None
    ) -> Page[TranscriptStep]:
        """The steps that have ended, in that order."""
        rows = await self.db.fetch(
            """
            SELECT place, body FROM cortex.checkpoints
            WHERE execution_id = $1 AND place > $2 AND body ->> 'kind' = ANY($3)
            ORDER BY place LIMIT $4
            """,
            execution_id,
            read_number(cursor, 0, most=2**63 - 1),
            SHOWN_KINDS,
            limit + 1,
        )
        done = [await with_found(Checkpoint(**row["body"]), self.memory) for row in rows[:limit]]
        recalled = await self.recalled(execution_id, [step.path for step in done])
        reused = {step.path for step in done if step.reused and step.recalled}
        recalled |= await self._recalled_earlier(execution_id, reused)
        prompts = await self._prompts(execution_id, done)
        steps = [
            TranscriptStep(
                **dict(step) | {"prompt": prompts.get(step.path)},
                node_id=step.path.rpartition("/")[2],
                memories=recalled[step.path].memories if step.path in recalled else [],
                messages=recalled[step.path].messages if step.path in recalled else [],
                passages=recalled[step.path].passages if step.path in recalled else [],
            )
            for step in done
        ]
        more = str(rows[limit - 1]["place"]) if len(rows) > limit else None
        return Page(items=steps, next_cursor=more)

    async def recalled(
        self, execution_id: UUID, paths: list[str] | None = None
    ) -> dict[str, MemoryRead]:
        """What each agent read. After a crash, that is what its last attempt read."""
        rows = await self.db.fetch(
            """
            SELECT body FROM cortex.events
            WHERE execution_id = $1 AND body ->> 'type' = 'MEMORY_READ'
                AND ($2::text[] IS NULL OR body ->> 'path' = ANY($2))
            ORDER BY seq
            """,
            execution_id,
            paths,
        )
        events = await from_bodies([row["body"] for row in rows], self.memory)
        return {read.path: read for read in events if isinstance(read, MemoryRead)}

    async def _recalled_earlier(self, execution_id: UUID, paths: set[str]) -> dict[str, MemoryRead]:
        """A reused answer's memories were read in the run that first gave it."""
        found: dict[str, MemoryRead] = {}
        while missing := list(paths - found.keys()):
            order = await repository.order_of(self.db, execution_id)
            if order is None or order.retry_of is None:
                break
            execution_id = order.retry_of
            found |= await self.recalled(execution_id, missing)
        return found

    async def _prompts(self, execution_id: UUID, done: Sequence[Checkpoint]) -> dict[str, Prompt]:
        stored = {step.path: step.prompt for step in done if step.prompt}
        parts = (part for prompt in stored.values() for part in prompt.user)
        texts = await self._texts(execution_id, {p for p in parts if isinstance(p, Reference)})
        return {
            path: Prompt(
                system=prompt.system,
                user="".join(
                    p if isinstance(p, str) else texts.get(p, ERASED) for p in prompt.user
                ),
                images=prompt.images,
                earlier_messages=prompt.earlier_messages,
            )
            for path, prompt in stored.items()
        }

    async def _texts(self, execution_id: UUID, references: set[Reference]) -> dict[Reference, str]:
        rows = await self.db.fetch(
            """
            SELECT body FROM cortex.checkpoints
            WHERE execution_id = $1 AND path = ANY($2)
            """,
            execution_id,
            [reference.path for reference in references if reference.path],
        )
        quoted = [await with_found(Checkpoint(**row["body"]), self.memory) for row in rows]
        texts = {Reference(path=step.path): step.text for step in quoted}
        if Reference(input=True) in references:
            texts[Reference(input=True)] = (await self.order(execution_id)).input

        memories = filter(None, (reference.memory or reference.message for reference in references))
        versions = [MemoryVersion(id=id_, version=version) for id_, version in memories]
        for id_, wordings in (await self.memory.wording(versions, [])).memories.items():
            for version, text in wordings.items():
                texts[Reference(memory=(id_, version))] = text
                texts[Reference(message=(id_, version))] = in_quotes(text)

        if passage_ids := [it.source_of for it in references if it.source_of]:
            for passage in await self.memory.get_passages(passage_ids):
                texts[Reference(source_of=passage.id)] = passage.source

        excerpts = [reference.excerpt for reference in references if reference.excerpt]
        files = await self.attachments.contents(list({part.attachment_id for part in excerpts}))
        for excerpt in excerpts:
            if file := files.get(excerpt.attachment_id):
                texts[Reference(excerpt=excerpt)] = excerpt.of(
                    file.documents[excerpt.document].text
                )
        return texts
