"""Accounts, OAuth, and the way from a request to the service that answers it."""

import json
from base64 import urlsafe_b64encode
from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import sha256
from secrets import token_hex
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from aiohttp import web

from cortex_testing.google.calendar import Calendar
from cortex_testing.google.discovery import Refusal, Violation, check, require
from cortex_testing.google.drive import Drive
from cortex_testing.google.mail import Mail
from cortex_testing.model import Gate

CLIENT = {"client_id": "cortex.apps.googleusercontent.com", "client_secret": "GOCSPX-for-tests"}
ROUTE = "/v1/agent/integrations/google"


@dataclass
class Fault:
    """What befalls one request: it is `done` or not, waits at `gate`, and ends with `status`.

    With no status it is answered as usual after the gate. "cut" drops the connection.
    """

    status: int | str | None = None
    done: bool = False
    gate: Gate | None = None
    reason: str = "backendError"
    headers: dict = field(default_factory=dict)


class Account:
    def __init__(self, email):
        self.email = email
        self.mail, self.calendar, self.drive = Mail(email), Calendar(), Drive()
        self.scopes = []
        self.access_tokens, self.refresh_tokens = set(), set()
        self.token_seconds = 3_599
        self.gives_refresh_token = True
        self.requests = []  # Each a method, such as "drafts.send" or "token", and its query.
        self._faults = defaultdict(list)

    def fail(self, method, *faults):
        """The next requests for that method meet one fault each."""
        self._faults[method] += faults

    def count(self, method):
        return sum(name == method for name, _ in self.requests)

    def revoke(self):
        self.access_tokens.clear()
        self.refresh_tokens.clear()

    async def serve(self, http, method, work):
        self.requests.append((method, http.query))
        fault = self._faults[method].pop(0) if self._faults[method] else Fault()
        answer = work() if fault.done else None
        if fault.gate:
            await fault.gate.hold()
        if fault.status is None:
            answer = answer if fault.done else work()
            return web.Response(status=204) if answer is None else web.json_response(answer)
        if fault.status == "cut":
            http.transport.close()
            return web.Response()
        refusal = Refusal(fault.status, fault.reason, "The request failed.")
        return web.json_response(refusal.body, status=fault.status, headers=fault.headers)


class FakeGoogle:
    def __init__(self):
        self.origin = ""
        self.violations = []
        self._accounts = {}
        self._codes = {}

    @property
    def settings(self):
        client = {f"GOOGLE_{name.upper()}": value for name, value in CLIENT.items()}
        return {"CORTEX_GOOGLE_BASE_URL": self.origin, **client}

    def account(self, email):
        return self._accounts.setdefault(email, Account(email))

    async def connect(self, person, without=(), email=None):
        """Go through the whole flow. `without` names scopes to untick, such as "gmail.compose"."""
        account = self.account(email or person.email)
        url = (await person.get(f"{ROUTE}/authorize"))["url"]
        await person.post(f"{ROUTE}/connect", **self.consent(url, account, without))
        return account

    def consent(self, url, account, without=()):
        """What Google sends the browser back with."""
        asked = dict(parse_qsl(urlsplit(url).query))
        assert url.startswith(f"{self.origin}/o/oauth2/v2/auth?")
        assert (asked["response_type"], asked["client_id"]) == ("code", CLIENT["client_id"])
        assert asked["code_challenge_method"] == "S256"
        scopes = [it for it in asked["scope"].split() if it.rpartition("/")[2] not in without]
        self._codes[code := f"4/{token_hex(12)}"] = (account, scopes, asked)
        return {"code": code, "state": asked["state"]}

    def app(self):
        app = web.Application(client_max_size=2**26, middlewares=[self._answer_errors])
        app.router.add_get("/o/oauth2/v2/auth", self._consent_at_once)
        app.router.add_post("/token", self._token)
        app.router.add_post("/revoke", self._revoke)
        app.router.add_route("*", "/{path:.*}", self._api)
        return app

    @web.middleware
    async def _answer_errors(self, http, handler):
        try:
            return await handler(http)
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        except (Violation, LookupError, AttributeError, ValueError) as fault:
            self.violations.append(f"{http.method} {http.path}: {fault!r}")
            return web.json_response(Refusal(400, "invalid", repr(fault)).body, status=400)

    async def _consent_at_once(self, http):
        """For a browser, which signs in as browser@example.com."""
        answer = self.consent(str(http.url), self.account("browser@example.com"))
        raise web.HTTPFound(f"{http.query['redirect_uri']}?{urlencode(answer)}")

    async def _token(self, http):
        form = await http.post()
        if any(form[name] != value for name, value in CLIENT.items()):
            return web.json_response({"error": "invalid_client"}, status=401)
        if form["grant_type"] == "authorization_code":
            account, more = self._redeem(form)
        else:
            require(form["grant_type"] == "refresh_token", "the grant type is unknown")
            account, more = self._holder(form["refresh_token"]), {}
        if account is None:
            return web.json_response({"error": "invalid_grant"}, status=400)

        def issue():
            account.access_tokens.add(token := f"ya29.{token_hex(16)}")
            terms = {"expires_in": account.token_seconds, "scope": " ".join(account.scopes)}
            return {"access_token": token, "token_type": "Bearer", **terms, **more}

        return await account.serve(http, "token", issue)

    def _redeem(self, form):
        account, scopes, asked = self._codes.pop(form["code"], (None, [], {}))
        require(43 <= len(form["code_verifier"]) <= 128, "the verifier's length is wrong")
        proof = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).decode()
        if asked.get("code_challenge") != proof.rstrip("="):
            return None, {}
        require(form["redirect_uri"] == asked["redirect_uri"], "the redirect address differs")
        account.scopes = scopes
        more = {"id_token": jwt.encode({"email": account.email}, token_hex(32))}
        is_offline = (asked.get("access_type"), asked.get("prompt")) == ("offline", "consent")
        if is_offline and account.gives_refresh_token:
            account.refresh_tokens.add(token := f"1//{token_hex(16)}")
            more["refresh_token"] = token
        return account, more

    async def _revoke(self, http):
        if account := self._holder((await http.post())["token"]):
            return await account.serve(http, "revoke", lambda: account.revoke() or {})
        return web.json_response({"error": "invalid_token"}, status=400)

    async def _api(self, http):
        body = json.loads(data) if (data := await http.read()) else None
        method, path = check(http.method, http.rel_url.raw_path, http.query, body)
        token = http.headers["Authorization"].removeprefix("Bearer ")
        account = self._holder(token)
        if account is None or token not in account.access_tokens:
            raise Refusal(401, "authError", "Request had invalid authentication credentials.")
        if not set(account.scopes) & set(method["scopes"]):
            raise Refusal(403, "insufficientPermissions", "Insufficient Permission")
        api, *_, resource, verb = method["id"].split(".")
        service = getattr(account, {"gmail": "mail"}.get(api, api))
        work = getattr(service, f"{resource}_{verb}")
        given = {"query": http.query, "path": path, "body": body, "headers": http.headers}
        return await account.serve(http, f"{resource}.{verb}", lambda: work(**given))

    def _holder(self, token):
        accounts = list(self._accounts.values())
        return next((it for it in accounts if token in it.access_tokens | it.refresh_tokens), None)
