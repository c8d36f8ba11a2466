"""Opening a canvas to the public, and closing it again."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.text import listed
from cortex_engine.chats.models import Chat, ChatConfig
from cortex_engine.graph.blueprint import Blueprint
from cortex_engine.triggers.models import Publication
from cortex_engine.triggers.published import published_blueprint
from cortex_engine.triggers.service import Triggers
from cortex_workspace import audit
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.canvases.service import require_manager


class NotPublic(InvalidRequest):
    code = "cannot_be_public"


@dataclass(frozen=True)
class Chats:
    triggers: Triggers

    async def of(self, canvas: StoredCanvas) -> Chat | None:
        return await _find(self.triggers.db, "canvas_id", canvas.id)

    async def open(self, chat_id: str) -> Chat:
        """One that is switched off does not exist for visitors."""
        with suppress(ValueError):
            chat = await _find(self.triggers.db, "id", UUID(chat_id))
            if chat and chat.config.enabled:
                return chat
        raise NotFound("chat")

    async def save(self, user: User, canvas: StoredCanvas, config: ChatConfig) -> Chat:
        """Its runs are started as this person from now on. A canvas that has never been published
        is published now."""
        require_manager(canvas)
        triggers = self.triggers
        if config.enabled:
            require_public(await published_blueprint(triggers.starter, user, canvas))
            if await triggers.publisher.current(canvas) is None:
                await triggers.publisher.publish(user, canvas)
        [row] = await triggers.db.fetch(
            """
            INSERT INTO cortex.chats (canvas_id, owner_id, config) VALUES ($1, $2, $3)
            ON CONFLICT (canvas_id) DO UPDATE SET owner_id = $2, config = $3 RETURNING *
            """,
            *(canvas.id, user.id, config.model_dump()),
        )
        await self._audit(user, canvas, "Set up" if config.enabled else "Switched off")
        return Chat(**row)

    async def check_before_publishing(
        self, user: User, canvas: StoredCanvas, earlier: Publication | None = None
    ) -> None:
        if (chat := await self.of(canvas)) and chat.config.enabled:
            starter = self.triggers.starter
            require_public(
                await (
                    published_blueprint(starter, user, canvas, earlier)
                    if earlier
                    else starter.blueprint(user, canvas)
                )
            )

    async def new_secret(self, user: User, canvas: StoredCanvas) -> str:
        require_manager(canvas)
        secret = secrets.token_urlsafe(32)
        query = "UPDATE cortex.chats SET sealed_secret = $2 WHERE canvas_id = $1 RETURNING true"
        if not await self.triggers.db.fetchval(query, canvas.id, self.triggers.keys.seal(secret)):
            raise NotFound("chat")
        await self._audit(user, canvas, "Made a new secret for")
        return secret

    async def delete(self, user: User, canvas: StoredCanvas) -> None:
        """Its address stops working. Its runs, and what it remembered, stay."""
        require_manager(canvas)
        await self.triggers.db.execute("DELETE FROM cortex.chats WHERE canvas_id = $1", canvas.id)
        await self._audit(user, canvas, "Removed")

    async def _audit(self, user: User, canvas: StoredCanvas, deed: str) -> None:
        detail = f"{deed} the public chat of “{canvas.name}”"
        await audit.record(self.triggers.db, canvas.org_id, user, "configured", detail)


def require_public(blueprint: Blueprint) -> None:
    """A stranger's words must not be able to steer a run toward what is someone's own."""
    if blueprint.uses_accounts:
        raise NotPublic(
            "This canvas has tools that use your own accounts, data or secrets, so it cannot be "
            "public. Remove them. For the HTTP tools, move the canvas into an org."
        )
    org_id, own = blueprint.canvas.org_id, {blueprint.canvas.id, *blueprint.pipelines}
    if outside := [
        f"“{pool.name}”"
        for pool in blueprint.reached.values()
        if pool.org_id != org_id or (org_id is None and pool.id not in own)
    ]:
        raise NotPublic(
            f"This canvas reaches {listed(outside)}, so it cannot be public. A public canvas may "
            "use only its own pool, or its org's."
        )


async def _find(db: Queries, column: str, value: UUID) -> Chat | None:
    row = await db.fetchrow(f"SELECT * FROM cortex.chats WHERE {column} = $1", value)
    return None if row is None else Chat(**row)
