"""One input with shared memory on and off. Both runs write only to a scratch pool."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from cortex_core.db.connection import Database
from cortex_core.errors import NotFound
from cortex_core.schema import Schema
from cortex_core.words import WORD, terms
from cortex_engine.executions import repository
from cortex_engine.executions.models import Execution, Given, RunRequest
from cortex_engine.executions.starter import Starter, store
from cortex_engine.executions.transcripts import Transcripts
from cortex_memory.models import Memory
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas


class Influence(Schema):
    """A memory that only the run with shared memory read."""

    memory: Memory
    paths: list[str]  # The agents that read it.
    # Its words that are in that run's output, and in neither the input nor the other output.
    evidence: list[str]
    echoes: list[str]  # Those words as the output has them, such as "refund" for "refunded".


class Comparison(Schema):
    id: UUID
    with_memory: Execution
    without_memory: Execution
    influences: list[Influence]  # Most evidence first. Empty until both runs have ended.


@dataclass(frozen=True)
class Comparisons:
    db: Database
    starter: Starter
    transcripts: Transcripts

    async def start(self, user: User, canvas: StoredCanvas, given: Given) -> Comparison:
        comparison_id = uuid4()
        blueprint = await self.starter.blueprint(user, canvas)
        order = await self.starter.order(user, blueprint, RunRequest(**dict(given), trial=True))
        await self.starter.require_room(user, blueprint, 2)
        async with self.starter.storing() as conn:
            for shared in (True, False):
                changes = {"id": uuid4(), "shared_memory": shared, "comparison_id": comparison_id}
                await store(conn, blueprint, order.model_copy(update=changes))
        return await self.open(user, comparison_id)

    async def open(self, user: User, comparison_id: UUID) -> Comparison:
        runs = await repository.in_comparison(self.db, user.id, comparison_id)
        if len(runs) != 2:
            raise NotFound("comparison")
        on, off = runs
        influences = await self._influences(on, off) if on.summary and off.summary else []
        return Comparison(
            id=comparison_id, with_memory=on, without_memory=off, influences=influences
        )

    async def _influences(self, on: Execution, off: Execution) -> list[Influence]:
        order = await self.transcripts.order(on.id)
        elsewhere = terms(f"{order.input} {order.subject or ''} {off.output}")
        gained = terms(on.output or "") - elsewhere
        new_words = " ".join(_words_among(on.output or "", gained))
        either_way = {
            m.id
            for read in (await self.transcripts.recalled(off.id)).values()
            for m in read.memories
        }
        memories: dict[UUID, Memory] = {}
        paths: dict[UUID, list[str]] = {}
        for path, read in (await self.transcripts.recalled(on.id)).items():
            for memory in read.memories:
                if memory.id not in either_way:
                    memories[memory.id] = memory
                    paths.setdefault(memory.id, []).append(path)
        influences = [
            Influence(
                memory=memory,
                paths=paths[id_],
                evidence=_words_among(memory.text, gained),
                echoes=_words_among(new_words, gained & terms(memory.text)),
            )
            for id_, memory in memories.items()
        ]
        return sorted(influences, key=lambda influence: -len(influence.evidence))


def _words_among(text: str, wanted: set[str]) -> list[str]:
    return [word for word in dict.fromkeys(WORD.findall(text)) if terms(word) & wanted]
