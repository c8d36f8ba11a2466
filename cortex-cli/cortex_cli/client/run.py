"""Following one run to its end, and asking at the terminal where it needs an approval."""

import asyncio
import sys
from contextlib import aclosing, suppress
from typing import Any, Literal

from cortex_cli.client.live import RunDisplay, summary_line
from cortex_cli.client.output import note, show, show_json
from cortex_cli.client.session import Exit
from cortex_sdk import ApiError, Approval, AsyncCortex, CortexError, Run

CANCEL_SECONDS = 5


async def see_through(cortex: AsyncCortex, run_id: str, approve: bool, as_json: bool) -> Exit:
    try:
        run = await _follow(cortex, run_id, approve)
    except asyncio.CancelledError:
        with suppress(CortexError, TimeoutError):
            await asyncio.wait_for(cortex.cancel(run_id), CANCEL_SECONDS)
            note("The run was stopped.")
        raise
    if as_json:
        mishaps = {
            it: run.raw[it] for it in ("failures", "failed_nodes", "rejection") if run.raw[it]
        }
        show_json({"status": run.status, "output": run.output, "summary": run.summary, **mishaps})
    elif run.output:
        show(run.output)
    cut = [f"{name}’s answer was cut off at its output limit." for name in run.cut_off]
    for trouble in [*_failed(run.failures), *cut, run.rejection]:
        if trouble and trouble != run.error:
            note(trouble)
    if run.error:
        note(run.error)
    elif run.summary and sys.stderr.isatty():
        note(f"\n{summary_line(run.summary)}")
    if not run.has_ended:
        if (approvals := await _approvals(cortex, run.id)) is None:
            note(f"The run {run.id} waits for a person's approval in Cortex.")
        for approval in approvals or ():
            note(f"{described(approval)}\nTo go on: cortex approvals approve {approval.id}")
        return Exit.WAITING
    all_handled = all(failure["handled"] for failure in run.failures)
    return Exit.DONE if run.status == "completed" and all_handled else Exit.FAILED


async def _follow(cortex: AsyncCortex, run_id: str, approve: bool) -> Run:
    display = RunDisplay(await _names(cortex, run_id))
    try:
        async with aclosing(cortex.events(run_id)) as events:
            async for event in events:
                display.take(event)
                if event.type != "APPROVAL_REQUESTED":
                    continue
                if (approvals := await _approvals(cortex, run_id)) is None:
                    return await cortex.wait(run_id)
                pending = {approval.id: approval for approval in approvals}
                if (approval := pending.get(event["approval"]["id"])) is None:
                    continue
                if not (approve or (sys.stdin.isatty() and sys.stderr.isatty())):
                    return await cortex.wait(run_id)
                display.pause()
                decision = "approve" if approve else await _ask(approval)
                try:
                    await cortex.decide(approval.id, decision)
                except ApiError as error:
                    if error.code != "already_decided":
                        raise
                    note(str(error))
    finally:
        display.pause()
    return await cortex.get_run(run_id)


async def _approvals(cortex: AsyncCortex, run_id: str) -> list[Approval] | None:
    """None for a narrow key, which may neither see nor decide them."""
    try:
        return await cortex.list_approvals(run_id)
    except ApiError as error:
        if error.code != "key_too_narrow":
            raise
        return None


async def _names(cortex: AsyncCortex, run_id: str) -> dict[str, str]:
    with suppress(ApiError):  # The assistant's canvas cannot be opened.
        graph = (await cortex.get_canvas((await cortex.get_run(run_id)).canvas_id)).graph or {}
        return {node["id"]: node["name"] for node in graph.get("nodes", ()) if node.get("name")}
    return {}


def described(approval: Approval) -> str:
    fields = [f"  {field['label']}: {field['value']}" for field in approval.raw["fields"]]
    assumed = [f"  Assumed: {assumption}" for assumption in approval.raw["assumptions"]]
    text = [] if approval.tool else [approval.arguments.get("text", "")]
    heading = f"“{approval.name}” needs an approval. {approval.message}".strip()
    return "\n".join(filter(None, [heading, *_failed(approval.failures), *text, *fields, *assumed]))


def _failed(failures: list[dict[str, Any]]) -> list[str]:
    return [f"{it['name']} failed: {it['message']}" for it in failures]


async def _ask(approval: Approval) -> Literal["approve", "reject"]:
    """Without a thread, which Ctrl+C could not end, and without holding up an embedded Cortex."""
    note(f"\n{described(approval)}")
    loop, typed = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, typed.set)
    try:
        print("Approve? [y/N] ", end="", file=sys.stderr, flush=True)
        await typed.wait()
    finally:
        loop.remove_reader(sys.stdin)
    return "approve" if sys.stdin.readline().strip().lower() in ("y", "yes") else "reject"
