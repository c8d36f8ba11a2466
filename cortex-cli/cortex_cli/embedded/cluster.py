"""A Postgres data folder: creating it, clearing what a crash left, and starting its server."""

import asyncio
import secrets
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from cortex_cli.embedded.account import Account
from cortex_cli.embedded.child import POLL_SECONDS, Child, last_line
from cortex_core.errors import SetupError

MAJOR_VERSION = "18"
USER = "cortex"
PORT = 5432  # Only a part of the socket's name.
STOP_SECONDS = 30
FAST_SHUTDOWN = signal.SIGINT

SERVER_SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    "unix_socket_permissions": "0700",
    "fsync": "on",
    # On macOS any other method stops at the drive's cache. This one serves the data files too.
    "wal_sync_method": "fsync_writethrough" if psutil.MACOS else "fdatasync",
    "max_connections": 200,
    # Plans are kept. At the default, one made while a table was small scans it as it grows.
    "random_page_cost": 1.1,
    "timezone": "UTC",
    "log_timezone": "UTC",
    # These would start idle processes, or compile queries too short to gain from it.
    "io_method": "sync",
    "max_logical_replication_workers": 0,
    "jit": "off",
    # A failed statement's text and details can hold secrets, and memories that are later erased.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}
INITDB_OPTIONS = (
    f"--username={USER}",
    "--auth=scram-sha-256",
    "--set=scram_iterations=16",  # The password is random; stretching would only slow connecting.
    "--encoding=UTF8",
    # The built-in collation cannot change under the indexes when the system is upgraded.
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    "--locale=C",
    # Text search asks the system which characters are letters.
    f"--lc-ctype={'en_US.UTF-8' if psutil.MACOS else 'C.UTF-8'}",
)


class Cluster:
    def __init__(self, folder: Path, programs: Path, account: Account) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        self._programs = programs
        self._account = account
        self._data = folder / "data"
        self._log = folder / "server.log"
        self._password = folder / "password"
        # Every process of the server shows this name. It follows a home that is moved and
        # differs for a copy, which neither a path nor a stored name would do.
        identity = folder.stat()
        self.name = f"cortex-{identity.st_dev:x}-{identity.st_ino:x}"

    @property
    def exists(self) -> bool:
        return self._data.exists()

    @property
    def password(self) -> str:
        return self._password.read_text().strip()

    async def create(self, scratch: Path) -> None:
        """`scratch` is a private folder that the account can reach."""
        draft = self._data.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        self._account.take(draft)
        self._password.touch(mode=0o600)
        self._password.write_text(secrets.token_hex(32))
        # The account cannot read the home. Mode "x" follows no link it may have left here.
        copy = scratch / "password"
        with copy.open("x") as file:
            file.write(self.password)
        shutil.chown(copy, self._account.uid)
        initdb = self._run("initdb", draft, f"--pwfile={copy}", *INITDB_OPTIONS)
        try:
            if await initdb.wait():
                raise self._failure("create its database")
        finally:
            await initdb.stop()
            copy.unlink()
        draft.rename(self._data)

    async def start(self, sockets: Path) -> Child:
        """Return the server once it accepts connections."""
        await self._end_leftovers()
        await asyncio.to_thread(self._prepare, sockets)
        settings = SERVER_SETTINGS | {"unix_socket_directories": sockets, "cluster_name": self.name}
        options = (f"--{name}={value}" for name, value in settings.items())
        server = self._run("postgres", self._data, *options)
        try:
            # No deadline: replaying the log after a crash takes as long as it takes.
            while not self._is_ready():
                if not server.running:
                    raise self._failure("start")
                await asyncio.sleep(POLL_SECONDS)
        except BaseException:
            await server.stop(STOP_SECONDS)
            raise
        return server

    def _prepare(self, sockets: Path) -> None:
        version = (self._data / "PG_VERSION").read_text().strip()
        if version != MAJOR_VERSION:
            raise SetupError(
                f"{self._data} was written by Postgres {version}, not {MAJOR_VERSION}; open it "
                "with the Cortex that wrote it, or set CORTEX_HOME to another folder."
            )
        # A home that was copied or unpacked may have another owner and looser permissions.
        self._data.chmod(0o700)
        self._account.take(self._data)
        # No server is left, but Postgres would believe these if their pid has been reused.
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        (sockets / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)

    async def _end_leftovers(self) -> None:
        """End what remains of an earlier server. Pids prove nothing, so it is found by name."""
        leftovers = await asyncio.to_thread(self._processes)
        for ending in (FAST_SHUTDOWN, signal.SIGKILL):
            deadline = asyncio.get_running_loop().time() + STOP_SECONDS / 3
            for process in leftovers:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(ending)
            while leftovers and asyncio.get_running_loop().time() < deadline:
                await asyncio.sleep(POLL_SECONDS)
                leftovers = [process for process in leftovers if _is_alive(process)]

    def _processes(self) -> list[psutil.Process]:
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.name() == "postgres" and process.uids().real == self._account.uid:
                    words = " ".join(process.cmdline()).split()
                    if f"--cluster_name={self.name}" in words or f"{self.name}:" in words:
                        found.append(process)
        return found

    def _is_ready(self) -> bool:
        """Read the status that the server keeps in its pid file, as pg_ctl does."""
        with suppress(FileNotFoundError):
            return (self._data / "postmaster.pid").read_bytes().split()[-1:] == [b"ready"]
        return False

    def _run(self, program: str, data: Path, *options: str) -> Child:
        if self._log.exists():
            self._log.replace(self._log.with_suffix(".previous.log"))
        self._log.touch(mode=0o600)
        with self._log.open("ab") as log:
            return Child(
                [self._programs / "bin" / program, "-D", self._account.name_for(data), *options],
                stop_signal=FAST_SHUTDOWN,
                cwd=data,
                # Keeps out Cortex's keys and the user's PG* variables. Without a locale,
                # macOS starts a thread in the server, which then refuses to run.
                env={"PATH": "/usr/bin:/bin", "LC_ALL": "C"},
                stdout=log,
                stderr=subprocess.STDOUT,
                **self._account.process_options(),
            )

    def _failure(self, action: str) -> SetupError:
        reason = last_line(self._log, containing=("FATAL", "PANIC", "error"))
        return SetupError(
            f"The embedded Postgres could not {action} ({reason}); mend what {self._log} "
            "reports, or set DATABASE_URL to a Postgres of your own."
        )


def _is_alive(process: psutil.Process) -> bool:
    # In a container, nothing may ever collect an orphan that has ended.
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
