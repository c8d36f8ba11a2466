"""Google's OAuth endpoints."""

from base64 import urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from urllib.parse import urlencode, urlsplit

import jwt

from cortex_core.settings import Settings
from cortex_engine.tools.tool import NeedsSetup, ToolError
from cortex_tools.google.account.grants import SCOPES, Grant, granted_by
from cortex_tools.json_request import Answer, Unanswered, exchange, new_session

CONSENT_PAGE = "https://accounts.google.com/o/oauth2/v2/auth"
TOKENS = "https://oauth2.googleapis.com"
REVOKING_SECONDS = 5
BAD_CLIENT = "Google does not accept GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET. Correct them."
SETUP_FAULTS = {
    "invalid_client": BAD_CLIENT,
    "deleted_client": BAD_CLIENT,
    "redirect_uri_mismatch": "Add GOOGLE_REDIRECT_URI to the OAuth client in Google Cloud.",
}
# The second is for a token that another client was given, the third a Workspace admin's veto.
DEAD_GRANT = ("invalid_grant", "unauthorized_client", "admin_policy_enforced")


class GrantRefused(Exception):
    """The code or the refresh token is no longer good."""


@dataclass(frozen=True)
class Tokens:
    access: str = field(repr=False)
    refresh: str | None = field(repr=False)
    seconds: float
    granted: list[Grant] | None  # None means as asked for.
    email: str | None


def located(settings: Settings, url: str) -> str:
    return settings.google_base_url + urlsplit(url).path if settings.google_base_url else url


class OAuth:
    def __init__(self, settings: Settings, public_url: str) -> None:
        self._settings = settings
        self._id = settings.google_client_id or ""
        secret = settings.google_client_secret
        self._secret = secret.get_secret_value() if secret else ""
        self.configured = bool(self._id and self._secret)
        self.redirect_uri = settings.google_redirect_uri or f"{public_url}/settings/google"

    def consent_url(self, state: str, verifier: str) -> str:
        query = {
            "response_type": "code",
            "client_id": self._id,
            "redirect_uri": self.redirect_uri,
            "scope": " ".join(["openid", "email", *SCOPES.values()]),
            "state": state,
            "access_type": "offline",
            "prompt": "consent",  # Otherwise a returning person gets no refresh token.
            "code_challenge": urlsafe_b64encode(sha256(verifier.encode()).digest()).rstrip(b"="),
            "code_challenge_method": "S256",
        }
        return f"{located(self._settings, CONSENT_PAGE)}?{urlencode(query)}"

    async def redeem(self, code: str, verifier: str) -> Tokens:
        return await self._tokens(
            grant_type="authorization_code",
            code=code,
            code_verifier=verifier,
            redirect_uri=self.redirect_uri,
        )

    async def refresh(self, token: str) -> Tokens:
        return await self._tokens(grant_type="refresh_token", refresh_token=token)

    async def revoke(self, token: str) -> None:
        with suppress(Unanswered):
            await self._post("revoke", {"token": token}, REVOKING_SECONDS)

    async def _tokens(self, **form: str) -> Tokens:
        form |= {"client_id": self._id, "client_secret": self._secret}
        try:
            answer = await self._post("token", form, self._settings.google_timeout)
        except Unanswered as cause:
            raise ToolError(f"Google's sign-in did not answer: {cause}. Try again.") from None
        body = answer.body or {}
        if answer.status == 200 and body.get("access_token"):
            return Tokens(
                access=body["access_token"],
                refresh=body.get("refresh_token"),
                seconds=float(body.get("expires_in") or 3_600),
                granted=granted_by(body["scope"]) if body.get("scope") else None,
                email=_email_in(body.get("id_token") or ""),
            )
        fault = str(body.get("error"))
        if fault in DEAD_GRANT:
            raise GrantRefused
        if fault in SETUP_FAULTS:
            raise NeedsSetup(SETUP_FAULTS[fault])
        raise ToolError(f"Google's sign-in failed with status {answer.status}. Try again.")

    async def _post(self, path: str, form: dict[str, str], seconds: float) -> Answer:
        stand_in = self._settings.google_base_url
        async with new_session(seconds) as session:
            answer = await exchange(session, f"{stand_in or TOKENS}/{path}", form=form)
            if stand_in and answer.status == 404:  # Where the `emulate` package has it.
                return await exchange(session, f"{stand_in}/oauth2/{path}", form=form)
            return answer


def _email_in(id_token: str) -> str | None:
    """It came straight from Google, and is only shown, so its signature adds nothing."""
    with suppress(jwt.InvalidTokenError):
        email = jwt.decode(id_token, options={"verify_signature": False}).get("email")
        return str(email) if email else None
    return None
