"""The drawing that outsiders run."""

from cortex_engine.executions.starter import Starter
from cortex_engine.graph.blueprint import Blueprint
from cortex_engine.triggers import repository
from cortex_engine.triggers.models import Publication
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas


async def published_blueprint(
    starter: Starter, user: User, canvas: StoredCanvas, earlier: Publication | None = None
) -> Blueprint:
    """The published revision, or the saved one if none is published."""
    published = earlier or await repository.publication(starter.db, canvas.id)
    if published is None:
        return await starter.blueprint(user, canvas)
    canvas = canvas.model_copy(update={"graph": published.graph.document()})
    return await starter.blueprints.draw(
        user, canvas, published.graph, published.pipelines, published.edits
    )
