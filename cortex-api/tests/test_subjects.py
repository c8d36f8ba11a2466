"""Erasing and exporting. A marker goes in by every way there is, and every table is scanned."""

import asyncio
import json
from uuid import uuid4

import jwt
import pytest

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Say
from cortex_testing.split import eventually


@pytest.fixture
def marker():
    return f"Mark{uuid4().hex[:10]}"


def tables_with(server, text):
    tables = server.sql(
        "SELECT format('%%I.%%I', schemaname, tablename) FROM pg_tables WHERE schemaname = ANY(%s)",
        ["cortex", "dbos"],
    )
    scan = " UNION ".join(
        f"SELECT '{name}' FROM {name} t WHERE strpos(t::text, (TABLE wanted)) > 0"
        for (name,) in tables
    )
    return {name for (name,) in server.sql(f"WITH wanted AS (SELECT %s::text) {scan}", text)}


def drawing(pool, *path, **trigger):
    config = {"start": trigger, "clerk": {"private_memory": True}, "pool": {"pool_id": pool}}
    return graph(" ".join(["start clerk", *path, "out"]), memory={"clerk": {}}, config=config)


async def visit(person, visitor, marker, home):
    """Ravi writes in a public chat, and uploads a file that he never sends."""
    if not home:  # A chat cannot use a personal pool, which is all that is then erased.
        return
    path = f"/api/canvases/{await person.create_canvas(drawing(None), **home)}/chat"
    chat = f"/api/chats/{(await person.http.put(path, json={})).json()['id']}"
    secret = (await person.post(f"{path}/secret"))["secret"]
    signed = {"Authorization": f"Bearer {jwt.encode({'sub': 'ravi', 'exp': 2**32}, secret)}"}
    await visitor.post(f"{chat}/attachments", files={"file": ("a.txt", marker)}, headers=signed)
    sent = await visitor.post(f"{chat}/messages", json={"text": marker}, headers=signed)
    await person.watch(sent.json()["id"])


async def plant(person, visitor, model, marker, **home):
    """Returns the pool, which also has things of Noor's."""
    model.script(clerk=lambda request: f"I saw {marker} today." if "ravi" in request.user else "Ok")
    pool = (await person.post("/api/pools", name="Customers", **home))["id"]
    file = await person.upload("letter.txt", f"A letter about {marker}")
    sample = {"input": f"I sail the {marker}.", "subject": "ravi", "attachment_ids": [file]}
    canvas = await person.create_canvas(drawing(pool, **sample), **home)
    outer = graph("start sub out", config={"sub": {"canvas_id": canvas}})
    outer = await person.create_canvas(outer, **home)
    path = f"/api/canvases/{canvas}"
    schedule = {"cron": "@yearly", "input": f"Call {marker}.", "subject": "ravi", "to_thread": True}
    trigger = await person.post(f"{path}/triggers", kind="schedule", **schedule)
    hook = await person.post(f"{path}/triggers", kind="webhook", subject_field="who", wait=True)

    for text in (f"# {marker}\n\nI sail the {marker}.", "I sail."):
        await person.put_document(pool, f"{marker}.md", text, subject="ravi")
    await person.run(canvas)
    await person.run(canvas, "I keep bees.", subject="noor")
    await person.run(outer, "I keep goats.", subject="noor")
    await person.post(f"{path}/triggers/{trigger['id']}/fire")
    await person.until("/v1/agent/threads", lambda page: page["items"])
    bearer = {"Authorization": f"Bearer {hook['secret']}"}
    await visitor.post(hook["url"], json={"who": "ravi", "text": marker}, headers=bearer)
    await person.run(canvas, f"I paint the {marker}.", subject="ravi", conversation_id=marker)
    said = [{"role": role, "content": marker} for role in ("system", "user", "assistant", "user")]
    await person.post("/v1/chat/completions", model=canvas, messages=said, user="ravi")
    await person.post(
        f"/mem0/{pool}/v3/memories/add/", messages=said, user_id="ravi", metadata={"a": marker}
    )
    await visit(person, visitor, marker, home)
    compared = await person.post("/api/comparisons", canvas_id=canvas)
    await person.until(f"/api/comparisons/{compared['id']}", lambda it: "running" not in str(it))
    table = await person.upload("tickets.csv", f'who,text\nravi,"Two\n{marker}"\nnoor,Hello')
    table = {"attachment_id": table, "subject_column": "who", "input_column": "text"}
    batch = await person.post("/api/batches", canvas_id=canvas, table=table)
    await person.until(f"/api/batches/{batch['id']}", lambda it: it["counts"] == {"completed": 2})
    asking = await person.create_canvas(drawing(pool, "gate"), **home)
    await person.asked(await person.start(asking, f"Refund {marker}.", subject="ravi"))
    await person.tell(pool, f"I own the {marker} farm.", subject="ravi")
    await person.tell(pool, f"The tab of {marker} is open.")
    await person.learned(pool)
    (general,) = (await person.get("/api/memory", pool_id=pool, q="tab open", limit=1))["items"]
    await person.http.patch(f"/api/memory/{general['id']}", json={"subject": "ravi"})
    edited = drawing(pool, **sample | {"input": f"I row the {marker}."})
    assert await person.status_of("PUT", path, graph=edited, revision=1) == 200
    await person.learned(pool)
    return pool


