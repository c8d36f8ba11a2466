"""What a graph came to, once all of its steps have settled."""

from dataclasses import dataclass
from uuid import UUID

from cortex_engine.worker.attempt.frame import Frame

DOERS = ("agent", "tool", "pipeline", "loop", "text", "code")


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    saw_pool: bool = False
    failure: str | None = None  # Errors left its outputs empty.
    rejection: str | None = None  # A rejected approval stopped one of its outputs.
    stops: bool = False  # The failure is that of a node with `on_error: stop`.
    cited: tuple[UUID, ...] = ()


def ending_of(frame: Frame) -> Outcome:
    settled = [frame.result(node_id) for node_id in frame.plan.nodes if node_id in frame.plan.after]
    outputs = [done for done in settled if done.kind == "output"]
    # A graph may have no output, and exist only to fill its pool.
    ends = outputs or [done for done in settled if done.kind in DOERS]
    failed = [done for done in settled if done.outcome == "failed"]
    stopped = [done for done in outputs or settled if done.outcome == "stopped"]
    fatal = [done for done in failed if done.stops]
    if fatal or (failed and not stopped and not any(it.outcome == "completed" for it in ends)):
        first = min(fatal or failed, key=lambda done: done.handled)
        return Outcome(failure=f"{first.name} failed: {first.text}", stops=bool(fatal))
    return Outcome(
        text="\n\n".join(done.text for done in outputs if done.passed_on),
        saw_pool=any(done.saw_pool for done in outputs),
        cited=tuple(passage_id for done in outputs for passage_id in done.cited),
        rejection=stopped[0].text if stopped else None,
    )
