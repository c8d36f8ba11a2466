import json
from base64 import urlsafe_b64encode

import pytest

from cortex_api.http.guard import MAX_BODY_BYTES

JSON = {"Content-Type": "application/json"}
TOO_EARLY = urlsafe_b64encode(b"0001-01-01T00:00:00+23:59 " + b"0" * 32).decode()


def canvas_with(node):
    return json.dumps({"name": "x", "graph": {"nodes": [node]}}).encode()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"name": "x", "graph": {', "not valid"),
        (b'{"name": "a\\u0000b", "graph": {}}', "NUL"),
        (b'{"name": "x", "graph": {"a\\u0000": 1}}', "NUL"),
        (b'{"name": "\\ud800", "graph": {}}', "surrogate"),
        (b'{"name": "caf\xe9", "graph": {}}', "UTF-8"),
        (b'{"name": "x", "graph": {"n": NaN}}', "not valid"),
        (b'{"name": "x", "graph": {"n": ' + b"9" * 40 + b"}}", "too large"),
        (b'{"name": "x", "graph": {"n": ' + b"[" * 100 + b"]" * 100 + b"}}", "64 levels"),
        (b'{"name": " ", "graph": {}}', "name"),
        (b'{"name": "x", "graph": {"format": 2}}', "graph.format"),
        (canvas_with({"id": "input", "kind": "agent"}), "prompt variable"),
        (canvas_with({"id": "a*", "kind": "agent"}), "nodes.0"),
        (canvas_with({"id": "a", "kind": "robot"}), "robot"),
        (canvas_with({"id": "a", "kind": "agent", "config": {"prompt": 7}}), "config.prompt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_body_is_refused_with_its_cause(maya, body, cause):
    response = await maya.http.post("/api/canvases", content=body, headers=JSON)

    assert (response.status_code, response.json()["code"]) == (422, "invalid_request")
    assert cause in response.json()["message"]


async def test_a_canvas_file_saved_with_a_byte_order_mark_is_read(maya):
    body = '{"name": "Büro",\r\n"graph": {}}'.encode("utf-8-sig")

    response = await maya.http.post("/api/canvases", content=body, headers=JSON)

    assert response.json()["name"] == "Büro"


async def test_an_oversized_body_is_refused_with_the_limit(visitor):
    async def unannounced():
        yield b" " * (MAX_BODY_BYTES + 1)

    response = await visitor.post("/api/auth/login", content=unannounced(), headers=JSON)

    assert (response.status_code, response.json()["code"]) == (413, "body_too_large")


@pytest.mark.parametrize(
    "query",
    ["limit=201", "limit=0", "cursor=nonsense", "cursor=%00", "cursor=é", f"cursor={TOO_EARLY}"],
)
async def test_a_bad_query_is_refused(maya, query):
    response = await maya.http.get(f"/api/canvases?{query}")

    assert (response.status_code, response.json()["code"]) == (422, "invalid_request")


async def test_a_date_that_utc_cannot_hold_is_refused(maya):
    response = await maya.http.get("/api/execution", params={"since": "0001-01-01T00:00:00+23:59"})

    assert (response.status_code, "years" in response.json()["message"]) == (422, True)


async def test_unknown_api_addresses_answer_in_json_and_pages_with_the_app(visitor):
    missing, page = await visitor.get("/api/nothing"), await visitor.get("/settings")

    assert (missing.status_code, missing.json()["code"]) == (404, "not_found")
    assert page.headers["content-type"].startswith("text/html")
    assert (await visitor.get("/assets/%2e%2e/%2e%2e/app.py")).status_code == 404
