"""The `cortex` command. Each subcommand imports what it needs, so that `--help` is instant."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from cortex_cli.client import commands
from cortex_cli.client.run_commands import examples
from cortex_core.errors import CortexError

app = typer.Typer(
    help="Multi-agent pipelines around a shared memory pool.",
    epilog=examples("serve", 'run support.json --input "I was charged twice."', "run --help"),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks can show local variables, and so secrets.
)
commands.add_to(app)

LOOPBACK = "127.0.0.1"
SPLIT = "One service to a process"
Host = Annotated[str, typer.Option(help="Address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"cortex {version('cortex-selfhosted')}")
        raise typer.Exit


@app.callback()
def main(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    # At the default of 700, collections take a quarter of the time that starting does.
    gc.set_threshold(20_000)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")


@app.command()
def serve(host: Host = LOOPBACK, port: Port = 8001) -> None:
    """Run everything in one process, with the front end at /."""
    _run("serve", host, port)


@app.command(rich_help_panel=SPLIT)
def api(host: Host = LOOPBACK, port: Port = 8001) -> None:
    """Run the API, its sockets and the front end."""
    _run("split.api", host, port)


@app.command(rich_help_panel=SPLIT)
def worker(
    host: Host = LOOPBACK,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Serve health checks and metrics here.")
    ] = None,
) -> None:
    """Work on runs from the queue."""
    _run("split.worker", host, port)


@app.command(rich_help_panel=SPLIT)
def memory(host: Host = LOOPBACK, port: Port = 8002) -> None:
    """Run the memory service."""
    _run("split.memory", host, port)


@app.command(rich_help_panel=SPLIT)
def model(host: Host = LOOPBACK, port: Port = 8003) -> None:
    """Serve the embedded chat model to the other services."""
    _run("split.model", host, port)


@app.command()
def reset_link(email: str) -> None:
    """Print a link with which that account can set a new password, once and within an hour."""
    import asyncio

    from cortex_cli import admin
    from cortex_core.settings import load_settings

    with _one_sentence_errors():
        settings = load_settings()
        typer.echo(asyncio.run(admin.reset_link(settings, email)))
    if not settings.public_url:
        typer.echo("If Cortex is at another address, set CORTEX_PUBLIC_URL to it.", err=True)


@app.command()
def make_admin(email: str) -> None:
    """Let that account change the model provider and MCP servers, as the first account can."""
    import asyncio

    from cortex_cli import admin
    from cortex_core.settings import load_settings

    with _one_sentence_errors():
        asyncio.run(admin.make_admin(load_settings(), email))
        typer.echo(f"{email} can now change the model provider and MCP servers.")


@app.command()
def backup(
    file: Path,
    secret: Annotated[bool, typer.Option(help="Include the secret that Cortex generated.")] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Save everything to one private file. Cortex can go on serving."""
    import asyncio

    from cortex_cli.backup.save import back_up
    from cortex_core.settings import load_settings

    with _one_sentence_errors():
        typer.echo(asyncio.run(back_up(load_settings(), file, secret, overwrite)))


@app.command()
def restore(
    file: Path,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace all the data that is there.")
    ] = False,
) -> None:
    """Bring a backup into this home, or into DATABASE_URL. Cortex must not be running there."""
    import asyncio

    from cortex_cli.backup.restore import restore
    from cortex_cli.terminal import TerminalProgress
    from cortex_core.settings import load_settings

    with _one_sentence_errors(), TerminalProgress() as progress:
        said = asyncio.run(restore(load_settings(), file, overwrite, progress))
    typer.echo(said)


@app.command()
def doctor() -> None:
    """Check the settings, the database and the models. Exits with 1 if something is broken."""
    import asyncio

    from cortex_cli.doctor.checks import examine

    if not asyncio.run(examine(typer.echo)):
        raise typer.Exit(1)


def _run(module: str, host: str, port: int | None) -> None:
    from cortex_cli.port import listen
    from cortex_core.settings import load_settings
    from cortex_core.telemetry.logs import configure_logs
    from cortex_core.telemetry.traces import tracing

    with _one_sentence_errors():
        settings = load_settings()
        listener = None if port is None else listen(host, port)
        service = module.rpartition(".")[2]
        configure_logs(settings, service)

        import uvloop

        with tracing(settings, service):
            uvloop.run(import_module(f"cortex_cli.{module}").run(settings, listener))


@contextmanager
def _one_sentence_errors() -> Iterator[None]:
    try:
        yield
    except CortexError as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(1) from None
