"""A canvas's sets of cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

import asyncpg
from pydantic import Field, StringConstraints

from cortex_core.db.connection import Database, Queries
from cortex_core.errors import CortexError, InvalidRequest, NotFound
from cortex_core.schema import Schema, Strict
from cortex_engine.evaluations.cases import MAX_NAME_CHARS, Cases, EvaluationCase, stored
from cortex_workspace import audit
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.canvases.service import require_manager

MOST_SETS = 50
SHOWN = "id, canvas_id, name, required, revision, jsonb_array_length(cases) AS size"

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_CHARS)
]


class SetEntry(Schema):
    id: UUID
    canvas_id: UUID
    name: str
    required: bool  # It must pass before the canvas is published.
    revision: int
    size: int


class CaseSet(SetEntry):
    cases: list[EvaluationCase]


class NewSet(Strict):
    name: Name
    required: bool = False
    cases: Cases = []


class SetChange(Strict):
    """What is None stays as it is."""

    name: Name | None = None
    required: bool | None = None
    cases: Cases | None = None
    revision: int | None = Field(default=None, ge=0, lt=2**31)  # If it has a later one, 409.


class SetChanged(CortexError):
    status = 409
    code = "stale_set"

    def __init__(self) -> None:
        super().__init__("This set has been changed elsewhere. Load it again before saving.")


class NameTaken(CortexError):
    status = 409
    code = "name_taken"

    def __init__(self) -> None:
        super().__init__("This canvas has a set of that name. Choose another.")


@dataclass(frozen=True)
class CaseSets:
    """Of a personal canvas only the drawing is shared, so its sets are its owner's alone."""

    db: Database

    async def of(self, canvas: StoredCanvas) -> list[SetEntry]:
        query = f"SELECT {SHOWN} FROM cortex.case_sets WHERE canvas_id = $1 ORDER BY created_at"
        rows = await self.db.fetch(query, canvas.id) if _has_sets(canvas) else []
        return [SetEntry(**row) for row in rows]

    async def open(self, canvas: StoredCanvas, set_id: UUID) -> CaseSet:
        query = f"SELECT {SHOWN}, cases FROM cortex.case_sets WHERE id = $1 AND canvas_id = $2"
        if _has_sets(canvas) and (row := await self.db.fetchrow(query, set_id, canvas.id)):
            return CaseSet(**row)
        raise NotFound("set of cases")

    async def create(self, user: User, canvas: StoredCanvas, new: NewSet) -> CaseSet:
        require_manager(canvas)
        if len(await self.of(canvas)) >= MOST_SETS:
            raise InvalidRequest(f"A canvas can have {MOST_SETS} sets of cases. Delete one.")
        set_id = await self.db.fetchval(
            """
            INSERT INTO cortex.case_sets (canvas_id, name, required, cases) VALUES ($1, $2, $3, $4)
            ON CONFLICT DO NOTHING RETURNING id
            """,
            *(canvas.id, new.name, new.required, stored(new.cases)),
        )
        if set_id is None:
            raise NameTaken
        if new.required:
            await self._audit(user, canvas, f"Made the cases “{new.name}” required for")
        return await self.open(canvas, set_id)

    async def change(
        self, user: User, canvas: StoredCanvas, earlier: CaseSet, change: SetChange
    ) -> CaseSet:
        require_manager(canvas)
        cases = None if change.cases is None else stored(change.cases)
        try:
            is_saved = await self.db.fetchval(
                """
                UPDATE cortex.case_sets SET name = coalesce($2, name),
                    required = coalesce($3, required), cases = coalesce($4, cases),
                    revision = revision + ($4::jsonb IS NOT NULL)::integer
                WHERE id = $1 AND revision = coalesce($5, revision) RETURNING true
                """,
                *(earlier.id, change.name, change.required, cases, change.revision),
            )
        except asyncpg.UniqueViolationError:
            raise NameTaken from None
        if not is_saved:
            raise SetChanged
        if change.required not in (None, earlier.required):
            need = "required" if change.required else "optional"
            await self._audit(user, canvas, f"Made the cases “{earlier.name}” {need} for")
        return await self.open(canvas, earlier.id)

    async def delete(self, user: User, canvas: StoredCanvas, earlier: CaseSet) -> None:
        require_manager(canvas)
        await self.db.execute("DELETE FROM cortex.case_sets WHERE id = $1", earlier.id)
        await self._audit(user, canvas, f"Removed the cases “{earlier.name}” from")

    async def _audit(self, user: User, canvas: StoredCanvas, deed: str) -> None:
        await audit.record(self.db, canvas.org_id, user, "configured", f"{deed} “{canvas.name}”")


async def required_for(db: Queries, canvas_id: UUID) -> list[CaseSet]:
    query = f"SELECT {SHOWN}, cases FROM cortex.case_sets WHERE canvas_id = $1 AND required"
    return [CaseSet(**row) for row in await db.fetch(f"{query} ORDER BY created_at", canvas_id)]


async def cases_about(
    db: Queries, canvas_ids: Sequence[UUID], subject: str
) -> list[tuple[UUID, EvaluationCase]]:
    """Each with its canvas."""
    rows = await db.fetch(
        """
        SELECT canvas_id, it FROM cortex.case_sets, jsonb_array_elements(cases) AS it
        WHERE canvas_id = ANY($1) AND it ->> 'subject' = $2
        """,
        canvas_ids,
        subject,
    )
    return [(canvas_id, EvaluationCase(**case)) for canvas_id, case in rows]


async def erase_subject(db: Queries, canvas_id: UUID, subject: str) -> None:
    await db.execute(
        """
        UPDATE cortex.case_sets SET revision = revision + 1, cases = jsonb_path_query_array(
            cases, '$[*] ? (!(@.subject == $erased))', jsonb_build_object('erased', $2::text))
        WHERE canvas_id = $1 AND cases @> jsonb_build_array(jsonb_build_object('subject', $2::text))
        """,
        canvas_id,
        subject,
    )


def _has_sets(canvas: StoredCanvas) -> bool:
    return canvas.org_id is not None or canvas.role == "owner"
