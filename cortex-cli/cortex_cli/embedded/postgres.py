"""The embedded Postgres: fetched on first use, and running for as long as Cortex does."""

import asyncio
import logging
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil

from cortex_cli.embedded.account import Account, postgres_account
from cortex_cli.embedded.cluster import MAJOR_VERSION, PORT, STOP_SECONDS, USER, Cluster
from cortex_cli.embedded.conda import Program
from cortex_core.errors import SetupError
from cortex_core.progress import OnProgress, Progress
from cortex_core.settings import Settings, default_cache

POSTGRES = Program("Postgres", (f"postgresql={MAJOR_VERSION}", "pgvector>=0.8"))
WATCH_SECONDS = 0.5
RETRY_SECONDS = 5

log = logging.getLogger(__name__)


@asynccontextmanager
async def embedded_postgres(settings: Settings, on_progress: OnProgress) -> AsyncIterator[str]:
    """Run the home's database and yield its URL. The caller must have the home to itself."""
    account = postgres_account()
    programs = await _install(settings.cache, account, on_progress)
    async with AsyncExitStack() as stack:
        try:
            cluster = Cluster(settings.home / "postgres", programs, account)
            sockets = stack.enter_context(_socket_folder(cluster.name, account))
            if not cluster.exists:
                on_progress(Progress(label="Creating the database"))
                await cluster.create(scratch=sockets)
                on_progress(Progress(label="Creating the database", finished=True))
            url = _url(cluster.password, sockets)
            await stack.enter_async_context(_kept_running(cluster, sockets))
        except OSError as error:
            raise SetupError(
                f"Cannot open the embedded database ({error}); start Cortex as the user who "
                f"owns {settings.home}, or set CORTEX_HOME to another folder."
            ) from error
        yield url


def running_postgres(settings: Settings) -> str | None:
    """The URL of the home's database, if another Cortex is running it."""
    folder = settings.home / "postgres"
    with suppress(OSError, IndexError, ValueError):
        lock = (folder / "data" / "postmaster.pid").read_text().splitlines()
        if psutil.pid_exists(int(lock[0])) and Path(lock[4]).is_dir():
            return _url((folder / "password").read_text().strip(), Path(lock[4]))
    return None


def _url(password: str, sockets: Path) -> str:
    return f"postgresql://{USER}:{password}@/postgres?host={quote(str(sockets))}&port={PORT}"


async def _install(cache: Path, account: Account, on_progress: OnProgress) -> Path:
    # Postgres resolves its own path, so unlike its data, its programs must be within the
    # account's reach. When root's cache is not, the system's cache holds them instead.
    for candidate in (cache, default_cache()):
        if await asyncio.to_thread(account.can_reach, POSTGRES.prefix(candidate)):
            return await POSTGRES.install(candidate, on_progress)
    raise SetupError(
        f"Postgres runs as an unprivileged user, who cannot enter {cache}; "
        "set CORTEX_CACHE to a folder that every user may enter."
    )


@contextmanager
def _socket_folder(name: str, account: Account) -> Iterator[Path]:
    # A socket's path may be only about 100 bytes long, which rules out the home and often TMPDIR.
    parent = Path("/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir())
    for abandoned in parent.glob(f"{name}-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{name}-", dir=parent) as folder:
        account.take(Path(folder))
        yield Path(folder)


@asynccontextmanager
async def _kept_running(cluster: Cluster, sockets: Path) -> AsyncIterator[None]:
    """Start the server, and start it again at the same address whenever it dies."""
    server = await cluster.start(sockets)

    async def watch() -> None:
        nonlocal server
        while True:
            await server.wait(WATCH_SECONDS)
            await server.stop()
            # When a service manager stops Postgres along with Cortex, this ends in the pause.
            await asyncio.sleep(WATCH_SECONDS)
            log.warning("The embedded Postgres stopped; starting it again.")
            try:
                server = await cluster.start(sockets)
            except (SetupError, OSError) as error:
                log.error("%s", error)
                await asyncio.sleep(RETRY_SECONDS)

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()
        await asyncio.wait([watcher])
        await server.stop(STOP_SECONDS)
