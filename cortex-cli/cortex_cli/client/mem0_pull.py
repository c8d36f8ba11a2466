"""`cortex memories pull`: a hosted Mem0 project, read page by page into a pool."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from itertools import count
from typing import Any

import httpx2

from cortex_api.dialects.mem0.entities import IDS, filed_under
from cortex_api.memory.formats.mem0_file import ending_of
from cortex_cli.client.output import note, show
from cortex_core.errors import InvalidRequest
from cortex_sdk import AsyncCortex, Unreachable

PAGE_SIZE = 100
PAUSES = (1, 2, 5, 15, 30)
LONGEST_PAUSE = 120

Json = dict[str, Any]


async def pull_project(cortex: AsyncCortex, pool_id: str, host: str, key: str) -> None:
    seen, tally = set[str](), Counter[str]()
    headers = {"Authorization": f"Token {key.strip()}"}
    async with httpx2.AsyncClient(base_url=host.rstrip("/"), headers=headers, timeout=120) as mem0:
        # Mem0 lists memories only for one user, agent, app or run at a time.
        async for entities in _pages(mem0, "GET", "/v1/entities/"):
            for entity in entities:
                body = {"filters": {f"{entity['type']}_id": entity["name"]}}
                async for page in _pages(mem0, "POST", "/v3/memories/", body):
                    new = [it for it in page if it["id"] not in seen]
                    seen.update(it["id"] for it in new)
                    await _store(cortex, pool_id, body["filters"], new, tally)
            note(f"{len(seen):,} memories read.")
    show(
        f"{tally['added']:,} added, {tally['repeated']:,} already there, {tally['ended']:,} left "
        f"out as replaced or expired, and {tally['refused']:,} refused."
    )
    if tally["refused"]:
        raise InvalidRequest("Some memories were refused, for the reasons above.")


async def _store(
    cortex: AsyncCortex, pool_id: str, entity: Json, memories: list[Json], tally: Counter[str]
) -> None:
    items, ids = [], []
    for memory in memories:
        if ending_of(memory):
            tally["ended"] += 1
            continue
        named = {"run_id": memory.get("session_id")} | entity
        named |= {name: memory[name] for name in (*IDS, "metadata") if memory.get(name)}
        try:
            subject, metadata = filed_under(named)
        except InvalidRequest as error:
            tally["refused"] += 1
            note(f"{memory['id']}: {error}")
            continue
        item = {"text": memory.get("memory") or "", "subject": subject, "metadata": metadata}
        category = next(iter(memory.get("categories") or ()), None)
        items.append(item | {"category": category, "created_at": memory.get("created_at")})
        ids.append(memory["id"])
    if items:
        report = await cortex.import_memories(pool_id, items)
        tally.update(
            added=report["added"], repeated=report["repeated"], refused=report["rejected_count"]
        )
        for rejected in report["rejected"]:
            note(f"{ids[rejected['row'] - 1]}: {rejected['reason']}")


async def _pages(
    mem0: httpx2.AsyncClient, method: str, path: str, body: Json | None = None
) -> AsyncIterator[list[Json]]:
    """By number, since following `next` could take the key to another host."""
    for number in count(1):
        page = await _ask(mem0, method, path, {"page": number, "page_size": PAGE_SIZE}, body)
        yield page["results"]
        if not (page.get("next") and page["results"]):
            return


async def _ask(
    mem0: httpx2.AsyncClient, method: str, path: str, query: Json, body: Json | None
) -> Json:
    for pause in PAUSES:
        try:
            answer = await mem0.request(method, path, params=query, json=body)
        except (httpx2.UnsupportedProtocol, httpx2.InvalidURL):
            raise InvalidRequest("Write --host like https://api.mem0.ai.") from None
        except httpx2.RequestError:
            await asyncio.sleep(pause)
            continue
        if answer.status_code == 429 or answer.is_server_error:
            told = answer.headers.get("Retry-After", "")
            await asyncio.sleep(min(int(told), LONGEST_PAUSE) if told.isdecimal() else pause)
            continue
        if answer.status_code in (401, 403):
            raise InvalidRequest("Mem0 rejected the key. Set MEM0_API_KEY to the project's.")
        page = answer.json() if "json" in answer.headers.get("Content-Type", "") else None
        if not (answer.is_success and isinstance(page, dict) and "results" in page):
            raise InvalidRequest(
                f"{mem0.base_url} answered {answer.status_code}, and no list. Check --host."
            )
        return page
    raise Unreachable("Mem0 does not answer. Run the same command again to go on.")
