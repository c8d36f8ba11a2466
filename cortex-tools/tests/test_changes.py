"""Changing tasks, the profile and facts, and undoing that."""

import asyncio
from datetime import UTC, date, datetime, timedelta

import pytest

from cortex_testing.graphs import graph
from cortex_testing.model import Use
from cortex_tools.repeats import Rule

TOOLS = ["task_create", "task_update", "task_list", "profile_put", "memory_update", "undo_last"]


@pytest.fixture
async def do(maya, model):
    """Has an agent make one call, and gives the receipt's text."""
    canvas = await maya.create_canvas(graph("start a", config={"a": {"tools": TOOLS}}))

    async def call(tool, said="Go", **arguments):
        model.script(a=[Use(tool, arguments), "Done."])
        [result] = (await maya.run(canvas, said)).of("TOOL_RESULT")
        return f"{result['summary']}\n{result['details']}".strip()

    return call


async def tasks_of(person, *fields):
    tasks = (await person.get("/api/tasks"))["items"][::-1]
    return [tuple(task[field] for field in fields) for task in tasks]


async def test_a_change_is_told_from_what_to_what_and_undone_alone(maya, do):
    task = await maya.post("/api/tasks", title="Renew the passport", status="done")

    changed = await do("task_update", task="passport", status="todo", deadline="2127-03-12")
    await maya.http.patch(f"/api/tasks/{task['id']}", json={"priority": "low"})
    undone = await do("undo_last")

    assert changed == (
        "Changed “Renew the passport”: status from done to not done; "
        "deadline from none to Wed 2127-03-12."
    )
    assert "deadline from Wed 2127-03-12 to none" in undone
    assert await tasks_of(maya, "status", "deadline", "priority") == [("done", None, "low")]
    assert "undone already" in await do("undo_last")


async def test_undo_never_reaches_past_an_attempt_that_changed_nothing(maya, do):
    await do("task_create", title="Dig", priority="high", project="Garden")

    assert "priority is already high" in await do("task_update", task="dig", priority="high")
    assert "nothing was undone" in await do("undo_last")
    assert await tasks_of(maya, "title") == [("Dig",)]


async def test_a_series_keeps_its_clock_and_finishing_one_brings_the_next(maya, do):
    await maya.http.put("/v1/agent/profile/time_zone", json={"value": "London"})
    weekly = {"deadline": "2127-03-24T07:00", "repeat": "FREQ=WEEKLY;BYDAY=WE;COUNT=2"}
    added = await do("task_create", title="Bins", **weekly)

    finished = await do("task_update", task="bins", status="done")

    assert "due Wed 2127-03-26 07:00, repeats every Wednesday, 2 times" in added
    assert finished == "Marked “Bins” as done. The next is due Wed 2127-04-02 07:00."
    assert await tasks_of(maya, "status", "deadline") == [
        ("done", "2127-03-26T07:00:00Z"),
        ("todo", "2127-04-02T06:00:00Z"),
    ]
    assert "last of its series" in await do("task_update", task="bins", status="done")


async def test_a_repeat_is_edited_ticked_and_reopened_through_the_routes(maya):
    async def patch(task, **change):
        return await maya.http.patch(f"/api/tasks/{task['id']}", json=change)

    rent = await maya.post("/api/tasks", title="Rent", deadline="2127-01-31", repeat="FREQ=MONTHLY")
    await asyncio.gather(patch(rent, status="done"), patch(rent, status="done"))
    assert await tasks_of(maya, "deadline") == [("2127-01-31",), ("2127-02-28",)]
    await patch(rent, status="todo")
    assert await tasks_of(maya, "deadline") == [("2127-01-31",)]

    await patch(rent, deadline="2020-01-01", repeat="FREQ=DAILY", status="done")
    assert (await tasks_of(maya, "deadline"))[1] == (str(datetime.now(UTC).date()),)
    for repeat, cause in [
        ("weekly", "cannot be used"),
        ("FREQ=DAILY;BYHOUR=7", "leave out BYHOUR"),
        ("FREQ=DAILY;UNTIL=20191231", "No day from 2020-01-01 on fits"),
    ]:
        assert cause in (await patch(rent, repeat=repeat)).json()["message"]
    assert (await patch(rent, deadline=None)).json()["repeat"] is None


async def test_the_31st_comes_back_after_a_short_month():
    rule = Rule.read("rrule:freq=monthly")

    assert await rule.next_from(date(2027, 1, 31), date(2027, 3, 1)) == (date(2027, 3, 31), 2)


async def test_todays_task_comes_before_old_overdue_ones(maya, do):
    today = datetime.now(UTC).date()
    for days in range(-9, 2):
        await maya.post("/api/tasks", title=f"Day {days}", deadline=str(today + timedelta(days)))

    lines = (await do("task_list", limit=8)).splitlines()

    assert lines[1].startswith("- Day 0 (due")
    assert "overdue" in lines[2]


async def test_a_profile_value_and_a_fact_say_what_they_were_and_go_back(maya, do):
    pool = (await maya.get("/v1/agent"))["pool_id"]
    old, new = "Maya's dog is called Biscuit.", "Maya's dog is called Waffles."
    await maya.post("/api/memory", pool_id=pool, text=old)
    await maya.http.put("/v1/agent/profile/city", json={"value": "Oslo"})

    assert await do("profile_put", key="city", value="Ghent") == (
        "Your city is now “Ghent”. It was “Oslo”."
    )
    assert await do("undo_last") == "Undone. Your city is “Oslo” again."
    assert "may not reword" in await do("memory_update", fact="dog", text=new)
    await do("memory_update", said=new, fact="dog", text=new)
    assert await maya.remembered() == [new]
    action = (await maya.get("/api/actions"))["items"][0]
    assert action["receipt"]["details"] == f"- {old}\n- {new}"
    await do("undo_last")
    assert await maya.remembered() == [old]
