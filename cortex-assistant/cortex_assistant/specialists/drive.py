import re

from cortex_assistant.language.requests import Request
from cortex_assistant.language.vocabulary import FILE
from cortex_assistant.plan import Plan, PlanStep
from cortex_assistant.specialists.context import Context, tidied

FILLER = re.compile(
    rf"\b(?:{FILE}|show|list|get|give|check|open|find|search|look|locate|pull up|where(?:['’]s)?"
    r"|what(?:['’]s)?|which|is|are|did|have|I|me|my|our|the|an?|any|all|for|in|on|from|about|with"
    r"|called|named|titled|google|drive|recent(?:ly)?|latest|last|newest|most|new|edit(?:ed)?"
    r"|modified|changed|work(?:ed)?|opened|lately)\b",
    re.I,
)


async def plan(context: Context, request: Request) -> Plan:
    quoted = re.search(r"[\"“](.+?)[\"”]", request.text)
    if query := quoted[1] if quoted else tidied(FILLER.sub(" ", request.text)):
        step = PlanStep(
            id=context.new_id("files"),
            title="Search Drive",
            tool="drive_search",
            arguments={"query": query[:200]},
        )
    else:
        step = PlanStep(id=context.new_id("files"), title="List recent files", tool="drive_recent")
    return Plan(steps=[step])
