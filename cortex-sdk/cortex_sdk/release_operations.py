"""What both clients can do on the way to production: evaluating, publishing and rolling back."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from cortex_sdk.flows import Flow, ask, listing, operation, path, present
from cortex_sdk.models import Evaluation, Json

LONGEST_POLL_SECONDS = 2


class ReleaseOperations:
    @operation
    def list_case_sets(self, canvas_id: str) -> Flow[list[Json]]:
        return (yield from listing(path("canvases", canvas_id, "case-sets")))

    @operation
    def read_cases(self, file: str | os.PathLike[str]) -> Flow[Json]:
        """The `cases` in a CSV, Excel or JSON Lines file, and the columns that were `left_out`."""
        form = {"file": (Path(file).name, Path(file).read_bytes())}
        return (yield from ask("POST", path("cases", "read"), files=form))

    @operation
    def start_evaluation(
        self,
        canvas_id: str,
        cases: Sequence[Json] | None = None,
        *,
        set_id: str | None = None,
        name: str | None = None,
        revision: int | None = None,
        provider: str | None = None,
        model: str | None = None,
    ) -> Flow[Evaluation]:
        body = present(
            cases=cases, set_id=set_id, name=name, revision=revision, provider=provider, model=model
        )
        address = path("canvases", canvas_id, "evaluations")
        return Evaluation.of((yield from ask("POST", address, json=body)))

    @operation
    def wait_for_evaluation(self, evaluation_id: str) -> Flow[Evaluation]:
        began = time.monotonic()
        while (found := (yield from ask("GET", path("evaluations", evaluation_id))))["running"]:
            yield min(0.05 + (time.monotonic() - began) / 5, LONGEST_POLL_SECONDS)
        return Evaluation.of(found)

    @operation
    def case_results(self, evaluation_id: str) -> Flow[list[Json]]:
        return (yield from listing(path("evaluations", evaluation_id, "cases")))

    @operation
    def cancel_evaluation(self, evaluation_id: str) -> Flow[Evaluation]:
        return Evaluation.of((yield from ask("POST", path("evaluations", evaluation_id, "cancel"))))

    @operation
    def requirements(self, canvas_id: str) -> Flow[list[Json]]:
        """The sets that must pass before it is published, each with its `state`."""
        found = yield from ask("GET", path("canvases", canvas_id, "publications"))
        return list(found["requirements"])

    @operation
    def publish(self, canvas_id: str, revision: int | None = None) -> Flow[int]:
        """Gives the revision that is live. With `revision`, a later save makes it fail."""
        address = path("canvases", canvas_id, "publish")
        answer = yield from ask("POST", address, json=present(revision=revision))
        return int(answer["published"]["revision"])

    @operation
    def roll_back(self, canvas_id: str, revision: int | None = None) -> Flow[int]:
        """To that published revision, or to the one before. Gives the revision that is live."""
        address = path("canvases", canvas_id, "rollback")
        answer = yield from ask("POST", address, json=present(revision=revision))
        return int(next(it["revision"] for it in answer["history"] if it["is_live"]))