@pytest.mark.parametrize("where", ["one pool", "everywhere, in an org"])
async def test_no_table_holds_anything_of_an_erased_subject(
    maya, noor, visitor, model, server, marker, where
):
    home = {} if where == "one pool" else {"org_id": await maya.create_org()}
    pool = await plant(maya, visitor, model, marker, **home)
    theirs = (await noor.post("/api/pools", name="Another Ravi"))["id"]
    await noor.post("/api/memory", pool_id=theirs, text="Ravi bakes.", subject="ravi")
    asked = {"subject": "ravi"} | ({} if home else {"pool_id": pool})
    summary = await maya.get("/api/subjects/summary", **asked)
    copy = await maya.get("/api/subjects/export", **asked)
    assert len(tables_with(server, marker)) > 10

    erased = await maya.http.delete("/api/subjects" if home else "/api/memory", params=asked)

    assert tables_with(server, marker) == set()
    assert (
        erased.json()["runs_deleted"] == summary["runs"] == len(copy["runs"]) == (10 if home else 9)
    )
    assert "Noor keeps bees." in await maya.memories(pool)
    assert await noor.memories(theirs) == ["Ravi bakes."]
    assert "cortex.attachments" in tables_with(server, "noor,Hello")
    for part in ("pools", "runs", "files", "table_rows", "trigger_inputs"):
        assert marker in json.dumps(copy[part])
    assert not {"bees", "goats", "Hello", "bakes"} & set(json.dumps(copy).replace(".", " ").split())


async def test_only_the_subjects_own_rows_go_from_a_table_and_its_copies(maya, server, marker):
    text = f"qty,who,text\n2,1,Anna{marker}\n3,2,Bob{marker}\n1,3,Cy{marker}\n"
    await maya.upload("tickets (1).csv", f"{text}9,2,Bob{marker} again\n")
    table = {"attachment_id": await maya.upload("tickets.csv", text), "subject_column": "who"}
    canvas = await maya.create_canvas(graph("start out"))
    batch = await maya.post("/api/batches", canvas_id=canvas, table=table)
    await maya.until(f"/api/batches/{batch['id']}", lambda it: it["counts"] == {"completed": 3})

    copy = await maya.get("/api/subjects/export", subject="2")
    await maya.http.delete("/api/subjects", params={"subject": "2"})

    assert [row.split()[-1] for row in copy["table_rows"]] == [f"Bob{marker}", "again"]
    assert tables_with(server, f"Bob{marker}") == set()
    assert "cortex.attachments" in tables_with(server, f"Anna{marker}")


async def test_drafts_private_copies_and_runs_from_before_a_move_go_too(
    maya, model, server, marker
):
    model.script(clerk="Ok")
    typed = f"I sail the {marker} now."
    canvas = await maya.create_canvas(drawing(None, input=typed[:-4]))
    path = f"/api/canvases/{canvas}"
    await maya.status_of("PUT", path, graph=drawing(None, input=typed, subject="ravi"), revision=1)
    moved = await maya.create_canvas(drawing(None))
    await maya.run(moved, typed, subject="ravi")
    await maya.post(
        f"/api/canvases/{moved}/move", org_id=await maya.create_org(), with_memories=False
    )
    general = await maya.create_canvas(drawing(None))
    await maya.run(general, f"The account is Own{marker[4:]}.")
    (fact,) = (await maya.get("/api/memory", pool_id=general))["items"]
    await maya.status_of("PATCH", f"/api/memory/{fact['id']}", subject="ravi")
    other = await maya.run(general, "Which account is it?", subject="noor")
    assert "Own" not in str(other.recalled("clerk") + other.heard("clerk"))

    await maya.http.delete("/api/subjects", params={"subject": "ravi"})

    assert tables_with(server, marker) == set()
    assert [name for name in tables_with(server, f"Own{marker[4:]}") if "memor" in name] == []


