"""A pool as a Mem0 project: opening it, and finding the facts that filters ask for."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security.utils import get_authorization_scheme_param

from cortex_api.access import Opener, scope_of
from cortex_api.dialects.mem0.entities import as_mem0, filing_of
from cortex_api.dialects.mem0.filters import Filter
from cortex_api.services import Cortex
from cortex_core.errors import InvalidRequest, NotFound
from cortex_memory.models import Listing, Memory, Source
from cortex_workspace.access import Role, granted
from cortex_workspace.accounts.errors import SignedOut
from cortex_workspace.pools.models import Pool

PAGE = 1_000
MOST_READ = 100_000
MOST_USERS_APART = 20  # For more, one pass over the pool is quicker than one for each.


@dataclass(frozen=True)
class Project:
    opener: Opener
    pool: Pool

    @property
    def author(self) -> Source:
        user = self.opener.user
        return Source(kind="person", name=f"{user.label} (Mem0)", user_id=user.id)

    def require(self, role: Role) -> None:
        granted(self.pool, role, "pool")

    async def memory(self, memory_id: str) -> Memory:
        memory = await self.opener.memory(memory_id)
        if memory.scope != scope_of(self.pool).key:
            raise NotFound("memory")
        return memory

    async def facts(
        self, subject: str | None = None, query: str | None = None
    ) -> AsyncIterator[Memory]:
        """The current ones, best or newest first."""
        listing = Listing(scope=scope_of(self.pool), subject=subject, query=query, loose=True)
        cursor = None
        for _ in range(MOST_READ // PAGE):
            paged = listing.model_copy(update={"limit": PAGE, "cursor": cursor})
            page = await self.opener.cortex.memory.list_memories(paged)
            for memory in page.items:
                yield memory
            if (cursor := page.next_cursor) is None:
                return
        raise InvalidRequest(f"That would read more than {MOST_READ:,} memories. Name a user_id.")

    async def matching(
        self, wanted: Filter, query: str | None = None, most: int | None = None
    ) -> list[Memory]:
        users: list[str | None] = [None]
        if wanted.users is not None and len(wanted.users) <= MOST_USERS_APART:
            users = list(wanted.users)
        found: dict[object, Memory] = {}
        for subject in users:
            enough = None if most is None else len(found) + most
            async for memory in self.facts(subject, query):
                if wanted.matches(as_mem0(memory)):
                    # A search gives once what several runs or agents hold.
                    found.setdefault((memory.subject, memory.text) if query else memory.id, memory)
                if len(found) == enough:
                    break
        ranked = sorted(found.values(), key=lambda it: (it.score or 0, it.created_at, it.id))
        return ranked[::-1][:most]

    async def erase_unlearned(self, wanted: Filter) -> None:
        """Erase the messages that would go on to give facts that match."""
        memory = self.opener.cortex.memory
        for message in await memory.unlearned(scope_of(self.pool)):
            matches = False
            with suppress(KeyError):  # It turns on what only a fact has, such as a category.
                matches = wanted.matches(
                    filing_of(message) | {"created_at": message.at.isoformat()}
                )
            if matches:
                await memory.erase_message(message.id)


async def _project(pool_id: str, request: Request, cortex: Cortex) -> Project:
    scheme, token = get_authorization_scheme_param(request.headers.get("Authorization"))
    if scheme.lower() not in ("token", "bearer"):
        raise SignedOut
    bearer = await cortex.sessions.authenticate(token, narrow=True)
    cortex.allowances.count_request(bearer.user.id)
    opener = Opener(cortex, bearer.user, "viewer", bearer.narrow_key)
    return Project(opener, await opener.pool(pool_id))


async def _editable(project: Annotated[Project, Depends(_project)]) -> Project:
    project.require("editor")
    return project


VisibleProject = Annotated[Project, Depends(_project)]
EditableProject = Annotated[Project, Depends(_editable)]
