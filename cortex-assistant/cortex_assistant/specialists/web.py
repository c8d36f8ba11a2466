import re

from cortex_assistant.language.requests import Request
from cortex_assistant.language.statements import REASON
from cortex_assistant.plan import Plan, PlanStep
from cortex_assistant.plan_graph import START
from cortex_assistant.specialists import chat
from cortex_assistant.specialists.context import Context, tidied

ASKING = re.compile(
    r"^(?:(?:search|check|look|browse)(?: on)? (?:the )?(?:web|internet|net|online)|web search"
    r"|google|fact-?check|research|look(?: \w+)? up|search|find out|find)\b(?: (?:for|about|on)\b)?"
    r"|\b(?:online|on the (?:web|internet)|(?:with|and cite|cite|give me) (?:your )?sources)\b"
    r"|(?:,? and )?\blook (?:it|that) up\b",
    re.I,
)
MOST_QUERY_CHARS = 380


async def plan(context: Context, request: Request) -> Plan:
    asked = request.text[: 2 * MOST_QUERY_CHARS]
    if not request.high_stakes:  # There, "since I am pregnant" is part of the question.
        asked = REASON.sub("", asked)
    query = tidied(ASKING.sub(" ", asked))[:MOST_QUERY_CHARS]
    if not query and not (query := context.latest.get("message", {}).get("text", "")):
        return Plan(words=["What shall I look up?"])
    if missing := await context.missing("web_search"):
        words = [f"{missing} This answer was not checked on the web."]
        return Plan(words=words) + await chat.plan(context, request)
    search = PlanStep(
        id=context.new_id("search"),
        title="Search the web",
        tool="web_search",
        arguments={"query": query[:MOST_QUERY_CHARS]},
        shown=False,
    )
    answer = chat.answer_from(context, [START, search.id])
    return Plan(steps=[search, answer], high_stakes=request.high_stakes)
