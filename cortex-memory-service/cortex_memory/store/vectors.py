"""What the database must agree on before vectors go in or out."""

import numpy as np

from cortex_memory.embedder import Vectors
from cortex_memory.errors import MemoryUnavailable
from cortex_memory.store.database import Connection


class OtherEmbedder(MemoryUnavailable):
    def __init__(self) -> None:
        super().__init__(
            "Another Cortex on this database has changed the embedding model. Give them all the "
            "same CORTEX_EMBEDDING_MODEL, and restart this one."
        )


def is_ready_for(conn: Connection, model: str) -> bool:
    """Whether this model made every vector."""
    found = conn.execute("SELECT FROM cortex.memory_embedder WHERE model = %s AND ready", (model,))
    return found.fetchone() is not None


def claim_for_model(conn: Connection, model: str) -> None:
    """Wait for the writes of replicas that use another model, and shut them out."""
    conn.execute(
        """
        INSERT INTO cortex.memory_embedder AS e (model, ready) VALUES (%s, false)
        ON CONFLICT (only_row) DO UPDATE
        SET model = excluded.model, ready = e.ready AND e.model = excluded.model
        """,
        (model,),
    )


def require_model(conn: Connection, model: str) -> None:
    """Call this before writing a vector. The model cannot change until the transaction ends."""
    row = conn.execute(
        "SELECT model FROM cortex.memory_embedder FOR SHARE", prepare=True
    ).fetchone()
    if row is None or row["model"] != model:
        raise OtherEmbedder


def pgvector_schema(conn: Connection) -> str:
    """Hosts differ in where they install pgvector, and it need not be on the search path."""
    [row] = conn.execute(
        """
        SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace
        WHERE extname = 'vector'
        """
    )
    return str(row["nspname"])


def decode(vector: bytes) -> Vectors:
    """In a binary result, pgvector sends four bytes of header and then big-endian floats."""
    return np.frombuffer(vector, ">f4", offset=4)
