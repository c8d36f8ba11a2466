"""Fields, text and code nodes, and one node by itself."""

import json

import pytest

from cortex_testing.graphs import calling, cases, graph

CLASSES = {
    "type": "object",
    "properties": {"category": {"type": "string"}, "tags": {"type": "array"}, "n": {}},
}
ORDER = '{"id": 7, "note": "Say \\"hi\\"", "rush": true, "items": [{"n": 2}, {"n": 3}]}'


async def posting(maya, shop, path, config, **arguments):
    await maya.post("/api/http/preapprovals", origin=shop.url, method="POST")
    config = {"tool": calling("http_request", url=f"{shop.url}/in", **arguments), **config}
    return await maya.create_canvas(graph(path, config=config))


async def test_a_field_is_sent_as_its_value_and_a_whole_argument_keeps_its_type(maya, model, shop):
    model.script(cls='{"category": "gift", "tags": ["a"], "n": 2}')
    body = {"is": "{{cls.category}}", "tags": "{{cls.tags}}", "said": "{{cls.n}} of {{input.id}}"}
    body |= {"n": "{{input.items.1.n}}", "all": "{{input}}", "kept": "{{other}} {{ cls.n }}"}
    config = {"cls": {"output_schema": CLASSES}, "text": {"text": "In {{tool.days}} days"}}
    more = {"headers": {"X-Order": "{{input.id}}"}, "query": {"rush": "{{input.rush}}"}}
    canvas = await posting(maya, shop, "start cls tool text out", config, body=body, **more)

    run = await maya.run(canvas, ORDER)

    (sent,) = shop.received
    assert json.loads(sent.body) == body | {
        "is": "gift",
        "tags": ["a"],
        "said": "2 of 7",
        "n": 3,
        "all": ORDER,
    }
    assert (sent.query, run.last["output"]) == ({"rush": "true"}, "In 3 days")


async def test_json_that_is_written_as_text_stays_json(maya, shop):
    said = 'She said "no",\nand left \\ {{subject}}'
    body = '{"text": "Re: {{input}}", "bare": {{input}}}'

    await maya.run(await posting(maya, shop, "start tool out", {}, body=body), said)

    (sent,) = shop.received
    assert json.loads(sent.body) == {"text": f"Re: {said}", "bare": said}
    assert sent.type == "application/json"


async def test_a_field_that_is_missing_fails_its_node_and_nothing_is_sent(maya, shop):
    canvas = await posting(maya, shop, "start tool out", {}, body={"n": "{{input.items.5.n}}"})

    assert "“input.items” is a list of 2" in (await maya.run(canvas, ORDER)).last["message"]
    assert "gave no JSON" in (await maya.run(canvas, "Two mugs")).last["message"]
    assert not shop.received


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("{{cls.kind}}", "has no “kind”. It has "),
        ("{{cls.category.x}}", "a value that has no fields"),
        ("{{cls.tags.first}}", "is asked of a list"),
        ("{{later.x}}", "does not run before it"),
        ("{{clss.category}}", "Did you mean “cls”?"),
    ],
)
async def test_a_field_or_node_that_cannot_exist_is_a_problem_beforehand(maya, written, said):
    config = {"cls": {"output_schema": CLASSES}, "text": {"text": written}}
    drawing = graph("start cls text later out", config=config)
    canvas = await maya.create_canvas(drawing)

    (problem,) = (await maya.post(f"/api/canvases/{canvas}/check", graph=drawing))["problems"]

    assert (said in problem["message"], problem["node_ids"]) == (True, ["text"]), problem
    assert await maya.status_of("POST", f"/api/canvases/{canvas}/publish") == 422


async def test_unknown_braces_stay_text_and_a_near_miss_is_pointed_out(maya, model):
    prompt = "Write {{user.name}}, {{ input }} and {{thing}}"
    drawing = graph("start a out", config={"a": {"prompt": prompt}})
    canvas = await maya.create_canvas(drawing)

    found = await maya.post(f"/api/canvases/{canvas}/check", graph=drawing)
    await maya.run(canvas, "Go")

    assert [request.system for request in model.requests] == [prompt]
    assert (found["problems"], len(found["idle_settings"])) == ([], 2)


async def test_code_gets_parsed_values_and_its_result_has_fields(maya):
    config = {
        "code": {"code": "{'sum': sum(i['n'] for i in inputs['input']['items']), 'zip': '0042'}"},
        "route": cases(big=("gt", 4, "sum")),
        "code2": {"code": "print('x')\n[inputs['code']['sum'] * 2, inputs['route']['zip']]"},
    }
    canvas = await maya.create_canvas(graph("start code route:big code2 out", config=config))

    assert (await maya.run(canvas, ORDER)).last["output"] == '[10, "0042"]'


