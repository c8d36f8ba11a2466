"""A file that its owner uses on an org's canvas is open to that org from then on."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from cortex_core.db.connection import Queries

FILE_LISTS = ("attachment_ids", "batch_attachment_ids")


def held_by(graph: dict[str, Any]) -> set[UUID]:
    triggers = (node for node in graph.get("nodes", []) if node["kind"] == "trigger")
    lists = (node.get("config", {}).get(name, []) for node in triggers for name in FILE_LISTS)
    return {UUID(file_id) for ids in lists for file_id in ids}


async def lend(db: Queries, user_id: UUID, ids: Collection[UUID], org_id: UUID) -> None:
    if ids:
        await db.execute(
            """
            UPDATE cortex.attachments SET org_ids = org_ids || $3::uuid
            WHERE id = ANY($2) AND owner_id = $1 AND NOT $3 = ANY(org_ids)
            """,
            user_id,
            list(ids),
            org_id,
        )


async def take_back(db: Queries, org_id: UUID) -> None:
    """The org is going. A deleted account's files were kept only for the orgs that had them."""
    await db.execute(
        """
        DELETE FROM cortex.attachments WHERE org_ids = ARRAY[$1::uuid]
            AND owner_id IN (SELECT id FROM cortex.users WHERE deleted)
        """,
        org_id,
    )
    await db.execute(
        "UPDATE cortex.attachments SET org_ids = array_remove(org_ids, $1) WHERE $1 = ANY(org_ids)",
        org_id,
    )
