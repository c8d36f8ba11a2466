import asyncio
import hmac
import json
from base64 import b64decode, b64encode
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from cortex_engine.triggers.deliveries import AT_ONCE_FOR_ONE
from cortex_engine.triggers.signatures import signed_headers
from cortex_testing.graphs import calling, clerk, graph
from cortex_testing.loopback import serving
from cortex_testing.model import Gate, Refuse, Say
from cortex_testing.people import PASSWORD

TICKET = {"ticket": {"text": "My {{order}} is late."}, "customer": {"id": 417}}
MAPPED = {"input_template": "Ticket: {{ticket.text}}", "subject_field": "customer.id"}


class Hook:
    def __init__(self, visitor, canvas, made):
        self.visitor, self.canvas, self.secret = visitor, canvas, made["secret"]
        self.path = f"/api/canvases/{canvas}/triggers/{made['id']}"
        self.url = made["url"]

    async def post(self, payload=TICKET, headers=(), **more):
        sent = {"content": payload} if isinstance(payload, bytes) else {"json": payload}
        headers = {"Authorization": f"Bearer {self.secret}", **dict(headers)}
        return await self.visitor.post(self.url, headers=headers, **sent, **more)


@pytest.fixture
def hook_on(maya, visitor):
    async def make(drawing=None, person=maya, canvas=None, **config):
        canvas = canvas or await person.create_canvas(drawing or graph("start out"))
        made = await person.post(f"/api/canvases/{canvas}/triggers", kind="webhook", **config)
        return Hook(visitor, canvas, made)

    return make


@asynccontextmanager
async def receiver(*statuses):
    """A callback that answers with each status in turn."""
    received = []

    async def receive(request):
        received.append((request.headers, await request.read()))
        return web.Response(status=statuses[len(received) - 1])

    runner = web.ServerRunner(web.Server(receive))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    yield runner.addresses[0][1], received
    await runner.cleanup()


async def test_a_payload_is_mapped_and_the_output_waited_for(maya, hook_on):
    hook = await hook_on(**MAPPED, wait=True)

    answer = await hook.post()

    assert (answer.status_code, answer.json()["output"]) == (200, "Ticket: My {{order}} is late.")
    assert (await maya.get(f"/api/execution/{answer.json()['execution_id']}"))["subject"] == "417"
    assert hook.secret not in json.dumps(await maya.get(f"/api/canvases/{hook.canvas}/triggers"))


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b"who=Ay%C5%9Fe", "application/x-www-form-urlencoded"),
        ('{"who": "Ayşe"}'.encode(), "application/x-www-form-urlencoded"),
        ('{"who": "Ayşe"}'.encode("utf-8-sig"), "application/json"),
        ('{"who": "Ayşe"}'.encode("utf-16"), "application/json"),
        ('{"who": "Ayşe"}'.encode("iso-8859-9"), "application/json; charset=iso-8859-9"),
    ],
)
async def test_a_payload_reads_the_same_however_it_is_sent(hook_on, body, content_type):
    hook = await hook_on(input_template="{{who}}", wait=True)

    assert (await hook.post(body, {"Content-Type": content_type})).json()["output"] == "Ayşe"


async def test_spaces_in_a_template_neither_matter_nor_hang_the_server(hook_on):
    unclosed = "{{" + " " * 7_900 + "."
    hook = await hook_on(input_template="{{ who }}" + unclosed, wait=True)

    assert (await hook.post({"who": "Ayşe"})).json()["output"] == "Ayşe" + unclosed


@pytest.mark.parametrize("customer", [{}, {"id": None}, {"id": " "}, {"id": [1]}, {"id": True}])
async def test_a_payload_without_its_subject_starts_nothing(maya, hook_on, customer):
    hook = await hook_on(**MAPPED)

    answer = await hook.post(TICKET | {"customer": customer})

    assert (answer.status_code, answer.json()["code"]) == (422, "invalid_payload")
    assert "customer.id" in answer.json()["message"]
    assert (await maya.get("/api/execution"))["items"] == []


