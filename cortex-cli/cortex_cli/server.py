"""Running a service until a signal stops it, and letting it finish what it is doing."""

import asyncio
import gc
import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from cortex_cli.port import address_of
from cortex_core.tasks import in_background

log = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
DRAIN_SECONDS = 7  # Docker and Cloud Run kill a container 10 seconds after asking it to stop.
GIVE_UP_SECONDS = 20
KEEP_ALIVE_SECONDS = 75  # Longer than clients and balancers keep theirs, so that they close first.
MAX_SOCKET_MESSAGE_BYTES = 16 * 1024  # Clients send only their token.


class Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # uvicorn would raise the signal again on its way out, before Postgres has been stopped.
        yield


async def run_until_stopped(
    name: str,
    service: AbstractAsyncContextManager[ASGIApp],
    listener: socket.socket | None,
    drain_seconds: int = DRAIN_SECONDS,
    give_up_seconds: float | None = GIVE_UP_SECONDS,
) -> None:
    task = asyncio.current_task()
    stopping, started = asyncio.Event(), False

    def stop() -> None:
        # A second signal changes nothing, so that an impatient Ctrl+C cannot skip the clean-up.
        if stopping.is_set():
            return
        stopping.set()
        if task and not started:
            task.cancel()
        if give_up_seconds:
            deadline = threading.Timer(give_up_seconds, _give_up)
            deadline.daemon = True
            deadline.start()

    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) is signal.SIG_IGN
        if not under_nohup:
            asyncio.get_running_loop().add_signal_handler(number, stop)

    # Only `stop` cancels this task, and only while it is starting.
    with suppress(asyncio.CancelledError):
        async with service as app:
            started = True
            gc.freeze()  # What starting made is there to stay, and scanning it pauses streams.
            where = f" at {address_of(listener)}" if listener else ""
            print(f"{name} is running{where} (Ctrl+C stops it)", flush=True)
            if listener:
                await answer_until(stopping, app, listener, drain_seconds)
            await stopping.wait()


def _give_up() -> None:
    """Threads and statements that wait for a frozen database cannot be cancelled."""
    log.error("Stopping takes too long; ending now. Nothing that was committed is lost.")
    os._exit(1)


async def answer_until(
    stopping: asyncio.Event, app: ASGIApp, listener: socket.socket, drain_seconds: int
) -> None:
    """Then take no new connection, close sockets with 1012 and finish the requests under way."""
    server = Server(
        uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,  # The API reads them itself, and only from trusted proxies.
            timeout_graceful_shutdown=drain_seconds,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,
        )
    )

    async def exit_when_asked() -> None:
        await stopping.wait()
        server.should_exit = True

    async with in_background(exit_when_asked()):
        await server.serve([listener])
