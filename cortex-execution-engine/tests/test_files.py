import asyncio
import weakref
from types import SimpleNamespace
from uuid import uuid4

from cortex_core.files.contents import Contents, Document
from cortex_engine.worker.prompts.files import Files
from cortex_testing.files import picture, zipped
from cortex_testing.graphs import graph
from cortex_testing.model import Refuse

# Long words are few tokens, and so are quick to embed.
FILLER = [f"{n}. " + "Administrative responsibilities. " * 26 for n in range(300)]
HANDBOOK = "\n\n".join([*FILLER[:200], "The boathouse key hangs behind the clock.", *FILLER[200:]])


async def test_every_agent_gets_the_files_as_they_are(maya, model):
    file = await maya.upload("notes.md", "Braces {{input}} stay.\r\nSo do lines.".encode("utf-16"))
    canvas = await maya.create_canvas(graph("start a b out", "alone"))

    await maya.run(canvas, "Go", attachment_ids=[file])

    block = 'File "notes.md":\n"""\nBraces {{input}} stay.\nSo do lines.\n"""'
    assert [request.user.startswith(block) for request in model.requests] == [True] * 3


async def test_long_text_is_cut_to_the_relevant_passages_and_the_run_says_so(maya, model):
    model.script(a="Done")
    files = [await maya.upload("handbook.txt", HANDBOOK), await maya.upload("cv.txt", "Ravi rows.")]
    canvas = await maya.create_canvas(graph("start a out"))

    run = await maya.run(canvas, "Where is the boathouse key?", attachment_ids=files)

    (request,) = model.requests
    assert "hangs behind the clock" in request.user
    assert 'File "cv.txt":\n"""\nRavi rows.' in request.user
    assert len(request.user) < len(HANDBOOK) / 2
    assert run.of("NODE_NOTICE")[0]["message"].startswith("Too long for the model: “handbook.txt”.")
    assert (await maya.steps(run.id))["a"]["prompt"]["user"] == request.user


async def test_a_model_with_less_room_than_thought_gets_less(maya, model):
    too_long = Refuse(400, "context_length_exceeded", "The maximum context length is 4096.")
    model.script(a=lambda request: too_long if len(request.user) > 12_000 else "Fits")
    file = await maya.upload("handbook.txt", HANDBOOK[150_000:190_000])
    canvas = await maya.create_canvas(graph("start a out"))

    run = await maya.run(canvas, "Where is the boathouse key?", attachment_ids=[file])

    assert run.last["output"] == "Fits"
    assert "hangs behind the clock" in model.requests[-1].user


async def test_numbered_lines_are_the_files_own_also_in_a_cut_zip(maya, model):
    modules = {f"app/m{n}.js": f"const value{n} = {n};\n" * 90 for n in range(80)}
    modules["app/m77.js"] += "function refundOrder() {}\n"
    canvas = await maya.create_canvas(
        graph("start a out", config={"start": {"number_lines": True}})
    )

    file = await maya.upload("app.zip", zipped(modules))
    await maya.run(canvas, "How is a refund made?", attachment_ids=[file])

    block = model.requests[0].user.partition("\n91: function refundOrder() {}")[0]
    assert block.rpartition("File ")[2].startswith('"app/m77.js"')


async def test_the_triggers_files_go_only_to_runs_about_its_subject(maya, model):
    file = await maya.upload("cv.txt", "Amara rows.")
    general, personal = [
        await maya.create_canvas(
            graph("start a out", config={"start": {"attachment_ids": [file], "subject": subject}})
        )
        for subject in (None, "amara")
    ]

    runs = [
        await maya.run(general, "Go", subject="jonas"),
        await maya.run(personal),
        await maya.run(personal, "Go", subject="amara"),
        await maya.run(personal, "Go", subject="jonas"),
        await maya.run(personal, "Go"),
        await maya.run(general, "Go", attachment_ids=[]),
    ]

    assert ["Amara rows" in run.output("a") for run in runs] == [True] * 3 + [False] * 3


async def test_an_image_is_refused_before_the_run_without_a_vision_model(maya, model):
    file = await maya.upload("receipt.png", picture())
    drawing = graph("start a out", config={"start": {"attachment_ids": [file]}})
    canvas = await maya.create_canvas(drawing)

    answer = await maya.http.post("/api/execution/start", json={"canvas_id": canvas})
    (problem,) = (await maya.post(f"/api/canvases/{canvas}/check", graph=drawing))["problems"]

    assert (answer.status_code, answer.json()["code"]) == (422, "no_vision_model")
    assert "receipt.png" in problem["message"]
    assert "CORTEX_VISION_MODEL" in problem["message"]
    assert (problem["node_ids"], model.requests) == (["start"], [])


async def test_an_image_switches_the_model_and_is_never_dropped(launch, sign_up, model):
    maya = await sign_up(launch(CORTEX_LLM_BASE_URL=None, GROQ_API_KEY="key"))
    model.script(seer="A receipt", blind=Refuse(400, "model_decommissioned"))
    file = await maya.upload("receipt.webp", picture("WEBP"))
    canvas = await maya.create_canvas(graph("start seer out", "start blind out"))

    run = await maya.run(canvas, "What is this?", attachment_ids=[file])

    assert [request.body["model"] for request in model.requests] == ["qwen/qwen3.8-27b"] * 2
    assert all(r.user[1]["image_url"]["url"].startswith("data:image/webp") for r in model.requests)
    assert "CORTEX_VISION_MODEL" in run.of("AGENT_ERROR", "blind")[0]["message"]


async def test_erasing_a_subject_deletes_the_files_that_only_its_runs_used(maya):
    role, cv = await maya.upload("role.txt", "Rower"), await maya.upload("cv.txt", "Amara rows.")
    drawing = graph("start a out", config={"start": {"attachment_ids": [role]}})
    canvas = await maya.create_canvas(drawing)
    await maya.run(canvas, "Go", subject="amara", attachment_ids=[role, cv])

    await maya.http.delete("/api/memory", params={"pool_id": canvas, "subject": "amara"})
    left = (await maya.get("/api/attachments", id=[role, cv]))["items"]
    await maya.http.delete(f"/api/canvases/{canvas}")

    assert [file["name"] for file in left] == ["role.txt"]
    assert (await maya.get("/api/attachments", id=[role, cv]))["items"] == []


async def test_deleting_a_canvas_keeps_the_files_that_another_still_holds(maya):
    files = [await maya.upload(f"{name}.txt", name) for name in ("role", "cv", "notes")]
    held = {"attachment_ids": files[:1], "batch_attachment_ids": files[1:2]}
    await maya.create_canvas(graph("start a out", config={"start": held}))
    canvas = await maya.create_canvas(graph("start a", config={"start": {"attachment_ids": files}}))

    await maya.http.delete(f"/api/canvases/{canvas}")

    left = (await maya.get("/api/attachments", id=files))["items"]
    assert {file["name"] for file in left} == {"role.txt", "cv.txt"}


async def test_closed_files_let_go_of_their_text():
    class Text(str):
        """Unlike a plain string, it can be referred to weakly."""

    text = Text("Refunds take five days.\n" * 500)
    document = Document.model_construct(name="policy.txt", text=text)
    files = Files({uuid4(): Contents.model_construct(documents=[document])}, 0, numbered=False)
    memory = SimpleNamespace(
        rank_attachment=lambda _, texts, __: asyncio.sleep(0, [0] * len(texts))
    )
    assert (await files.select(500, {"refund": 1}, memory)).note
    held = weakref.ref(text)
    del text, document
    assert held()

    files.close()

    assert held() is None
