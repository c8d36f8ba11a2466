"""A real Langflow, and a program that runs a flow through its API."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import aiohttp

from benchmarks.speed.peers import QUIET, ask_peer, python_of
from benchmarks.speed.servers import Server, json_of, serving

# `langflow run` is this and a check for updates that cannot be turned off.
UVICORN = ["-m", "uvicorn", "--factory", "langflow.main:create_app", "--loop", "asyncio"]


@asynccontextmanager
async def langflow_serving(folder: Path, database_url: str | None) -> AsyncIterator[Server]:
    """With no database, it keeps its own SQLite file in the folder."""
    settings = QUIET | {
        "LANGFLOW_AUTO_LOGIN": "true",
        "LANGFLOW_CONFIG_DIR": folder,
        "LANGFLOW_DATABASE_URL": database_url or f"sqlite:///{folder}/langflow.db",
    }
    command = [await python_of("langflow"), *UVICORN, "--no-access-log", "--port"]
    async with serving(command, "/health", folder, settings) as server:
        yield server


@dataclass(frozen=True)
class Flow:
    id: str
    key: str

    async def answer(self, http: aiohttp.ClientSession, text: str) -> str:
        # A session to each run, as Cortex's runs are independent too.
        request = {"input_value": text, "session_id": str(uuid4())}
        headers = {"x-api-key": self.key}
        async with http.post(f"/api/v1/run/{self.id}", json=request, headers=headers) as response:
            result = await json_of(response)
        return str(result["outputs"][0]["outputs"][0]["results"]["message"]["text"])


async def input_to_output(http: aiohttp.ClientSession, folder: Path) -> Flow:
    token = (await json_of(await http.get("/api/v1/auto_login")))["access_token"]
    headers, drawn = {"Authorization": f"Bearer {token}"}, await ask_peer("langflow", folder)
    key = await json_of(await http.post("/api/v1/api_key/", json={"name": "b"}, headers=headers))
    flow = await json_of(await http.post("/api/v1/flows/", json=drawn, headers=headers))
    return Flow(flow["id"], key["api_key"])
