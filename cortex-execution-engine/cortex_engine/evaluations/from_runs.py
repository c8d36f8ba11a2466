"""A case drawn from a past run, for a person to finish."""

from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.errors import NotFound
from cortex_engine.evaluations.cases import MAX_TURNS, CaseTurn, EvaluationCase
from cortex_engine.executions import checkpoints, repository
from cortex_engine.executions.trials import MAX_CHECK_CHARS, Answer, Check


async def case_from(db: Queries, execution_id: UUID) -> EvaluationCase:
    """With the turns before it, what its tools answered, and a check that it answers as it did."""
    if (order := await repository.order_of(db, execution_id)) is None:
        raise NotFound("run")
    earlier = await db.fetch(
        """
        SELECT DISTINCT ON (turn) input FROM cortex.executions
        WHERE conversation_key = $1 AND turn < $2 ORDER BY turn DESC LIMIT $3
        """,
        *(order.conversation_key, order.turn, MAX_TURNS - 1),
    )
    output = await db.fetchval("SELECT output FROM cortex.executions WHERE id = $1", execution_id)
    said = (output or "").strip()[:MAX_CHECK_CHARS]
    check = Check(op="contains", value=said) if said else Check(op="not_equals", value="")
    own_files = set(order.attachment_ids) - set(order.graph.trigger_config.attachment_ids)
    files = [str(it) for it in order.attachment_ids] if own_files else None
    last = CaseTurn(input=order.input, checks=[check], attachment_ids=files)
    steps = (await checkpoints.load(db, execution_id)).values()
    return EvaluationCase(
        subject=order.subject,  # Also an anonymous one, so that erasing it reaches the case.
        turns=[*(CaseTurn(input=row["input"]) for row in reversed(earlier)), last],
        answers={
            step.path: Answer(text=step.text, data=step.data, fails=step.outcome == "failed")
            for step in steps
            if step.kind == "tool"
            and "/" not in step.path
            and not (step.found or step.left_out)
            and step.outcome in ("completed", "failed")
        },
    )
