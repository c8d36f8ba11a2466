"""Everything about one subject: how much there is, a copy of it, and erasing it."""

from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Response

from cortex_api.access import Editing
from cortex_api.http.pages import MAX_LIMIT
from cortex_api.memory.memories import Erased
from cortex_api.services import Cortex, Services
from cortex_core.files.contents import Contents
from cortex_core.schema import Schema
from cortex_engine.evaluations.cases import EvaluationCase
from cortex_engine.evaluations.sets import cases_about
from cortex_engine.executions.models import Execution
from cortex_engine.executions.transcripts import TranscriptStep
from cortex_engine.subjects import tables, traces
from cortex_engine.subjects.traces import Traces
from cortex_memory.models import MAX_SUBJECT_CHARS, SubjectPool
from cortex_memory.records import Record
from cortex_memory.reports import Holdings
from cortex_memory.scopes import Scope
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases import samples
from cortex_workspace.pools.models import Pool

router = APIRouter(prefix="/subjects", tags=["subjects"])

OTHER_POOLS = "What other pools have under this subject, the assistant’s among them."
STAYS = [
    "Mentions that are not filed under this subject: in general memories, in other subjects’ "
    "memories and runs, in prompts, and in files that other runs or canvases use.",
    "The runs and memories of people with whom a personal canvas is shared.",
    "What runs sent or made elsewhere, such as mail, events and tasks.",
    "Earlier backups and exports, and an org’s audit log, which names the erased subject.",
]


class Asked(Schema):
    user: User
    subject: str
    pool: Pool | None  # None is every pool that the person can edit.


class PoolHoldings(Holdings):
    id: UUID
    name: str


class SubjectSummary(Schema):
    pools: list[PoolHoldings]
    runs: int
    files: int
    tables: int  # Of batches. Only the subject's rows go.
    canvases: int  # With the subject on their trigger, now or once, or in a schedule or a case.
    stays: list[str]


class PoolCopy(Schema):
    id: UUID
    name: str
    records: list[Record]  # As the lines of a pool's export.


class RunCopy(Execution):
    input: str
    steps: list[TranscriptStep]


class SubjectCopy(Schema):
    subject: str
    exported_at: datetime
    pools: list[PoolCopy]
    runs: list[RunCopy]
    files: list[Contents]
    table_rows: list[str]
    trigger_inputs: list[str]
    cases: list[EvaluationCase]


async def _asked(
    editing: Editing,
    subject: Annotated[str, Query(max_length=MAX_SUBJECT_CHARS, pattern=r"\S")],
    pool_id: Annotated[str | None, Query(description="By default, all that you can edit")] = None,
) -> Asked:
    pool_id = pool_id or (str(editing.key.pool_id) if editing.key else pool_id)
    pool = None if pool_id is None else await editing.pool(pool_id)
    return Asked(user=editing.user, subject=subject.strip(), pool=pool)


Wanted = Annotated[Asked, Depends(_asked)]


@router.get("/summary")
async def summarize_subject(asked: Wanted, cortex: Cortex) -> SubjectSummary:
    """What erasing would remove, and what it would leave."""
    pools, found = await _find(cortex, asked)
    held = await cortex.memory.count_subject(found.pools, asked.subject)
    return SubjectSummary(
        pools=[
            PoolHoldings(**dict(holdings), id=pool.id, name=pool.name)
            for pool, holdings in zip(pools, held, strict=True)
            if holdings.facts or holdings.messages or holdings.documents
        ],
        runs=len(found.runs),
        files=len(found.file_ids),
        tables=len({table.id for table in found.tables}),
        stays=[OTHER_POOLS, *STAYS] if asked.pool else STAYS,
        canvases=len(found.canvas_ids),
    )


