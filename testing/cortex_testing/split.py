"""Cortex as separate processes on one database, which a test can kill, pause and start again."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from cortex_testing.postgres import new_database
from cortex_testing.server import CORTEX, SECRET, Server


class Service(Server):
    def __init__(self, kind, folder, **settings):
        folder.mkdir()
        super().__init__(folder, (CORTEX, kind), **settings)
        self.kind = kind

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.process.send_signal(signal.SIGCONT)

    def end(self):
        if self.process:
            self.kill()


class Cluster:
    def __init__(self, stack, folder, settings):
        self._stack = stack
        self._folder = folder
        self._count = 0
        self.settings = {"CORTEX_SECRET": SECRET, "CORTEX_MEMORY_MODEL": "local", **settings}

    def add(self, kind, port=0, **settings):
        """A service that has not been started."""
        self._count += 1
        folder = self._folder / f"{kind}{self._count}"
        service = Service(kind, folder, **self.settings | settings)
        service.port = port
        self._stack.callback(service.end)
        return service

    def start(self, apis=1, workers=1, memories=1):
        """All at once, as a deployment does."""
        self.memories = [self.add("memory", self.reserve_port()) for _ in range(memories)]
        self.settings["CORTEX_MEMORY_URL"] = ",".join(memory.url for memory in self.memories)
        self.apis = [self.add("api", self.reserve_port()) for _ in range(apis)]
        self.workers = [self.add("worker") for _ in range(workers)]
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


@pytest.fixture
def cluster(postgres_url, model, tmp_path):
    """Nothing runs until `cluster.start()`."""
    with new_database(postgres_url) as url, open_cluster(tmp_path, url, model) as cluster:
        yield cluster
