"""What the database must agree on before vectors go in or out."""

import numpy as np

from cortex_core.errors import SetupError
from cortex_memory.embedding import Vectors
from cortex_memory.store.database import Connection


def claim_for_model(conn: Connection, model: str) -> None:
    """Record which model makes the vectors. Those of two models cannot be compared."""
    [row] = conn.execute(
        """
        INSERT INTO cortex.memory_embedder AS e (model) VALUES (%s)
        ON CONFLICT (only_row) DO UPDATE SET model =
            CASE WHEN EXISTS (SELECT FROM cortex.memories) THEN e.model ELSE excluded.model END
        RETURNING model
        """,
        (model,),
    )
    if row["model"] != model:
        raise SetupError(
            f"The memories in this database were embedded with {row['model']}, not {model}; "
            "start the version of Cortex that wrote them, or use another database."
        )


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
