"""Security headers, other origins and forwarded addresses."""

import httpx
import pytest
from fastapi import Request

from cortex_api.app import create_app
from cortex_api.http.edge import SECURITY_HEADERS, at_the_edge
from cortex_core.errors import SetupError
from cortex_core.settings import Settings, load_settings

ORIGIN = "https://app.example"


@pytest.fixture(scope="module")
def app():
    """It has no services, so each of its own routes crashes."""
    app = create_app()

    @app.get("/peer")
    async def peer(request: Request):
        return [request.client.host, request.url.scheme]

    return app


def client(app, peer="127.0.0.1", **settings):
    edge = at_the_edge(app, Settings(**settings, _env_file=None))
    transport = httpx.ASGITransport(edge, raise_app_exceptions=False, client=(peer, 1))
    return httpx.AsyncClient(transport=transport, base_url="http://cortex")


async def test_every_kind_of_answer_has_the_security_headers(visitor, maya):
    answers = [
        *[
            await visitor.get(path)
            for path in ("/", "/favicon.svg", "/openapi.json", "/api/health")
        ],
        *[await visitor.get(path) for path in ("/api/keys", "/api/nothing", "/assets/no.js")],
        await visitor.post("/api/auth/login", content=b"not JSON"),
    ]
    async with maya.socket("x") as socket:
        handshake = socket.response

    assert {answer.status_code for answer in answers} == {200, 401, 404, 422}
    for answer in (*answers, handshake):
        assert all(name in answer.headers for name in SECURITY_HEADERS), answer
        assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]
        assert "Strict-Transport-Security" not in answer.headers
    assert "Access-Control-Allow-Origin" not in (
        (await visitor.get("/api/health", headers={"Origin": ORIGIN})).headers
    )


async def test_an_allowed_origin_can_read_even_a_crash_and_no_other_can(app):
    async with client(app, cors_origins="https://APP.example:443/, http://localhost:5173") as http:
        crash = await http.get("/api/health", headers={"Origin": ORIGIN})
        other = await http.get("/peer", headers={"Origin": f"{ORIGIN}.other.example"})

    assert (crash.status_code, crash.headers["Access-Control-Allow-Origin"]) == (500, ORIGIN)
    assert all(name in crash.headers for name in SECURITY_HEADERS)
    assert "Access-Control-Allow-Origin" not in other.headers


@pytest.mark.parametrize(
    ("peer", "seen"),
    [
        ("10.1.2.3", ["198.51.100.7", "https"]),
        ("192.0.2.1", ["192.0.2.1", "http"]),
        ("127.0.0.1", ["127.0.0.1", "http"]),
    ],
)
async def test_only_trusted_proxies_say_who_is_calling(app, peer, seen):
    chain = {"X-Forwarded-For": "203.0.113.9, 198.51.100.7, 10.9.9.9", "X-Forwarded-Proto": "https"}

    async with client(app, peer, trusted_proxies="10.0.0.0/8") as http:
        assert (await http.get("/peer", headers=chain)).json() == seen


@pytest.mark.parametrize("name", ["CORTEX_CORS_ORIGINS", "CORTEX_TRUSTED_PROXIES"])
@pytest.mark.parametrize("value", ["*", "https://*.example", "https://app.example/cortex"])
def test_a_value_that_would_not_do_what_it_seems_to_is_refused(monkeypatch, name, value):
    monkeypatch.setenv(name, value)

    with pytest.raises(SetupError, match=name):
        load_settings()
