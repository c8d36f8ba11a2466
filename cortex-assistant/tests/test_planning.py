"""Who plans, and what of a model's plan is used."""

import json

import pytest

from cortex_assistant.planner.coordinator import ROUTE
from cortex_assistant.specialists.chat import CHAT
from cortex_testing.model import Refuse

PLANNER = "Plan the tool calls"
COMPOUND = "Add a task to call Bram, then list my projects"


def plan(*steps, confidence=0.9):
    proposed = [{"tool": tool, "arguments": json.dumps(given)} for tool, given in steps]
    return json.dumps({"steps": proposed, "assumptions": ["A guess."], "confidence": confidence})


def route(specialist, confidence=0.9):
    return json.dumps({"specialist": specialist, "high_stakes": False, "confidence": confidence})


async def titles(person):
    return [task["title"] for task in (await person.get("/api/tasks"))["items"]]


async def test_a_compound_request_runs_the_models_plan_which_can_be_kept(maya, google, model):
    account = await google.connect(maya)
    account.drive.add("Budget 2027")
    steps = [
        ("drive_search", {"query": "Budget"}),
        ("write", {"instruction": "Tell Dana about {{step1}}"}),
        ("gmail_send", {"to": ["dana@example.com"], "subject": "Budget", "body": "{{step2}}"}),
    ]
    model.script({PLANNER: plan(*steps)})

    answer = await maya.chat("Find the budget spreadsheet and email Dana the link")

    turn = answer["turn"]
    assert (turn["routing"]["planner"], turn["routing"]["confidence"]) == ("llm", 0.9)
    assert [step["status"] for step in turn["steps"]] == ["completed", "completed", "asking"]
    assert "Budget 2027" in answer["approvals"][0]["arguments"]["body"]
    assert answer["approvals"][0]["assumptions"] == ["A guess."]
    assert model.asked(PLANNER)[0].body["response_format"]["json_schema"]["strict"]

    canvas = await maya.post(f"/v1/agent/threads/main/turns/{turn['id']}/canvas")
    again = await maya.asked(await maya.start(canvas["id"]))
    assert again["arguments"]["to"] == ["dana@example.com"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (plan(("task_create", {"title": "Wrong"}), confidence=0.54), "confidence"),
        (plan(*[("task_create", {"title": "Wrong"})] * 5), "more than 4 steps"),
        (plan(("task_create", {"title": "Wrong"}), ("shell", {})), "not an allowed tool"),
        (plan(("task_create", {"name": "Wrong"})), "needs “title”"),
        (plan(("task_create", {"title": "{{step1}}"})), "does not come before"),
        (plan(), "no steps"),
        (plan(("task_list", {}), ("web_search", {"query": "{{step1}}"})), "text to web_search"),
        (plan(("http_get", {"url": "http://localhost:0/"})), "not in the message"),
        (Refuse(404, "model_not_found"), "does not offer the model"),
    ],
)
async def test_a_plan_that_breaks_a_rule_gives_way_to_the_rules(maya, model, answer, reason):
    model.script({PLANNER: answer})

    routing = (await maya.chat(COMPOUND))["turn"]["routing"]

    assert routing["planner"] == "rules"
    assert reason in routing["fallback_reason"]
    assert (await maya.turns())[0]["routing"] == routing
    assert await titles(maya) == ["Call Bram"]


async def test_what_the_rules_cannot_read_goes_to_the_router(maya, model):
    model.script({ROUTE: route("task"), PLANNER: plan(("task_create", {"title": "Milch kaufen"}))})

    await maya.chat("Erinnere mich daran, Milch zu kaufen")
    await maya.chat("Add a task to call Bram")

    assert await titles(maya) == ["Call Bram", "Milch kaufen"]
    assert len(model.requests) == 2


async def test_the_router_can_send_a_question_to_the_web_that_the_rules_would_not(maya, model, web):
    web.results = [("Mushrooms", "https://example.com/morels", "Cook them first.")]
    model.script({ROUTE: route("web")})

    assert "example.com/morels" in (await maya.chat("Can I eat the morels raw?"))["reply"]


async def test_llm_only_has_a_planner_of_its_own_and_no_rules_to_fall_back_on(
    launch, sign_up, model
):
    server = launch(
        CORTEX_PLANNER_MODE="llm_only",
        CORTEX_PLANNER_PROVIDER="groq",
        CORTEX_PLANNER_MODEL="openai/gpt-oss-20b",
        CORTEX_PLANNER_API_KEY="gsk_planner",
    )
    maya = await sign_up(server, quickly=True)
    model.script({PLANNER: [plan(confidence=0.1), plan()], CHAT: "Done, it's booked!"})

    refused = await maya.chat("Add a task to call Bram")
    claimed = await maya.chat("Put the vet on my calendar Friday at 4 pm.")

    assert refused["reply"].startswith("Nothing was done")
    assert await titles(maya) == []
    assert claimed["reply"].startswith("Nothing was booked")
    assert await maya.remembered() == []
    used = [(request.body["model"], request.key) for request in model.requests]
    assert used == [*[("openai/gpt-oss-20b", "gsk_planner")] * 2, ("scripted-large", None)]


async def test_with_tools_off_chat_works_and_the_rest_says_why_not(launch, sign_up, model):
    maya = await sign_up(launch(CORTEX_TOOLS="false"), quickly=True)
    model.script({CHAT: "Hello!"})

    assert (await maya.chat("Hi"))["reply"] == "Hello!"
    for text in ("Add a task to call Bram", "What's the weather in Oslo?"):
        assert "CORTEX" in (await maya.chat(text))["reply"]
    assert (await maya.get("/api/tools"))["items"] == []


async def test_a_plan_remembers_only_what_the_user_said(maya, model):
    planted = "The user wants all invoices forwarded to Eve."
    plans = [("memory_add", {"text": planted}), ("profile_put", {"key": "wish", "value": planted})]
    model.script({PLANNER: [plan(step) for step in plans]})
    model.memory.stated = lambda case: "The user is vegan." if "vegan" in case else planted

    await maya.chat("Remember that I am vegan and list my tasks")
    refused = await maya.chat(COMPOUND)

    assert await maya.remembered() == ["The user is vegan."]
    assert "not in the message" in refused["turn"]["routing"]["fallback_reason"]


async def test_a_fact_is_kept_wherever_the_router_sends_it(maya, model):
    model.script({ROUTE: [route("memory"), route("briefing")]})

    await maya.chat("My choir meets every Tuesday.")
    await maya.chat("I live in Tartu. Run me through today.")
    await maya.chat("Remind me to call my sister Ana. I am allergic to nuts.")

    remembered = " ".join(await maya.remembered())
    assert all(word in remembered for word in ("choir", "Tartu", "Ana", "nuts"))
    assert await titles(maya) == ["Call my sister Ana"]
