import re
from datetime import timedelta
from typing import Any

from cortex_assistant.language.requests import Request
from cortex_assistant.language.times import read_when
from cortex_assistant.language.vocabulary import TASK
from cortex_assistant.plan import Plan, PlanStep
from cortex_assistant.specialists.context import Context, capitalised, tidied

MAKING = r"(?:add|create|make|new|set(?: up)?|put|start)\b"
NEW_PROJECT = re.compile(
    rf"^{MAKING}(?: an?)?(?: new)? project\b(?: called| named| for|:)?(.*)", re.I
)
NEW_TASK = re.compile(
    rf"^(?:remind me|remember|do(?:n['’]?t| not) (?:let me )?forget|{TASK} ?:"
    rf"|{MAKING}(?:(?: [\w-]+){{0,4}}? {TASK}\b(?! list))?)",
    re.I,
)
ON_THE_LIST = re.compile(rf"\b(?:to|on|in) (?:my |the )?(?:{TASK}(?: list)?|list)\b", re.I)
IN_PROJECT = re.compile(
    r"\b(?:to|in|under|for) (?:(?:the |my )?project ([\w -]+?)(?=$|[,.:?]| to )"
    r"|(?:the |my )((?:(?!\b(?:to|in|for) )[\w -])+?) project\b)",
    re.I,
)
PRIORITY = re.compile(
    r",? ?\b(?:(?:with |as |at )?(?:an? )?(high|low|top)[- ]priority|priority:? (high|low)"
    r"|(?:it['’]s )?(urgent)(?:ly)?|(asap))\b",
    re.I,
)
CHANGE = re.compile(
    r"^(?:(?:mark|set) (?P<marked>.+?)(?: as| to)? (?P<status>done|completed?|finished|in progress)"
    r"|(?P<verb>(?:tick|check|cross) off|complete|finish|close|reopen"
    r"|I(?:['’]ve| have)?(?: just)? (?:finished|completed)) (?P<named>.+))\W*$",
    re.I,
)


async def plan(context: Context, request: Request) -> Plan:
    def step(label: str, tool: str, **arguments: Any) -> Plan:
        given = {name: value for name, value in arguments.items() if value}
        return Plan(
            steps=[PlanStep(id=context.new_id("task"), title=label, tool=tool, arguments=given)]
        )

    text = request.text
    if re.match(r"delete|remove", text, re.I):
        return Plan(words=["Nothing was deleted. I can mark a task as done; Tasks can delete it."])
    if change := CHANGE.match(text):
        word = (change["status"] or change["verb"]).lower()
        status = {"in progress": "in_progress", "reopen": "todo"}.get(word, "done")
        named = re.sub(
            rf"^(?:the|my) |\b{TASK}\b", "", change["marked"] or change["named"], flags=re.I
        )
        return step("Change a task", "task_update", task=tidied(named) or named, status=status)
    if project := NEW_PROJECT.match(text):
        if not (name := tidied(project[1])):
            return Plan(words=["What is the project called? Say “create a project called …”."])
        return step("Add a project", "project_create", name=name)

    within = IN_PROJECT.search(text)
    project_name = within and tidied(within[1] or within[2])
    if not NEW_TASK.match(text):
        if re.search(r"\bprojects\b", text, re.I):
            return step("List projects", "project_list")
        when = read_when(text, context.now)
        overdue = re.search(r"\boverdue\b", text, re.I)
        last = context.now.date() - timedelta(1) if overdue else when.last_day or when.day
        done = bool(re.search(r"\b(?:done|finished|completed)\b", text, re.I))
        return step(
            "List tasks", "task_list", due_by=last and str(last), done=done, project=project_name
        )

    priority = PRIORITY.search(text)
    rest = NEW_TASK.sub("", PRIORITY.sub("", ON_THE_LIST.sub("", IN_PROJECT.sub("", text))))
    when = read_when(rest, context.now)
    title = tidied(re.sub(r"^[\s:,–—-]*(?:(?:to|about|that|called|named|for)\b)?", "", when.rest))
    if not title:
        return Plan(words=["What is the task? Say “add a task to …”."])
    deadline = when.last_day or when.moment(context.now)
    level = next(filter(None, priority.groups())).lower() if priority else None
    return step(
        "Add a task",
        "task_create",
        title=capitalised(title)[:500],
        description=title if len(title) > 500 else None,
        deadline=deadline and deadline.isoformat(),
        priority="urgent" if level in ("top", "asap") else level,
        project=project_name,
    )
