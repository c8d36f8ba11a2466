"""What a turn of a conversation is given of the turns before it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.outages import until_reachable
from cortex_core.providers.chat import Message, ignore
from cortex_core.providers.errors import ModelError
from cortex_core.providers.meter import metered, rows_of
from cortex_engine.conversations.history import MOST_ROOM, MOST_TURNS, History
from cortex_engine.conversations.models import Conversation, Exchange, Summarized
from cortex_engine.events import NodeNotice
from cortex_engine.executions.models import Job
from cortex_engine.executions.trials import PastTurn
from cortex_engine.graph.models import AgentNode, ModelConfig, Nesting
from cortex_engine.graph.plan import Plan
from cortex_engine.worker.attempt.frame import Frame
from cortex_engine.worker.calls.model_call import request_for

MOST_EARLIER_FILES = 20
NO_SUMMARY = "The older turns could not be summarised, so agents get only how each began."


async def files_so_far(db: Queries, job: Job) -> list[UUID]:
    """Its own, and those of earlier turns, which a follow-up may be about."""
    if (turn := job.history_of) is None:
        return job.attachment_ids
    rows = await db.fetch(
        """
        SELECT file_id FROM cortex.executions, unnest(attachment_ids) AS file_id
        WHERE conversation_key = $1 AND turn < $2 GROUP BY file_id ORDER BY max(turn) DESC LIMIT $3
        """,
        *(turn.conversation_key, turn.turn, MOST_EARLIER_FILES),
    )
    return list(dict.fromkeys([*job.attachment_ids, *(row["file_id"] for row in rows)]))


async def conversation_for(frame: Frame) -> Conversation | None:
    run, job = frame.run, frame.run.job
    agents = list(_told(frame.plan, run.plans))
    if (turn := job.history_of) is None or not agents:
        return job.conversation
    stored, earlier = await until_reachable(partial(_load, run.db, turn))
    if stored is None or not earlier:
        return job.conversation
    if job.conversation_key is None:  # A trial of a past turn leaves the real summary alone.
        stored = stored.model_copy(update={"id": job.id})

    async def summarize(instructions: str, task: str) -> str | None:
        messages = (Message("system", instructions), Message("user", task))
        request = await request_for(frame, agents[0].config, messages, temperature=0)
        with metered() as used:
            try:
                return (await run.gateway.stream(request, ignore, ignore)).text
            except ModelError as error:
                assert job.graph.trigger  # The plan has been made.
                place, message = frame.at(job.graph.trigger), f"{NO_SUMMARY} {error}"
                run.journal.add(NodeNotice(**place, code="no_summary", message=message))
                return None
            finally:
                run.journal.add_usage(rows_of(used, **frame.payer))

    context = await _least_context(frame, [agent.config for agent in agents])
    history = History(run.db, run.memory, summarize, context)
    summary, messages = await until_reachable(partial(history.of, stored, earlier))
    given = job.conversation.background if job.conversation else ""
    return Conversation(background="\n\n".join(filter(None, [given, summary])), history=messages)


def _told(plan: Plan, plans: Mapping[UUID, Plan]) -> Iterator[AgentNode]:
    """The agents that get the earlier turns. No other's model may be asked to summarise them."""
    reached = [plan]
    for each in reached:
        for node in (node for node in each.nodes.values() if node.id not in each.hiders):
            if isinstance(node, AgentNode):
                yield node
            elif isinstance(node, Nesting) and node.config.canvas_id:
                inner = plans[node.config.canvas_id]
                reached += [inner] if all(it is not inner for it in reached) else []


async def _least_context(frame: Frame, configs: list[ModelConfig]) -> int:
    least = MOST_ROOM
    for config in {(it.provider, it.model): it for it in configs}.values():
        with suppress(ModelError):  # That agent reports it.
            request = await request_for(frame, config, ())
            least = min(least, await frame.run.gateway.context_of(request))
    return least


async def _load(db: Queries, turn: PastTurn) -> tuple[Summarized | None, list[Exchange]]:
    """Of a turn that was retried, the latest run that completed counts."""
    stored = await db.fetchrow(
        "SELECT * FROM cortex.conversations WHERE id = $1", turn.conversation_key
    )
    rows = await db.fetch(
        """
        SELECT DISTINCT ON (turn) id, turn, input, output, conversation -> 'history' AS brought
        FROM cortex.executions WHERE conversation_key = $1 AND turn <= $2
        ORDER BY turn DESC, status = 'completed' DESC, created_at DESC LIMIT $3
        """,
        *(turn.conversation_key, turn.turn, MOST_TURNS),
    )
    earlier = []
    for row in reversed(rows):
        brought = row["brought"] or []
        for number, message in enumerate(brought, start=row["turn"] - len(brought)):
            sides = (message["text"], "") if message["role"] == "user" else ("", message["text"])
            earlier.append(Exchange(number=number, said=sides[0], reply=sides[1]))
        if row["turn"] != turn.turn:
            said, reply = row["input"], row["output"] or ""
            earlier.append(
                Exchange(number=row["turn"], said=said, reply=reply, execution_id=row["id"])
            )
    return Summarized(**stored) if stored else None, earlier