@router.get("/export")
async def export_subject(asked: Wanted, response: Response, cortex: Cortex) -> SubjectCopy:
    """Without other people's private runs and files, which only erasing reaches."""
    pools, found = await _find(cortex, asked)
    user, subject = asked.user, asked.subject
    copies = [
        PoolCopy(id=pool.id, name=pool.name, records=records)
        for pool, held in zip(pools, found.pools, strict=True)
        if (records := await _records(cortex, held, subject, whole=asked.pool is not None))
    ]
    visible = await cortex.executions.visible(user.id, [run.id for run in found.runs])
    copies += await _proposed(cortex, found, {run.id for run in visible})
    table_ids = [table.id for table in found.tables]
    reachable = await cortex.attachments.find(user, [*found.file_ids, *table_ids])
    contents = await cortex.attachments.contents(list(reachable))
    rows = [
        row
        for table in found.tables
        if table.id in contents
        for row in tables.rows_about(table, contents[table.id].documents[0].text, subject)
    ]
    disposition = f"attachment; filename*=UTF-8''{quote(f'{subject}.json', safe='')}"
    response.headers["Content-Disposition"] = disposition
    return SubjectCopy(
        subject=subject,
        exported_at=datetime.now(UTC),
        pools=copies,
        runs=[await _run(cortex, run) for run in sorted(visible, key=lambda run: run.created_at)],
        files=[it for id_, it in contents.items() if id_ not in table_ids],
        table_rows=list(dict.fromkeys(rows)),
        trigger_inputs=await _trigger_inputs(cortex, found),
        cases=[case for _, case in await cases_about(cortex.db, found.canvas_ids, subject)],
    )


@router.delete("")
async def erase_subject(asked: Wanted, cortex: Cortex) -> Erased:
    """If this is interrupted, a worker finishes it."""
    return Erased(runs_deleted=await cortex.erasures.erase(asked.user, asked.subject, asked.pool))


async def _find(cortex: Services, asked: Asked) -> tuple[list[Pool], Traces]:
    pools = [asked.pool] if asked.pool else await traces.editable_pools(cortex.db, asked.user.id)
    return pools, await traces.find(cortex.db, asked.user.id, asked.subject, pools)


async def _records(cortex: Services, held: SubjectPool, subject: str, whole: bool) -> list[Record]:
    """`whole` adds the private memories of other canvases, whose pools are not asked for."""
    records = await _exported(cortex, held.pool, subject)
    for canvas_id in set(held.private_in if whole else ()) - {held.pool.pool_id}:
        canvas = Scope(owner_id=held.pool.owner_id, pool_id=canvas_id)
        records += (it for it in await _exported(cortex, canvas, subject) if it.agent_id)
    return records


async def _proposed(cortex: Services, found: Traces, visible: set[UUID]) -> list[PoolCopy]:
    """What runs hold back for review, or wrote in a trial."""
    scratches = [
        Scope(owner_id=owner_id, pool_id=run.id)
        for run in found.runs
        if run.has_scratch and run.id in visible
        for owner_id in {held.pool.owner_id for held in found.pools}
    ]
    return [
        PoolCopy(id=scratch.pool_id, name="Held by a run", records=records)
        for scratch in scratches
        if (records := await _exported(cortex, scratch, found.subject))
    ]


async def _exported(cortex: Services, pool: Scope, subject: str) -> list[Record]:
    page = await cortex.memory.export_records(pool, None, subject)
    records = list(page.items)
    while page.next_cursor:
        page = await cortex.memory.export_records(pool, page.next_cursor, subject)
        records += page.items
    return records


async def _run(cortex: Services, run: Execution) -> RunCopy:
    """Prompts and recalled memories are left out, since they hold what the team knows."""
    steps: list[TranscriptStep] = []
    cursor = None
    while True:
        page = await cortex.transcripts.steps(run.id, MAX_LIMIT, cursor)
        bare: dict[str, Any] = {"prompt": None, "memories": [], "messages": [], "passages": []}
        steps += (step.model_copy(update=bare) for step in page.items)
        if not (cursor := page.next_cursor):
            break
    return RunCopy(**dict(run), input=(await cortex.transcripts.order(run.id)).input, steps=steps)


async def _trigger_inputs(cortex: Services, found: Traces) -> list[str]:
    drawings = await samples.about(cortex.db, found.canvas_ids, found.subject)
    configs = [node.get("config", {}) for _, graph in drawings for node in graph["nodes"]]
    schedules = await traces.schedules(cortex.db, found.canvas_ids, found.subject)
    configs += (dict(trigger.config) for trigger in schedules)
    theirs = (it.get("input") for it in configs if it.get("subject") == found.subject)
    return list(dict.fromkeys(filter(None, theirs)))
