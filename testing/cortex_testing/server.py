"""A real `cortex serve` process for tests to use as a client would."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from cortex_core.settings import Settings
from cortex_testing import strict
from cortex_testing.postgres import new_database

START_SECONDS = 150
SECRET = "a secret for tests, and long enough"
CORTEX = Path(sys.executable).with_name("cortex")
OWN_SETTINGS = ("CORTEX_", "GROQ_", "GOOGLE_", "GMAIL_", "WEB_SEARCH_", "BRAVE_", "SEARXNG_")


def clean_environment(**settings):
    """The developer's own Cortex settings must not reach a test. The download cache is shared."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(OWN_SETTINGS) and name != "DATABASE_URL"
    }
    given = {name: str(value) for name, value in settings.items() if value is not None}
    # The default search providers would reach the internet. Brave without a key cannot.
    usual = {"CORTEX_CACHE": str(Settings().cache), "WEB_SEARCH_PROVIDER": "brave"}
    usual["CORTEX_OLLAMA_URL"] = "off"  # The developer's own is not to be found.
    return inherited | usual | {"CORTEX_SIGNUP": "open"} | given


class Server:
    def __init__(self, folder, command=(CORTEX, "serve"), **settings):
        self.folder = folder
        self.command = list(command)
        self.settings = {"CORTEX_HOME": folder / "home", **settings}
        self.port = 0
        self.process = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def start(self):
        """Start, or start again on the same port, and return once requests are served."""
        with (self.folder / "server.log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "--port", str(self.port)],
                cwd=self.folder,
                env=clean_environment(**self.settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + START_SECONDS
        while not (running := re.search(r"running at http://[\d.]+:(\d+) ", self.log)):
            assert self.process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.05)
        self.port = int(running[1])
        return self

    def sql(self, statement, *values):
        with psycopg.connect(self.settings["DATABASE_URL"], autocommit=True) as conn:
            cursor = conn.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(30)
            except subprocess.TimeoutExpired:
                self.kill()
                raise


def launch_in(stack, folder, postgres_url, model, settings):
    defaults = {
        "DATABASE_URL": stack.enter_context(new_database(postgres_url)),
        "CORTEX_SECRET": SECRET,
        "CORTEX_LLM_BASE_URL": model.base_url,
        "GROQ_BASE_URL": model.origin,
        "CORTEX_ALLOWED_ADDRESSES": "localhost",  # So the same server as 127.0.0.1 is refused.
    }
    server = Server(
        folder, (sys.executable, "-P", strict.__file__, "serve"), **{**defaults, **settings}
    )
    stack.callback(server.stop)
    return server.start()


@pytest.fixture(scope="session")
def fakes(google_server, web_server):
    """Settings that point Cortex at the loopback Google and search providers."""
    return google_server.settings | web_server.settings


@pytest.fixture(scope="session")
def server(postgres_url, model_server, fakes, tmp_path_factory):
    """One Cortex on the scripted model, shared by tests that keep to their own accounts."""
    with ExitStack() as stack:
        yield launch_in(stack, tmp_path_factory.mktemp("cortex"), postgres_url, model_server, fakes)


@pytest.fixture
def launch(postgres_url, model, fakes, tmp_path_factory):
    """Start a Cortex of the test's own: `launch(CORTEX_RUN_TIMEOUT=1)`. None unsets a default."""
    with ExitStack() as stack:
        yield lambda **settings: launch_in(
            stack, tmp_path_factory.mktemp("cortex"), postgres_url, model, fakes | settings
        )
