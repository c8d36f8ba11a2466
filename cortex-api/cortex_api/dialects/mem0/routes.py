"""Every path ends in a slash and every answer is JSON, as Mem0's clients need."""

import ast
from contextlib import suppress
from typing import Annotated, Any, Literal
from uuid import uuid4

import orjson
from fastapi import APIRouter, Query, Request

from cortex_api.access import scope_of
from cortex_api.dialects.errors import DialectRoute
from cortex_api.dialects.mem0.entities import IDS, as_mem0, filed_under
from cortex_api.dialects.mem0.filters import read_filters
from cortex_api.dialects.mem0.project import EditableProject, Project, VisibleProject
from cortex_api.dialects.mem0.requests import Mem0Add, Mem0Batch, Mem0List, Mem0Search, Mem0Update
from cortex_api.http.pages import MAX_LIMIT
from cortex_api.http.parameters import ANY_PARAMETERS
from cortex_api.memory import audit_entries
from cortex_api.services import Cortex
from cortex_core.errors import InvalidRequest, NotFound
from cortex_memory.message_models import MessageListing, NewMessages
from cortex_memory.models import FILING_IDS, Edit, Memory, NewMemory

router = APIRouter(prefix="/mem0/{pool_id}", tags=["mem0"], route_class=DialectRoute)

Json = dict[str, Any]
PageNumber = Annotated[int, Query(ge=1, le=10**6)]
PageSize = Annotated[int, Query(ge=1, le=1_000)]
MAX_FILTER_CHARS = 10_000
MOST_AS_WRITTEN = 100
ENDINGS = ("retired", "superseded", "undone", "unsupported")


@router.get("/v1/ping/", openapi_extra=ANY_PARAMETERS)
async def mem0_ping(project: VisibleProject) -> Json:
    # No address: the clients would send it on with their telemetry.
    pool = project.pool
    return {"status": "ok", "org_id": pool.owner_id, "project_id": pool.id, "user_email": None}


@router.post("/v3/memories/add/", openapi_extra=ANY_PARAMETERS)
async def mem0_add(new: Mem0Add, project: EditableProject, cortex: Cortex) -> Json:
    given = (new.filters or {}) | new.model_dump(include={*IDS, "metadata"}, exclude_none=True)
    (subject, metadata), scope = filed_under(given), scope_of(project.pool)
    said = [it for it in new.messages if it.content.strip()]
    if not said:
        raise InvalidRequest("Every message is blank.")
    if new.infer:
        stored = await cortex.memory.store_messages(
            NewMessages(
                scopes=[scope],
                messages=[it.model_copy(update={"at": it.at or new.at}) for it in said],
                source=project.author,
                subject=subject,
                conversation_id=metadata.get("run_id"),
                time_zone=(await cortex.kit.profiles.time_zone(project.opener.user.id)).key,
                metadata=metadata,
            )
        )
        told = "The messages are stored, and their facts follow."
        return {"status": "PENDING", "event_id": stored.ids[-1], "message": told, "results": []}
    if len(said) > MOST_AS_WRITTEN:
        raise InvalidRequest(f"With infer off, add up to {MOST_AS_WRITTEN} messages at a time.")
    added = []
    for message in (it for it in said if it.role != "system"):
        fact = NewMemory(
            text=message.content, subject=subject, created_at=new.at, metadata=metadata
        )
        basis: Literal["person", "agent"] = "person" if message.role == "user" else "agent"
        added.append((await cortex.memory.add(scope, fact, project.author, basis)).memory)
    return {"status": "SUCCEEDED", "event_id": uuid4(), "results": list(map(_added, added))}


