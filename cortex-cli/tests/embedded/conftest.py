import asyncio
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from cortex_core.settings import Settings


@pytest.fixture
def settings(tmp_path):
    """A new home, in a folder that only this user can enter, on the machine's own cache."""
    home = tmp_path / "my home"
    home.mkdir(mode=0o700)
    return Settings(home=home, local_model="HuggingFaceTB/SmolLM2-360M-Instruct", _env_file=None)


@pytest.fixture
def eventually():
    async def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            await asyncio.sleep(0.02)

    return wait


@pytest.fixture
def ended(eventually):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    return lambda *processes: eventually(lambda: not any(map(is_alive, processes)))


@pytest.fixture
def run_python():
    """Start a stand-in for Cortex, in a process group of its own as in a terminal."""
    started = []

    def run(source, *arguments):
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", source, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield run
    for process in started:
        process.kill()
        process.communicate()


class Site(ThreadingHTTPServer):
    """Files on loopback, standing in for conda-forge or the model hub."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Pages)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.claimed_sizes = {}
        self.broken = set()
        self.held = set()  # Half is sent, and the rest once `release` is set.
        self.release = threading.Event()
        self.downloads = []


class Pages(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.path = self.path.partition("?")[0]
        content = self.server.files.get(self.path)
        size = self.server.claimed_sizes.get(self.path, len(content or b""))
        self.send_response(404 if content is None else 200)
        if content is None:
            self.send_header("X-Error-Code", "RepoNotFound")
        self.send_header("Content-Length", str(size))
        self.send_header("ETag", f'"{size}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return content or b""

    def do_GET(self):
        if self.path in self.server.broken:
            self.send_error(410)
            return
        content = self.do_HEAD()
        half = len(content) // 2
        with suppress(ConnectionError):
            self.wfile.write(content[:half])
            self.server.downloads.append(self.path)
            if self.path in self.server.held:
                self.server.release.wait()
            self.wfile.write(content[half:])

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.release.set()
        server.shutdown()
