"""Remember and recall through Cortex's MCP server, with the official client."""

import asyncio
import os

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def main() -> None:
    headers = {"Authorization": f"Bearer {os.environ['CORTEX_API_KEY']}"}
    address = f"{os.environ['CORTEX_URL']}/mcp"
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(address, http_client=http)) as client,
    ):
        await client.call_tool("add_memory", {"text": "The staging database is called kestrel."})
        found = await client.call_tool("search_memories", {"query": "name of the staging database"})
        print(found.structured_content["memories"][0]["text"])


asyncio.run(main())
