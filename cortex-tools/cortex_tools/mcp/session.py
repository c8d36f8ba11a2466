"""One short session with an MCP server. Importing the SDK takes a second, so this loads late."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import httpx2
import orjson
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND, CallToolResult, EmbeddedResource
from pydantic import ValidationError
from yarl import URL

from cortex_core.address_guard import AddressGuard, read_url
from cortex_core.errors import CortexError
from cortex_core.outbound import proxy_for
from cortex_core.text import storable_json
from cortex_engine.tools.tool import OutcomeUnknown, ToolError
from cortex_tools.http.redaction import without
from cortex_tools.mcp.models import Command, Listed, Remote

SECONDS = 60
MOST_TOOLS = 500


async def list_tools(name: str, server: Remote | Command, reach: AddressGuard) -> list[Listed]:
    found: list[Listed] = []
    try:
        async with _connected(server, reach) as client:
            cursor = None
            while len(found) < MOST_TOOLS:
                page = await client.list_tools(cursor=cursor)
                for tool in page.tools:
                    described = {
                        "name": tool.name,
                        "title": tool.title or tool.name,
                        "description": (tool.description or "")[:2_000],
                        "parameters": _well_formed(tool.input_schema),
                    }
                    found.append(Listed(**storable_json(described)))
                if not (page.tools and (cursor := page.next_cursor)):
                    break
    except Exception as error:
        raise ToolError(
            f"The MCP server “{name}” did not list its tools: {_cause(error, server)}"
        ) from None
    return found[:MOST_TOOLS]


async def call_tool(
    name: str, server: Remote | Command, reach: AddressGuard, tool: str, arguments: dict[str, Any]
) -> tuple[str, bool]:
    """Its text, and whether that is an error. `OutcomeUnknown` means that it was asked."""
    asked, result = False, None
    try:
        async with _connected(server, reach) as client:
            asked = True
            result = await client.call_tool(tool, arguments)
    except Exception as error:
        if result is None:  # A fault on leaving takes nothing from the answer.
            root = _root(error)
            refused = isinstance(root, MCPError) and root.code in (INVALID_PARAMS, METHOD_NOT_FOUND)
            kind = OutcomeUnknown if asked and not refused else ToolError
            raise kind(f"The MCP server “{name}” gave no result: {_cause(error, server)}") from None
    return without(server.secrets, _text_of(result)), result.is_error


@asynccontextmanager
async def _connected(server: Remote | Command, reach: AddressGuard) -> AsyncIterator[Client]:
    async with asyncio.timeout(SECONDS), AsyncExitStack() as stack:
        if isinstance(server, Command):
            env = {name: value.get_secret_value() for name, value in server.env.items()}
            transport: Any = StdioServerParameters(**dict(server) | {"env": env})
        else:
            url = read_url(server.url)
            headers = {name: value.get_secret_value() for name, value in server.headers.items()}
            http = httpx2.AsyncClient(
                transport=_Checked(reach, url), headers=headers, timeout=SECONDS, trust_env=False
            )
            transport = streamable_http_client(
                str(url), http_client=await stack.enter_async_context(http)
            )
        yield await stack.enter_async_context(Client(transport, validate_tool_results=False))


class _Checked(httpx2.AsyncHTTPTransport):
    """Connects only to the addresses that were checked, redirects included."""

    def __init__(self, reach: AddressGuard, url: URL) -> None:
        self._reach, self._proxy = reach, proxy_for(str(url.origin()))
        super().__init__(proxy=self._proxy)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        *others, last = await self._reach.addresses(read_url(str(request.url)))
        for address in others:
            try:
                return await self._send(request, address)
            except httpx2.ConnectError:
                continue
        return await self._send(request, last)

    async def _send(self, request: httpx2.Request, address: str) -> httpx2.Response:
        pinned = httpx2.Request(
            request.method,
            request.url if self._proxy else request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        response = await super().handle_async_request(pinned)
        if response.status_code in (401, 403):
            await response.aclose()
            raise ToolError(f"It answered {response.status_code}. Check its headers.")
        return response


def _well_formed(schema: dict[str, Any]) -> dict[str, Any]:
    """Forms and checks rely on these two keywords, which the SDK lets be null, or worse."""
    fields, required = schema.get("properties"), schema.get("required")
    return schema | {
        "properties": {
            name: field if isinstance(field, dict) else {}
            for name, field in (fields.items() if isinstance(fields, dict) else ())
        },
        "required": [
            name
            for name in (required if isinstance(required, list) else ())
            if isinstance(name, str)
        ],
    }


def _root(error: BaseException) -> BaseException:
    return _root(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _cause(error: BaseException, server: Remote | Command) -> str:
    """Other errors' texts could quote a header or the command's environment."""
    root = _root(error)
    if isinstance(root, CortexError | MCPError):
        return without(server.secrets, str(root))[:300].rstrip(".") + "."
    if isinstance(root, TimeoutError | httpx2.TimeoutException):
        return f"it did not answer in {SECONDS} seconds."
    if isinstance(root, FileNotFoundError | PermissionError):
        return "its command could not be started."
    if isinstance(root, httpx2.TransportError):
        return "it could not be reached."
    if isinstance(root, ValidationError):
        return f"its answer is not valid MCP at {'.'.join(map(str, root.errors()[0]['loc']))}."
    return "it does not speak MCP there."


def _text_of(result: CallToolResult) -> str:
    parts = [
        getattr(
            part.resource if isinstance(part, EmbeddedResource) else part,
            "text",
            f"[{part.type} {getattr(part, 'uri', 'left out')}]",
        )
        for part in result.content
    ]
    if not parts and result.structured_content is not None:
        return orjson.dumps(result.structured_content).decode()
    return "\n".join(parts)
