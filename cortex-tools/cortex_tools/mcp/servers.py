"""The registered servers. Their tools are listed once and stored, so no run waits for a list."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from time import monotonic

import orjson

from cortex_core.address_guard import AddressGuard, read_url
from cortex_core.db.connection import Database
from cortex_core.errors import CortexError, InvalidRequest, NotFound
from cortex_core.keys import Keys
from cortex_core.settings import Settings
from cortex_core.text import listed
from cortex_engine.tools.tool import AnyTool, NeedsSetup, ToolError
from cortex_tools.mcp.models import Command, Listed, Remote, Server, commands_in
from cortex_tools.mcp.tool import McpTool, load_sdk

MOST_SERVERS = 100
PATIENCE_SECONDS = 3  # For a command's first list, by those who want no tool in particular.


class NameTaken(CortexError):
    status = 409
    code = "name_taken"

    def __init__(self, name: str) -> None:
        super().__init__(f"There is an MCP server called “{name}” already. Choose another name.")


class McpServers:
    def __init__(self, db: Database, settings: Settings, keys: Keys) -> None:
        self._db, self._keys = db, keys
        self._reach = AddressGuard(settings.allowed_addresses)
        self._commands = commands_in(settings.mcp_file)
        self._first_listings: dict[str, asyncio.Task[None]] = {}
        self._patient_until = 0.0

    async def all(self) -> list[Server]:
        return await self._once_listed(self._commands)

    async def tools(self, wanted: Collection[str]) -> list[AnyTool]:
        needed = [
            name
            for name in self._commands
            if not wanted or any(tool.startswith(f"{name}__") for tool in wanted)
        ]
        return [
            McpTool(server, tool, partial(self._located, server), self._reach)
            for server in await self._once_listed(needed, briefly=not wanted)
            for tool in server.tools
        ]

    async def open(self, name: str) -> Server:
        if server := next((it for it in await self._once_listed([name]) if it.name == name), None):
            return server
        raise NotFound("MCP server")

    async def register(self, name: str, remote: Remote) -> Server:
        servers = await self._stored()
        if name in (*self._commands, *(server.name for server in servers)):
            raise NameTaken(name)
        if len(servers) >= MOST_SERVERS:
            raise InvalidRequest(f"There can be {MOST_SERVERS} MCP servers. Remove one.")
        await self._reach.addresses(read_url(remote.url))
        tools = await self._listed(name, remote)
        headers = {header: value.get_secret_value() for header, value in remote.headers.items()}
        inserted = await self._db.fetchval(
            """
            INSERT INTO cortex.mcp_servers AS server (name, url, sealed_remote, tools)
            VALUES ($1, $2, $3, $4)
            ON CONFLICT (name) DO UPDATE SET url = $2, sealed_remote = $3, tools = $4,
                read_only = '{}', problem = NULL WHERE server.url IS NULL
            RETURNING true
            """,
            name,
            str(read_url(remote.url).with_query(None)),  # Some servers take their key in the query.
            self._keys.seal(orjson.dumps({"url": remote.url, "headers": headers}).decode()),
            [tool.model_dump() for tool in tools],
        )
        if not inserted:
            raise NameTaken(name)
        return await self.open(name)

    async def refresh(self, server: Server) -> Server:
        await self._list_again(server.name, self._located(server))
        return await self.open(server.name)

    async def mark_read_only(self, server: Server, names: Sequence[str]) -> Server:
        if unknown := sorted(set(names) - {tool.name for tool in server.tools}):
            raise InvalidRequest(f"“{server.name}” has no tool called {listed(unknown)}.")
        query = "UPDATE cortex.mcp_servers SET read_only = $2 WHERE name = $1"
        await self._db.execute(query, server.name, list(names))
        return await self.open(server.name)

    async def remove(self, server: Server) -> None:
        if server.url is None:
            raise InvalidRequest("This server is a command. Remove it from CORTEX_MCP_FILE.")
        await self._db.execute("DELETE FROM cortex.mcp_servers WHERE name = $1", server.name)

    async def _stored(self) -> list[Server]:
        rows = await self._db.fetch("SELECT * FROM cortex.mcp_servers ORDER BY name")
        return [Server(**row) for row in rows if row["url"] or row["name"] in self._commands]

    async def _once_listed(self, names: Iterable[str], briefly: bool = False) -> list[Server]:
        """All servers, once those named are listed that are new or changed in the operator's file.

        Each is listed in a task of its own, so one that hangs holds up only those who need it.
        """
        servers, tasks = await self._stored(), self._first_listings
        if not (unlisted := set(self._unlisted(servers)) & set(names)):
            return servers
        for name in unlisted:
            if name not in tasks or tasks[name].done():
                tasks[name] = asyncio.create_task(self._list_first(name))
                self._patient_until = monotonic() + PATIENCE_SECONDS
        seconds = max(self._patient_until - monotonic(), 0) if briefly else None
        done, _ = await asyncio.wait([tasks[name] for name in unlisted], timeout=seconds)
        await asyncio.gather(*done)
        return await self._stored()

    async def _list_first(self, name: str) -> None:
        with suppress(ToolError):  # It is kept as the server's problem.
            await self._list_again(name, self._commands[name])

    def _unlisted(self, servers: Sequence[Server]) -> list[str]:
        known = {server.name: server for server in servers}
        return [
            name
            for name, command in self._commands.items()
            if name not in known
            or (not known[name].url and known[name].command_hash != _hash(command))
        ]

    def _located(self, server: Server) -> Remote | Command:
        if server.url is None:
            return self._commands[server.name]
        if stored := self._keys.unseal(server.sealed_remote or ""):
            return Remote.model_validate_json(stored)
        raise NeedsSetup(f"CORTEX_SECRET has changed. Remove “{server.name}”, and add it again.")

    async def _listed(self, name: str, where: Remote | Command) -> list[Listed]:
        await load_sdk()
        from cortex_tools.mcp.session import list_tools

        return await list_tools(name, where, self._reach)

    async def _list_again(self, name: str, where: Remote | Command) -> None:
        """After a failure, the tools that it had before stay."""
        tools, problem = None, None
        try:
            tools = [tool.model_dump() for tool in await self._listed(name, where)]
        except ToolError as error:
            problem = error
        await self._db.execute(
            """
            INSERT INTO cortex.mcp_servers AS server (name, command_hash, tools, problem)
            VALUES ($1, $2, coalesce($3, '[]'::jsonb), $4)
            ON CONFLICT (name) DO UPDATE
            SET command_hash = $2, tools = coalesce($3, server.tools), problem = $4,
                listed_at = now()
            """,
            name,
            _hash(where) if isinstance(where, Command) else "",
            tools,
            problem and str(problem),
        )
        if problem:
            raise problem


def _hash(command: Command) -> str:
    return sha256(command.model_dump_json().encode()).hexdigest()
