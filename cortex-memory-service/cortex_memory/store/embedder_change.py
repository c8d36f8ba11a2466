"""Embedding every memory again after a change of model, before anything is served.

Each vector is stored with its model's name, so a start that was killed goes on where it stopped.
A message that has lost words is embedded again in the same way.
"""

from uuid import UUID

from psycopg.rows import DictRow

from cortex_core.progress import OnProgress, Progress
from cortex_memory.embedder import EMBEDDING_MODEL, Embedder, Vectors
from cortex_memory.store import passages, scopes, vectors
from cortex_memory.store.database import Connection, Database

BATCH = 128
TEXTS = f"""(
    SELECT id, scope, text, embedded_by FROM cortex.memories
    UNION ALL
    SELECT id, scope, array_to_string(sentences, ''), embedded_by FROM cortex.memory_messages
    UNION ALL SELECT p.id, p.scope, {passages.SEARCHED}, embedded_by FROM {passages.JOINED}
) AS texts"""


async def catch_up(db: Database, embedder: Embedder, on_progress: OnProgress) -> None:
    if await db.run(vectors.is_ready_for, embedder.name):
        return
    if not embedder.name.startswith(EMBEDDING_MODEL.repository):
        await embedder.prove()  # A model that does not work must not shut out one that does.
    await db.run(vectors.claim_for_model, embedder.name)
    count, total = await db.run(_outdated_size, embedder.name)
    progress = Progress(label=f"Embedding {count:,} memories again", total=total)
    after = UUID(int=0)
    try:
        while count and (rows := await db.run(_next_batch, embedder.name, after)):
            on_progress(progress)
            embedded = await embedder.embed([row["text"] for row in rows])
            await db.run(_save, embedder.name, rows, embedded)
            after = rows[-1]["id"]
            done = progress.done + sum(len(row["text"].encode()) for row in rows)
            progress = progress.model_copy(update={"done": done})
    finally:
        if count:
            on_progress(progress.model_copy(update={"finished": True}))
    await db.run(_finish, embedder.name)


async def embed_rewritten(db: Database, embedder: Embedder) -> None:
    while rows := await db.run(_rewritten):
        await db.run(_save, embedder.name, rows, await embedder.embed([r["text"] for r in rows]))


def _rewritten(conn: Connection) -> list[DictRow]:
    return conn.execute(
        """
        SELECT id, scope, array_to_string(sentences, '') AS text FROM cortex.memory_messages
        WHERE vector IS NULL LIMIT %s
        """,
        (BATCH,),
    ).fetchall()


def _outdated_size(conn: Connection, model: str) -> tuple[int, int]:
    [row] = conn.execute(
        f"""
        SELECT count(*), coalesce(sum(octet_length(text)), 0) AS bytes FROM {TEXTS}
        WHERE embedded_by <> %s
        """,
        (model,),
    )
    return row["count"], row["bytes"]


def _next_batch(conn: Connection, model: str, after: UUID) -> list[DictRow]:
    return conn.execute(
        f"""
        SELECT id, scope, text FROM {TEXTS} WHERE id > %s AND embedded_by <> %s
        ORDER BY id LIMIT %s
        """,
        (after, model, BATCH),
    ).fetchall()


def _save(conn: Connection, model: str, rows: list[DictRow], embedded: Vectors) -> None:
    with scopes.transaction(conn):
        vectors.require_model(conn, model)
        keys = sorted({row["scope"] for row in rows})
        scopes.renew(conn, [key for key in keys if scopes.lock_existing(conn, key)])
        # A replica that finished first may have changed the text, and embedded the new one.
        conn.cursor().executemany(
            """
            WITH facts AS (
                UPDATE cortex.memories SET vector = %(vector)b::real[], embedded_by = %(model)s
                WHERE id = %(id)s AND embedded_by <> %(model)s
            ), passages AS (
                UPDATE cortex.memory_passages
                SET vector = %(vector)b::real[], embedded_by = %(model)s WHERE id = %(id)s
            )
            UPDATE cortex.memory_messages SET vector = %(vector)b::real[], embedded_by = %(model)s
            WHERE id = %(id)s AND array_to_string(sentences, '') = %(text)s
            """,
            [
                row | {"vector": vector.tolist(), "model": model}
                for row, vector in zip(rows, embedded, strict=True)
            ],
        )


def _finish(conn: Connection, model: str) -> None:
    finished = conn.execute(
        "UPDATE cortex.memory_embedder SET ready = true WHERE model = %s", (model,)
    )
    if not finished.rowcount:
        raise vectors.OtherEmbedder
