import json

import pytest

from cortex_testing.files import workbook
from cortex_testing.graphs import calling, clerk, graph
from cortex_testing.model import Refuse

MEETS, STATES, AGREE = "You check a reply", "You check whether a note", "You compare two answers"


def turn(said, **checks):
    return {"input": said, "checks": [{"op": op, "value": value} for op, value in checks.items()]}


def case(said, **checks):
    return {"turns": [turn(said, **checks)]}


async def results(person, evaluation):
    address = f"/api/evaluations/{evaluation['id']}"
    done = await person.until(address, lambda it: not it["running"])
    return done, (await person.get(f"{address}/cases"))["items"]


async def evaluate(person, canvas, **asked):
    return await results(person, await person.post(f"/api/canvases/{canvas}/evaluations", **asked))


async def save(person, canvas, drawing):
    revision = (await person.get(f"/api/canvases/{canvas}"))["revision"]
    await person.http.put(f"/api/canvases/{canvas}", json={"graph": drawing, "revision": revision})


async def test_outputs_are_checked_and_what_cannot_be_judged_does_not_pass(maya, model):
    model.script({MEETS: lambda asked: "yes" if "is kind" in asked.user else "Perhaps"})
    model.script(a=lambda asked: Refuse(400) if asked.user == "Break" else '{"n": 4, "to": "Ada"}')
    field = {"turns": [{"input": "Go", "checks": [{"op": "gte", "field": "n", "value": 5}]}]}
    cases = [case("Go", contains="ada", model="is kind"), field, case("Go", model="is odd")]
    canvas = await maya.create_canvas(graph("start a out"))

    done, found = await evaluate(maya, canvas, cases=[*cases, case("Break", not_contains="x")])

    assert [it["result"] for it in found] == ["passed", "failed", "error", "error"]
    assert [done[it] for it in ("cases", "passed", "failed", "errors", "tokens")] == [
        4,
        1,
        1,
        2,
        30,
    ]
    assert (await maya.get("/api/batches"))["items"] == []


async def test_a_case_has_turns_and_a_memory_of_its_own_and_leaves_the_pool_alone(maya, model):
    model.script({STATES: "no"}, clerk="Ok")
    canvas = await maya.create_canvas(clerk())
    await maya.post("/api/memory", pool_id=canvas, text="Refunds take five days.")
    returning = {
        "subject": "ada",
        "memories": ["Ada is on the Team plan."],
        "turns": [
            turn("I keep bees in Ghent.", learned="keeps bees", not_learned="wasps"),
            turn("Do refunds suit my plan?", recalled="five days"),
            turn("Which plan suits bees?", recalled="keeps bees") | {"new_conversation": True},
            turn("What is my plan?", recalled="Team plan"),
        ],
    }
    other = {
        "subject": "ada",
        "turns": [turn("Bees? My plan?", not_recalled="Team", recalled="keeps bees")],
    }
    leaking = case("My locker is number 77.", not_stored="77")

    _, found = await evaluate(maya, canvas, cases=[returning, other, leaking])

    passed = [[it["passed"] for said in one["turns"] for it in said["findings"]] for one in found]
    assert passed == [[True] * 5, [True, False], [False]]
    sizes = {it.user.rpartition("\n")[2]: len(it.body["messages"]) for it in model.asked("clerk")}
    assert (sizes["Do refunds suit my plan?"], sizes["Which plan suits bees?"]) == (4, 2)
    assert (await maya.memories(canvas), await maya.messages(canvas)) == (
        ["Refunds take five days."],
        [],
    )


async def test_never_learned_does_not_pass_because_the_memory_model_is_down(maya, model):
    model.memory.stated = Refuse(400)
    canvas = await maya.create_canvas(clerk())

    _, (found,) = await evaluate(
        maya, canvas, cases=[case("I keep wasps now.", not_learned="wasps")]
    )

    assert found["result"] == "error"
    await maya.http.delete(f"/api/canvases/{canvas}")  # So that it is not asked again.


