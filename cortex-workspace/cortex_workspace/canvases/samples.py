"""A trigger node's sample input, subject and files, which may be a real person's."""

from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_workspace.canvases import presence, repository
from cortex_workspace.canvases.models import Drawing

# A canvas with no subject at all would make what it is told everybody's facts.
ERASED = "erased"
# Whether the drawing in {} has a trigger about the subject in $2.
IS_ABOUT = """jsonb_path_exists({}, '$.nodes[*] ? (@.kind == "trigger" && @.config.subject == $s)',
    jsonb_build_object('s', $2::text))"""


def without(graph: Drawing, subject: str) -> Drawing:
    nodes = []
    for node in graph.get("nodes", []):
        config = node.get("config", {})
        if node["kind"] == "trigger" and config.get("subject") == subject:
            node = node | {
                "config": config | {"input": "", "subject": ERASED, "attachment_ids": []}
            }
        nodes.append(node)
    return graph | {"nodes": nodes} if nodes else graph


async def controlled(db: Queries, user_id: UUID, canvas_ids: list[UUID]) -> list[UUID]:
    """Not those that are only shared with the person: their samples are their owner's."""
    rows = await db.fetch(
        """
        SELECT id FROM cortex.canvases JOIN cortex.canvas_access ON canvas_id = id
        WHERE user_id = $1 AND id = ANY($2)
            AND (owner_id = $1 OR org_id IS NOT NULL AND role >= 'editor')
        """,
        user_id,
        canvas_ids,
    )
    return [row["id"] for row in rows]


async def canvases_using(
    db: Queries, user_id: UUID, pool_ids: list[UUID]
) -> list[tuple[UUID, UUID]]:
    """Pairs of a named pool and a canvas that the person can edit."""
    rows = await db.fetch(
        """
        SELECT DISTINCT pool.id, canvas_id
        FROM cortex.canvases canvas JOIN cortex.canvas_access ON canvas_id = canvas.id,
            jsonb_path_query(graph, '$.nodes[*].config.pool_id') AS named
        JOIN unnest($2::uuid[]) AS pool (id) ON pool.id::text = named #>> '{}'
        WHERE user_id = $1 AND role >= 'editor'
        """,
        user_id,
        pool_ids,
    )
    return [(pool_id, canvas_id) for pool_id, canvas_id in rows]


async def about(db: Queries, canvas_ids: list[UUID], subject: str) -> list[tuple[UUID, Drawing]]:
    """Each drawing that a canvas has or had with the subject on its trigger."""
    rows = await db.fetch(
        f"""
        SELECT id, graph FROM cortex.canvases WHERE id = ANY($1) AND {IS_ABOUT.format("graph")}
        UNION SELECT canvas_id, graph FROM cortex.canvas_versions
        WHERE canvas_id = ANY($1) AND {IS_ABOUT.format("graph")}
        """,
        canvas_ids,
        subject,
    )
    return [(canvas_id, graph) for canvas_id, graph in rows]


async def erase(conn: Connection, canvas_id: UUID, subject: str) -> None:
    """The canvas gets a new revision, so that an open tab takes it over rather than saving back."""
    await repository.lock(conn, canvas_id)
    for _, graph in await about(conn, [canvas_id], subject):
        await _erase_drafts(conn, canvas_id, graph, subject)
        await conn.execute(
            """
            WITH earlier AS (
                UPDATE cortex.canvas_versions SET graph = $3 WHERE canvas_id = $1 AND graph = $2
            ), canvas AS (
                UPDATE cortex.canvases SET graph = $3, revision = revision + 1, updated_at = now()
                WHERE id = $1 AND graph = $2 RETURNING id, revision, name, graph
            )
            INSERT INTO cortex.canvas_versions (canvas_id, revision, name, graph) TABLE canvas
            """,
            canvas_id,
            graph,
            without(graph, subject),
        )
    await presence.announce(conn, canvas_id)


async def _erase_drafts(conn: Connection, canvas_id: UUID, graph: Drawing, subject: str) -> None:
    """Autosave has kept the sample as it was typed, before its subject was."""
    triggers = (node.get("config", {}) for node in graph["nodes"] if node["kind"] == "trigger")
    await conn.execute(
        """
        WITH draft AS (
            SELECT revision, (place - 1)::text AS place
            FROM cortex.canvas_versions, jsonb_array_elements(graph -> 'nodes')
                WITH ORDINALITY AS drawn (node, place), unnest($3::text[]) AS sample,
                coalesce(node #>> '{config,subject}', '') AS named,
                nullif(node #>> '{config,input}', '') AS typed
            WHERE canvas_id = $1 AND node ->> 'kind' = 'trigger'
                AND revision < (SELECT revision FROM cortex.canvases WHERE id = $1)
                AND starts_with($2, named) AND named <> $2
                AND (starts_with(sample, typed) OR starts_with(typed, sample))
        )
        UPDATE cortex.canvas_versions version
        SET graph = jsonb_set(graph, ARRAY['nodes', place, 'config', 'input'], '""')
        FROM draft WHERE canvas_id = $1 AND version.revision = draft.revision
        """,
        canvas_id,
        subject,
        [it["input"] for it in triggers if it.get("subject") == subject and it.get("input")],
    )
