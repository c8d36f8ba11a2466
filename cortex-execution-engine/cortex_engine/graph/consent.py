"""A canvas that someone else has edited asks before it uses a person's accounts or pools."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.errors import CortexError
from cortex_core.schema import Schema
from cortex_core.text import listed
from cortex_workspace.pools.models import Pool


class Edit(Schema):
    """One person's latest save of a canvas."""

    canvas_id: UUID
    user_id: UUID
    revision: int


class Consent(Schema):
    """What a run's starter has yet to allow."""

    question: str
    revisions: dict[UUID, int]  # By canvas: the latest edit that it is about.


class ConsentNeeded(CortexError):
    status = 409
    code = "consent_needed"

    def __init__(self, consent: Consent) -> None:
        super().__init__(f"{consent.question} Run it once by itself, and answer there.")


async def edits_up_to(db: Queries, revisions: Mapping[UUID, int]) -> list[Edit]:
    rows = await db.fetch(
        """
        SELECT canvas_id, user_id, least(revision, reached) AS revision FROM cortex.canvas_editors
        JOIN unnest($1::uuid[], $2::integer[]) AS read (canvas_id, reached) USING (canvas_id)
        """,
        list(revisions),
        list(revisions.values()),
    )
    return [Edit(**row) for row in rows]


async def beyond_editors(
    db: Queries, edits: Sequence[Edit], reached: Mapping[UUID, Pool]
) -> list[str]:
    """Name an org's canvases and pools that someone outside it may have drawn into the run."""
    rows = await db.fetch(
        "SELECT org_id, user_id FROM cortex.members WHERE user_id = ANY($1)",
        [edit.user_id for edit in edits],
    )
    members = {tuple(row) for row in rows}
    return [
        f"your org's “{pool.name}”"
        for pool in reached.values()
        if pool.org_id
        and any(
            reached[edit.canvas_id].org_id != pool.org_id
            and (pool.org_id, edit.user_id) not in members
            for edit in edits
        )
    ]


async def lacking(
    db: Queries, user_id: UUID, edits: Sequence[Edit], personal: Sequence[str]
) -> Consent | None:
    """`personal` names what the canvases would use."""
    rows = await db.fetch(
        """
        SELECT edit.canvas_id, edit.revision, coalesce(person.name, person.email) AS name
        FROM jsonb_to_recordset($2) AS edit (canvas_id uuid, user_id uuid, revision integer)
        JOIN cortex.users person ON person.id = edit.user_id
        LEFT JOIN cortex.consents given ON given.canvas_id = edit.canvas_id AND given.user_id = $1
        WHERE edit.user_id <> $1 AND edit.revision > coalesce(given.revision, 0)
        ORDER BY edit.revision
        """,
        user_id,
        [edit.model_dump(mode="json") for edit in edits],
    )
    if not rows:
        return None
    editors = listed(sorted({row["name"] for row in rows}))
    question = f"{editors} edited this pipeline. May it use {listed(personal, 20)} in your name?"
    return Consent(question=question, revisions={row["canvas_id"]: row["revision"] for row in rows})


async def record(db: Queries, execution_id: UUID) -> None:
    """The run's starter has said yes."""
    await db.execute(
        """
        INSERT INTO cortex.consents AS given (canvas_id, user_id, revision)
        SELECT canvas.id, run.user_id, value::integer
        FROM cortex.executions run, jsonb_each_text(consent -> 'revisions')
        JOIN cortex.canvases canvas ON canvas.id = key::uuid
        WHERE run.id = $1
        ON CONFLICT (canvas_id, user_id)
        DO UPDATE SET revision = greatest(given.revision, excluded.revision)
        """,
        execution_id,
    )
