"""`cortex serve`: everything in one process, until a signal stops it."""

import asyncio
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn

from cortex_api.app import create_app
from cortex_cli.assembly import all_in_one
from cortex_cli.port import address_of
from cortex_cli.terminal import TerminalProgress
from cortex_core.settings import Settings
from cortex_core.text import is_loopback

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
DRAIN_SECONDS = 3
MAX_SOCKET_MESSAGE_BYTES = 16 * 1024  # Clients send only their token.


class Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn would raise the signal again on its way out, before Postgres has been stopped.
        yield


async def serve(settings: Settings, listener: socket.socket) -> None:
    app = create_app()
    server = Server(
        uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=DRAIN_SECONDS,
            ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,
        )
    )
    task = asyncio.current_task()

    def stop() -> None:
        # A second signal changes nothing, so that an impatient Ctrl+C cannot skip the clean-up.
        if task and not server.should_exit and not hasattr(app.state, "services"):
            task.cancel()
        server.should_exit = True

    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) is signal.SIG_IGN
        if not under_nohup:
            asyncio.get_running_loop().add_signal_handler(number, stop)

    private = is_loopback(listener.getsockname()[0])
    open_signup = settings.signup == "open" if settings.signup else private
    address = address_of(listener)
    # Only `stop` cancels this task, and only while it is starting.
    with suppress(asyncio.CancelledError), TerminalProgress() as progress:
        async with all_in_one(settings, progress, address, open_signup) as app.state.services:
            print(f"Cortex is running at {address} (Ctrl+C stops it)", flush=True)
            await server.serve([listener])
