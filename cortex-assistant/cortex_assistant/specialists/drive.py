from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, Reading
from cortex_assistant.specialists.steps import one_step


async def plan(context: Context, reading: Reading) -> Plan:
    if query := reading.values.get("query"):
        return one_step(context, "files", "Search Drive", "drive_search", query=query[:200])
    return one_step(context, "files", "List recent files", "drive_recent")
