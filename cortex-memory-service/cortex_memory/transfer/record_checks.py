"""What a record must be like to be stored. A file is untrusted, whoever wrote it."""

from pydantic import ValidationError

from cortex_core.errors import InvalidRequest
from cortex_core.text import storable
from cortex_memory.limits import checked_date, checked_memory, checked_name, checked_text
from cortex_memory.models import MAX_MEMORY_CHARS, NewMemory, basis_of
from cortex_memory.records import Dispute, Origin, Record
from cortex_memory.reports import Change
from cortex_memory.scopes import Scope


def scope_for(pool: Scope, record: Record) -> Scope:
    try:
        return Scope(owner_id=pool.owner_id, pool_id=pool.pool_id, agent_id=record.agent_id)
    except ValidationError:
        raise InvalidRequest(
            "This agent's id is not valid. Use up to 64 letters, digits, hyphens and underscores."
        ) from None


def checked_record(record: Record) -> Record:
    """People's ids are dropped: they would tie the memory to somebody else's account."""
    memory = checked_memory(NewMemory(**dict(record)))
    checked = {
        "sources": [_source(source) for source in record.sources],
        "history": _history(record.history, memory.text),
        "conflicts": [_dispute(dispute) for dispute in record.conflicts],
        "confirmed_at": record.confirmed_at and checked_date(record.confirmed_at),
        "valid_from": record.valid_from and checked_date(record.valid_from),
        "valid_to": record.valid_to and checked_date(record.valid_to),
        "needs_review": record.needs_review or _may_be_by_rules(record),
    }
    return record.model_copy(update=dict(memory) | checked)


def _may_be_by_rules(record: Record) -> bool:
    """As the migration flags them, for an export of the first release."""
    by_runs = record.sources and all(source.kind == "agent" for source in record.sources)
    decided = record.confirmed_at or any(dispute.resolved_by for dispute in record.conflicts)
    return bool(record.format == 1 and by_runs and not decided and record.category != "event")


def _source(source: Origin) -> Origin:
    checked = {
        "name": checked_name(source.name) or source.kind,
        "node_id": checked_name(source.node_id),
        "at": checked_date(source.at),
        "basis": source.basis or basis_of(source),
    }
    return source.model_copy(update=checked | {"user_id": None})


def _history(history: list[Change], text: str) -> list[Change]:
    """Numbered afresh, so that each version has exactly one text."""
    if history and history[0].text is None:
        raise InvalidRequest("This memory's history does not start with a text. Remove or mend it.")
    checked: list[Change] = []
    version, latest = 0, text
    for change in history:
        if change.text is not None:
            version, latest = version + 1, checked_text(change.text)
        checked.append(
            Change(
                event=change.event,
                at=checked_date(change.at),
                version=version,
                text=change.text and latest,
                by=checked_name(change.by),
            )
        )
    if latest != text:  # Somebody corrected the file.
        checked.append(Change(event="edited", at=checked[-1].at, version=version + 1, text=text))
    return checked


def _dispute(dispute: Dispute) -> Dispute:
    if not -1 <= dispute.similarity <= 1:
        raise InvalidRequest("A conflict's similarity is out of range. Give one from -1 to 1.")
    closed_at = dispute.resolved_at or dispute.created_at
    checked = {
        "a_text": checked_text(dispute.a_text),
        "b_text": checked_text(dispute.b_text),
        "similarity": round(dispute.similarity, 9),  # Postgres refuses a real that underflows.
        "reason": storable(dispute.reason[:MAX_MEMORY_CHARS]),
        "created_at": checked_date(dispute.created_at),
        "resolved_at": dispute.resolution and checked_date(closed_at),
        "resolved_by": checked_name(dispute.resolved_by),
    }
    return dispute.model_copy(update=checked)
