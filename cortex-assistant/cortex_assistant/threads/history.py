"""What the assistant's models are told first: the time, the profile and the thread so far."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pydantic import BaseModel

from cortex_assistant.roles import Roles
from cortex_assistant.threads.models import StoredThread, StoredTurn
from cortex_core.errors import CortexError
from cortex_core.providers.models import RoleChoice
from cortex_engine.conversations.history import History, cut
from cortex_engine.conversations.models import Conversation, Exchange
from cortex_tools.kit import Kit
from cortex_tools.profile.store import TIME_ZONE

MOST_CONTEXT = 18_000  # It is sent with each of a turn's several calls.


class Summary(BaseModel):
    summary: str


async def conversation_of(
    kit: Kit, roles: Roles, thread: StoredThread, turns: Sequence[StoredTurn], now: datetime
) -> Conversation:
    """`turns` are oldest first."""

    async def summarize(instructions: str, task: str) -> str | None:
        with suppress(CortexError):
            return (await roles.ask("planner", instructions, task, Summary)).summary
        return None

    catalog = await roles.gateway.providers.catalog()
    provider = catalog.get(catalog.roles.get("assistant", RoleChoice()).provider)
    context = min(provider.context_tokens or provider.usual_context, MOST_CONTEXT)
    history = History(kit.db, kit.memory, summarize, context)
    earlier = [
        Exchange(
            number=turn.id,
            said=turn.text or "",
            reply=turn.whole_reply or "",
            execution_id=turn.execution_id if turn.plan else None,
        )
        for turn in turns
    ]
    summary, messages = await history.of(thread, earlier)
    profile = await kit.profiles.entries(thread.user_id)
    values = "; ".join(f"{it.key}: {it.value}" for it in profile if it.key != TIME_ZONE)
    lines = [
        f"It is {now:%A %Y-%m-%d %H:%M} in {now.tzinfo}.",
        values and f"The user's profile: {cut(values, history.room // 4)}",
        summary,
    ]
    return Conversation(background="\n".join(filter(None, lines)), history=messages)
