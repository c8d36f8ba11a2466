"""What all contenders share: one Postgres and one model server."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4

from benchmarks.scratch import scratch_database
from benchmarks.speed import model
from benchmarks.speed.servers import serving
from cortex_core.db.connection import connected
from cortex_core.settings import Settings, load_settings

ROOT = Path(__file__).parents[2]
KEPT = ROOT / "build" / "benchmarks"  # What a later run can use again.


@dataclass(frozen=True)
class Bench:
    settings: Settings
    postgres_url: str
    model_url: str

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self.settings.home))

    async def new_database(self) -> str:
        name = f"bench_{uuid4().hex}"
        async with connected(self.postgres_url) as conn:
            await conn.execute(f"CREATE DATABASE {name}")
            await conn.execute("CHECKPOINT")  # So that nobody pays for another's writes.
        return self.postgres_url.replace("/postgres?", f"/{name}?")


@asynccontextmanager
async def open_bench() -> AsyncIterator[Bench]:
    # Only the download cache is the caller's: the servers that are measured see no `.env` either.
    defaults = Settings.model_construct(cache=load_settings().cache)
    command = [sys.executable, "-P", model.__file__]
    async with (
        scratch_database(defaults) as (url, settings),
        serving(command, "/v1/models", settings.home, {"PYTHONPATH": ROOT}) as server,
    ):
        yield Bench(settings, url, f"{server.url}/v1")
