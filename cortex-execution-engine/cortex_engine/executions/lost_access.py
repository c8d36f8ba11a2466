"""Triggers whose owner has lost access to their canvas, and whose runs must stop."""

from uuid import UUID

from cortex_core.db.connection import Queries

LOST_ACCESS = "Its owner can no longer edit this canvas, so it was switched off."
MAY_RUN = """
    EXISTS (SELECT FROM cortex.canvas_access access
        WHERE access.canvas_id = trigger.canvas_id AND user_id = trigger.owner_id
            AND role >= 'editor')
"""


async def switch_off_orphans(db: Queries) -> list[UUID]:
    """Those whose owner has lost access. Returns their unfinished runs."""
    await db.execute(
        f"""
        UPDATE cortex.triggers trigger
        SET enabled = false, next_at = NULL, problem = $1, problem_at = now(), problem_mailed = true
        WHERE enabled AND NOT {MAY_RUN}
        """,
        LOST_ACCESS,
    )
    rows = await db.fetch(
        f"""
        SELECT execution_id FROM cortex.trigger_runs
        JOIN cortex.triggers trigger ON trigger.id = trigger_id
        WHERE due_at IS NOT NULL AND NOT {MAY_RUN}
        """
    )
    return [row["execution_id"] for row in rows]
