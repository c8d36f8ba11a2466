"""Reaching a Cortex for the length of one command, and turning how that went into an exit code."""

import os
import sys
from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import TYPE_CHECKING, NoReturn

import typer

from cortex_core.errors import CortexError, InvalidRequest
from cortex_sdk import ApiError, AsyncCortex
from cortex_sdk import CortexError as ClientError

if TYPE_CHECKING:
    from cortex_core.settings import Settings


class Exit(IntEnum):
    DONE = 0
    FAILED = 1  # The run, or a row.
    BAD_INPUT = 2
    WAITING = 3  # For an approval.
    UNREACHABLE = 4  # Or the key was refused, or Cortex could not start.
    INTERRUPTED = 130


Command = Callable[[AsyncCortex], Awaitable[Exit | None]]


def perform(prepare: Callable[[], Command]) -> NoReturn:
    """`prepare` checks what it can before anything is started."""
    import asyncio

    from cortex_core.settings import load_settings

    try:
        command = prepare()
        code = asyncio.run(_connected(load_settings(), command)) or Exit.DONE
    except (KeyboardInterrupt, asyncio.CancelledError):
        code = Exit.INTERRUPTED
    except BrokenPipeError:  # As after `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = Exit.DONE
    except OSError as error:
        typer.echo(f"{error.filename or 'cortex'}: {error.strerror or error}.", err=True)
        code = Exit.BAD_INPUT
    except (CortexError, ClientError) as error:
        typer.echo(_explained(error), err=True)
        status = error.status if isinstance(error, CortexError | ApiError) else 503
        code = Exit.BAD_INPUT if status in (403, 404, 409, 413, 422) else Exit.UNREACHABLE
    raise typer.Exit(code)


def _explained(error: Exception) -> str:
    if getattr(error, "code", None) == "signed_out":
        return "Cortex refused the key. Make a new one there, and set CORTEX_API_KEY to it."
    return str(error)


async def _connected(settings: "Settings", command: Command) -> Exit | None:
    import asyncio
    import signal

    task = asyncio.current_task()
    assert task is not None

    def interrupt() -> None:
        if not task.cancelling():  # A second signal must not skip the clean-up.
            task.cancel()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN:
            continue  # Under nohup.
        asyncio.get_running_loop().add_signal_handler(number, interrupt)
    key = settings.api_key.get_secret_value() if settings.api_key else None
    if settings.url:
        async with AsyncCortex(settings.url, key) as cortex:
            return await command(cortex)
    if key:
        raise InvalidRequest("CORTEX_API_KEY is set, but not CORTEX_URL. Set both, or neither.")
    from cortex_cli.client.local import local_cortex

    async with local_cortex(settings) as cortex:
        return await command(cortex)
