"""Handing a plan to the engine."""

from uuid import UUID, uuid4

from cortex_assistant.homes import Home
from cortex_assistant.planning.drawing import graph_of
from cortex_assistant.planning.plan import Plan
from cortex_assistant.specialists.context import Context
from cortex_core.db.connection import Connection
from cortex_engine.executions import queue
from cortex_engine.executions import repository as executions
from cortex_engine.executions.models import Conversation, Order
from cortex_engine.graph.blueprint import ReachedPool


async def start_run(
    conn: Connection,
    context: Context,
    home: Home,
    thread_name: str,
    message: str,
    plan: Plan,
    conversation: Conversation,
) -> UUID:
    order = Order(
        id=uuid4(),
        canvas_id=home.canvas_id,
        user_id=home.user_id,
        graph=graph_of(plan, home.pool_id, learning=context.tools.enabled),
        pipelines={},
        pools={home.pool_id: ReachedPool(owner_id=home.user_id)},
        for_org=False,
        input=message,
        subject=None,
        shared_memory=True,
        attachment_ids=[],
        label=thread_name,
        conversation=conversation if any(step.tool is None for step in plan.steps) else None,
    )
    await queue.require_room(conn, home.user_id, 1, context.kit.settings.user_queue)
    await executions.insert(conn, order)
    return order.id
