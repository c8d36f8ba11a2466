from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, PlanStep, Reading, Unsure
from cortex_assistant.plan_graph import START
from cortex_assistant.specialists import chat

MOST_QUERY_CHARS = 380


async def plan(context: Context, reading: Reading) -> Plan:
    stakes = Plan(high_stakes=reading.action == "risky")
    if missing := await context.missing("web_search"):
        words = [f"{missing} This answer was not checked on the web."]
        return Plan(words=words) + chat.answer(context) + stakes
    if not (query := reading.values.get("query")):
        raise Unsure("What shall I look up?", "words", about="query")
    search = PlanStep(
        id=context.new_id("search"),
        title="Search the web",
        tool="web_search",
        arguments={"query": query[:MOST_QUERY_CHARS]},
        shown=False,
    )
    return Plan(steps=[search, chat.answer_from(context, [START, search.id])]) + stakes
