"""What a thread's last turns were about, from their receipts."""

from collections.abc import Sequence
from uuid import UUID

from cortex_assistant.context import Latest
from cortex_assistant.threads.models import StoredTurn
from cortex_assistant.threads.turn_updates import MOST_ACTIONS
from cortex_engine.executions.ledger import Action, ActionLog

TURNS_IN_MIND = 3  # "That mail" is one from this many requests back at most.
POINTED_AT = ("task_", "calendar_", "gmail_")


async def latest_in(log: ActionLog, user_id: UUID, turns: Sequence[StoredTurn]) -> Latest:
    """`turns` are newest first. Edits and confirmations belong to the request before them."""
    latest = Latest()
    requests = [turn for turn in turns if turn.plan and turn.routing and not turn.routing.decision]
    for turn in reversed(requests[:TURNS_IN_MIND]):
        assert turn.plan
        assert turn.routing
        latest.messages.append(turn.text or "")
        specialists = [it for it in turn.routing.specialists if it != "chat"]
        latest.specialist = specialists[-1] if specialists else latest.specialist
        tools = [step.tool or "" for step in turn.plan.steps]
        if turn.execution_id and any(tool.startswith(POINTED_AT) for tool in tools):
            page = await log.page(user_id, turn.execution_id, MOST_ACTIONS, None)
            for action in reversed(page.items):
                _note(latest, action)
    return latest


def _note(latest: Latest, action: Action) -> None:
    if action.status != "done" or action.receipt is None:
        return
    data = action.receipt.data
    match action.tool:
        case "task_create" | "task_update":
            latest.task_id = data["task"]["id"]
            if title := data.get("changes", {}).get("title"):
                latest.old_titles[data["task"]["id"]] = title["from"]
        case "task_list":
            latest.task_id = data["tasks"][0]["id"] if len(data["tasks"]) == 1 else None
        case "calendar_create" | "calendar_move":
            latest.event = data | {"time_zone": action.arguments.get("time_zone")}
        case "calendar_list":
            latest.event = data["events"][0] if len(data["events"]) == 1 else None
        case "calendar_cancel":
            latest.event = None
        case "gmail_list" | "gmail_search":
            latest.thread_ids = [thread["id"] for thread in data["threads"]]
        case "gmail_read":
            latest.thread_ids = [data["thread_id"]]
        case "gmail_draft":
            latest.draft = data
        case "gmail_send":
            latest.draft = None
