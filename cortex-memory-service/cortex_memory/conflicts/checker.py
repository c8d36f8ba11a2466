"""Taking queued pairs to a judge."""

from dataclasses import dataclass, replace

from psycopg.rows import DictRow

from cortex_core.providers.chat import MemoryModels
from cortex_core.providers.errors import MalformedReply
from cortex_memory.conflicts import backlog, llm_judge, overlaps, verdicts
from cortex_memory.conflicts.gate import Gate
from cortex_memory.conflicts.local_judge import LocalJudge
from cortex_memory.store import conflict_checks
from cortex_memory.store.conflict_checks import Check
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.queues import Table


@dataclass(frozen=True)
class Checker:
    db: Database
    models: MemoryModels
    local: LocalJudge
    gate: Gate
    nearest: backlog.Nearest
    table: Table = "memory_checks"
    lane: str = "concat(scope, '/', subject)"

    def load(self, conn: Connection, head: DictRow, local: bool) -> dict[int, Check]:
        return conflict_checks.batch_with(conn, head, 1 if local else conflict_checks.BATCH)

    async def judge(self, items: list[Check]) -> dict[Check, verdicts.Verdict]:
        if (await self.models.memory_model()).is_local:
            return {check: await self.local.judge(check) for check in items}
        return await llm_judge.judge(self.models, items)

    async def do(self, items: list[Check]) -> None:
        model, found = await self.models.memory_model(), await self.judge(items)
        for check, verdict in found.items():
            if verdict.relation == "compatible" and not check.with_retired:
                found[check] = replace(verdict, lesser=await overlaps.lesser_of(self.models, check))
        if found:
            await self.db.run(verdicts.apply, items[0].scope, found)
        if len(found) < len(items):
            raise MalformedReply(f"{model.name} gave no verdict on a pair of facts; try another.")

    async def when_idle(self) -> bool:
        await self.local.rest_if_idle()
        return await self.db.run(backlog.advance, self.gate, self.nearest)