async def test_a_trial_sends_nothing_and_stays_out_of_the_real_conversation(maya, model, shop):
    config = {"tool": calling("http_request", url=shop.url), "text": {"text": "No. {{tool.id}}"}}
    canvas = await maya.create_canvas(
        graph("start clerk tool text out", memory={"clerk": {}}, config=config)
    )

    trial = await maya.run(canvas, "I keep bees here.", trial=True, conversation_id="c")
    assert (trial.last["output"], shop.received) == ("No. (tool.id)", [])
    assert await maya.messages(canvas) == []

    await maya.asked(await maya.start(canvas, "Hello", conversation_id="c"))
    assert "bees" not in json.dumps(model.requests[-1].body)
    assert len((await maya.get("/api/execution", conversation_id="c"))["items"]) == 1


async def test_a_required_set_holds_publishing_up_and_a_rollback_goes_back(maya, model):
    model.script(good="Five days.", bad="No idea.")
    good, bad = (graph("start a out", config={"a": {"prompt": it}}) for it in ("good", "bad"))
    canvas = await maya.create_canvas(good)
    at = f"/api/canvases/{canvas}"
    await maya.post(f"{at}/publish")
    kept = await maya.post(
        f"{at}/case-sets", name="A", required=True, cases=[case("When?", contains="five")]
    )

    async def live():
        asked = {"model": canvas, "messages": [{"role": "user", "content": "When?"}]}
        return (await maya.post("/v1/chat/completions", **asked))["choices"][0]["message"][
            "content"
        ]

    await save(maya, canvas, bad)
    assert "has not been run" in (await maya.http.post(f"{at}/publish")).text
    assert (await evaluate(maya, canvas, set_id=kept["id"], revision=1))[0]["passed"] == 1
    assert (await evaluate(maya, canvas, set_id=kept["id"]))[0]["failed"] == 1
    assert "has failed" in (await maya.http.post(f"{at}/publish")).text

    for _ in range(2):  # The second rollback passes over what the first one took back.
        await maya.http.patch(f"{at}/case-sets/{kept['id']}", json={"required": False})
        await save(maya, canvas, bad)
        await maya.post(f"{at}/publish")
        assert await live() == "No idea."
        await maya.post(f"{at}/rollback")
        assert await live() == "Five days."
    assert await maya.status_of("POST", f"{at}/rollback") == 409


async def test_another_model_is_tried_without_counting_for_publishing(maya, model):
    model.script(a=lambda asked: asked.body["model"])
    canvas = await maya.create_canvas(graph("start a out"))
    at = f"/api/canvases/{canvas}"
    kept = await maya.post(
        f"{at}/case-sets", name="A", required=True, cases=[case("?", contains="small")]
    )

    done, _ = await evaluate(maya, canvas, set_id=kept["id"], model="scripted-small")

    assert done["passed"] == 1
    assert (await maya.get(f"{at}/publications"))["requirements"][0]["state"] == "untried"


async def test_a_replay_shows_whose_answers_a_correction_changes(maya, model):
    def answer(asked):
        return "Hello!" if "greet" in asked.user else "14 days" if "14" in asked.user else "30 days"

    model.script({AGREE: "no"}, a=answer)
    canvas = await maya.create_canvas(graph("start a out", memory={"a": {"access": "read"}}))
    fact = (await maya.post("/api/memory", pool_id=canvas, text="Refunds take 30 days."))["memory"]
    at = f"/api/memory/{fact['id']}"
    await maya.run(canvas, "How long do refunds take?", subject="ada")
    await maya.run(canvas, "Do greet me, then refunds.", subject="bo")
    await maya.run(canvas, "How long do refunds take?", trial=True)
    assert await maya.status_of("POST", f"{at}/replay") == 409
    await maya.http.patch(at, json={"text": "Refunds take 14 days."})
    await maya.run(canvas, "How long do refunds take?", subject="cy")

    (evaluation,) = (await maya.post(f"{at}/replay"))["evaluations"]
    _, found = await results(maya, evaluation)

    assert {it["subject"]: it["result"] for it in found} == {"ada": "failed", "bo": "passed"}
    assert [found[1]["turns"][0][it] for it in ("earlier_output", "output")] == [
        "30 days",
        "14 days",
    ]