@router.get("/v1/event/{event_id}/", openapi_extra=ANY_PARAMETERS)
async def mem0_event(event_id: str, project: VisibleProject, cortex: Cortex) -> Json:
    """Whether the facts of an `add` have been learned, with those of its conversation so far."""
    last, scope = await project.opener.message(event_id), scope_of(project.pool)
    if last.scope != scope.key:
        raise NotFound("message")
    near = {"subject": last.subject, "conversation_id": last.conversation_id, "until": last.at}
    listing = MessageListing.model_validate({"scope": scope, "limit": MAX_LIMIT, **near})
    said = (await cortex.memory.list_messages(listing)).items
    ids = {id_ for message in said for it in message.sentences for id_ in it.fact_ids}
    status = "PENDING" if any(message.learning for message in said) else "SUCCEEDED"
    results = list(map(_added, await cortex.memory.get_many(list(ids))))
    return {"id": last.id, "event_type": "ADD", "status": status, "results": results}


@router.post("/v3/memories/search/", openapi_extra=ANY_PARAMETERS)
async def mem0_search(asked: Mem0Search, project: VisibleProject) -> Json:
    found = await project.matching(asked.wanted, asked.query, asked.top_k)
    scored = (as_mem0(it) | {"score": min(it.score or 0, 1)} for it in found)
    return {"results": [asked.shown(it) for it in scored if it["score"] >= (asked.threshold or 0)]}


@router.post("/v3/memories/", openapi_extra=ANY_PARAMETERS)
async def mem0_list(
    asked: Mem0List,
    project: VisibleProject,
    request: Request,
    page: PageNumber = 1,
    page_size: PageSize = 100,
) -> Json:
    found = [asked.shown(as_mem0(it)) for it in await project.matching(asked.wanted)]
    return _page(request, found, page, page_size)


@router.get("/v1/memories/{memory_id}/", openapi_extra=ANY_PARAMETERS)
async def mem0_get(memory_id: str, project: VisibleProject) -> Json:
    return _one(await project.memory(memory_id))


@router.put("/v1/memories/{memory_id}/", openapi_extra=ANY_PARAMETERS)
async def mem0_update(memory_id: str, change: Mem0Update, project: EditableProject) -> Json:
    return _one(await _update(project, await project.memory(memory_id), change))


@router.get("/v1/memories/{memory_id}/history/", openapi_extra=ANY_PARAMETERS)
async def mem0_history(memory_id: str, project: VisibleProject, cortex: Cortex) -> list[Json]:
    memory = await project.memory(memory_id)
    quotes = await cortex.memory.quotes([memory.id])
    said = [{"role": it.message.role, "content": it.message.text} for it in reversed(quotes)]
    now = as_mem0(memory)
    common = {"memory_id": now["id"], **{k: now[k] for k in ("user_id", "metadata", "categories")}}
    changes: list[Json] = []
    old = None
    for change in (await cortex.memory.lineage(memory.id, None)).history:
        if change.text or change.event in ENDINGS:
            event = "DELETE" if not change.text else "UPDATE" if old else "ADD"
            told = {"event": event, "old_memory": old, "new_memory": change.text}
            told |= {"id": f"{memory.id}-{len(changes)}", "created_at": change.at.isoformat()}
            given = {"input": [] if changes else said, "updated_at": change.at}
            changes.append({**common, **told, **given})
            old = change.text or old
    return changes


@router.delete("/v1/memories/{memory_id}/", openapi_extra=ANY_PARAMETERS)
async def mem0_delete(memory_id: str, project: EditableProject) -> Json:
    return await _erase(project, [await project.memory(memory_id)])


@router.delete("/v1/memories/", openapi_extra=ANY_PARAMETERS)
async def mem0_delete_all(request: Request, project: EditableProject) -> Json:
    """A parameter that is not known is refused, since it may have been meant to spare some."""
    given = [
        (k, v) for k, v in request.query_params.multi_items() if k not in ("org_id", "project_id")
    ]
    return await _erase_all(
        project,
        [
            _literal(v) if k == "filters" else {k: _literal(v) if k == "metadata" else v}
            for k, v in given
        ],
    )


@router.put("/v1/batch/", openapi_extra=ANY_PARAMETERS)
async def mem0_update_many(batch: Mem0Batch, project: EditableProject) -> Json:
    found = [await project.memory(it.memory_id) for it in batch.memories]
    for memory, change in zip(found, batch.memories, strict=True):
        await _update(project, memory, change)
    return {"message": f"Successfully updated {len(found)} memories"}


