"""Setting up the tools that call other systems: MCP servers, and the HTTP tools' secrets."""

from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Depends, Query
from pydantic import ConfigDict, Field

from cortex_api.access import Admin, Viewing
from cortex_api.http.pages import Paging
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_core.text import read_id
from cortex_tools.http.store import HttpSettings, NewPreapproval, NewSecret
from cortex_tools.mcp.models import Remote, Server, ServerName
from cortex_workspace import audit
from cortex_workspace.access import granted

router = APIRouter(tags=["integrations"])

OrgId = Annotated[str | None, Query(description="Without it, the caller's personal ones")]


class NewServer(Remote):
    model_config = ConfigDict(extra="forbid")  # So that a command is refused, and not ignored.

    name: ServerName


class ReadOnly(Schema):
    read_only: list[str] = Field(max_length=500)  # The tools that need no approval.


async def _managed(viewing: Viewing, org_id: OrgId = None) -> UUID | None:
    return granted(await viewing.org(org_id), "admin", "org").id if org_id else None


ManagedOrgId = Annotated[UUID | None, Depends(_managed)]


@router.get("/mcp/servers")
async def list_mcp_servers(_: Admin, cortex: Cortex, paging: Paging) -> Page[Server]:
    return paging.of(await cortex.kit.mcp.all())


@router.post("/mcp/servers")
async def register_mcp_server(_: Admin, new: NewServer, cortex: Cortex) -> Server:
    """Everyone on this Cortex can then use its tools. Each needs approval until it is marked."""
    return await cortex.kit.mcp.register(new.name, new)


@router.patch("/mcp/servers/{name}")
async def mark_mcp_tools(_: Admin, name: str, marks: ReadOnly, cortex: Cortex) -> Server:
    return await cortex.kit.mcp.mark_read_only(await cortex.kit.mcp.open(name), marks.read_only)


@router.post("/mcp/servers/{name}/refresh")
async def refresh_mcp_server(_: Admin, name: str, cortex: Cortex) -> Server:
    return await cortex.kit.mcp.refresh(await cortex.kit.mcp.open(name))


@router.delete("/mcp/servers/{name}", status_code=204)
async def remove_mcp_server(_: Admin, name: str, cortex: Cortex) -> None:
    await cortex.kit.mcp.remove(await cortex.kit.mcp.open(name))


@router.get("/http")
async def get_http_settings(viewing: Viewing, cortex: Cortex, org_id: OrgId = None) -> HttpSettings:
    """A secret's value is never given out."""
    return await cortex.kit.http.of(await viewing.home(org_id) or viewing.user.id)


@router.post("/http/secrets")
async def put_http_secret(
    org_id: ManagedOrgId, new: NewSecret, viewing: Viewing, cortex: Cortex
) -> HttpSettings:
    """It takes the place of one with the same name."""
    user = viewing.user
    await cortex.kit.http.put_secret(user.id, org_id, new)
    await audit.record(cortex.db, org_id, user, "configured", f"Stored a secret for {new.origin}")
    return await cortex.kit.http.of(org_id or user.id)


@router.post("/http/preapprovals")
async def preapprove_http(
    org_id: ManagedOrgId, new: NewPreapproval, viewing: Viewing, cortex: Cortex
) -> HttpSettings:
    """A tool node with this method and host written into it then asks nobody."""
    user = viewing.user
    await cortex.kit.http.preapprove(user.id, org_id, new)
    detail = f"Pre-approved {new.method} to {new.origin}"
    await audit.record(cortex.db, org_id, user, "configured", detail)
    return await cortex.kit.http.of(org_id or user.id)


@router.delete("/http/{kind}s/{entry_id}", status_code=204)
async def delete_http_entry(
    org_id: ManagedOrgId,
    kind: Literal["secret", "preapproval"],
    entry_id: str,
    viewing: Viewing,
    cortex: Cortex,
) -> None:
    user = viewing.user
    origin = await cortex.kit.http.delete(org_id or user.id, kind, read_id(entry_id, kind))
    await audit.record(cortex.db, org_id, user, "deleted", f"A {kind} for {origin}")