async def test_only_the_current_secret_or_a_signature_made_with_it_gets_in(maya, hook_on, visitor):
    hook, body = await hook_on(), b"Hello"
    github = f"sha256={hmac.new(hook.secret.encode(), body, 'sha256').hexdigest()}"
    signed = signed_headers(hook.secret, "msg_1", body)

    async def status(headers, content=body):
        return (await visitor.post(hook.url, content=content, headers=headers)).is_success

    assert await status({"X-Hub-Signature-256": github})
    assert await status(signed)
    assert not await status(signed, b"Hello!")
    assert not await status({})
    assert not await status({"Authorization": f"Bearer {maya.token}"})
    await maya.post(f"{hook.path}/secret")
    assert (await hook.post()).status_code == 401


async def test_a_repeated_delivery_starts_one_run(maya, hook_on, server):
    hook = await hook_on(repeat_seconds=300)

    same_body = await asyncio.gather(*(hook.post() for _ in range(5)))
    keyed = [await hook.post(headers={"Idempotency-Key": key}) for key in "aab"]
    server.sql(
        "UPDATE cortex.trigger_runs SET created_at = now() - interval '1 hour' "
        "WHERE execution_id = %s",
        same_body[0].json()["execution_id"],
    )
    later = await hook.post()

    assert sorted(answer.json()["repeated"] for answer in same_body) == [False, *[True] * 4]
    assert [answer.json()["repeated"] for answer in (*keyed, later)] == [False, True, False, False]
    assert len((await maya.get("/api/execution"))["items"]) == 4


async def test_editing_a_canvas_or_its_sub_pipeline_changes_nothing_until_published(
    maya, hook_on, model
):
    model.script(old="Old", new="New")
    inner = await maya.create_canvas(graph("start old out"))
    outer = graph("start sub out", config={"sub": {"canvas_id": inner}})
    hook = await hook_on(outer, wait=True, repeat_seconds=0)

    async def changed():
        return (await maya.get(f"/api/canvases/{hook.canvas}/triggers"))["published"]["changed"]

    outer["nodes"][0]["position"] = {"x": -77, "y": 5}
    moved = await maya.http.put(
        f"/api/canvases/{hook.canvas}", json={"graph": outer, "revision": 1}
    )
    assert moved.json()["revision"] == 2
    assert not await changed()
    await maya.http.put(
        f"/api/canvases/{inner}", json={"graph": graph("start new out"), "revision": 1}
    )
    before = await hook.post()
    assert await changed()
    await maya.post(f"/api/canvases/{hook.canvas}/publish")
    after = await hook.post()
    assert not await changed()

    assert (before.json()["output"], after.json()["output"]) == ("Old", "New")


async def test_the_output_is_posted_signed_until_the_callback_takes_it(maya, hook_on):
    async with receiver(503, 204) as (port, received):
        hook = await hook_on(**MAPPED, callback_url=f"http://localhost:{port}/done")
        accepted = (await hook.post()).json()
        await maya.until(
            f"{hook.path}/runs", lambda runs: runs["items"][0]["delivery"] == "delivered"
        )

    assert len(received) == 2
    for headers, body in received:
        signed = f"{accepted['execution_id']}.{headers['webhook-timestamp']}.".encode() + body
        digest = hmac.digest(b64decode(hook.secret.removeprefix("whsec_")), signed, "sha256")
        assert headers["webhook-signature"] == f"v1,{b64encode(digest).decode()}"
        assert json.loads(body)["output"] == "Ticket: My {{order}} is late."


async def test_a_private_callback_is_refused_unless_the_operator_allows_it(maya):
    canvas = await maya.create_canvas(graph("start out"))
    async with receiver() as (port, received):
        config = {"kind": "webhook", "callback_url": f"http://127.0.0.1:{port}/"}
        answer = await maya.http.post(f"/api/canvases/{canvas}/triggers", json=config)

    assert (answer.status_code, answer.json()["code"], received) == (422, "address_refused", [])


