"""Cortex as separate processes on one database, which a test can kill, pause and start again."""

import asyncio
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import psycopg
from anyio.from_thread import start_blocking_portal

from cortex_cli.embedded.postgres import embedded_postgres
from cortex_cli.port import address_of, listen
from cortex_cli.server import answer_until
from cortex_core.keys import Keys
from cortex_core.settings import Settings
from cortex_testing.link import link_to
from cortex_testing.server import CORTEX, SECRET, Server

KEYS = Keys(SECRET)


@asynccontextmanager
async def served(app):
    """A service's app on a loopback port, in the test's own process."""
    stopping = asyncio.Event()
    with listen("127.0.0.1", 0) as listener:
        address = address_of(listener)
        answering = asyncio.create_task(answer_until(stopping, app, listener, drain_seconds=1))
        try:
            yield address
        finally:
            stopping.set()
            await answering


class Service(Server):
    def __init__(self, kind, folder, **settings):
        folder.mkdir()
        # The scripted model tells services apart by their keys.
        super().__init__(folder, (CORTEX, kind), CORTEX_LLM_API_KEY=folder.name, **settings)
        self.kind = kind

    def start(self):
        if self.process:  # The log of the last life explains most failures.
            with (self.folder / "earlier.log").open("a") as earlier:
                earlier.write(self.log)
        return super().start()

    def runs_held(self):
        """Each run's id and attempt, from the log of a worker."""
        found = re.findall(
            r'"Attempt (\d+) (began|ended)[^"]*", "execution_id": "([^"]+)"', self.log
        )
        began = {(run, int(attempt)) for attempt, what, run in found if what == "began"}
        gone = {(run, int(attempt)) for attempt, what, run in found if what == "ended"}
        return began - gone

    def end(self):
        if self.process:
            self.kill()


class Cluster:
    def __init__(self, stack, folder, settings):
        self._stack = stack
        self._folder = folder
        self._count = 0
        self.has_links = False  # Then each service reaches Postgres by a `link` that can be cut.
        self.settings = {"CORTEX_SECRET": SECRET, **settings}

    def add(self, kind, port=0, **settings):
        """A service that has not been started."""
        self._count += 1
        folder = self._folder / f"{kind}{self._count}"
        service = Service(kind, folder, **self.settings | settings)
        service.port = port
        if self.has_links:
            linked = self._stack.enter_context(link_to(self.settings["DATABASE_URL"]))
            service.link, service.settings["DATABASE_URL"] = linked
        self._stack.callback(service.end)
        return service

    def start(self, replicas=1, **own_settings):
        """All at once, as a deployment does. `worker={...}` sets things for workers alone."""

        def several(kind):
            own = own_settings.get(kind, {})
            return [self.add(kind, self.reserve_port(), **own) for _ in range(replicas)]

        self.memories = several("memory")
        self.settings["CORTEX_MEMORY_URL"] = ",".join(memory.url for memory in self.memories)
        self.apis, self.workers = several("api"), several("worker")
        with ThreadPoolExecutor(len(self.services)) as threads:
            list(threads.map(Service.start, self.services))
        return self

    def reserve_port(self):
        """Bound but not listening: nobody else is given it, also while its service is down."""
        holder = self._stack.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]

    @property
    def services(self):
        return [*self.apis, *self.workers, *self.memories]


@contextmanager
def open_cluster(folder, database_url, model, **settings):
    with ExitStack() as stack:
        usual = {"DATABASE_URL": database_url, "CORTEX_LLM_BASE_URL": model.base_url}
        yield Cluster(stack, folder, usual | settings)


class OwnPostgres:
    """An embedded Postgres, which starts again by itself whenever it ends."""

    def __init__(self, home, url):
        self._lock_file = Path(home) / "postgres/data/postmaster.pid"
        self.url = url
        self.restarts = 0

    @property
    def processes(self):
        postmaster = psutil.Process(int(self._lock_file.read_text().split()[0]))
        return [postmaster, *postmaster.children()]

    def _signal(self, processes, number):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    async def restart(self, frozen_seconds=0, crash=True):
        processes = self.processes
        self._signal(processes, signal.SIGSTOP)
        try:
            await asyncio.sleep(frozen_seconds)
            processes[0].send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        finally:
            self._signal(processes, signal.SIGCONT)
        await eventually(lambda: not processes[0].is_running())
        await eventually(self._answers)
        self.restarts += 1

    def sql(self, statement):
        with psycopg.connect(self.url) as conn:
            return conn.execute(statement).fetchall()

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


@contextmanager
def own_postgres():
    with TemporaryDirectory(prefix="cortex-tests-") as home, start_blocking_portal() as portal:
        postgres = embedded_postgres(Settings(home=home, _env_file=None), lambda progress: None)
        with portal.wrap_async_context_manager(postgres) as url:
            yield OwnPostgres(home, url)


async def eventually(condition):
    """What the condition gives once it holds. It may block, so it is asked in a thread."""
    while not (found := await asyncio.to_thread(condition)):  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return found
