"""No request gets a 5xx. Routes come from the OpenAPI document, so new ones are covered unasked.

For a longer run: FUZZ_EXAMPLES=100 FUZZ_SEED=2 scripts/test cortex-api/tests/test_fuzzing.py -s
"""

import json
import os
from collections import Counter
from random import Random
from urllib.parse import quote, urlencode

import httpx
import pytest
import schemathesis
from schemathesis import GenerationMode

from cortex_testing.daemons import reserved_port
from cortex_testing.fuzzing import awkward_variants, generate, pinned, with_real_ids
from cortex_testing.graphs import clerk, graph

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 2))
SEED = int(os.environ.get("FUZZ_SEED", 1))
LONG = "FUZZ_EXAMPLES" in os.environ
JSON = dict | list | str | int | float | None
DESTRUCTIVE = ("/bulk", "/leave", "/move", "/transfer", "/undo-memory")
CLASH = ["Kenji wants paper invoices.", "Kenji does not want paper invoices."]


# An answer in the wrong form is asked for again, after a pause.
ANSWERS = {
    "Route the user": '{"specialist": "chat", "high_stakes": false, "confidence": 1}',
}


@pytest.fixture
async def shut_in(server, launch, model):
    """A Cortex that has its models already, and can call nothing but the scripted one."""
    model.script(ANSWERS)
    with reserved_port() as deaf:
        proxy = f"http://127.0.0.1:{deaf}"
        yield launch(
            **{name: proxy for it in ("http_proxy", "https_proxy") for name in (it, it.upper())},
            **dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1"),
            HF_HUB_OFFLINE=1,
            CORTEX_WEB_SEARCH="false",
            CORTEX_GOOGLE_BASE_URL=model.origin,
            CORTEX_LOCAL_MODEL="/no/such/model.gguf",
            CORTEX_MEMORY_MODEL="scripted-small",
            CORTEX_RATE_LIMIT=10**9,
        )


async def real_ids(person, colleague):
    org = await person.create_org(editor=colleague)
    canvas = await person.create_canvas(clerk())
    pool = (await person.post("/api/pools", name="Customers", org_id=org))["id"]
    *_, added = [await person.post("/api/memory", pool_id=pool, text=text) for text in CLASH]
    file = await person.upload("people.csv", "name\nKenji")
    gated = await person.create_canvas(graph("start gate out"))
    invited = await person.post(f"/api/orgs/{org}/members", email="b@example.com", role="viewer")
    on_canvas = f"/api/canvases/{canvas}"
    case = {"turns": [{"input": "Hello", "checks": [{"op": "contains", "value": "Hello"}]}]}
    return {
        "approval_id": (await person.asked(await person.start(gated, "Hello")))["id"],
        "attachment_id": file,
        "batch_id": (await person.post("/api/batches", canvas_id=canvas, file_ids=[file]))["id"],
        "canvas_id": canvas,
        "comparison_id": (await person.post("/api/comparisons", canvas_id=canvas))["id"],
        "conflict_id": added["conflicts"][0]["id"],
        "cron": "@yearly",
        "email": "someone@example.com",
        "encoding": "utf-8",
        "evaluation_id": (await person.post(f"{on_canvas}/evaluations", cases=[case]))["id"],
        "set_id": (await person.post(f"{on_canvas}/case-sets", name="Ours", cases=[case]))["id"],
        "node_id": "clerk",
        "example_id": "customer-support",
        "execution_id": (await person.run(canvas, "Odile keeps bees.")).id,
        "file_id": file,
        "invitation_id": invited["id"],
        "memory_id": added["memory"]["id"],
        "message_id": (await person.tell(pool, "Odile keeps bees."))["ids"][0],
        "org_id": org,
        "pool_id": pool,
        "revision": 1,
        "share_id": (await person.post(f"/api/canvases/{canvas}/shares", permission="view"))["id"],
        "thread_id": "chat",
        "time_zone": "Europe/Oslo",
        "user_id": colleague.id,
    }


def turn_of(operation):
    """Things are made before they are used, and removed last, the parts before the whole."""
    method, path = operation.method.upper(), operation.path
    depth = path.count("{")
    if path.startswith("/api/provider"):  # Changes what everything else runs on.
        return 5, method == "DELETE", path
    if method == "DELETE" or path.endswith(DESTRUCTIVE):
        holder = 2 * path.startswith("/api/orgs") + path.startswith(("/api/pools", "/api/canvases"))
        return 2 + holder, -depth, method == "DELETE", path
    return (0 if method == "POST" and not depth else 1), depth, method != "POST", path


