"""A Cortex that takes new accounts by invitation only, with mail and identity providers."""

import asyncio
import email.policy
import json
import queue
import re
import socket
import subprocess
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import httpx
import jwt
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography.hazmat.primitives.asymmetric import ec

from cortex_testing.graphs import graph
from cortex_testing.model import Refuse
from cortex_testing.people import PASSWORD, Person, client_for
from cortex_testing.server import CORTEX, clean_environment, launch_in

PROVIDER = Path(__file__).with_name("openid_provider.cjs")
FRONTEND = Path(__file__).parents[3] / "cortex-frontend"  # Where its library is installed.
SIGNING_KEY = ec.generate_private_key(ec.SECP256R1())
SHARED_SECRET = "a Supabase project's older kind of secret"


class Inbox:
    def __init__(self):
        self._mails = queue.Queue()

    async def handle_DATA(self, server, session, envelope):
        self._mails.put(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    async def next_for(self, address):
        while (mail := await asyncio.to_thread(self._mails.get, timeout=60))["To"] != address:
            pass
        return mail

    async def token_for(self, address, page):
        while True:
            text = (await self.next_for(address)).get_content()
            if link := re.search(rf"https://cortex\.example/{page}#(\S+)", text):
                return link[1]


class SupabaseAuth(BaseHTTPRequestHandler):
    def do_GET(self):
        status, key = 200, jwt.algorithms.ECAlgorithm.to_jwk(SIGNING_KEY.public_key(), as_dict=True)
        if self.path == "/auth/v1/user":
            token = self.headers["Authorization"].removeprefix("Bearer ")
            try:
                jwt.decode(token, SHARED_SECRET, ["HS256"], audience="authenticated")
                status = 200 if self.headers["apikey"] == "anon" else 401
            except jwt.InvalidTokenError:
                status = 403
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": [{**key, "kid": "1", "alg": "ES256"}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(postgres_url, model_server, tmp_path_factory):
    def check_login(_server, _session, _envelope, _mechanism, login):
        return AuthResult(success=(login.login, login.password) == (b"cortex", b"p@ss"))

    with ExitStack() as stack:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        inbox = Inbox()
        smtp = Controller(
            inbox, "127.0.0.1", port, authenticator=check_login, auth_require_tls=False
        )
        smtp.start()
        stack.callback(smtp.stop)
        provider = stack.enter_context(
            subprocess.Popen(["node", PROVIDER], cwd=FRONTEND, stdout=subprocess.PIPE, text=True)
        )
        stack.callback(provider.kill)
        issuer = next(line.strip() for line in provider.stdout if line.startswith("http"))
        supabase = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), SupabaseAuth))
        threading.Thread(target=supabase.serve_forever, daemon=True).start()
        stack.callback(supabase.shutdown)
        settings = {
            "CORTEX_SIGNUP": "invite",
            "CORTEX_PUBLIC_URL": "https://cortex.example/",
            "CORTEX_SMTP_URL": f"smtp://cortex:p%40ss@127.0.0.1:{port}",
            "CORTEX_OIDC_ISSUER": issuer,
            "CORTEX_OIDC_CLIENT_ID": "cortex",
            "CORTEX_OIDC_CLIENT_SECRET": "secret",
            "CORTEX_OIDC_DOMAINS": "staff.example",
            "SUPABASE_URL": f"http://127.0.0.1:{supabase.server_port}",
            "SUPABASE_ANON_KEY": "anon",
        }
        folder = tmp_path_factory.mktemp("cortex")
        server = launch_in(stack, folder, postgres_url, model_server, settings)
        yield SimpleNamespace(server=server, inbox=inbox)


@pytest.fixture
async def host(site, sign_up):
    return await sign_up(site.server, quickly=True)


@pytest.fixture
async def guest(site, host):
    async with client_for(site.server) as http:
        yield Person(site.server, http)


async def test_a_triggered_run_that_fails_or_waits_is_mailed_to_its_owner(site, host, model):
    model.script(a=Refuse(400, message="Out of order."))
    mails = []
    for drawing in (graph("start a out"), graph("start gate out")):
        triggers = f"/api/canvases/{await host.create_canvas(drawing)}/triggers"
        trigger = await host.post(triggers, kind="schedule", cron="@yearly", input="Go")
        await host.post(f"{triggers}/{trigger['id']}/fire")
        mails.append(await site.inbox.next_for(host.email))

    assert [mail["Subject"] for mail in mails] == ["“Test” failed", "“Test” needs your approval"]
    assert "Out of order" in mails[0].get_content()
    assert "https://cortex.example/approvals" in mails[1].get_content()


async def test_a_mailed_invitation_is_the_only_way_in(site, host, guest):
    org = await host.create_org()
    canvas = await host.create_canvas({})
    link = await host.post(f"/api/canvases/{canvas}/shares", permission="view")
    sent = await host.post(f"/api/orgs/{org}/members", email=guest.email, role="editor")
    token = await site.inbox.token_for(guest.email, "join")

    def register(address, invitation):
        return guest.status_of(
            "POST", "/api/auth/register", email=address, password=PASSWORD, invitation=invitation
        )

    assert sent["mailed"]
    assert (await guest.post("/api/invitations/preview", token=token))["name"] == "Fernhollow"
    for attempt in (
        (guest.email, None),
        (guest.email, link["token"]),
        ("other@example.com", token),
    ):
        assert await register(*attempt) == 403
    await guest.register(invitation=token)
    assert await guest.status_of("GET", f"/api/orgs/{org}") == 404
    await guest.accept({"token": token})
    assert (await guest.get(f"/api/orgs/{org}"))["role"] == "editor"


