"""The question that comes before all else in a run that needs its starter's consent."""

from datetime import UTC, datetime
from uuid import uuid4

from cortex_engine.approval import CONSENT, Approval
from cortex_engine.events import ApprovalDecided, ApprovalRequested
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.worker.attempt.run import Run


def has_consent(run: Run) -> bool | None:
    """None while the starter has not answered."""
    consent, trigger = run.job.consent, run.job.graph.trigger
    if consent is None or trigger is None:
        return True
    approval = run.decisions.asked.get(CONSENT)
    if approval is None:
        run.decisions.asked[CONSENT] = approval = Approval(
            id=uuid4(),
            execution_id=run.job.id,
            node_id=trigger.id,
            path=CONSENT,
            name="Your accounts and pools",
            message=consent.question,
            arguments={},
            created_at=datetime.now(UTC),
        )
        run.journal.add(ApprovalRequested(node_id=trigger.id, path=trigger.id, approval=approval))
    if approval.status not in ("approved", "rejected"):
        return None
    if CONSENT not in run.done:
        decided = ApprovalDecided(node_id=trigger.id, path=trigger.id, approval=approval)
        run.record(Checkpoint(path=CONSENT, kind="decision"), decided)
    return approval.status == "approved"
