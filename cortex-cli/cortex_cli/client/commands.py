"""The commands for canvases, memory, conflicts and approvals."""

import json
from collections.abc import Awaitable, Callable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, NoReturn, TypeVar

import typer

from cortex_cli.client import release_commands, run_commands
from cortex_cli.client.output import note, show, show_json, show_table
from cortex_cli.client.run_commands import AsJson, CanvasArgument, Subject, Sure, examples
from cortex_cli.client.session import Command, Exit, perform
from cortex_cli.client.subject_commands import subjects
from cortex_core.errors import InvalidRequest
from cortex_sdk import ApiError, AsyncCortex
from cortex_sdk.models import Model

PANEL = "Use a Cortex"
EXAMPLE_NAMES = "customer-support, job-screener, codebase-qa, morning-briefing or order-desk"

Thing = TypeVar("Thing", bound=Model)
PoolArgument = Annotated[
    str, typer.Argument(metavar="POOL", help="A pool's name or id, or an exported canvas.")
]


class Action(StrEnum):
    keep_a = "keep_a"
    keep_b = "keep_b"
    merge = "merge"
    dismiss = "dismiss"


def _group(purpose: str, *lines: str) -> typer.Typer:
    return typer.Typer(help=purpose, epilog=examples(*lines), no_args_is_help=True)


canvases = _group(
    "List, export, import and delete canvases.",
    "canvases example customer-support",
    'canvases export "Customer Support" > support.json',
)
memories = _group(
    "Search, add and erase memories.",
    'memories add support.json "Refunds take five days."',
    "memories search support.json refund --subject priya",
)
documents = _group(
    "Keep a pool's documents in step with a folder.", 'documents sync "Customer Support" ./policies'
)
conflicts = _group(
    "List and resolve contradictions.", "conflicts list support.json", "conflicts resolve ID keep_b"
)
approvals = _group("List and decide what waits for you.", "approvals list", "approvals approve ID")


def add_to(app: typer.Typer) -> None:
    ending = f"{run_commands.WHERE}\n\n{run_commands.CODES}"
    for name, command, told in (
        ("run", run_commands.run, run_commands.RUN_HELP),
        ("batch", run_commands.batch, run_commands.BATCH_HELP),
        ("apply", release_commands.apply, release_commands.APPLY_HELP),
        ("eval", release_commands.evaluate, release_commands.EVAL_HELP),
        ("rollback", release_commands.rollback, release_commands.ROLLBACK_HELP),
    ):
        app.command(name, epilog=f"{told}\n\n{ending}", rich_help_panel=PANEL)(command)
    groups = {
        "canvases": canvases,
        "memories": memories,
        "documents": documents,
        "subjects": subjects,
        "conflicts": conflicts,
        "approvals": approvals,
    }
    for name, group in groups.items():
        app.add_typer(group, name=name, rich_help_panel=PANEL)


def _on(
    kind: Literal["canvas", "pool"], named: str, work: Callable[[AsyncCortex, str], Awaitable[None]]
) -> NoReturn:
    """`work` gets the id of what was named."""

    def prepare() -> Command:
        from cortex_cli.client import lookup

        meant = lookup.canvas_meant(named)
        find = lookup.canvas_id if kind == "canvas" else lookup.pool_id

        async def command(cortex: AsyncCortex) -> None:
            await work(cortex, await find(cortex, meant))

        return command

    perform(prepare)


def _list(
    things: Sequence[Thing], as_json: bool, what: str, **columns: Callable[[Thing], object]
) -> None:
    if as_json:
        show_json([thing.raw for thing in things])
    else:
        rows = ([cell(thing) for cell in columns.values()] for thing in things)
        show_table(list(columns), rows, f"There are no {what}.")


@canvases.command("list")
def list_canvases(as_json: AsJson = False) -> None:
    """List the canvases that you can reach."""

    async def command(cortex: AsyncCortex) -> None:
        found = await cortex.list_canvases()
        _list(
            found,
            as_json,
            "canvases",
            Id=lambda it: it.id,
            Name=lambda it: it.name,
            Role=lambda it: it.role,
        )

    perform(lambda: command)


@canvases.command()
def example(name: Annotated[str, typer.Argument(help=EXAMPLE_NAMES)]) -> None:
    """Make a canvas from an example, with its starting memories, and print its id."""

    async def command(cortex: AsyncCortex) -> None:
        try:
            show((await cortex.use_example(name)).id)
        except ApiError as error:
            if error.status != 404:
                raise
            raise InvalidRequest(f"No example is called “{name}”. Give {EXAMPLE_NAMES}.") from error

    perform(lambda: command)


@canvases.command()
def export(canvas: CanvasArgument) -> None:
    """Print a canvas as the file that `cortex run` takes."""

    async def work(cortex: AsyncCortex, canvas_id: str) -> None:
        show(json.dumps(await cortex.export_canvas(canvas_id), indent=2))

    _on("canvas", canvas, work)


@canvases.command("import")
def import_canvas(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    org: Annotated[str | None, typer.Option(help="The id of the org that is to have it.")] = None,
) -> None:
    """Make a new canvas from a file, and print its id."""

    def prepare() -> Command:
        from cortex_cli.client.lookup import read_canvas_file

        read = read_canvas_file(file)

        async def command(cortex: AsyncCortex) -> None:
            show((await cortex.create_canvas(**read, org_id=org)).id)

        return command

    perform(prepare)


@canvases.command()
def delete(canvas: CanvasArgument, yes: Sure = False) -> None:
    """Delete a canvas with its runs and its memories."""
    if not yes:
        typer.confirm(f"Delete “{canvas}” with its runs and memories?", abort=True, err=True)
    _on("canvas", canvas, lambda cortex, canvas_id: cortex.delete_canvas(canvas_id))