async def test_only_a_fresh_unused_link_sets_a_new_password(site, host, guest):
    async def new_token():
        await guest.post("/api/auth/forgot", email=host.email.upper())
        return await site.inbox.token_for(host.email, "reset")

    def reset(**token):
        return guest.status_of("POST", "/api/auth/reset", password="a new password", **token)

    await guest.post("/api/auth/forgot", email="nobody@example.com")
    expired = await new_token()
    site.server.sql("UPDATE cortex.password_resets SET expires_at = now()")
    for token in ({}, {"token": None}, {"token": ""}, {"token": expired}):
        assert await reset(**token) in (404, 422)
    await guest.post("/api/auth/login", email=host.email, password=PASSWORD)

    fresh = await new_token()
    assert [await reset(token=fresh), await reset(token=fresh)] == [200, 404]
    assert await host.status_of("GET", "/api/auth/me") == 401
    await guest.post("/api/auth/login", email=host.email, password="a new password")
    assert fresh not in site.server.log


async def test_the_operator_can_make_a_reset_link(site, host, guest):
    key = await host.post("/api/keys", name="CI")
    printed = await asyncio.to_thread(
        subprocess.check_output,
        [CORTEX, "reset-link", host.email],
        env=clean_environment(**site.server.settings),
        cwd=site.server.folder,
        text=True,
    )

    token = printed.strip().removeprefix("https://cortex.example/reset#")
    session = await guest.post("/api/auth/reset", token=token, password="a new password")
    assert session["user"]["id"] == host.id
    assert [listed["id"] for listed in session["api_keys"]] == [key["id"]]


async def visit_provider(person, address):
    """Sign in there as a browser would, and bring back what Cortex's page is given."""
    departure = await person.post("/api/auth/sso/begin")
    forms = [{"prompt": "login", "login": address}, {"prompt": "consent"}]
    url = departure["url"]
    async with httpx.AsyncClient(trust_env=False) as browser:
        while not url.startswith("https://cortex.example/sso?"):
            asked = "/interaction/" in url
            page = await (browser.post(url, data=forms.pop(0)) if asked else browser.get(url))
            url = str(page.url.join(page.headers["location"]))
    return {**dict(parse_qsl(urlsplit(url).query)), "flow": departure["flow"]}


async def test_single_sign_on_admits_verified_addresses_at_trusted_domains(site, guest):
    finish = "/api/auth/sso/finish"
    answer = await visit_provider(guest, "Odile@staff.example")
    other = await visit_provider(guest, "Odile@staff.example")

    assert await guest.status_of("POST", finish, **answer | {"flow": other["flow"]}) == 403
    first, again = await guest.post(finish, **answer), await guest.post(finish, **other)

    assert first["user"] == again["user"]
    assert (first["user"]["email"], first["user"]["name"]) == ("odile@staff.example", "Odile")
    assert await guest.status_of("POST", finish, **answer) == 403
    await guest.post(finish, **await visit_provider(guest, "entra@staff.example"))
    for address in ("unverified@staff.example", "bram@elsewhere.example"):
        refused = await visit_provider(guest, address)
        assert await guest.status_of("POST", finish, **refused) == 403


async def test_single_sign_on_reaches_a_password_account_only_once_that_has_linked_it(
    site, host, guest
):
    finish = "/api/auth/sso/finish"

    assert await guest.status_of("POST", finish, **await visit_provider(guest, host.email)) == 409
    await host.post("/api/auth/sso/link", **await visit_provider(host, host.email))

    session = await guest.post(finish, **await visit_provider(guest, host.email))
    assert (session["user"]["id"], session["user"]["has_sso"]) == (host.id, True)


@pytest.mark.parametrize(
    ("algorithm", "key", "wrong_key"),
    [
        ("ES256", SIGNING_KEY, ec.generate_private_key(ec.SECP256R1())),
        ("HS256", SHARED_SECRET, SHARED_SECRET.upper()),
    ],
    ids=["published keys", "shared secret"],
)
async def test_supabase_tokens_are_verified(site, host, guest, algorithm, key, wrong_key):
    issuer = f"{site.server.settings['SUPABASE_URL']}/auth/v1"
    claims = {"iss": issuer, "aud": "authenticated", "sub": str(uuid4()), "exp": time.time() + 600}

    async def me(signed_with=key, **changes):
        given = {**claims, "email": guest.email, **changes}
        token = jwt.encode(given, signed_with, algorithm, {"kid": "1"})
        return await guest.http.get("/api/auth/me", headers={"Authorization": f"Bearer {token}"})

    assert (await me()).json()["code"] == "signup_closed"
    await host.post(
        f"/api/orgs/{await host.create_org()}/members", email=guest.email, role="viewer"
    )
    first, again = await me(), await me(email="changed@example.com")

    assert first.json()["id"] == again.json()["id"]
    refused = [
        await me(wrong_key),
        await me(exp=1),
        await me(aud="anon"),
        await me(is_anonymous=True),
    ]
    assert [answer.status_code for answer in refused] == [401] * 4