@router.delete("/v1/batch/", openapi_extra=ANY_PARAMETERS)
async def mem0_delete_many(batch: Mem0Batch, project: EditableProject) -> Json:
    return await _erase(project, [await project.memory(it.memory_id) for it in batch.memories])


@router.get("/v1/entities/", openapi_extra=ANY_PARAMETERS)
async def mem0_entities(
    project: VisibleProject, request: Request, page: PageNumber = 1, page_size: PageSize = 100
) -> Json:
    found: dict[tuple[str, str], Json] = {}
    async for memory in project.facts():  # Newest first.
        it = as_mem0(memory)
        for kind, name in ((id_.removesuffix("_id"), str(it[id_])) for id_ in IDS if it[id_]):
            new = {"id": f"{kind}/{name}", "name": name, "type": kind, "total_memories": 0}
            entity = found.setdefault((kind, name), new | {"updated_at": it["updated_at"]})
            entity |= {"created_at": it["created_at"], "owner": project.pool.name, "metadata": {}}
            entity["total_memories"] += 1
    kinds = [kind for kind, _ in found]
    totals = {f"total_{it}s": kinds.count(it) for it in ("user", "agent", "app", "run")}
    return _page(request, [found[key] for key in sorted(found)], page, page_size) | totals


@router.delete("/v2/entities/{entity}/{name:path}/", openapi_extra=ANY_PARAMETERS)
async def mem0_delete_entity(
    entity: Literal["user", "agent", "app", "run"], name: str, project: EditableProject
) -> Json:
    return await _erase_all(project, [{f"{entity}_id": {"eq": name}}])


async def _update(project: Project, memory: Memory, change: Mem0Update) -> Memory:
    ids = {name: memory.metadata[name] for name in FILING_IDS if name in memory.metadata}
    edit = Edit(
        text=change.text, metadata=None if change.metadata is None else change.metadata | ids
    )
    edited = await project.opener.cortex.memory.edit([memory.id], edit, project.author)
    await audit_entries.record_edits(project.opener, edit, [memory], edited)
    return edited[0]


async def _erase(project: Project, memories: list[Memory]) -> Json:
    if memories:
        await project.opener.cortex.memory.erase([it.id for it in memories])
        await audit_entries.record(project.opener, memories, "erased", "The memories {}")
    return {"message": "Memories deleted successfully!", "event_id": uuid4()}


async def _erase_all(project: Project, filters: list[Any]) -> Json:
    """All of a user's goes as a subject does: with their words, and what is still to be learned."""
    wanted = read_filters(filters)
    if not (wanted.users and all(isinstance(it, dict) and [*it] == ["user_id"] for it in filters)):
        await project.erase_unlearned(wanted)  # First, or one could be learned in between.
        return await _erase(project, await project.matching(wanted))
    for user in (it for it in wanted.users if wanted.matches({"user_id": it})):
        await project.opener.cortex.erasures.erase(project.opener.user, user, project.pool)
    return await _erase(project, [])


def _literal(text: str) -> Any:
    """The Python client sends a dictionary as Python writes it, and npm's as JSON."""
    if len(text) <= MAX_FILTER_CHARS:
        with suppress(ValueError):
            return orjson.loads(text)
        with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
            return orjson.loads(orjson.dumps(ast.literal_eval(text)))
    raise InvalidRequest("The filters cannot be read. Give user_id, agent_id, app_id or run_id.")


def _one(memory: Memory) -> Json:
    return as_mem0(memory) | {"lifecycle_state": memory.status}


def _added(memory: Memory) -> Json:
    return {"id": memory.id, "event": "ADD", "memory": memory.text, "data": {"memory": memory.text}}


def _page(request: Request, found: list[Json], page: int, size: int) -> Json:
    def link(number: int, exists: bool) -> str | None:
        return str(request.url.include_query_params(page=number)) if exists else None

    return {
        "count": len(found),
        "next": link(page + 1, page * size < len(found)),
        "previous": link(page - 1, page > 1),
        "results": found[(page - 1) * size : page * size],
    }
