"""Writing a row from a mapping. Tables and columns are named by the code, never by a request."""

from collections.abc import Mapping

from cortex_core.db.connection import Queries


async def insert_row(db: Queries, table: str, columns: Mapping[str, object]) -> bool:
    """Return False, and change nothing, if it clashes with a row that is there."""
    places = ", ".join(f"${number}" for number in range(1, len(columns) + 1))
    inserted = await db.fetchval(
        f"INSERT INTO cortex.{table} ({', '.join(columns)}) VALUES ({places}) "
        "ON CONFLICT DO NOTHING RETURNING true",
        *columns.values(),
    )
    return bool(inserted)


async def update_row(
    db: Queries, table: str, row_id: object, columns: Mapping[str, object]
) -> None:
    settings = ", ".join(f"{name} = ${number}" for number, name in enumerate(columns, start=2))
    await db.execute(
        f"UPDATE cortex.{table} SET {settings} WHERE id = $1", row_id, *columns.values()
    )