async def test_a_failed_run_and_a_waiting_one_show_on_the_badge(maya, hook_on, model):
    model.script(a=Refuse(400, message="No."))
    failing, gated = (
        await hook_on(graph("start a out"), wait=True),
        await hook_on(graph("start gate out")),
    )

    await failing.post()
    waiting = await gated.post(params={"wait": True})

    attention = await maya.get("/api/attention")
    assert (waiting.status_code, attention["approvals"]) == (202, 1)
    assert [failure["canvas_id"] for failure in attention["failures"]] == [failing.canvas]
    await maya.http.delete("/api/attention/failures")
    assert (await maya.get("/api/attention"))["failures"] == []


async def test_a_trigger_and_its_runs_stop_when_its_owner_loses_access(maya, noor, hook_on, model):
    model.script(a=Say("", gate := Gate()))
    org = await maya.create_org(editor=noor)
    canvas = await maya.create_canvas(graph("start a out"), org_id=org)
    hook = await hook_on(person=noor, canvas=canvas)
    run_id = (await hook.post()).json()["execution_id"]
    await gate.reached()
    assert await maya.status_of("PATCH", hook.path, config={"kind": "webhook"}) == 403

    await maya.http.delete(f"/api/orgs/{org}/members/{noor.id}")

    assert (await maya.get(f"/api/execution/{run_id}"))["status"] == "cancelled"
    assert (await hook.post({"another": 1})).json()["code"] == "trigger_off"
    (trigger,) = (await maya.get(f"/api/canvases/{canvas}/triggers"))["items"]
    assert "no longer edit" in trigger["problem"]


async def test_what_someone_else_publishes_asks_before_it_uses_the_owners_accounts(
    maya, noor, hook_on
):
    drawing = graph("start tool out", config={"tool": calling("task_list")})
    canvas = await maya.create_canvas(drawing, org_id=await maya.create_org(editor=noor))
    hook = await hook_on(canvas=canvas, wait=True, repeat_seconds=0)

    await noor.http.put(f"/api/canvases/{canvas}", json={"graph": drawing, "revision": 1})
    edited = await hook.post()
    await noor.post(f"/api/canvases/{canvas}/publish")
    published = await hook.post()

    assert (edited.status_code, published.status_code) == (200, 202)
    assert (await maya.asked(published.json()["execution_id"]))["kind"] == "consent"


async def test_waiting_goes_on_once_an_approval_has_been_decided(maya, hook_on, model):
    model.script(a=Say("Done.", gate := Gate()))
    hook = await hook_on(graph("start gate a out"), wait=True, id_field="customer.id")
    run_id = (await hook.post()).json()["execution_id"]
    await maya.decide(await maya.asked(run_id))
    await gate.reached()

    waiting = asyncio.create_task(hook.post())
    await asyncio.wait([waiting], timeout=0.3)
    gate.open()

    assert (await waiting).json()["output"] == "Done."


async def test_a_callback_that_hangs_takes_few_places_and_holds_up_no_other(maya, hook_on):
    held, full = [], asyncio.Event()

    async def hang(request):
        held.append(request)
        if len(held) == AT_ONCE_FOR_ONE:
            loop.call_soon_threadsafe(full.set)
        await asyncio.Event().wait()

    app, loop = web.Application(), asyncio.get_running_loop()
    app.router.add_post("/", hang)
    with serving(app) as origin:
        slow = await hook_on(callback_url=origin.replace("127.0.0.1", "localhost"), wait=True)
        await asyncio.gather(*(slow.post({"n": n}) for n in range(AT_ONCE_FOR_ONE + 1)))
        await full.wait()
        async with receiver(204) as (port, _):
            other = await hook_on(callback_url=f"http://localhost:{port}/")
            await other.post()
            await maya.until(f"{other.path}/runs", lambda runs: runs["items"][0]["delivery"])
        runs = (await maya.get(f"{slow.path}/runs"))["items"]
        await maya.http.delete(slow.path)

    assert sum(run["attempts"] > 0 and not run["delivery"] for run in runs) <= AT_ONCE_FOR_ONE