class Fuzzer:
    def __init__(self, schema, ids, model):
        self.paths, self.ids, self.model = list(schema.raw_schema["paths"]), ids, model
        self.statuses, self.succeeded, self.faults = Counter(), set(), {}

    async def exercise(self, operation, person):
        done, random = set(), Random(f"{SEED} {operation.label}")

        thing = operation.path.removeprefix("/api/").partition("/")[0].removesuffix("s")
        ids = {"id": self.ids.get(f"{thing}_id", "x"), **self.ids}

        def choose(values):
            return random.sample(values, min(len(values), EXAMPLES - 1))

        for mode in (GenerationMode.POSITIVE, GenerationMode.NEGATIVE):
            count = EXAMPLES if LONG or mode == GenerationMode.POSITIVE else 1
            for number, case in enumerate(generate(operation, mode, count, SEED)):
                parts = {"path": case.path_parameters or {}, "query": case.query or {}}
                if case.media_type == "application/json" and isinstance(case.body, JSON):
                    parts["json"] = case.body
                real = with_real_ids(parts, ids)
                if mode == GenerationMode.POSITIVE:
                    for variant in awkward_variants(real, done, choose):
                        await self.send(case, variant, person)
                await self.send(case, parts if number % 3 == 2 else real, person)

    async def send(self, case, parts, person):
        operation, parts = case.operation, pinned(parts, self.model.base_url)
        if operation.path.startswith("/api/provider") and isinstance(parts.get("json"), dict):
            parts["json"] |= {"kind": "compatible", "base_url": self.model.base_url}
        path = operation.path.format(**{k: encoded(v) or "x" for k, v in parts["path"].items()})
        query = urlencode(parts["query"], doseq=True, errors="surrogatepass")
        headers = {k: encoded(v) for k, v in (case.headers or {}).items() if k != "Authorization"}
        if "json" in parts:
            body = {"content": json.dumps(parts["json"])}
            headers["Content-Type"] = case.media_type
        elif case.media_type == "multipart/form-data":
            body = {"files": {"file": ("fuzz.txt", repr(case.body).encode())}}
        else:
            body = {"content": repr(case.body)} if case.media_type else {}
        address = f"{path}?{query}"[:60_000]
        request = f"{address[:300]} {str(body)[:1_000]}"
        try:
            answer = await person.http.request(operation.method, address, headers=headers, **body)
        except httpx.TransportError as error:
            self.faults.setdefault(operation.label, f"{error!r} <- {request}")
            return

        self.statuses[answer.status_code] += 1
        if answer.is_success:
            self.succeeded.add(operation.label)
            self.learn_id(operation, answer)
        elif answer.is_server_error or not is_explained(answer):
            self.faults[operation.label] = f"{answer.status_code} {answer.text[:200]} <- {request}"

    def learn_id(self, operation, answer):
        """What POST /things made is what /things/{thing_id} names."""
        if operation.method.upper() == "POST" and "json" in answer.headers.get("content-type", ""):
            below = [it.removeprefix(operation.path) for it in self.paths]
            names = [it[2:].partition("}")[0] for it in below if it.startswith("/{")]
            if names and "id" in (made := answer.json()):
                self.ids.setdefault(names[0], made["id"])


def encoded(value):
    return quote(str(value).encode(errors="surrogatepass"), safe="")


def is_explained(answer):
    is_json = "json" in answer.headers.get("content-type", "")
    return answer.is_redirect or (is_json and {"code", "message"} <= answer.json().keys())


@pytest.mark.timeout(300 * EXAMPLES)
async def test_no_request_gets_a_server_error(shut_in, sign_up, model):
    owner, colleague = [await sign_up(shut_in, quickly=True) for _ in range(2)]
    schema = schemathesis.openapi.from_dict(await owner.get("/openapi.json"))
    operations = sorted((result.ok() for result in schema.get_all_operations()), key=turn_of)
    fuzzer = Fuzzer(schema, await real_ids(owner, colleague), model)

    for operation in operations:
        # These can end a session or an account, so each gets its own.
        on_oneself = operation.path.startswith("/api/auth/")
        await fuzzer.exercise(operation, await sign_up(shut_in, True) if on_oneself else owner)

    always_refused = [it.label for it in operations if it.label not in fuzzer.succeeded]
    print(f"{len(operations)} routes: {fuzzer.statuses}. Always refused: {always_refused}")
    assert not fuzzer.faults, "\n".join(f"{it}: {why}" for it, why in fuzzer.faults.items())
    assert "Traceback" not in shut_in.log, shut_in.log
    # Otherwise it only knocked at closed doors.
    assert await owner.status_of("GET", "/api/auth/me") == 200
    assert len(always_refused) < len(operations) / 2
