import asyncio
from datetime import UTC, datetime

import pytest

from cortex_core.db.connection import open_database
from cortex_core.keys import Keys
from cortex_core.providers.service import Providers
from cortex_core.settings import Settings
from cortex_engine.executions.starter import Starter
from cortex_engine.graph.blueprint import Blueprints
from cortex_engine.tools.registry import Registry
from cortex_engine.triggers.cron import next_times
from cortex_engine.triggers.launcher import Launcher
from cortex_engine.triggers.models import Schedule
from cortex_testing.graphs import graph
from cortex_testing.server import SECRET
from cortex_workspace.attachments.service import Attachments
from cortex_workspace.canvases.service import Canvases
from cortex_workspace.pools.service import Pools

YEARLY = {"kind": "schedule", "cron": "@yearly"}


def miss(server, trigger):
    """As if Cortex had been away for three years."""
    server.sql(
        "UPDATE cortex.triggers SET next_at = now() - interval '3 years' WHERE id = %s",
        trigger["id"],
    )


@pytest.mark.parametrize(
    ("cron", "after", "times"),
    [
        ("30 2 * * *", "2027-03-13T12:00Z", ["03-14 03:00 -0600", "03-15 02:30 -0600"]),
        ("30 1 * * *", "2027-11-06T12:00Z", ["11-07 01:30 -0600", "11-08 01:30 -0700"]),
    ],
)
def test_a_daily_time_comes_once_on_the_days_when_clocks_change(cron, after, times):
    schedule = Schedule(kind="schedule", cron=cron, time_zone="America/Denver")

    found = next_times(schedule, datetime.fromisoformat(after), 2)

    assert [f"{time:%m-%d %H:%M %z}" for time in found] == times


async def test_the_next_times_are_shown_in_the_users_zone(maya):
    await maya.http.put("/v1/agent/profile/time_zone", json={"value": "Asia/Kolkata"})

    shown = await maya.post("/api/schedules/preview", kind="schedule", cron="30 7 * * MON-FRI")

    assert [time[10:] for time in shown["next_times"]] == ["T07:30:00+05:30"] * 5
    assert "Monday through Friday" in shown["in_words"]


@pytest.mark.parametrize("cron", ["", "every day", "* * * * * *", "61 * * * *", "0 0 30 2 *"])
async def test_a_bad_schedule_is_refused_with_an_example(maya, cron):
    answer = await maya.http.post("/api/schedules/preview", json=YEARLY | {"cron": cron})

    assert answer.status_code == 422
    assert "30 7 * * 1-5" in answer.json()["message"]


async def test_missed_times_fire_once_however_many_workers_look(maya, server):
    canvas = await maya.create_canvas(graph("start out"))
    trigger = await maya.post(f"/api/canvases/{canvas}/triggers", **YEARLY, input="Tick")
    miss(server, trigger)

    async with open_database(server.settings["DATABASE_URL"]) as db:
        providers = Providers(db, Settings.model_construct(), Keys(SECRET))
        blueprints = Blueprints(Canvases(db), Pools(db), Registry([]), providers)
        starter = Starter(db, blueprints, Attachments(db), 100)
        await asyncio.gather(*(Launcher(db, starter, Keys(SECRET)).fire_due() for _ in range(4)))

    (run,) = (await maya.get("/api/execution"))["items"]
    assert (await maya.watch(run["id"])).last["output"] == "Tick"
    ((next_at,),) = server.sql("SELECT next_at FROM cortex.triggers WHERE id = %s", trigger["id"])
    assert next_at > datetime.now(UTC)
    assert server.sql("SELECT schedule FROM dbos.workflow_schedules") == [("* * * * *",)]


async def test_the_morning_briefing_arrives_as_a_thread_on_waking(maya, server, model):
    await maya.post("/api/tasks", title="Renew the passport")
    canvas = await maya.post("/api/examples/morning-briefing/use?time_zone=Europe/Oslo")
    (trigger,) = (await maya.get(f"/api/canvases/{canvas['id']}/triggers"))["items"]
    assert trigger["timetable"]["time_zone"] == "Europe/Oslo"

    miss(server, trigger)
    server.sql("NOTIFY cortex, 'triggers'")

    (thread,) = (await maya.until("/v1/agent/threads", lambda page: page["items"]))["items"]
    (turn,) = await maya.turns(thread["id"])
    assert thread["title"].startswith("Morning Briefing")
    assert "Renew the passport" in turn["reply"]
    assert "**Calendar** was unavailable" in turn["reply"]
    await maya.chat("What came first?", thread["id"])
    assert "Renew the passport" in str(model.requests[-1].body)


async def test_a_schedule_that_cannot_start_says_why_and_goes_on(maya, server):
    pool = (await maya.post("/api/pools", name="Gone"))["id"]
    drawing = graph("start a", memory={"a": {}}, config={"pool": {"pool_id": pool}})
    canvas = await maya.create_canvas(drawing)
    trigger = await maya.post(f"/api/canvases/{canvas}/triggers", **YEARLY)
    await maya.http.delete(f"/api/pools/{pool}")

    miss(server, trigger)
    server.sql("NOTIFY cortex, 'triggers'")

    (failure,) = (await maya.until("/api/attention", lambda it: it["failures"]))["failures"]
    assert "stands for a pool that does not exist" in failure["message"]
    assert (await maya.get(f"/api/canvases/{canvas}/triggers"))["items"][0]["enabled"]
    mended = {"graph": graph("start out"), "revision": 1}
    await maya.http.put(f"/api/canvases/{canvas}", json=mended)
    assert (await maya.post(f"/api/canvases/{canvas}/publish"))["items"][0]["problem"] is None


async def test_a_due_time_outlasts_an_edit_and_a_broken_schedule_before_it(maya, server):
    path = f"/api/canvases/{await maya.create_canvas(graph('start out'))}/triggers"
    broken, edited = [await maya.post(path, **YEARLY) for _ in range(2)]
    server.sql("UPDATE cortex.triggers SET config = '{}' WHERE id = %s", broken["id"])
    miss(server, broken)
    miss(server, edited)

    await maya.http.patch(f"{path}/{edited['id']}", json={"config": YEARLY | {"input": "New"}})
    server.sql("NOTIFY cortex, 'triggers'")

    await maya.until(f"{path}/{edited['id']}/runs", lambda runs: runs["items"])
    ((problem,),) = server.sql(
        "DELETE FROM cortex.triggers WHERE id = %s RETURNING problem", broken["id"]
    )
    assert "hit a fault" in problem