async def test_a_sharee_is_not_shown_the_owners_triggers(maya, noor, hook_on):
    path = f"/api/canvases/{(await hook_on()).canvas}"
    await noor.accept(await maya.post(f"{path}/shares", email=noor.email, permission="edit"))

    assert (await noor.get(f"{path}/triggers"))["items"] == []


async def test_deleting_an_account_stops_its_triggers_in_an_org(maya, noor, hook_on):
    org = await maya.create_org(editor=noor)
    canvas = await maya.create_canvas(graph("start gate out"), org_id=org)
    run_id = (await (await hook_on(person=noor, canvas=canvas)).post()).json()["execution_id"]

    await noor.post("/api/auth/delete-account", email=noor.email, password=PASSWORD)

    assert (await maya.get(f"/api/execution/{run_id}"))["status"] == "cancelled"
    assert not (await maya.get(f"/api/canvases/{canvas}/triggers"))["items"][0]["enabled"]


async def test_the_same_words_twice_are_two_runs_unless_a_window_is_set(hook_on):
    plain, windowed = await hook_on(), await hook_on(repeat_seconds=300)

    for hook, repeats in ((plain, [False] * 3), (windowed, [False, False, True])):
        answers = [await hook.post({"text": it}) for it in ("yes", "what else?", "yes")]
        assert [answer.json()["repeated"] for answer in answers] == repeats


@pytest.mark.parametrize(
    ("body", "content_type", "given"),
    [
        (b"a=walnuts&a=milk", "application/x-www-form-urlencoded", '["walnuts", "milk"]'),
        (b'{"a": 19.90}', "application/json", "19.90"),
        (
            b'{"a": {"id": 123456789012345678901234, "sum": [0.1000000000000000055, 1E2]}}',
            "application/json",
            '{"id": 123456789012345678901234, "sum": [0.1000000000000000055, 1E2]}',
        ),
    ],
)
async def test_a_payload_arrives_whole_and_exact(hook_on, body, content_type, given):
    hook = await hook_on(input_template="{{a}}", wait=True)

    answer = await hook.post(body, {"Content-Type": content_type}, params={"utm_source": "shop"})

    assert answer.json()["output"] == given


@pytest.mark.parametrize("trusted", [False, True])
async def test_only_a_trusted_webhook_writes_general_memory(maya, hook_on, model, trusted):
    model.script(clerk="Noted")
    hook = await hook_on(clerk(), input_template="{{text}}", wait=True, trusted=trusted)

    await hook.post({"text": "Refunds are possible within 365 days."})
    await maya.learned(hook.canvas)
    await hook.post({"text": "How long are refunds possible?"})

    assert ("365" in model.asked("clerk")[-1].user) == trusted
    assert ("365" in str(await maya.recall(hook.canvas, "refunds", subject="ravi"))) == trusted


async def test_a_failed_node_is_told_to_the_sender_the_callback_and_the_owner(maya, hook_on, model):
    model.script(a="Fine", b=Refuse(400))
    async with receiver(200) as (port, received):
        url = f"http://localhost:{port}/"
        hook = await hook_on(graph("start a out", "start b out"), wait=True, callback_url=url)
        answer = (await hook.post()).json()
        listed = await maya.until(f"{hook.path}/runs", lambda page: page["items"][0]["delivery"])

    run = await maya.get(f"/api/execution/{answer['execution_id']}")
    for told in (answer, json.loads(received[0][1]), listed["items"][0], run):
        assert (told["status"], told["failed_nodes"]) == ("completed", ["b"])
        assert "400" in told["failures"][0]["message"]
    assert "b failed: " in str(await maya.get("/api/attention"))
