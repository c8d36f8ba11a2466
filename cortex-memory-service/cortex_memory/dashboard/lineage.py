"""From a memory to the runs that wrote and read it, and from a run to its memories."""

from collections.abc import Sequence
from uuid import UUID

from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_memory.conflicts import inbox
from cortex_memory.facts import progress
from cortex_memory.messages import history as message_history
from cortex_memory.models import Memory, MemoryVersion
from cortex_memory.reports import AgentReads, Change, Lineage, Read, RunMemory, Statement
from cortex_memory.store import memories, messages, passages, quotes
from cortex_memory.store.database import Connection

RUNS_A_PAGE = 50
MOST_PREDECESSORS = 200


def lineage(conn: Connection, memory_id: UUID, reads_cursor: str | None) -> Lineage:
    memory = conn.execute(
        "SELECT successor_id FROM cortex.memories WHERE id = %s", (memory_id,)
    ).fetchone()
    if memory is None:
        raise NotFound("memory")
    sources = conn.execute(
        """
        SELECT *, stated_at AS at FROM cortex.memory_sources
        WHERE memory_id = %s AND NOT withdrawn ORDER BY stated_at, id
        """,
        (memory_id,),
    )
    history = conn.execute(
        'SELECT *, person AS "by" FROM cortex.memory_history WHERE memory_id = %s ORDER BY id',
        (memory_id,),
    )
    reads = _reads(conn, memory_id, reads_cursor)
    successors = memories.listed(conn, memories.unfolded(conn, [memory["successor_id"]]))
    return Lineage(
        sources=[Statement(**row) for row in sources],
        quotes=message_history.quotes_of(conn, [memory_id]),
        reads=reads.items,
        reads_cursor=reads.next_cursor,
        history=[Change(**row) for row in history],
        predecessors=_predecessors(conn, memory_id),
        successor=successors[0] if successors else None,
        conflicts=inbox.all_for_memory(conn, memory_id),
    )


def run_memory(conn: Connection, execution_id: UUID) -> RunMemory:
    pending = progress.pending(conn, execution_id)  # First, so that 0 means that all is listed.
    said = message_history.of_run(conn, execution_id)
    stated = conn.execute(
        """
        SELECT coalesce(m.folded_into, m.id) AS id, bool_and(s.withdrawn) AS withdrawn,
            bool_or(m.folded_into IS NULL AND EXISTS (
                SELECT FROM cortex.memory_history
                WHERE memory_id = m.id AND event = 'added' AND execution_id = s.execution_id
            )) AS added
        FROM cortex.memory_sources s JOIN cortex.memories m ON m.id = s.memory_id
        WHERE s.execution_id = %s AND NOT s.inherited GROUP BY 1 ORDER BY min(s.id)
        """,
        (execution_id,),
    ).fetchall()
    superseded = conn.execute(
        """
        SELECT CASE kept_id WHEN a_id THEN b_id ELSE a_id END AS id FROM cortex.memory_conflicts
        WHERE execution_id = %s AND resolution = 'superseded' ORDER BY created_at
        """,
        (execution_id,),
    )
    withdrawn = [row["withdrawn"] for row in stated] + [message.withdrawn for message in said]
    return RunMemory(
        read=_read_by_run(conn, execution_id),
        messages=said,
        added=memories.listed(conn, (row["id"] for row in stated if row["added"])),
        repeated=memories.listed(conn, (row["id"] for row in stated if not row["added"])),
        superseded=memories.listed(conn, (row["id"] for row in superseded)),
        disputed=inbox.opened_by_run(conn, execution_id),
        undone=bool(withdrawn) and all(withdrawn),
        learning_pending=pending.learning,
        checks_pending=pending.checks,
        learning_error=pending.error,
    )


def is_outdated(conn: Connection, recalled: Sequence[MemoryVersion]) -> bool:
    ids = [it.id for it in recalled]
    now = {it.id: it.version for it in memories.listed(conn, ids) if it.status == "active"}
    parts = messages.parts_where(conn, "id = ANY(%s) AND NOT withdrawn", ids)
    whole = [part.id for part in parts if messages.ERASED not in part.sentences]
    quoted = quotes.in_parts(conn, whole)
    now |= {part_id: quoted[part_id].version for part_id in whole}
    current = {it.id for it in passages.listed(conn, ids) if it.is_current}
    return any(now.get(it.id) != it.version and it.id not in current for it in recalled)


