"""`cortex apply`, `cortex eval` and `cortex rollback`."""

from pathlib import Path
from typing import Annotated

import typer

from cortex_cli.client.output import note, show, show_json
from cortex_cli.client.run_commands import AsJson, CanvasArgument, examples
from cortex_cli.client.session import Command, Exit, perform
from cortex_core.errors import InvalidRequest
from cortex_sdk import ApiError, AsyncCortex

APPLY_HELP = examples("apply support.json", "apply support.json --publish")
EVAL_HELP = examples(
    "eval support.json cases.csv --junit results.xml", 'eval "Order Desk" --set Orders'
)
ROLLBACK_HELP = examples('rollback "Customer Support"', 'rollback "Customer Support" --to 12')


def apply(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="An exported canvas.")],
    publish: Annotated[
        bool, typer.Option("--publish", help="Publish it, once its required cases have passed.")
    ] = False,
    org: Annotated[str | None, typer.Option(help="The id of the org that has it.")] = None,
    canvas: Annotated[
        str | None, typer.Option(help="The id of the canvas to update, whatever its name.")
    ] = None,
) -> None:
    """Make the canvas, or update the one of that name in place, and print its id."""

    def prepare() -> Command:
        from cortex_cli.client import canvas_files, lookup

        read = lookup.read_canvas_file(file)

        async def command(cortex: AsyncCortex) -> Exit:
            saved, deed = await (
                canvas_files.update(cortex, canvas, read)
                if canvas
                else canvas_files.apply(cortex, read, org)
            )
            show(saved.id)
            note(f"{deed} “{saved.name}”, revision {saved.revision}.")
            findings = await cortex.check(saved.id, saved.graph or {})
            for idle in findings["idle_settings"]:
                note(f"{idle['node_id']}: {idle['message']}")
            if problems := [problem["message"] for problem in findings["problems"]]:
                raise InvalidRequest("\n".join(["It is saved, but it cannot run:", *problems]))
            return await _publish(cortex, saved.id, saved.revision) if publish else Exit.DONE

        return command

    perform(prepare)


async def _publish(cortex: AsyncCortex, canvas_id: str, revision: int) -> Exit:
    from cortex_cli.client.evaluation import see_through

    for required in await cortex.requirements(canvas_id):
        if required["state"] != "passed":
            started = await cortex.start_evaluation(canvas_id, set_id=required["set_id"])
            note("\n".join((await see_through(cortex, started)).lines()))
    try:
        note(f"Published revision {await cortex.publish(canvas_id, revision)}.")
    except ApiError as error:
        if error.code != "evaluation_required":
            raise
        note(str(error))
        return Exit.FAILED
    return Exit.DONE


def evaluate(
    canvas: CanvasArgument,
    cases: Annotated[
        Path | None,
        typer.Argument(
            exists=True, dir_okay=False, help="CSV or JSON Lines. By default, the canvas's sets."
        ),
    ] = None,
    set_name: Annotated[str | None, typer.Option("--set", help="One of the canvas's sets.")] = None,
    revision: Annotated[int | None, typer.Option(min=1, help="By default, the latest.")] = None,
    provider: Annotated[str | None, typer.Option(help="In place of the nodes' own.")] = None,
    model: Annotated[str | None, typer.Option(help="In place of the nodes' own.")] = None,
    junit: Annotated[Path | None, typer.Option(dir_okay=False, help="Write JUnit XML.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run cases as trials, which change no memory. Exits with 1 if any fails."""

    def prepare() -> Command:
        from asyncio import to_thread

        from cortex_cli.client import lookup
        from cortex_cli.client.evaluation import as_junit, see_through

        if cases and set_name:
            raise InvalidRequest("Give a file of cases or --set, not both.")
        meant = lookup.canvas_meant(canvas)
        if junit:  # Now, so that CI never reads the last run's results as this one's.
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.unlink(missing_ok=True)

        async def command(cortex: AsyncCortex) -> Exit:
            read = await cortex.read_cases(cases) if cases else {}
            if left_out := read.get("left_out"):
                note(f"Left out, since they mean nothing in a case: {', '.join(left_out)}.")
            canvas_id, reports = await lookup.updated_canvas_id(cortex, meant), []
            for set_id in [None] if cases else await _set_ids(cortex, canvas_id, set_name):
                started = await cortex.start_evaluation(
                    canvas_id,
                    read.get("cases"),
                    set_id=set_id,
                    name=cases.name[:100] if cases else None,
                    revision=revision,
                    provider=provider,
                    model=model,
                )
                reports.append(await see_through(cortex, started))
                if not as_json:
                    show("\n".join(reports[-1].lines()))
            if as_json:
                show_json([it.evaluation.raw | {"results": it.cases} for it in reports])
            if junit:
                await to_thread(junit.write_text, as_junit(reports), "utf-8")
            return Exit.DONE if all(it.evaluation.has_passed for it in reports) else Exit.FAILED

        return command

    perform(prepare)


async def _set_ids(cortex: AsyncCortex, canvas_id: str, name: str | None) -> list[str | None]:
    sets = await cortex.list_case_sets(canvas_id)
    if found := [it["id"] for it in sets if it["name"] == name or (name is None and it["size"])]:
        return found
    lacking = f"no set called “{name}”" if name else "no cases"
    raise InvalidRequest(f"This canvas has {lacking}. Give a file of cases, or add some to it.")


def rollback(
    canvas: CanvasArgument,
    to: Annotated[
        int | None, typer.Option(min=1, help="A published revision. By default, the one before.")
    ] = None,
) -> None:
    """Make an earlier published revision live again, and print its number."""

    def prepare() -> Command:
        from cortex_cli.client import lookup

        meant = lookup.canvas_meant(canvas)

        async def command(cortex: AsyncCortex) -> None:
            named = meant if isinstance(meant, str) else str(meant["name"]).strip()
            live = await cortex.roll_back(await lookup.canvas_id(cortex, named), to)
            show(str(live))
            note(f"Revision {live} is live again. The canvas stays as it is drawn.")

        return command

    perform(prepare)