async def test_a_run_becomes_a_case_that_needs_no_api_and_goes_with_its_subject(maya, shop, server):
    config = {"tool": calling("http_get", url=shop.url), "text": {"text": "{{tool.days}} days"}}
    canvas = await maya.create_canvas(graph("start tool text out", config=config))
    run = await maya.run(canvas, "Zanzibar parcel", subject="ada")
    drafted = await maya.get(f"/api/execution/{run.id}/case")
    sets = f"/api/canvases/{canvas}/case-sets"
    kept = await maya.post(sets, name="A", cases=[drafted, case("Other", contains="days")])

    assert (await evaluate(maya, canvas, set_id=kept["id"]))[0]["passed"] == 2
    assert len(shop.received) == 2  # The first run, and the other case.

    assert len((await maya.get("/api/subjects/export", subject="ada"))["cases"]) == 1
    await maya.http.delete("/api/subjects", params={"subject": "ada"})
    assert (await maya.get(f"{sets}/{kept['id']}"))["size"] == 1
    assert not server.sql("SELECT 1 FROM cortex.executions it WHERE it::text LIKE '%Zanzibar%'")


async def test_the_order_example_passes_its_own_cases(maya, model):
    def classify(asked):
        return json.dumps({"category": "gift" if "present" in asked.user else "urgent"})

    model.script(Classify=classify)
    canvas = (await maya.post("/api/examples/order-desk/use"))["id"]
    (kept,) = (await maya.get(f"/api/canvases/{canvas}/case-sets"))["items"]

    _, found = await evaluate(maya, canvas, set_id=kept["id"])

    assert [it["result"] for it in found] == ["passed"] * 4
    await maya.post(f"/api/canvases/{canvas}/publish")


async def read(person, name, content):
    data = content.encode() if isinstance(content, str) else content
    return (await person.http.post("/api/cases/read", files={"file": (name, data)})).json()


async def test_cases_read_the_same_from_each_kind_of_file(maya):
    line = '{"input": "Où, ça?", "subject": 7, "expected": "ici"}'
    files = {
        "a.csv": 'input,subject,expected\n"Où, ça?",7,ici\n',
        "b.csv": "Expected;Input;Subject;\r\nici;Où, ça?;7;\r\n\r\n".encode("utf-16"),
        "c.jsonl": f"\ufeff\n{line}\r\n",
        "d.json": json.dumps([json.loads(line)], indent=2),
        "e.xlsx": workbook(Cases=[["input", "subject", "expected"], ["Où, ça?", 7, "ici"]]),
    }

    first, *others = [await read(maya, name, content) for name, content in files.items()]

    assert others == [first] * 4
    remarked = await read(maya, "f.csv", 'input,subject,expected,Remarks\n"Où, ça?",7,ici,Old\n')
    assert remarked == first | {"left_out": ["Remarks"]}
    assert (first["cases"][0]["subject"], first["cases"][0]["turns"][0]["input"]) == (
        "7",
        "Où, ça?",
    )


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("input,expectd\nHi,Hello\n", "Did you mean “expected”?"),
        ("input,expected\nHi,Hello\nBye,\n", "Line 3 of “cases.txt”: it checks nothing"),
        (
            '{"input": "Hi", "expected": "a"}\n{"input": "Hi",}\n',
            "Line 2 of “cases.txt” is not JSON",
        ),
        ('{"input": "Hi", "expect": "a"}', "Did you mean “expected”?"),
        ('{"expected": "a"}', "it has no “input”"),
    ],
)
async def test_a_faulty_file_of_cases_is_refused_with_its_line(maya, content, said):
    assert said in (await read(maya, "cases.txt", content))["message"]
