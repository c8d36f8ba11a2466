"""The official MCP client gets its token by OAuth."""

from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
from yarl import URL

CALLBACK = "http://127.0.0.1:1/callback"  # Never called: the test reads the redirect itself.


class Kept:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


@asynccontextmanager
async def signed_in(person, kept):
    told = {}

    async def consent(address):
        page = URL((await person.http.get(address)).headers["Location"])
        asking = await person.post("/api/oauth/request", request=page.query["request"])
        assert asking == {"client_name": "Desk", "returns_to": "127.0.0.1"}
        answer = await person.post("/api/oauth/consent", request=page.query["request"], allow=True)
        told.update(URL(answer["url"]).query)

    async def returned():
        return AuthorizationCodeResult(**told)

    address = f"{person.server.url}/mcp"
    described = OAuthClientMetadata(client_name="Desk", redirect_uris=[CALLBACK])
    oauth = OAuthClientProvider(address, described, kept, consent, returned)
    async with (
        httpx2.AsyncClient(auth=oauth, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(address, http_client=http)) as client,
    ):
        yield client


@pytest.fixture
async def granted(maya):
    kept = Kept()
    async with signed_in(maya, kept) as client:
        await client.call_tool("add_memory", {"text": "The staging database is kestrel."})
    return kept


async def status_with(visitor, token, path="/mcp"):
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    return (await visitor.post(path, headers=headers, json=ping)).status_code


async def test_a_grant_opens_mcp_alone_and_is_revoked_like_a_key(granted, maya, visitor):
    token = granted.tokens.access_token
    (key,) = (await maya.get("/api/keys"))["items"]

    assert (key["name"], await maya.remembered()) == ("Desk", ["The staging database is kestrel."])
    assert await status_with(visitor, token) == 200
    assert await status_with(visitor, token, "/api/pools") in (401, 403)
    await maya.http.delete(f"/api/keys/{key['id']}")
    assert await status_with(visitor, token) == 401


async def test_a_token_expires_and_its_refresh_token_works_once(granted, maya, visitor, server):
    form = {"grant_type": "refresh_token", "refresh_token": granted.tokens.refresh_token}
    form |= granted.client.model_dump(include={"client_id", "client_secret"}, exclude_none=True)
    server.sql("UPDATE cortex.api_keys SET expires_at = now() WHERE user_id = %s", maya.id)
    assert await status_with(visitor, granted.tokens.access_token) == 401

    first, second = [await visitor.post("/oauth/token", data=form) for _ in range(2)]

    assert await status_with(visitor, first.json()["access_token"]) == 200
    assert second.json()["error"] == "invalid_grant"


async def test_a_program_cannot_have_the_code_sent_anywhere_unsafe(granted, visitor):
    asked = {"client_id": granted.client.client_id, "response_type": "code", "code_challenge": "x"}

    elsewhere = await visitor.get(
        "/oauth/authorize", params=asked | {"redirect_uri": "https://a.example"}
    )

    assert elsewhere.status_code == 400
    for address in ("javascript:alert(1)", "http://plain.example/callback"):
        refused = await visitor.post("/oauth/register", json={"redirect_uris": [address]})
        assert refused.status_code == 400
