"""What both clients can do with canvases, runs, approvals and batches."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from uuid import uuid4

from cortex_sdk.errors import ApiError, Unreachable
from cortex_sdk.flows import AWAY, Flow, ask, listing, operation, path, present, respond
from cortex_sdk.memory_operations import MemoryOperations
from cortex_sdk.models import (
    Approval,
    Batch,
    Canvas,
    Json,
    Run,
)
from cortex_sdk.release_operations import ReleaseOperations

File = str | os.PathLike[str]

OUTAGE_SECONDS = 60  # How long waiting and streaming outlast a server that is away.
LONGEST_POLL_SECONDS = 0.5


def _upload(file: File, encoding: str | None = None) -> Flow[str]:
    form = {"file": (Path(file).name, Path(file).read_bytes())}
    stored = yield from ask(
        "POST", path("attachments"), files=form, params=present(encoding=encoding)
    )
    return str(stored["id"])


def _uploads(files: Sequence[File] | None) -> Flow[list[str] | None]:
    ids = []
    for file in [files] if isinstance(files, str | os.PathLike) else files or ():
        ids.append((yield from _upload(file)))
    return None if files is None else ids


def _asks(run_id: str) -> Flow[bool]:
    try:
        return bool((yield from listing(path("approvals"), 1, execution_id=run_id)))
    except ApiError as error:
        if error.code == "key_too_narrow":  # It cannot tell that from a wait for a rate limit.
            return True
        raise


def _wait(run_id: str, timeout: float | None) -> Flow[Run]:
    began = heard = time.monotonic()
    while True:
        try:
            run = Run.of((yield from ask("GET", path("execution", run_id))))
            if run.has_ended or (run.status == "waiting" and (yield from _asks(run_id))):
                return run
            heard = time.monotonic()
        except (Unreachable, ApiError) as error:
            away = isinstance(error, Unreachable) or error.status in AWAY
            if not away or time.monotonic() - heard > OUTAGE_SECONDS:
                raise
        waited = time.monotonic() - began
        if timeout is not None and waited > timeout:
            raise TimeoutError(f"Run {run_id} has not ended in {timeout:g} seconds. It goes on.")
        yield min(0.02 + waited / 5, LONGEST_POLL_SECONDS)


class Operations(MemoryOperations, ReleaseOperations):
    @operation
    def list_canvases(self) -> Flow[list[Canvas]]:
        return [Canvas.of(it) for it in (yield from listing(path("canvases")))]

    @operation
    def get_canvas(self, canvas_id: str) -> Flow[Canvas]:
        return Canvas.of((yield from ask("GET", path("canvases", canvas_id))))

    @operation
    def create_canvas(
        self, name: str, graph: Json, *, pipelines: Json | None = None, org_id: str | None = None
    ) -> Flow[Canvas]:
        """For an exported file, `create_canvas(**file)`."""
        body = present(name=name, graph=graph, pipelines=pipelines, org_id=org_id)
        return Canvas.of((yield from ask("POST", path("canvases"), json=body)))

    @operation
    def save_canvas(self, canvas_id: str, graph: Json, revision: int) -> Flow[Canvas]:
        """`revision` is the one that the graph was drawn on."""
        body = {"graph": graph, "revision": revision}
        return Canvas.of((yield from ask("PUT", path("canvases", canvas_id), json=body)))

    @operation
    def check(self, canvas_id: str, graph: Json) -> Flow[Json]:
        """The `problems` that would keep it from running there, and its `idle_settings`."""
        return (yield from ask("POST", path("canvases", canvas_id, "check"), json={"graph": graph}))

    @operation
    def use_example(self, example_id: str) -> Flow[Canvas]:
        return Canvas.of((yield from ask("POST", path("examples", example_id, "use"))))

    @operation
    def export_canvas(self, canvas_id: str) -> Flow[Json]:
        return (yield from ask("GET", path("canvases", canvas_id, "export")))

    @operation
    def delete_canvas(self, canvas_id: str) -> Flow[None]:
        """With its runs and its memories."""
        yield from ask("DELETE", path("canvases", canvas_id))

    @operation
    def start(
        self,
        canvas_id: str,
        input: str | None = None,
        *,
        subject: str | None = None,
        conversation_id: str | None = None,
        attachments: Sequence[File] | None = None,
        shared_memory: bool = True,
        time_zone: str | None = None,
        trial: bool = False,
        idempotency_key: str | None = None,
    ) -> Flow[str]:
        """Give the run's id at once. Without `input`, the trigger's input and subject are used."""
        body = present(
            canvas_id=canvas_id,
            input=input,
            subject=subject,
            conversation_id=conversation_id,
            shared_memory=shared_memory,
            time_zone=time_zone,
            trial=trial or None,
            attachment_ids=(yield from _uploads(attachments)),
        )
        headers = {"Idempotency-Key": idempotency_key or str(uuid4())}
        started = yield from ask("POST", path("execution", "start"), json=body, headers=headers)
        return str(started["execution_id"])

    @operation
    def run(
        self,
        canvas_id: str,
        input: str | None = None,
        *,
        subject: str | None = None,
        conversation_id: str | None = None,
        attachments: Sequence[File] | None = None,
        shared_memory: bool = True,
        time_zone: str | None = None,
        trial: bool = False,
        timeout: float | None = None,
    ) -> Flow[Run]:
        """Start a run, and wait until it has ended or asks for an approval."""
        run_id = yield from Operations.start(
            self,
            canvas_id,
            input,
            subject=subject,
            conversation_id=conversation_id,
            attachments=attachments,
            shared_memory=shared_memory,
            time_zone=time_zone,
            trial=trial,
        )
        return (yield from _wait(run_id, timeout))

    @operation
    def wait(self, run_id: str, *, timeout: float | None = None) -> Flow[Run]:
        """Until the run has ended or asks for an approval."""
        return (yield from _wait(run_id, timeout))

    @operation
    def get_run(self, run_id: str) -> Flow[Run]:
        return Run.of((yield from ask("GET", path("execution", run_id))))

    @operation
    def cancel(self, run_id: str) -> Flow[Run]:
        return Run.of((yield from ask("POST", path("execution", run_id, "cancel"))))

    @operation
    def list_approvals(self, run_id: str | None = None) -> Flow[list[Approval]]:
        """Those that are pending."""
        return [
            Approval.of(it) for it in (yield from listing(path("approvals"), execution_id=run_id))
        ]

    @operation
    def decide(
        self,
        approval_id: str,
        decision: Literal["approve", "reject"],
        arguments: Json | None = None,
    ) -> Flow[Approval]:
        body = present(decision=decision, arguments=arguments)
        return Approval.of((yield from ask("POST", path("approvals", approval_id), json=body)))

    @operation
    def start_batch(
        self,
        canvas_id: str,
        table: File,
        *,
        input_column: str | None = None,
        subject_column: str | None = None,
        encoding: str | None = None,
        attachments: Sequence[File] | None = None,
        concurrency: int | None = None,
    ) -> Flow[Batch]:
        """One run for each row of a CSV file."""
        columns = present(input_column=input_column, subject_column=subject_column)
        body = present(
            canvas_id=canvas_id,
            table={"attachment_id": (yield from _upload(table, encoding)), **columns},
            attachment_ids=(yield from _uploads(attachments)),
            concurrency=concurrency,
        )
        return Batch.of((yield from ask("POST", path("batches"), json=body)))

    @operation
    def get_batch(self, batch_id: str) -> Flow[Batch]:
        return Batch.of((yield from ask("GET", path("batches", batch_id))))

    @operation
    def retry_batch(self, batch_id: str) -> Flow[Batch]:
        """Run its failed and its stopped rows again."""
        return Batch.of((yield from ask("POST", path("batches", batch_id, "retry"))))

    @operation
    def export_batch(self, batch_id: str) -> Flow[bytes]:
        """The results so far, as CSV."""
        return (yield from respond("GET", path("batches", batch_id, "export"))).content