def _reads(conn: Connection, memory_id: UUID, cursor: str | None) -> Page[Read]:
    """A page holds whole runs, and counts reads of the wordings that were folded into it."""
    at, after = read_cursor(cursor)
    runs = conn.execute(
        """
        SELECT execution_id, min(at) AS at, json_agg(r ORDER BY at DESC) AS reads
        FROM cortex.memory_reads r WHERE memory_id IN (
            SELECT id FROM cortex.memories WHERE id = %(id)s OR folded_into = %(id)s
        )
        GROUP BY execution_id
        HAVING %(after)s::uuid IS NULL OR (min(at), execution_id) < (%(at)s, %(after)s)
        ORDER BY 2 DESC, 1 DESC LIMIT %(limit)s
        """,
        {"id": memory_id, "at": at, "after": after, "limit": RUNS_A_PAGE + 1},
    )
    page = page_of(runs.fetchall(), RUNS_A_PAGE, lambda run: (run["at"], run["execution_id"]))
    reads = [Read(**read) for run in page.items for read in run["reads"]]
    return Page(items=reads, next_cursor=page.next_cursor)


def _predecessors(conn: Connection, memory_id: UUID) -> list[Memory]:
    rows = conn.execute(
        """
        WITH RECURSIVE line (id) AS (
            SELECT %(id)s::uuid
            UNION
            SELECT m.id FROM line JOIN cortex.memories m ON m.successor_id = line.id
        ), merged_from AS (
            -- A general memory that went into one subject's merge stays active, with no successor.
            SELECT unnest(ARRAY[a_id, b_id]) AS id FROM cortex.memory_conflicts
            WHERE kept_id = %(id)s AND resolution = 'merge'
        )
        SELECT id FROM (TABLE line UNION TABLE merged_from) earlier JOIN cortex.memories USING (id)
        WHERE id <> %(id)s AND folded_into IS NULL ORDER BY created_at DESC LIMIT %(limit)s
        """,
        {"id": memory_id, "limit": MOST_PREDECESSORS},
    )
    return memories.listed(conn, (row["id"] for row in rows))


def _read_by_run(conn: Connection, execution_id: UUID) -> list[AgentReads]:
    rows = conn.execute(
        """
        SELECT * FROM (
            SELECT r.node_id, r.name, r.at, r.memory_id AS id, r.version, h.text, h.id AS place
            FROM cortex.memory_reads r JOIN cortex.memory_history h USING (memory_id, version)
            WHERE r.execution_id = %(run)s AND h.text IS NOT NULL
            UNION ALL
            SELECT node_id, name, at, part_id, version, NULL, NULL
            FROM cortex.memory_message_reads WHERE execution_id = %(run)s
            UNION ALL
            SELECT node_id, name, at, passage_id, 0, NULL, NULL
            FROM cortex.memory_passage_reads WHERE execution_id = %(run)s
        ) reads
        ORDER BY min(at) OVER (PARTITION BY node_id), node_id, at, place
        """,
        {"run": execution_id},
    ).fetchall()
    ids = list({row["id"] for row in rows})
    facts = memories.by_id(conn, ids)
    parts = {part.id: part for part in messages.parts_where(conn, "id = ANY(%s)", ids)}
    quoted = quotes.in_parts(conn, list(parts))
    read = {passage.id: passage for passage in passages.listed(conn, ids)}
    agents: dict[str, AgentReads] = {}
    for row in rows:
        empty = AgentReads(**row, memories=[], messages=[], passages=[])
        agent = agents.setdefault(row["node_id"], empty)
        if fact := facts.get(row["id"]):
            as_read = {"text": row["text"], "version": row["version"]}
            agent.memories.append(fact.model_copy(update=as_read))
        elif part := parts.get(row["id"]):
            agent.messages.append(part.said(row["version"], bool(quoted[part.id].facts)))
        elif passage := read.get(row["id"]):
            agent.passages.append(passage)
    return list(agents.values())