@memories.command()
def pools(as_json: AsJson = False) -> None:
    """List the pools that you can reach."""

    async def command(cortex: AsyncCortex) -> None:
        found = await cortex.list_pools()
        _list(
            found,
            as_json,
            "pools",
            Id=lambda it: it.id,
            Name=lambda it: it.name,
            Memories=lambda it: str(it.memories),
        )

    perform(lambda: command)


@memories.command()
def search(
    pool: PoolArgument,
    query: Annotated[str | None, typer.Argument(help="Without one, the newest.")] = None,
    subject: Subject = None,
    limit: Annotated[int, typer.Option(min=1)] = 10,
    as_json: AsJson = False,
) -> None:
    """Search a pool, best match first."""

    async def work(cortex: AsyncCortex, pool_id: str) -> None:
        found = await cortex.search_memories(pool_id, query, subject=subject, limit=limit)
        _list(
            found,
            as_json,
            "such memories",
            Id=lambda it: it.id,
            Subject=lambda it: it.subject,
            Text=lambda it: it.text,
        )

    _on("pool", pool, work)


@memories.command()
def add(pool: PoolArgument, text: str, subject: Subject = None, as_json: AsJson = False) -> None:
    """Store a fact as written, and print its id."""

    async def work(cortex: AsyncCortex, pool_id: str) -> None:
        added = await cortex.add_memory(pool_id, text, subject=subject)
        if as_json:
            show_json(added.raw)
            return
        show(added.memory.id)
        for conflict in added.conflicts:
            other = conflict.a if conflict.b.id == added.memory.id else conflict.b
            note(f"It contradicts “{other.text}” (conflict {conflict.id}).")

    _on("pool", pool, work)


@memories.command()
def pull(
    pool: PoolArgument,
    key: Annotated[str, typer.Option("--api-key", envvar="MEM0_API_KEY", help="The project's.")],
    host: Annotated[str, typer.Option(help="Where Mem0 is.")] = "https://api.mem0.ai",
) -> None:
    """Copy a hosted Mem0 project into a pool. Doing it again adds only what is new."""

    async def work(cortex: AsyncCortex, pool_id: str) -> None:
        from cortex_cli.client.mem0_pull import pull_project

        await pull_project(cortex, pool_id, host, key)

    _on("pool", pool, work)


@memories.command()
def erase(memory_id: Annotated[str, typer.Argument(metavar="ID")], yes: Sure = False) -> None:
    """Erase a memory with its history. This is final."""
    if not yes:
        typer.confirm("Erase this memory for good?", abort=True, err=True)
    perform(lambda: lambda cortex: cortex.erase_memory(memory_id))


@documents.command()
def sync(
    pool: PoolArgument,
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    subject: Subject = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Go on even if none of its earlier files is left.")
    ] = False,
) -> None:
    """Add and replace the folder's files, and remove those that are no longer in it."""

    async def work(cortex: AsyncCortex, pool_id: str) -> None:
        from cortex_cli.client.document_sync import sync_folder

        await sync_folder(cortex, pool_id, folder, subject, is_sure=yes)

    _on("pool", pool, work)


@documents.command("list")
def list_documents(pool: PoolArgument, as_json: AsJson = False) -> None:
    """List a pool's documents."""

    async def work(cortex: AsyncCortex, pool_id: str) -> None:
        _list(
            await cortex.list_documents(pool_id),
            as_json,
            "documents",
            Name=lambda it: it.name,
            Version=lambda it: it.version,
            Subject=lambda it: it.subject,
        )

    _on("pool", pool, work)


@conflicts.command("list")
def list_conflicts(pool: PoolArgument, as_json: AsJson = False) -> None:
    """List a pool's open conflicts. A is the older memory."""

    async def work(cortex: AsyncCortex, pool_id: str) -> None:
        found = await cortex.list_conflicts(pool_id)
        _list(
            found,
            as_json,
            "open conflicts",
            Id=lambda it: it.id,
            A=lambda it: it.a.text,
            B=lambda it: it.b.text,
        )

    _on("pool", pool, work)


@conflicts.command()
def resolve(
    conflict_id: Annotated[str, typer.Argument(metavar="ID")],
    action: Action,
    text: Annotated[str | None, typer.Option(help="The merged fact.")] = None,
) -> None:
    """Keep one side, merge the two, or dismiss the conflict."""

    async def command(cortex: AsyncCortex) -> None:
        await cortex.resolve_conflict(conflict_id, action.value, text)

    perform(lambda: command)


@approvals.command("list")
def list_approvals(as_json: AsJson = False) -> None:
    """List what waits for your decision."""

    async def command(cortex: AsyncCortex) -> None:
        from cortex_cli.client.run import described

        _list(
            await cortex.list_approvals(),
            as_json,
            "approvals to decide",
            Id=lambda it: it.id,
            Asks=described,
        )

    perform(lambda: command)


@approvals.command()
def approve(
    approval_id: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = False
) -> None:
    """Approve it, and follow its run."""
    _decide(approval_id, "approve", as_json)


@approvals.command()
def reject(
    approval_id: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = False
) -> None:
    """Reject it, and follow its run."""
    _decide(approval_id, "reject", as_json)


def _decide(approval_id: str, decision: Literal["approve", "reject"], as_json: bool) -> NoReturn:
    async def command(cortex: AsyncCortex) -> Exit:
        from cortex_cli.client.run import see_through

        approval = await cortex.decide(approval_id, decision)
        return await see_through(cortex, approval.execution_id, approve=False, as_json=as_json)

    perform(lambda: command)
