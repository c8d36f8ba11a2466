"""Memories as Mem0 exports them."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from cortex_api.memory.formats.columns import Chosen, Fields, columns_in
from cortex_api.memory.formats.rows import STATUSES
from cortex_core.files.tables import column_key
from cortex_memory.models import FILING_IDS

# Mem0's bookkeeping, which names nobody.
UNREAD = {"id", "hash", "score", "updated_at", "structured_attributes", "synthesized"}
ENDINGS = {"replaced_by", "expiration_date", "lifecycle_state"}


def read_object(number: int, item: dict[str, Any], chosen: Chosen) -> Fields:
    """Mem0 keeps a caller's fields in `metadata`, and its stores keep everything in `payload`."""
    own = _filled(item.get("payload")) | _filled(item)
    metadata = _filled(own.pop("metadata", None))
    cells = {k: v for k, v in own.items() if k not in {"payload", *UNREAD, *ENDINGS}}
    # A caller's fields only fill gaps: their "subject" may well be a mail's.
    taken = set(columns_in(tuple(cells), Chosen()))
    if ids := {name: str(own[name]) for name in FILING_IDS if name in own}:
        taken.add("subject")
    for name, value in metadata.items():
        fills = columns_in((name,), Chosen()).keys()
        is_foreign_status = column_key(name) == "status" and str(value).lower() not in STATUSES
        shadowed = name in cells or is_foreign_status or not fills.isdisjoint(taken)
        cells[f"metadata.{name}" if shadowed else name] = value
    fields = Fields.of(number, cells, chosen)
    values: dict[str, Any] = {**fields.values, "metadata": metadata | ids}
    if isinstance(values.get("category"), list):
        values["category"] = values["category"][0]
    if isinstance(values.get("subject"), int):
        values["subject"] = str(values["subject"])
    return with_ending(replace(fields, values=values), own)


def with_ending(fields: Fields, own: dict[str, Any]) -> Fields:
    """What Mem0 has replaced, or has let expire, does not come in active."""
    status = ending_of(own)
    return replace(fields, values=fields.values | {"status": status}) if status else fields


def paging_note(document: dict[str, Any], held: int) -> str | None:
    count = document.get("count")
    total = count if isinstance(count, int) and count > held else None
    if not (total or document.get("next") or document.get("previous")):
        return None
    share = f", with {held:,} of {total:,} memories" if total else ""
    return f"This file is one page of several{share}. Export and import the other pages too."


def _filled(part: Any) -> dict[str, Any]:
    return {k: v for k, v in part.items() if v not in (None, [])} if isinstance(part, dict) else {}


def ending_of(own: dict[str, Any]) -> str | None:
    if own.get("replaced_by"):
        return "superseded"
    today = f"{datetime.now(UTC):%Y-%m-%d}"
    expires = str(own.get("expiration_date"))[:10]
    has_expired = re.fullmatch(r"\d{4}-\d\d-\d\d", expires) and expires < today
    return (
        "retired" if has_expired or (own.get("lifecycle_state") or "active") != "active" else None
    )
