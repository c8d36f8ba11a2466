"""Undo on a reply, and conflicts raised in the chat."""

OLD, NEW = "Maya pays $49 a month for the gym.", "Maya pays $99 a month for the gym."


def undo_path(answer):
    return f"/v1/agent/threads/main/turns/{answer['turn']['id']}/undo"


async def test_undo_takes_back_that_turn_or_says_why_not(maya, noor):
    first = await maya.chat("Add a task to call Bram")
    second = await maya.chat("Add a task to water the ferns")
    ferns = (await maya.get("/api/tasks"))["items"][0]
    await maya.http.patch(f"/api/tasks/{ferns['id']}", json={"description": "Twice"})
    await noor.chat("Add a task to rest")

    assert await noor.status_of("POST", undo_path(first)) == 404
    undone = await maya.post(undo_path(first))
    again, refused = [await maya.http.post(undo_path(it)) for it in (first, second)]

    assert undone["reply"] == "Undone. Removed the task “Call Bram”."
    assert (again.status_code, refused.status_code) == (409, 409)
    assert "“Water the ferns” has changed since" in refused.json()["message"]
    assert [turn["undo"] for turn in await maya.turns()] == ["done", "possible", None]
    assert [task["id"] for task in (await maya.get("/api/tasks"))["items"]] == [ferns["id"]]


async def test_undo_in_words_takes_back_the_last_change_only(maya, hears):
    nothing = await maya.chat(hears("nimm das zurück", "undo"))
    await maya.chat("Add a task to call Bram")
    await maya.chat("Add a task to water the ferns")

    undone = await maya.chat("nimm das zurück")
    await maya.chat("nimm das zurück")

    assert nothing["reply"] == "There is nothing to undo in this thread."
    assert undone["reply"] == "Undone. Removed the task “Water the ferns”."
    assert [task["title"] for task in (await maya.get("/api/tasks"))["items"]] == ["Call Bram"]


async def test_a_conflict_is_raised_settled_and_its_fact_undone(maya):
    pool = (await maya.get("/v1/agent"))["pool_id"]
    await maya.post("/api/memory", pool_id=pool, text=OLD)

    answer = await maya.chat(f"Remember that {NEW}")
    await maya.learned(pool)

    [turn] = await maya.turns()
    [conflict] = turn["conflicts"]
    assert all(text in turn["reply"].replace("\\", "") for text in (OLD, NEW))
    assert "disagree" not in turn["lead"]
    await maya.post(f"/api/conflicts/{conflict['id']}/resolve", action="keep_b")
    assert "disagree" not in (await maya.turns())[0]["reply"]
    assert await maya.status_of("POST", undo_path(answer)) == 409
    await maya.post(f"/api/conflicts/{conflict['id']}/undo")
    assert (await maya.post(undo_path(answer)))["reply"] == "Undone. Took back 1 fact."
    assert await maya.remembered() == [OLD]