@pytest.mark.parametrize(
    ("code", "line", "said"),
    [
        ("def half(n):\n    return n / 0\nhalf(1)", 2, "ZeroDivisionError"),
        ("open('README.md').read()", 1, "PermissionError"),
        ("import socket", 1, "ModuleNotFoundError"),
        ("[0] * 10**9", 1, "more than 128 MB"),
        ("import time\ntime.sleep(9)", 2, "more than 5 seconds"),
        ("a = ['x']\nfor _ in range(40):\n    a = [a, a]\na", None, "longer than"),
        ("total = 1", None, "gave nothing"),
    ],
)
async def test_code_that_fails_says_why_and_where(maya, code, line, said):
    canvas = await maya.create_canvas(graph("start code out", config={"code": {"code": code}}))

    (error,) = (await maya.run(canvas, "Go")).of("AGENT_ERROR")

    assert (error["line"], said in error["message"]) == (line, True), error


async def test_code_that_cannot_be_parsed_is_a_problem_beforehand(maya):
    drawing = graph("start code out", config={"code": {"code": "a = 1\nb = = 2"}})
    found = await maya.post(
        f"/api/canvases/{await maya.create_canvas(drawing)}/check", graph=drawing
    )

    assert "Line 2:" in found["problems"][0]["message"]


async def test_one_node_is_previewed_and_tried_on_the_last_runs_inputs(maya, model):
    model.script(cls='{"category": "gift"}')
    config = {"cls": {"output_schema": CLASSES}, "text": {"text": "Before"}}
    canvas = await maya.create_canvas(graph("start cls text b out", config=config))
    last = await maya.run(canvas, ORDER)
    config["text"]["text"] = "{{cls.category}} for {{input.id}}"
    edited, node = (
        graph("start cls text b out", config=config),
        f"/api/canvases/{canvas}/nodes/text",
    )

    preview = await maya.post(f"{node}/preview", graph=edited)
    tried = await maya.watch((await maya.post(f"{node}/try", graph=edited))["execution_id"])

    assert preview["received"] == [{"label": "Text", "text": tried.last["output"]}]
    assert (preview["execution_id"], tried.last["output"]) == (last.id, "gift for 7")
    samples = {it["name"]: it["sample"] for it in preview["variables"]}
    assert (samples["cls.category"], samples["cls.tags"], samples["input.items.0.n"]) == (
        "gift",
        None,
        "2",
    )
    assert len(model.requests) == 2  # Those of the first run.


async def test_a_node_that_waits_for_writers_is_tried_with_their_last_answers(maya, model):
    model.script(a="It was charged twice.")
    memory = {"a": {"access": "write"}, "b": {"access": "read", "after_writers": True}}
    drawing = graph("start a", "start b out", memory=memory, config={"b": {"prompt": "b {{a}}"}})
    canvas = await maya.create_canvas(drawing)
    await maya.run(canvas, "Why?")

    tried = await maya.post(f"/api/canvases/{canvas}/nodes/b/try", graph=drawing)

    assert "It was charged twice." in (await maya.watch(tried["execution_id"])).last["output"]
    assert [it.system for it in model.requests] == ["a", *["b It was charged twice."] * 2]


async def test_a_vast_number_and_half_an_emoji_reach_code_and_an_api(maya, shop):
    query = {"parcel": "{{input.parcel}}", "next": "{{code}}", "note": "{{input.note}}"}
    config = {
        "code": {"code": "inputs['input']['parcel'] + 1"},
        "tool": calling("http_get", url=shop.url, query=query),
    }
    canvas = await maya.create_canvas(graph("start code tool out", config=config))

    await maya.run(canvas, json.dumps({"parcel": 10**22, "note": "\ud83d"}))

    (sent,) = shop.received
    assert sent.query == {"parcel": str(10**22), "next": str(10**22 + 1), "note": "\ufffd"}


async def test_a_shared_fallback_quotes_the_cause_of_whichever_node_failed(maya):
    config = {f"code{n}": {"code": code} for n, code in enumerate(["1", "1 / 0", "1"])}
    config["text"] = {"text": "{{code0.code}}|{{code1.code}}|{{code2.code}}{{code2.error}}"}
    fallbacks = [f"code{n}:error text" for n in range(3)]
    drawn = graph("start code0 code1 code2 out", *fallbacks, "text out", config=config)

    run = await maya.run(await maya.create_canvas(drawn), "Go.")

    assert (await maya.get(f"/api/execution/{run.id}"))["output"] == "|code_failed|"
