"""What the first release (migration 0013) wrote opens whole.

That release made both files, with its sentence rules. On the canvas "Clerk", the subject "noor"
said the following, one run for each, and the export is of that pool:

    My brother is ill. He is allergic to penicillin.
    I keep bees.
    Imagine that I move abroad. I own a boat.
    I own a canoe.  (A person then added that fact too.)
    I want paper invoices.
    I do not want paper invoices.  (A person then kept this side.)
    I play the cello.

A run of the canvas "Gated" waits for an approval.
"""

import asyncio
from contextlib import ExitStack
from pathlib import Path

import pytest

from cortex_cli.backup.restore import restore
from cortex_core.settings import Settings
from cortex_testing.memory_model import statements
from cortex_testing.people import PASSWORD, Person, client_for
from cortex_testing.postgres import new_database
from cortex_testing.server import SECRET, launch_in

HERE = Path(__file__).parent
BROTHER, ALLERGY = "Noor's brother is ill.", "Noor is allergic to penicillin."
BEES, BOAT, CELLO = "Noor keeps bees.", "Noor owns a boat.", "Noor plays the cello."
BY_RULES = {BROTHER, ALLERGY, BEES, BOAT, CELLO}
BY_PEOPLE = {"Noor owns a canoe.", "Noor does not want paper invoices.", "Refunds take five days."}
IMPORTED = "The shop opens at nine."


@pytest.fixture(scope="module")
def upgraded(postgres_url, model_server, tmp_path_factory):
    """Restoring loads the data at its own migration, and then upgrades it as a start would."""
    folder = tmp_path_factory.mktemp("released")
    with ExitStack() as stack:
        url = stack.enter_context(new_database(postgres_url))
        settings = Settings(home=folder / "home", database_url=url, secret=SECRET, _env_file=None)
        asyncio.run(restore(settings, HERE / "backup.zip", False, lambda _: None))
        yield launch_in(stack, folder, postgres_url, model_server, {"DATABASE_URL": url})


@pytest.fixture
async def maya(upgraded, model):
    async with client_for(upgraded) as http:
        maya = Person(upgraded, http)
        session = await maya.post("/api/auth/login", email="maya@example.com", password=PASSWORD)
        yield maya._signed_in(session["user"]["id"], session["token"])


async def canvas_named(person, name):
    return next(
        it["id"] for it in (await person.get("/api/canvases"))["items"] if it["name"] == name
    )


async def assert_as_released(person, pool):
    facts = {it["text"]: it for it in (await person.get("/api/memory", pool_id=pool))["items"]}
    assert facts.keys() == BY_RULES | BY_PEOPLE | {IMPORTED}
    assert {text for text, fact in facts.items() if fact["needs_review"]} == BY_RULES
    assert facts["Noor owns a canoe."]["basis"] == "person"
    assert await person.memories(pool, status="retired") == ["Noor wants paper invoices."]


async def test_what_rules_wrote_is_flagged_and_a_recheck_decides_only_that(maya, model, upgraded):
    pool = await canvas_named(maya, "Clerk")
    await assert_as_released(maya, pool)
    reworded = "Noor's brother is allergic to penicillin."
    model.memory.stated = lambda case: (
        f"{BROTHER}\n{reworded}\nNoor has a brother." if "penicillin" in case else statements(case)
    )
    model.memory.stance = lambda case: "pretending" if "Imagine" in case else "telling"
    upgraded.sql("DELETE FROM cortex.executions WHERE input = 'I play the cello.'")

    assert await maya.post(f"/api/pools/{pool}/recheck") == {"queued": 4, "without_run": 1}
    await maya.learned(pool)

    facts = {it["text"]: it for it in (await maya.get("/api/memory", pool_id=pool))["items"]}
    assert facts.keys() == {BROTHER, reworded, BEES, CELLO, IMPORTED} | BY_PEOPLE
    assert [text for text, fact in facts.items() if fact["needs_review"]] == [CELLO]
    assert facts[BEES]["basis"] == "person"
    assert set(await maya.memories(pool, status="retired")) == {BOAT, "Noor wants paper invoices."}
    assert await maya.messages(pool) == []


async def test_old_runs_show_their_events_steps_and_memory(maya):
    runs = await maya.get("/api/execution", canvas_id=await canvas_named(maya, "Clerk"))
    written, conflicts = set(), []

    for run in runs["items"]:
        replayed = await maya.watch(run["id"])
        written |= {event["memory"]["text"] for event in replayed.of("MEMORY_WRITE")}
        conflicts += replayed.of("CONFLICT_DETECTED")
        assert replayed.last["summary"]["learning_pending"] == 0
        assert "[erased]" not in (await maya.steps(run["id"]))["clerk"]["prompt"]["user"]
        assert (await maya.get(f"/api/execution/{run['id']}/memory"))["added"]

    assert (ALLERGY in written, len(conflicts)) == (True, 1)


async def test_a_paused_run_goes_on(maya, model):
    model.script(sender="Sent.")
    [approval] = (await maya.get("/api/approvals"))["items"]

    await maya.decide(approval)
    run = await maya.watch(approval["execution_id"])

    assert (run.last["output"], model.asked("drafter")) == ("Sent.", [])
    assert "Kenji's parcel left the Tartu depot." in run.recalled("sender")
    assert run.last["summary"]["memories_written"] == len(run.of("MEMORY_WRITE")) == 1


async def test_an_export_is_imported_with_the_same_flags(maya):
    pool = (await maya.post("/api/pools", name="Imported"))["id"]

    answer = await maya.http.post(
        "/api/memory/import/file",
        params={"pool_id": pool, "name": "export.jsonl"},
        content=(HERE / "export.jsonl").read_bytes(),
    )

    assert answer.is_success, answer.text
    await assert_as_released(maya, pool)
