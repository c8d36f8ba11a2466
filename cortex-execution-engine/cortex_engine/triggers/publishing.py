"""Publishing a canvas, and going back to what was published before."""

from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.errors import CortexError
from cortex_engine.evaluations import gate
from cortex_engine.executions.models import RunRequest
from cortex_engine.executions.starter import Starter
from cortex_engine.graph import consent
from cortex_engine.graph.blueprint import MAX_PIPELINES, Blueprint
from cortex_engine.graph.models import Graph
from cortex_engine.graph.problems import InvalidGraph
from cortex_engine.graph.variable_problems import lost_node_problems
from cortex_engine.triggers import repository
from cortex_engine.triggers.models import PastPublication, Publication
from cortex_engine.triggers.published import published_blueprint
from cortex_workspace import audit
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.errors import StaleCanvas
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.canvases.service import require_manager

MOST_KEPT = 50
COLUMNS = "revision, graph, pipelines, edits, published_by, published_at"
GO_LIVE = f"""
    INSERT INTO cortex.publications SELECT canvas_id, {COLUMNS} FROM chosen
    ON CONFLICT (canvas_id) DO UPDATE SET ({COLUMNS}) = (SELECT {COLUMNS} FROM chosen)
"""


class NothingToRollBackTo(CortexError):
    status = 409
    code = "no_earlier_publication"


@dataclass(frozen=True)
class Publisher:
    db: Database
    starter: Starter

    async def current(self, canvas: StoredCanvas) -> Publication | None:
        return await repository.publication(self.db, canvas.id)

    async def history(self, canvas: StoredCanvas) -> list[PastPublication]:
        """The latest first."""
        rows = await self.db.fetch(
            """
            SELECT past.revision, past.published_by, past.published_at,
                past.published_at = live.published_at AS is_live
            FROM cortex.publication_history past JOIN cortex.publications live USING (canvas_id)
            WHERE canvas_id = $1 ORDER BY past.published_at DESC
            """,
            canvas.id,
        )
        return [PastPublication(**row) for row in rows]

    async def has_changed(self, canvas: StoredCanvas, published: Publication) -> bool:
        """Whether it or a sub-pipeline differs from what is published, in more than layout."""
        then = published.pipelines | {canvas.id: published.graph}
        now = await self._drawings(list(then))
        return any(
            id_ not in now or now[id_].workings() != it.workings() for id_, it in then.items()
        )

    async def requirements(self, canvas: StoredCanvas) -> list[gate.Requirement]:
        graphs = {canvas.id: Graph.model_validate(canvas.graph)}
        new = graphs
        while new and len(graphs) <= MAX_PIPELINES:
            named = {node.config.canvas_id for graph in new.values() for node in graph.nestings}
            new = await self._drawings([id_ for id_ in named if id_ and id_ not in graphs])
            graphs = graphs | new
        return await gate.requirements(self.db, canvas.id, graphs)

    async def publish(self, user: User, canvas: StoredCanvas, revision: int | None = None) -> None:
        """`revision` is the one that the person was looking at."""
        require_manager(canvas)
        if revision not in (None, canvas.revision):
            raise StaleCanvas
        blueprint = await self.starter.blueprint(user, canvas)
        await self.starter.order(user, blueprint, RunRequest())  # What cannot run is not published.
        if problems := list(lost_node_problems(blueprint.graph)):
            raise InvalidGraph(problems)
        required = await gate.requirements(self.db, canvas.id, blueprint.graphs)
        if unmet := [it for it in required if it.state != "passed"]:
            raise gate.NotPassed(unmet)
        await self._record(user, canvas, blueprint)
        await self._announce(user, canvas, f"Published revision {canvas.revision} of")

    async def _record(self, user: User, canvas: StoredCanvas, blueprint: Blueprint) -> None:
        live = await self.current(canvas)
        if live and live.revision == canvas.revision and live.pipelines == blueprint.pipelines:
            return  # Twice in the history, it would be what a rollback goes back to.
        edits = await consent.edits_up_to(self.db, blueprint.revisions)
        await self.db.execute(
            f"""
            WITH thinned AS (
                DELETE FROM cortex.publication_history WHERE canvas_id = $1 AND published_at IN (
                    SELECT published_at FROM cortex.publication_history WHERE canvas_id = $1
                    ORDER BY published_at DESC OFFSET {MOST_KEPT - 1})
            ), chosen AS (
                INSERT INTO cortex.publication_history VALUES ($1, $2, $3, $4, $5, $6, $7, (
                    SELECT published_at FROM cortex.publications WHERE canvas_id = $1))
                RETURNING *
            ) {GO_LIVE}
            """,
            *(canvas.id, canvas.revision, blueprint.graph.document()),
            {str(id_): graph.document() for id_, graph in blueprint.pipelines.items()},
            [edit.model_dump(mode="json") for edit in edits],
            *(user.label, datetime.now(UTC)),
        )

    async def earlier(self, canvas: StoredCanvas, revision: int | None) -> Publication:
        """That revision as it was last published, or else the one before what is live."""
        require_manager(canvas)
        row = await self.db.fetchrow(
            """
            SELECT past.* FROM cortex.publication_history past
            WHERE canvas_id = $1 AND coalesce(revision = $2, published_at = (
                SELECT follows FROM cortex.publication_history
                JOIN cortex.publications USING (canvas_id, published_at) WHERE canvas_id = $1))
            ORDER BY past.published_at DESC LIMIT 1
            """,
            canvas.id,
            revision,
        )
        if row is None:
            raise NothingToRollBackTo(
                "Nothing was published before what is live now."
                if revision is None
                else f"Revision {revision} is not among the last {MOST_KEPT} that were published."
            )
        return Publication(**row)

    async def roll_back(self, user: User, canvas: StoredCanvas, earlier: Publication) -> None:
        """The canvas stays as it is drawn. No cases are asked for, since this is the way out."""
        blueprint = await published_blueprint(self.starter, user, canvas, earlier)
        await self.starter.order(user, blueprint, RunRequest())
        chosen = (
            "SELECT * FROM cortex.publication_history WHERE canvas_id = $1 AND published_at = $2"
        )
        await self.db.execute(
            f"WITH chosen AS ({chosen}) {GO_LIVE}", canvas.id, earlier.published_at
        )
        await self._announce(user, canvas, f"Went back to revision {earlier.revision} of")

    async def forget_history(self, canvas_id: UUID) -> None:
        await self.db.execute(
            """
            DELETE FROM cortex.publication_history past USING cortex.publications live
            WHERE past.canvas_id = $1 AND live.canvas_id = $1
                AND past.published_at <> live.published_at
            """,
            canvas_id,
        )

    async def _announce(self, user: User, canvas: StoredCanvas, deed: str) -> None:
        for trigger in await repository.where(self.db, "canvas_id = $1", canvas.id):
            if trigger.problem and trigger.owner_id == user.id:  # It can run as them now.
                await repository.change(self.db, trigger.id, problem=None)
        await audit.record(self.db, canvas.org_id, user, "configured", f"{deed} “{canvas.name}”")

    async def _drawings(self, canvas_ids: list[UUID]) -> dict[UUID, Graph]:
        query = "SELECT id, graph FROM cortex.canvases WHERE id = ANY($1)"
        return {id_: Graph.model_validate(it) for id_, it in await self.db.fetch(query, canvas_ids)}
