"""Storing what an agent was told and what it answered. The facts in that are learned later."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from cortex_core.errors import CortexError
from cortex_core.outages import until_reachable
from cortex_engine.events import MemoryWriteFailed
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.conditions import as_text, read_json
from cortex_engine.graph.models import AgentNode
from cortex_engine.graph.plan import facts_path
from cortex_engine.proposals import repository as proposals
from cortex_engine.tools.claims import without_claims
from cortex_engine.worker.attempt.frame import Frame, recipe_of
from cortex_memory.message_models import MAX_MESSAGE_CHARS, Answer, NewMessage, NewMessages

LEAST_SENTENCE_WORDS = 4


async def store_words(frame: Frame, agent: AgentNode) -> None:
    """The agent's answer is checkpointed by now, so no discarded half answer gets this far."""
    run, place = frame.run, frame.at(agent)
    path = facts_path(place["path"])
    turn = frame.result(agent.id)
    scopes = frame.write_scopes(agent)
    if any(scope.owner_id != run.job.user_id for scope in scopes):
        await run.notice_reviews()
        scopes = frame.write_scopes(agent)
    said = _words(frame, agent, turn)
    if not said or not scopes or _nobody_to_file_under(frame):
        run.record(Checkpoint(path=path, kind="facts", outcome="skipped"))
        return
    recipe = recipe_of([scope.key for scope in scopes])
    if turn.reused and (earlier := run.reusable(path, recipe)):
        run.record(earlier.model_copy(update={"added": [], "said": [], "reused": True}))
        return
    meant_for = {scope.key: meant for scope, meant in scopes.items() if scope != meant}
    if meant_for and not run.is_trial:
        await until_reachable(lambda: proposals.hold(run.db, run.job.id, meant_for))
    new = NewMessages(
        scopes=list(scopes),
        messages=list(said.values()),
        keys=[f"{run.job.id}/{name}" for name in said],
        source=frame.source(agent),
        subject=run.job.subject,
        conversation_id=run.job.conversation_id,
        learn=run.job.trial is None or run.job.trial.learns,
        time_zone=await run.time_zone(),
        answer=Answer(
            prompt=agent.config.prompt, recalled=turn.recalled + turn.heard, saw_pool=turn.saw_pool
        ),
    )
    try:
        ids = (await run.memory.store_messages(new)).ids
    except CortexError as error:
        failed = MemoryWriteFailed(**place, message=str(error))
        run.record(Checkpoint(path=path, kind="facts"), failed)
        return
    roles = [message.role for message in new.messages] * len(scopes)
    answers = [id_ for id_, role in zip(ids, roles, strict=True) if role == "assistant"]
    complete = recipe if turn.outcome == "completed" else None
    run.record(Checkpoint(path=path, kind="facts", recipe=complete, said=ids, answers=answers))


def _words(frame: Frame, agent: AgentNode, turn: Checkpoint) -> dict[str, NewMessage]:
    """By a name that is unique in the run. The input has one for all agents, so it is kept once."""
    job, said = frame.run.job, {}
    # A sub-pipeline's input may be an agent's words, which must not pass for a person's.
    is_persons = frame.input.strip() and frame.input in job.input
    # In a pool, an input that a node hides could be recalled by those that it is hidden from.
    if turn.outcome in ("completed", "failed") and is_persons and not frame.run.hides_input:
        name = f":input/{sha256(frame.input.encode()).hexdigest()[:16]}"
        said[name] = NewMessage(role="user", content=frame.input, at=job.said_at or job.created_at)
    output = turn.passed_on
    if output and agent.config.output_schema:
        output = "\n".join(_prose(read_json(output)))
    if turn.idle_tools:
        output = without_claims(output)
    if output.strip():
        content = output[:MAX_MESSAGE_CHARS]
        said[turn.path] = NewMessage(role="assistant", content=content, name=agent.label)
    return said


def _nobody_to_file_under(frame: Frame) -> bool:
    """On a canvas made for subjects, one person's facts must not become everybody's."""
    graphs = (frame.run.job.graph, frame.plan.graph)
    return frame.run.job.subject is None and any(g.trigger_config.subject for g in graphs)


def _prose(answer: Any) -> Iterator[str]:
    """The sentences in a structured answer. Its scores and labels mean nothing by themselves."""
    if isinstance(answer, dict | list):
        for part in answer.values() if isinstance(answer, dict) else answer:
            yield from _prose(part)
    elif isinstance(answer, str) and (
        len(answer.split()) >= LEAST_SENTENCE_WORDS or answer.endswith("。")
    ):
        yield as_text(answer)
