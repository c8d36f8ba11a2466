from cortex_assistant.language.requests import Request
from cortex_assistant.language.times import read_when
from cortex_assistant.plan import Plan, PlanStep
from cortex_assistant.specialists.context import Context


async def plan(context: Context, request: Request) -> Plan:
    """The receipts are the briefing. No model stands between them and the user."""
    when = read_when(request.text.replace("my week", "this week"), context.now)
    first = when.day or context.now.date()
    days = {"start": first.isoformat(), "end": (when.last_day or first).isoformat()}
    about = f"plans, deadlines and appointments on {first:%A} {first:%Y-%m-%d}"
    sources = [
        ("Calendar", "calendar_list", days if when.day else {}),
        ("Mail", "gmail_list", {"unread": True, "limit": 5}),
        ("Tasks", "task_list", {"limit": 8}),
        ("Memory", "memory_search", {"query": about, "limit": 3}),
    ]
    return Plan(
        steps=[
            PlanStep(
                id=context.new_id(heading.lower()),
                title=heading,
                heading=heading,
                tool=tool,
                arguments=arguments,
            )
            for heading, tool, arguments in sources
        ]
    )
