"""Storing what a finished agent said."""

from collections.abc import Iterator
from typing import Any

from cortex_core.db.connection import until_reachable
from cortex_core.errors import CortexError
from cortex_engine.events import Event, MemoryWrite, MemoryWriteFailed
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.conditions import as_text, read_json
from cortex_engine.graph.models import AgentNode
from cortex_engine.graph.plan import facts_path
from cortex_engine.proposals import repository as proposals
from cortex_engine.tools.claims import without_claims
from cortex_engine.worker.frame import Frame, recipe_of
from cortex_memory.models import Exchange, Remembered

LEAST_SENTENCE_WORDS = 4


async def store_facts(frame: Frame, agent: AgentNode) -> None:
    """The agent's answer is checkpointed by now, so no discarded half answer gets this far."""
    run, place = frame.run, frame.at(agent)
    path = facts_path(place["path"])
    turn = frame.result(agent.id)
    scopes = frame.write_scopes(agent)
    if turn.outcome != "completed" or not scopes or _nobody_to_file_under(frame):
        run.record(Checkpoint(path=path, kind="facts", outcome="skipped"))
        return
    recipe = recipe_of([scope.key for scope in scopes])
    if turn.reused and (earlier := run.reusable(path, recipe)):
        run.record(earlier.model_copy(update={"added": [], "reused": True}))
        return
    output = "\n".join(_prose(read_json(turn.text))) if agent.config.output_schema else turn.text
    exchange = Exchange(
        scopes=list(scopes),
        subject=run.job.subject,
        writer=frame.source(agent),
        key=f"{run.job.id}/{path}",
        # A sub-pipeline's input may be an agent's words, which carry less weight than a person's.
        input=frame.input if frame.input in run.job.input else "",
        output=without_claims(output) if turn.idle_tools else output,
        prompt=agent.config.prompt,
        recalled=turn.recalled + turn.heard,
        saw_pool=turn.saw_pool,
    )
    try:
        stored = await run.memory.remember(exchange)
    except CortexError as error:
        stored = Remembered(added=[], repeated=[], failures=[str(error)])
    meant_for = {scope.key: meant for scope, meant in scopes.items() if scope != meant}
    proposed = {m.id: meant_for[m.scope] for m in stored.added if m.scope in meant_for}
    if proposed and not run.is_trial:
        await until_reachable(lambda: proposals.insert(run.db, run.job.id, proposed))
    events: list[Event] = [
        *(MemoryWrite(**place, memory=memory) for memory in stored.added),
        *(MemoryWriteFailed(**place, message=why) for why in stored.failures),
    ]
    facts = Checkpoint(
        path=path,
        kind="facts",
        recipe=None if stored.failures else recipe,
        added=[fact.id for fact in stored.added],
        pool_facts=[fact.id for fact in stored.added + stored.repeated if run.is_shared(fact)],
    )
    run.record(facts, *events)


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
