"""The Email specialist's reading: lists, searches and single threads."""

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, PlanStep, Reading
from cortex_assistant.specialists import chat


def query_for(sender: str | None, topic: str | None) -> str:
    """In Gmail's search syntax."""
    sender = (sender or "").replace('"', "").strip(" .,!?")
    by = f'from:"{sender}"' if " " in sender else f"from:{sender}" if sender else ""
    return f"{by} {(topic or '').strip(' .,!?')}".strip()[:400]


def thread_meant(context: Context, reading: Reading) -> str | None:
    """One that this conversation has just listed or read."""
    place = int(reading.values.get("number", 1))
    return next(iter(context.latest.thread_ids[place - 1 :]), None)


async def plan(context: Context, reading: Reading) -> Plan:
    arguments: dict[str, object]
    query = query_for(reading.values.get("from"), reading.values.get("about"))
    unread = "unread" in reading.values
    if reading.action != "list":
        pointing = "number" in reading.values or not query
        thread_id = thread_meant(context, reading) if pointing else None
        title, tool = "Read the mail", "gmail_read"
        arguments = {"thread_id": thread_id} if thread_id else {"query": query or "in:inbox"}
    elif query:
        title, tool = "Search mail", "gmail_search"
        arguments = {"query": f"{query} is:unread" if unread else query}
    else:
        title, tool, arguments = "List mail", "gmail_list", {"unread": True} if unread else {}
    summarised = reading.action == "summarise"
    step = PlanStep(
        id=context.new_id("mail"), title=title, tool=tool, arguments=arguments, shown=not summarised
    )
    return Plan(steps=[step, chat.answer_from(context, [step.id])] if summarised else [step])
