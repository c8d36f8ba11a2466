"""Writing a row from a mapping. Tables and columns are named by the code, never by a request."""

from collections.abc import Mapping

from cortex_core.db.connection import Queries


def insertion(table: str, columns: Mapping[str, object]) -> str:
    """Its parameters are the mapping's values. A clash with a row that is there inserts nothing."""
    names, places = ", ".join(columns), ", ".join(f"${n}" for n in range(1, len(columns) + 1))
    return f"INSERT INTO cortex.{table} ({names}) VALUES ({places}) ON CONFLICT DO NOTHING"


async def insert_row(db: Queries, table: str, columns: Mapping[str, object]) -> bool:
    """Return False, and change nothing, if it clashes with a row that is there."""
    return bool(await db.fetchval(f"{insertion(table, columns)} RETURNING true", *columns.values()))


async def update_row(
    db: Queries, table: str, row_id: object, columns: Mapping[str, object]
) -> None:
    settings = ", ".join(f"{name} = ${number}" for number, name in enumerate(columns, start=2))
    await db.execute(
        f"UPDATE cortex.{table} SET {settings} WHERE id = $1", row_id, *columns.values()
    )
