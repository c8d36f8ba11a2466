"""Changing tasks, facts and events in words, and the one question when something is unclear."""

import asyncio
from datetime import UTC, datetime, timedelta

from cortex_testing.model import Gate, Say


async def tasks_of(person):
    return {task["title"]: task for task in (await person.get("/api/tasks"))["items"]}


async def test_a_task_is_changed_by_its_name_and_then_as_it(maya, model, hears):
    await maya.post("/api/tasks", title="Renew the passport")
    await maya.chat("Add a task to write the report")
    model.assistant.which, model.assistant.time = "1", "15 March 2127 at 9"

    # The model leaves out which task, and "it" would be the report.
    await maya.chat(hears("passport: by 2127-03-12", "task deadline", when="2127-03-12"))
    urgent = await maya.chat(hears("make it urgent", "task priority", priority="urgent"))
    await maya.chat(hears("call it Get a visa", "task rename", title="Get a visa"))
    await maya.chat(hears("that's done", "task done"))
    await maya.chat(hears("mark it as not done", "task undone"))
    nothing = await maya.chat(hears("make it purple", "task deadline"))

    tasks = await tasks_of(maya)
    visa, report = tasks["Get a visa"], tasks["Write the report"]
    assert (visa["deadline"], visa["priority"], visa["status"]) == ("2127-03-12", "urgent", "todo")
    assert report["updated_at"] == report["created_at"]
    assert "from medium to urgent" in urgent["reply"]
    assert nothing["reply"].startswith("Nothing was changed")


async def test_a_short_word_names_a_task_although_another_was_the_last(maya, model, hears):
    await maya.post("/api/tasks", title="Send the tax forms")
    await maya.chat("Add a task to order tyres")
    model.assistant.which = "1"

    await maya.chat(
        hears("the tax one is urgent", "task priority", task="tax one", priority="urgent")
    )

    tasks = await tasks_of(maya)
    assert tasks["Send the tax forms"]["priority"] == "urgent"
    assert tasks["Order tyres"]["priority"] == "medium"


async def test_a_renamed_task_is_still_found_by_its_old_title(maya, hears):
    for title in ("Renew the passport", "Call Dana"):
        await maya.post("/api/tasks", title=title)

    await maya.chat(hears("passport is now Visa", "task rename", title="Visa", task="passport"))
    await maya.chat(hears("Dana is done", "task done", task="Dana"))
    await maya.chat(
        hears("passport is urgent", "task priority", task="passport", priority="urgent")
    )

    tasks = await tasks_of(maya)
    assert (tasks["Visa"]["priority"], tasks["Call Dana"]["priority"]) == ("urgent", "medium")


async def test_todays_weekday_does_not_bring_a_deadline_forward_unasked(maya, hears):
    today = datetime.now(UTC).date()
    day = f"{today:%A}"
    await maya.post("/api/tasks", title="Pay rent", deadline=str(today + timedelta(2)))

    asked = await maya.chat(
        hears(f"rent can wait till {day}", "task deadline", task="rent", when=day)
    )
    await maya.chat(f"next {day}")

    assert f"Today, or next {day}?" in asked["reply"]
    assert (await tasks_of(maya))["Pay rent"]["deadline"] == str(today + timedelta(7))


async def test_an_unclear_task_or_time_is_asked_for_and_the_answer_taken(maya, model, hears):
    for title in ("Call Bram", "Call Dana"):
        await maya.post("/api/tasks", title=title)

    which = await maya.chat(
        hears("the call, irgendwann", "task deadline", task="call", when="irgendwann")
    )
    when = await maya.chat(hears("Dana", "answer answer"))
    model.assistant.time = "every Wednesday at 7 am"
    await maya.chat(hears("mittwochs früh um 7", "answer answer", value="mittwochs früh um 7"))
    model.assistant.time = "some day"
    await maya.chat(hears("Bram, bald", "task deadline", task="Bram", when="bald"))
    dropped = await maya.chat("never mind")

    tasks = await tasks_of(maya)
    assert "Call Bram; 2. Call Dana" in which["reply"].replace("\\", "")
    assert "could not read “irgendwann”" in when["reply"]
    assert tasks["Call Dana"]["repeat"] == "FREQ=WEEKLY;BYDAY=WE"
    assert (tasks["Call Bram"]["deadline"], dropped["reply"]) == (None, "Nothing was done.")


async def test_a_change_waits_until_the_old_value_has_been_learned(maya, model, hears):
    learning = Gate()
    model.memory.stated = lambda case, usual=model.memory.stated: Say("", learning, usual(case))
    pool = (await maya.get("/v1/agent"))["pool_id"]
    said = [{"role": "user", "content": "My dog is called Biscuit."}]
    await maya.post("/api/memory/messages", pool_id=pool, messages=said)

    model.assistant.which, model.assistant.fact = "1", "The user's dog is called Rex."

    asyncio.get_running_loop().call_later(1, learning.open)
    answer = await maya.chat(hears("my dog is Rex", "memory update", detail="dog", value="Rex"))

    assert "Biscuit" in answer["reply"]
    assert await maya.remembered() == ["The user's dog is called Rex."]


async def test_a_fact_is_changed_and_the_reply_says_from_what(maya, model, hears):
    await maya.chat("Remember that my dog is called Biscuit.")
    request = hears(
        "Update my dog's name to Waffles", "memory update", detail="my dog's name", value="Waffles"
    )
    model.assistant.which, model.assistant.fact = "1", "The user's dog is called Rex."

    refused = await maya.chat(request)
    model.assistant.fact = "The user's dog is called Waffles."
    changed = await maya.chat(request)

    assert refused["reply"].startswith("Nothing was done")
    assert changed["reply"].index("Biscuit") < changed["reply"].index("Waffles")
    assert await maya.remembered() == ["The user's dog is called Waffles."]


async def test_a_booked_event_is_moved_in_its_zone_and_cancelled(maya, google, hears):
    account = await google.connect(maya)
    when = "tomorrow at 3pm Tokyo time"
    request = hears(
        f"meet kenji@example.com {when}",
        "calendar book",
        title="meet",
        guests="kenji@example.com",
        when=when,
    )
    await maya.chat(request, time_zone="Europe/Oslo")
    await maya.chat("confirm")

    await maya.chat(hears("can we do 4 instead", "calendar move", when="4"))
    await maya.chat(hears("or 5", "decision change", when="5"))
    await maya.chat("confirm")
    (event,) = account.calendar.events.values()
    assert event["start"]["dateTime"].endswith("T17:00:00+09:00")
    await maya.chat(hears("call off the meet", "calendar cancel", event="meet"))
    cancelled = await maya.chat("confirm")

    assert cancelled["reply"].startswith("Cancelled “Meet”")
