"""`cortex subjects`."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from cortex_cli.client.output import note, show
from cortex_cli.client.run_commands import Sure, examples
from cortex_cli.client.session import Command, perform
from cortex_sdk import AsyncCortex

Pool = Annotated[
    str | None, typer.Option(help="A pool's name or id. By default, all that you can edit.")
]

subjects = typer.Typer(
    help="Export or erase everything about one subject.",
    epilog=examples("subjects export priya -o priya.json", "subjects erase priya"),
    no_args_is_help=True,
)


@subjects.command()
def export(
    subject: str,
    pool: Pool = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, standard output.")
    ] = None,
) -> None:
    """Give a subject's memories, runs and files as one JSON file."""

    async def work(cortex: AsyncCortex, pool_id: str | None) -> None:
        copy = await cortex.export_subject(subject, pool_id=pool_id)
        if output:
            output.write_text(json.dumps(copy, indent=2, ensure_ascii=False), "utf-8")
        else:
            show(json.dumps(copy, indent=2))

    _within(pool, work)


@subjects.command()
def erase(subject: str, pool: Pool = None, yes: Sure = False) -> None:
    """Erase a subject's memories, runs and files. This is final."""
    where = f"“{pool}”" if pool else "every pool, run, file and canvas that you can edit"
    if not yes:
        typer.confirm(f"Erase “{subject}” from {where}, for good?", abort=True, err=True)

    async def work(cortex: AsyncCortex, pool_id: str | None) -> None:
        from cortex_core.text import counted

        found = await cortex.summarize_subject(subject, pool_id=pool_id)
        await cortex.erase_subject(subject, pool_id=pool_id)
        kinds = ("fact", "message", "document")
        held = [counted(sum(it[f"{kind}s"] for it in found["pools"]), kind) for kind in kinds]
        show(f"Erased {', '.join(held)} and {counted(found['runs'], 'run')}.")
        note("\n- ".join(["Not erased:", *found["stays"]]))

    _within(pool, work)


def _within(
    pool: str | None, work: Callable[[AsyncCortex, str | None], Awaitable[None]]
) -> NoReturn:
    def prepare() -> Command:
        from cortex_cli.client import lookup

        meant = None if pool is None else lookup.canvas_meant(pool)

        async def command(cortex: AsyncCortex) -> None:
            await work(cortex, None if meant is None else await lookup.pool_id(cortex, meant))

        return command

    perform(prepare)
