"""A batch over the rows of a CSV. Cortex holds its state; a small file here says which it is."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from rich import progress as bars
from rich.console import Console

from cortex_cli.client.output import note, show, show_json
from cortex_cli.client.session import Exit
from cortex_core.errors import InvalidRequest
from cortex_sdk import ApiError, AsyncCortex, Batch, Unreachable
from cortex_sdk.operations import OUTAGE_SECONDS

LOOK_SECONDS = 0.3
PLAIN_LINES = 10


@dataclass(frozen=True)
class BatchJob:
    table: Path
    results: Path
    input_column: str | None
    subject_column: str | None
    encoding: str | None
    attachments: Sequence[Path]
    concurrency: int | None
    overwrite: bool
    approve: bool
    as_json: bool

    @property
    def bookmark(self) -> Path:
        return self.results.with_name(f"{self.results.name}.resume")

    @property
    def _again(self) -> str:
        return "the same command" + " without --overwrite" * self.overwrite

    def check(self) -> None:
        if self.results.resolve() == self.table.resolve():
            raise InvalidRequest("The results would replace the rows. Give another --output.")
        if self.results.is_dir() or not self.results.parent.is_dir():
            raise InvalidRequest(f"{self.results} is a folder, or is in one that does not exist.")
        if self.results.exists() and not (self.overwrite or self.bookmark.exists()):
            raise InvalidRequest(f"{self.results} exists. Give another --output, or --overwrite.")

    async def run(self, cortex: AsyncCortex, canvas_id: str) -> Exit:
        batch = await self._begun(cortex, canvas_id)
        try:
            batch = await self._watch(cortex, batch)
        except asyncio.CancelledError:
            note(f"Interrupted. Give {self._again} to go on. It runs no finished row again.")
            raise
        draft = self.results.with_name(f"{self.results.name}.new")
        draft.write_bytes(await cortex.export_batch(batch.id))
        draft.replace(self.results)
        if self.as_json:
            show_json({"rows": batch.rows, "counts": batch.results, "results": str(self.results)})
        else:
            counts = ", ".join(f"{n} {it.replace('_', ' ')}" for it, n in batch.results.items())
            show(f"{counts}. The results are in {self.results}.")
        if batch.results.keys() <= {"completed", "rejected"}:
            self.bookmark.unlink()
            return Exit.DONE
        if "waiting" in batch.counts:
            note(f"Decide with `cortex approvals`, or add --yes. Then give {self._again}.")
            return Exit.WAITING
        note(f"Give {self._again} to try the failed rows again.")
        return Exit.FAILED

    async def _begun(self, cortex: AsyncCortex, canvas_id: str) -> Batch:
        files = [sha256(file.read_bytes()).hexdigest() for file in (self.table, *self.attachments)]
        asked = [canvas_id, files, self.input_column, self.subject_column, self.encoding]
        # An empty one is from a command that was killed before its batch began.
        if self.bookmark.exists() and self.bookmark.stat().st_size and not self.overwrite:
            with suppress(ValueError, KeyError, TypeError):
                kept = json.loads(self.bookmark.read_text())
                if kept["asked"] == asked:
                    batch = await cortex.retry_batch(kept["batch_id"])
                    note(f"Going on from {batch.results.get('completed', 0)} of {batch.rows} rows.")
                    return batch
            raise InvalidRequest(
                f"{self.results} belongs to an unfinished batch with other rows, columns or "
                "another canvas. Give another --output, or --overwrite to begin again."
            )
        self.bookmark.touch()  # A folder that cannot be written to shows before any row runs.
        try:
            batch = await cortex.start_batch(
                canvas_id,
                self.table,
                input_column=self.input_column,
                subject_column=self.subject_column,
                encoding=self.encoding,
                attachments=self.attachments or None,
                concurrency=self.concurrency,
            )
        except BaseException:
            if not self.bookmark.stat().st_size:
                self.bookmark.unlink()
            raise
        self.bookmark.write_text(json.dumps({"batch_id": batch.id, "asked": asked}))
        return batch

    async def _watch(self, cortex: AsyncCortex, batch: Batch) -> Batch:
        console, told = Console(stderr=True), 0
        columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
        failures = bars.TextColumn("{task.description}", "red")
        with bars.Progress(
            *columns, failures, console=console, disable=not console.is_interactive
        ) as bar:
            task = bar.add_task("", total=batch.rows)
            while True:
                counts = batch.counts
                ended = sum(
                    counts.get(status, 0) for status in ("completed", "failed", "cancelled")
                )
                failed = f"{counts['failed']} failed" if "failed" in counts else ""
                bar.update(task, completed=ended, description=failed)
                if not console.is_interactive and ended * PLAIN_LINES // batch.rows > told:
                    told = ended * PLAIN_LINES // batch.rows
                    note(f"{ended} of {batch.rows} rows")
                asking = await self._left_asking(cortex, batch) if "waiting" in counts else 0
                if ended + asking >= batch.rows:
                    return batch
                await asyncio.sleep(LOOK_SECONDS)
                batch = await _looked_up(cortex, batch.id)

    async def _left_asking(self, cortex: AsyncCortex, batch: Batch) -> int:
        """Other waiting rows only sit out a rate limit."""
        pending = [it for it in await cortex.list_approvals() if it.raw["batch_id"] == batch.id]
        if not self.approve:
            return min(len({it.execution_id for it in pending}), batch.counts["waiting"])
        for approval in pending:
            with suppress(ApiError):  # Someone else was quicker.
                await cortex.decide(approval.id, "approve")
        return 0


async def _looked_up(cortex: AsyncCortex, batch_id: str) -> Batch:
    """It outlasts a restart of the server."""
    deadline = asyncio.get_running_loop().time() + OUTAGE_SECONDS
    while True:
        try:
            return await cortex.get_batch(batch_id)
        except (Unreachable, ApiError) as error:
            refused = isinstance(error, ApiError) and error.status < 500
            if refused or asyncio.get_running_loop().time() > deadline:
                raise
        await asyncio.sleep(LOOK_SECONDS)
