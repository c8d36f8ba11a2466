"""An approval passes its text on once a person has said so."""

from datetime import UTC, datetime
from uuid import uuid4

from cortex_engine.approval import Approval
from cortex_engine.events import ApprovalDecided, ApprovalRequested, NodeNotice
from cortex_engine.executions.inputs import MissingValue
from cortex_engine.graph.models import ApprovalNode
from cortex_engine.graph.variables import fill
from cortex_engine.worker.attempt.frame import Frame, recipe_of


def run_approval(frame: Frame, node: ApprovalNode) -> bool:
    run, place, inputs = frame.run, frame.at(node), frame.inputs(node)
    try:
        message, arrival = fill(node.config.message or "", inputs.lookup), inputs.arrival
    except MissingValue as error:
        frame.fail(node, error)
        return True
    passed = vars(arrival) | {"recipe": recipe_of(message, arrival.text)}
    approval = run.decisions.asked.get(place["path"])
    if approval is None:
        if earlier := run.reusable(place["path"], passed["recipe"]):
            note = "This text was approved in the earlier run."
            passed |= {"text": earlier.text, "data": earlier.data, "reused": True}
        elif run.is_trial:
            note = "A trial asks nobody, and goes on as if this were approved."
        else:
            _request(frame, node, message, arrival.text)
            return False
        notice = NodeNotice(**place, code="approval_assumed", message=note)
        frame.settle(node, notice, note=note, **passed)
        return True
    if approval.status not in ("approved", "rejected"):
        return False

    frame.began[node.id] = approval.created_at
    decided = ApprovalDecided(**place, approval=approval)
    held = run.answers_in(arrival.text)
    if approval.status == "rejected":
        reason = f"{approval.decided_by} rejected “{node.label}”."
        frame.settle(node, decided, outcome="stopped", text=reason, rejected=held)
    else:
        note = (
            f"{'Edited and approved' if approval.edited else 'Approved'} by {approval.decided_by}."
        )
        text = approval.arguments["text"]
        replaced = sorted(set(held) - set(run.answers_in(text)))
        passed |= {"text": text, "data": arrival.data if text == arrival.text else None}
        frame.settle(node, decided, note=note, rejected=replaced, **passed)
    return True


def _request(frame: Frame, node: ApprovalNode, message: str, text: str) -> None:
    run, place = frame.run, frame.at(node)
    approval = Approval(
        **place,
        id=uuid4(),
        execution_id=run.job.id,
        name=node.label,
        message=message,
        arguments={"text": text},
        created_at=datetime.now(UTC),
    )
    run.decisions.asked[approval.path] = approval
    run.journal.add(ApprovalRequested(**place, approval=approval))  # Storing this creates it.
