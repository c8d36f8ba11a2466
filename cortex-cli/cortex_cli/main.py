"""The `cortex` command. Each subcommand imports what it needs, so that `--help` is instant."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated

import typer

from cortex_core.errors import CortexError

app = typer.Typer(
    help="Multi-agent pipelines around a shared memory pool.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks can show local variables, and so secrets.
)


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
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="Address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8001,
) -> None:
    """Run everything in one process, with the front end at /."""
    from cortex_cli.port import listen
    from cortex_core.settings import load_settings

    with _one_sentence_errors():
        settings = load_settings()
        listener = listen(host, port)

        import uvloop

        from cortex_cli.serve import serve

        uvloop.run(serve(settings, listener))


@app.command()
def reset_link(email: str) -> None:
    """Print a link with which that account can set a new password, once and within an hour."""
    import asyncio

    from cortex_cli import operating
    from cortex_core.settings import load_settings

    with _one_sentence_errors():
        typer.echo(asyncio.run(operating.reset_link(load_settings(), email)))


@app.command()
def make_admin(email: str) -> None:
    """Let that account change the model provider, as the first account can."""
    import asyncio

    from cortex_cli import operating
    from cortex_core.settings import load_settings

    with _one_sentence_errors():
        asyncio.run(operating.make_admin(load_settings(), email))
        typer.echo(f"{email} can now change the model provider.")


@contextmanager
def _one_sentence_errors() -> Iterator[None]:
    try:
        yield
    except CortexError as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(1) from None
