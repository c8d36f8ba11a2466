"""Finding uploads that may have been forgotten."""

from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_workspace.attachments.org_access import FILE_LISTS


async def on_no_canvas(db: Queries, older_than: timedelta) -> list[UUID]:
    """Earlier versions count, since restoring one must bring back a canvas that runs."""
    rows = await db.fetch(
        """
        SELECT id FROM cortex.attachments file
        WHERE created_at < now() - $1::interval AND NOT EXISTS (
            SELECT FROM (
                SELECT graph FROM cortex.canvases UNION ALL SELECT graph FROM cortex.canvas_versions
            ) AS drawn, unnest($2::text[]::jsonpath[]) AS list,
                jsonb_path_query(graph, list) AS held
            WHERE held #>> '{}' = file.id::text)
        """,
        older_than,
        [f"$.nodes[*].config.{name}[*]" for name in FILE_LISTS],
    )
    return [row["id"] for row in rows]
