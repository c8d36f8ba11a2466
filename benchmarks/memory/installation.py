"""A throwaway `cortex serve` on whichever model is configured, and pools in it."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from sys import executable
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import SecretStr

from benchmarks.speed.cortex import Person, person_at
from benchmarks.speed.servers import Failed, json_of, serving
from cortex_core.settings import Settings

POLL_SECONDS = 0.25
MODEL_SETTINGS = {
    "CORTEX_CACHE": "cache",
    "CORTEX_LLM_BASE_URL": "llm_base_url",
    "CORTEX_LLM_API_KEY": "llm_api_key",
    "GROQ_API_KEY": "groq_api_key",
    "CORTEX_MODEL": "model",
    "CORTEX_MEMORY_MODEL": "memory_model",
    "CORTEX_LOCAL_MODEL": "local_model",
    "CORTEX_EMBEDDING_MODEL": "embedding_model",
    "CORTEX_CONFLICT_GATE": "conflict_gate",
}
STUCK_POLLS = 1_200  # Five minutes of a failing model, which outlasts a minute's rate limit.


@asynccontextmanager
async def installation(settings: Settings) -> AsyncIterator[Person]:
    given = {name: getattr(settings, field) for name, field in MODEL_SETTINGS.items()}
    plain = {
        name: value.get_secret_value() if isinstance(value, SecretStr) else value
        for name, value in given.items()
        if value is not None
    }
    command = [executable, Path(executable).with_name("cortex"), "serve", "--port"]
    with TemporaryDirectory(prefix="cortex-benchmark-") as folder:
        own = {
            "CORTEX_HOME": Path(folder, "home"),
            "CORTEX_RATE_LIMIT": 10**9,
            "CORTEX_SIGNUP": "open",
        }
        async with (
            serving(command, "/api/health", Path(folder), plain | own) as server,
            person_at(server) as person,
        ):
            yield person


@dataclass(frozen=True)
class Pool:
    person: Person
    id: str

    @classmethod
    async def new(cls, person: Person, newest_wins: bool = False) -> "Pool":
        pool = cls(person, (await person.post("/pools", name="Benchmark"))["id"])
        if newest_wins:
            change = person.http.patch(f"/api/pools/{pool.id}", json={"newest_wins": True})
            await json_of(await change)
        return pool

    async def tell(self, messages: Sequence[Mapping[str, Any]], **more: object) -> list[str]:
        body = {"pool_id": self.id, "messages": messages, **more}
        return list((await self.person.post("/memory/messages", **body))["ids"])

    async def add(self, text: str) -> None:
        await self.person.post("/memory", pool_id=self.id, text=text)
        await self.settled()

    async def settled(self) -> None:
        """Wait until everything is learned and checked."""
        stuck = 0
        while True:
            state = await self.person.get(f"/pools/{self.id}")
            if not state["learning_pending"] + state["checks_pending"]:
                return
            stuck = stuck + 1 if state["learning_error"] else 0
            if stuck > STUCK_POLLS:
                raise Failed(state["learning_error"])
            await asyncio.sleep(POLL_SECONDS)

    async def listed(self, path: str = "/memory", **filters: str) -> list[Any]:
        items: list[Any] = []
        while True:
            page = await self.person.get(path, pool_id=self.id, limit=200, **filters)
            items += page["items"]
            if not page["next_cursor"]:
                return items
            filters["cursor"] = page["next_cursor"]

    async def texts(self, path: str = "/memory", **filters: str) -> list[str]:
        return [item["text"] for item in await self.listed(path, **filters)]

    async def recall(self, query: str, **more: object) -> list[Any]:
        found = await self.person.post("/memory/recall", pool_id=self.id, query=query, **more)
        return list(found["items"])
