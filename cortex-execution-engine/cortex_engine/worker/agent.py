"""An agent's turn: recall, then ask the model."""

from datetime import UTC, datetime, timedelta
from functools import cache, partial

from cortex_core.errors import CortexError
from cortex_core.gateway.chat import ChatRequest, Wait
from cortex_core.gateway.errors import AllowanceSpent
from cortex_engine.events import AgentActivated, AgentComplete, AgentError, MemoryRead
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.models import AgentNode
from cortex_engine.worker.prompt import compose, fill
from cortex_engine.worker.run import Run, in_a_pool
from cortex_memory.models import Memory, Recall

QUERY_PART_CHARS = 2_000


class Postponed(Exception):
    def __init__(self, until: datetime) -> None:
        self.until = until


async def run_agent(run: Run, agent: AgentNode) -> None:
    """Settle the agent, or raise `Postponed`. An agent's failure is its own."""
    run.journal.add(AgentActivated(node_id=agent.id, path=agent.id, attempt=run.job.attempt))
    prompt, quoted = _filled_prompt(run, agent)
    senders = [node for node in run.plan.senders[agent.id] if run.done[node].kind != "trigger"]
    messages = [
        (run.plan.nodes[node].label, text) for node in senders if (text := run.text_of(node))
    ]
    memories: list[Memory] = []
    try:
        memories = await _recall(
            run, agent, [run.job.input, *(text for _, text in messages), prompt]
        )
        request = ChatRequest(
            compose(prompt, memories, messages, run.job.input, run.job.subject),
            model=agent.config.model or None,
            temperature=agent.config.temperature,
            max_tokens=agent.config.max_tokens,
        )
        on_text = partial(run.journal.add_text, agent.id)
        reply = await run.gateway.stream(request, on_text, run.waits_of(agent))
    except AllowanceSpent as spent:
        until = datetime.now(UTC) + timedelta(seconds=spent.retry_after)
        message = f"{spent} Going on at {until:%H:%M} UTC."
        run.announce(agent, Wait("rate_limit", message, spent.retry_after))
        raise Postponed(until) from spent
    except CortexError as error:
        recalled = [memory.id for memory in memories]
        run.record(
            Checkpoint(
                path=agent.id, kind="agent", outcome="failed", text=str(error), recalled=recalled
            ),
            AgentError(node_id=agent.id, path=agent.id, code=error.code, message=str(error)),
        )
    else:
        read_pool = any(map(in_a_pool, memories))
        run.record(
            Checkpoint(
                path=agent.id,
                kind="agent",
                text=reply.text,
                tokens=reply.usage.total_tokens,
                recalled=[memory.id for memory in memories],
                saw_pool=read_pool or any(run.done[node].saw_pool for node in senders + quoted),
            ),
            AgentComplete(
                node_id=agent.id,
                path=agent.id,
                output=reply.text,
                usage=reply.usage,
                model=reply.model,
                truncated=reply.truncated,
            ),
        )
    await run.journal.commit()


def _filled_prompt(run: Run, agent: AgentNode) -> tuple[str, list[str]]:
    """The prompt with its variables replaced, and the nodes that it quotes."""
    ancestors = cache(lambda: run.plan.ancestors(agent.id))
    given = {"input": run.job.input, "subject": run.job.subject or ""}
    quoted: list[str] = []

    def lookup(name: str) -> str | None:
        if name in run.plan.nodes and name in ancestors():
            quoted.append(name)
            return run.text_of(name)
        return given.get(name)

    return fill(agent.config.prompt, lookup), quoted


async def _recall(run: Run, agent: AgentNode, context: list[str]) -> list[Memory]:
    scopes = run.scopes(agent, run.plan.reads)
    if not scopes:
        return []
    awaited = run.plan.awaited_facts(agent.id)
    memories = await run.memory.recall(
        Recall(
            scopes=scopes,
            query="\n".join(text[:QUERY_PART_CHARS] for text in context if text),
            subject=run.job.subject,
            limit=agent.config.recall_limit,
            token_budget=agent.config.recall_tokens,
            reader=run.source(agent),
            first=list(dict.fromkeys(id_ for path in awaited for id_ in run.done[path].pool_facts)),
            # With shared memory off, the pool must not come back in through private notes.
            pool_derived=run.job.shared_memory,
        )
    )
    run.journal.add(MemoryRead(node_id=agent.id, path=agent.id, memories=memories))
    return memories
