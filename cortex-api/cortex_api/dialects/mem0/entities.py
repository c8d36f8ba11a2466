"""Mem0's four kinds of id, in Cortex's terms: `user_id` is the subject, the others are metadata."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import orjson

from cortex_core.errors import InvalidRequest
from cortex_memory.message_models import Unlearned
from cortex_memory.models import ANONYMOUS, FILING_IDS, Memory

IDS = ("user_id", *FILING_IDS)
NO_ID = "Give at least one of user_id, agent_id, app_id and run_id."


def filed_under(given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The subject and the metadata. Without a user, nothing becomes everybody's memory."""
    ids = {name: given[name] for name in IDS if given.get(name) not in (None, "")}
    if not ids:
        raise InvalidRequest(NO_ID)
    if any(
        type(value) not in (str, int) or str(value).strip() in ("", "*") for value in ids.values()
    ):
        raise InvalidRequest("Each id must be one name.")
    ids = {name: str(value).strip() for name, value in ids.items()}
    user = ids.pop("user_id", None)
    if user and user.startswith(ANONYMOUS):
        raise InvalidRequest(f"A user_id cannot begin with “{ANONYMOUS}”.")
    subject = user or ANONYMOUS + sha256(orjson.dumps(ids)).hexdigest()[:32]
    return subject, {**(given.get("metadata") or {}), **ids}


def as_mem0(memory: Memory) -> dict[str, Any]:
    return {
        "id": str(memory.id),
        "memory": memory.text,
        **filing_of(memory),
        "categories": [memory.category],
        "created_at": memory.created_at.isoformat(),
        "updated_at": (memory.updated_at or memory.created_at).isoformat(),
        "expiration_date": None,
    }


def filing_of(held: Memory | Unlearned) -> dict[str, Any]:
    is_named = held.subject and not held.subject.startswith(ANONYMOUS)
    metadata = dict(held.metadata)
    ids = {name: metadata.pop(name, None) for name in FILING_IDS}
    return {
        "user_id": held.subject if is_named else None,
        **ids,
        "session_id": ids["run_id"],
        "metadata": metadata or None,
    }
