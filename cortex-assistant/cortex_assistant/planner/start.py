"""Handing a plan to the engine."""

from uuid import UUID, uuid4

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan
from cortex_assistant.plan_graph import graph_of
from cortex_core.db.connection import Connection
from cortex_engine.conversations.models import Conversation
from cortex_engine.executions import queue
from cortex_engine.executions import repository as executions
from cortex_engine.executions.models import Order
from cortex_engine.graph.blueprint import ReachedPool
from cortex_tools.memory.assistant_pools import AssistantPool


async def start_run(
    conn: Connection,
    context: Context,
    pool: AssistantPool,
    thread_name: str,
    message: str,
    plan: Plan,
    conversation: Conversation,
) -> UUID:
    order = Order(
        id=uuid4(),
        canvas_id=pool.canvas_id,
        user_id=pool.user_id,
        graph=graph_of(plan, pool.pool_id, learning=context.tools.enabled),
        pipelines={},
        pools={pool.pool_id: ReachedPool(owner_id=pool.user_id)},
        for_org=False,
        input=message,
        subject=None,
        shared_memory=True,
        attachment_ids=[],
        label=thread_name,
        conversation=conversation if any(step.tool is None for step in plan.steps) else None,
    )
    await queue.require_room(conn, pool.user_id, 1, context.kit.settings.user_queue)
    await executions.insert(conn, order)
    return order.id
