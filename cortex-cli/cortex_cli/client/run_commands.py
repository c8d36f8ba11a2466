"""`cortex run` and `cortex batch`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cortex_cli.client.session import Command, Exit, perform
from cortex_sdk import AsyncCortex

CanvasArgument = Annotated[
    str, typer.Argument(metavar="CANVAS", help="An exported file, or a canvas's name or id.")
]
Attachments = Annotated[
    list[Path] | None,
    typer.Option(
        "--attach", "-a", exists=True, dir_okay=False, help="A file for the agents. Repeatable."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Approve all that is asked, unseen.")]
Sure = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
Subject = Annotated[str | None, typer.Option("--subject", "-s", help="Whom it is about.")]

WHERE = (
    "With CORTEX_URL and CORTEX_API_KEY set, that server is used. Otherwise one is started for the "
    "command, with no account."
)
CODES = (
    "Exit codes: 0 done, 1 failed, 2 bad input, 3 waits for an approval, 4 no Cortex, 130 stopped."
)


def examples(*lines: str) -> str:
    return "\n\n".join(["Examples:", *(f"$ cortex {line}" for line in lines)])


RUN_HELP = examples(
    'run support.json --input "I was charged twice." --subject priya',
    "run support.json --input - --json < ticket.txt",
    'run "Codebase Q&A" -i "Where is tax added?" --attach cart.py',
)
BATCH_HELP = examples(
    "batch support.json tickets.csv --input-column message --subject-column customer"
)


def run(
    canvas: CanvasArgument,
    text: Annotated[
        str | None,
        typer.Option("--input", "-i", help="With -, standard input. By default, the trigger's."),
    ] = None,
    subject: Subject = None,
    conversation: Annotated[
        str | None,
        typer.Option(
            "--conversation", "--conversation-id", "-c", help="Runs with the same id are its turns."
        ),
    ] = None,
    attach: Attachments = None,
    memory: Annotated[bool, typer.Option(help="Let agents share their pools.")] = True,
    trial: Annotated[
        bool, typer.Option("--trial", help="Change no memory, and send nothing.")
    ] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Run a canvas, and print its output."""

    def prepare() -> Command:
        from cortex_cli.client import lookup
        from cortex_cli.client.run import see_through
        from cortex_core.files.plain_text import decode
        from cortex_core.text import storable

        meant = lookup.canvas_meant(canvas)
        given = decode(sys.stdin.buffer.read()).rstrip("\n") if text == "-" else text

        async def command(cortex: AsyncCortex) -> Exit:
            run_id = await cortex.start(
                await lookup.updated_canvas_id(cortex, meant),
                given and storable(given),
                subject=subject and storable(subject),
                conversation_id=conversation and storable(conversation),
                attachments=attach or None,
                shared_memory=memory,
                trial=trial,
            )
            return await see_through(cortex, run_id, yes, as_json)

        return command

    perform(prepare)


def batch(
    canvas: CanvasArgument,
    table: Annotated[
        Path, typer.Argument(metavar="ROWS", exists=True, dir_okay=False, help="A CSV file.")
    ],
    input_column: Annotated[str | None, typer.Option(help="By default, the whole row.")] = None,
    subject_column: Annotated[
        str | None, typer.Option(help="By default, each row is a subject of its own.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, ROWS.results.csv.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Begin again, and replace the results.")
    ] = False,
    encoding: Annotated[str | None, typer.Option(help="Of ROWS, such as cp1252.")] = None,
    concurrency: Annotated[int | None, typer.Option(min=1, max=16, help="Rows at a time.")] = None,
    attach: Attachments = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Run a canvas once for each row of a CSV. The same command goes on after an interruption."""

    def prepare() -> Command:
        from cortex_cli.client import lookup
        from cortex_cli.client.batch import BatchJob

        meant, results = lookup.canvas_meant(canvas), output or table.with_suffix(".results.csv")
        reading = (input_column, subject_column, encoding)
        job = BatchJob(table, results, *reading, attach or [], concurrency, overwrite, yes, as_json)
        job.check()

        async def command(cortex: AsyncCortex) -> Exit:
            return await job.run(cortex, await lookup.updated_canvas_id(cortex, meant))

        return command

    perform(prepare)