async def test_an_interrupted_erasure_finishes_by_itself(launch, sign_up, model, marker):
    server = launch()
    person = await sign_up(server, quickly=True)
    pool = (await person.post("/api/pools", name="Customers"))["id"]
    canvas = await person.create_canvas(drawing(pool))
    await person.run(canvas, f"I sail the {marker}.", subject="ravi")
    await person.learned(pool)
    server.sql(
        """
        CREATE FUNCTION cortex.stall() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep(60); RETURN NULL; END';
        CREATE TRIGGER stall BEFORE DELETE ON cortex.memories EXECUTE FUNCTION cortex.stall()
        """
    )
    asked = {"pool_id": pool, "subject": "ravi"}
    erasing = asyncio.create_task(person.http.delete("/api/memory", params=asked))
    stalled = "FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
    await eventually(lambda: server.sql(f"SELECT 1 {stalled}"))

    server.kill()
    await asyncio.gather(erasing, return_exceptions=True)
    server.sql(f"SELECT pg_terminate_backend(pid) {stalled}")
    server.sql("DROP FUNCTION cortex.stall CASCADE; UPDATE cortex.erasures SET due_at = now()")
    assert "cortex.memories" in tables_with(server, marker)
    server.start()

    await eventually(lambda: not server.sql("SELECT 1 FROM cortex.erasures"))
    assert tables_with(server, marker) == set()


async def test_erasing_one_side_of_a_merge_takes_the_merge_and_leaves_the_other(
    maya, server, marker
):
    pool = (await maya.post("/api/pools", name="Pool"))["id"]
    old = await maya.post("/api/memory", pool_id=pool, text=f"The depot is in {marker}.")
    new = await maya.post("/api/memory", pool_id=pool, text="The depot is in Leeds.")
    await maya.post(f"/api/conflicts/{new['conflicts'][0]['id']}/resolve", action="merge")
    assert marker in (await maya.memories(pool))[0]

    await maya.http.delete(f"/api/memory/{old['memory']['id']}")

    assert tables_with(server, marker) == set()
    assert await maya.memories(pool) == ["The depot is in Leeds."]


async def test_emptying_a_named_pool_takes_the_agents_private_copies(maya, model, server, marker):
    model.script(clerk="Ok")
    pool = (await maya.post("/api/pools", name="Customers"))["id"]
    await maya.run(await maya.create_canvas(drawing(pool)), f"I sail {marker}.", subject="noor")

    await maya.http.delete("/api/memory", params={"pool_id": pool, "all": True})

    assert [name for name in tables_with(server, marker) if "memor" in name] == []


@pytest.mark.parametrize("review", [False, True])
async def test_an_emptied_pool_keeps_no_proposal_and_no_run_writes_it_back(maya, model, review):
    gate = Gate()
    model.script(clerk=["Ok", Say("Ok", gate=gate), "Ok"])
    canvas = await maya.create_canvas(drawing(None), org_id=await maya.create_org())
    await maya.http.patch(f"/api/pools/{canvas}", json={"review": review})
    await maya.run(canvas, "I keep bees.", subject="noor")
    under_way = await maya.start(canvas, "I keep goats.", subject="noor")
    await gate.reached()

    await maya.http.delete("/api/memory", params={"pool_id": canvas, "all": True})
    gate.open()

    (refusal,) = (await maya.watch(under_way)).of("MEMORY_WRITE_FAILED")
    assert "was erased" in refusal["message"]
    assert await maya.memories(canvas) == await maya.messages(canvas) == []
    assert (await maya.get(f"/api/pools/{canvas}/proposals"))["items"] == []
    assert (await maya.run(canvas, "I keep hens.", subject="noor")).of("MEMORY_WRITE")
