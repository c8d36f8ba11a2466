"""Signing up and in, and one's own account."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, SecretStr

from cortex_api import removal
from cortex_api.access import Address, Authorization, Caller, InPerson
from cortex_api.services import Cortex, Services
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.schema import Schema
from cortex_workspace.accounts.api_keys import ApiKey
from cortex_workspace.accounts.models import (
    Credentials,
    Email,
    Password,
    Preferences,
    Registration,
    Session,
    User,
)
from cortex_workspace.accounts.oidc import Departure, Oidc, Return

router = APIRouter(prefix="/auth", tags=["accounts"])

Token = Annotated[str, Field(min_length=1, max_length=200)]


class Signup(Schema):
    open: bool  # Otherwise it takes an invitation, or for the first account the setup link.
    first_account: bool
    sends_mail: bool
    sso: str | None  # The identity provider's name, if there is one.


class Forgotten(Schema):
    email: Email


class Reset(Schema):
    token: Token
    password: Password


class PasswordChange(Schema):
    current_password: Password
    new_password: Password


class RenewedSession(Session):
    api_keys: list[ApiKey]  # These still work. `DELETE /api/keys` revokes them all.


class Farewell(Schema):
    email: Email  # The account's own, typed again.
    password: Password = SecretStr("")  # If it has one.


@router.get("/signup")
async def get_signup(cortex: Cortex) -> Signup:
    admission = cortex.accounts.admission
    return Signup(
        open=admission.is_open,
        first_account=await admission.is_first(),
        sends_mail=cortex.recovery.mailer.is_set_up,
        sso=cortex.oidc.name if cortex.oidc else None,
    )


@router.post("/register")
async def register(registration: Registration, address: Address, cortex: Cortex) -> Session:
    return await cortex.accounts.register(registration, address)


@router.post("/login")
async def login(credentials: Credentials, address: Address, cortex: Cortex) -> Session:
    return await cortex.accounts.sign_in(credentials, address)


@router.post("/forgot", status_code=204)
async def request_reset(forgotten: Forgotten, address: Address, cortex: Cortex) -> None:
    """Mail a link that sets a new password, if the address has an account."""
    await cortex.recovery.request(forgotten.email, address)


@router.post("/reset")
async def reset_password(reset: Reset, cortex: Cortex) -> RenewedSession:
    session = await cortex.recovery.reset(reset.token, reset.password.get_secret_value())
    return await _with_keys(cortex, session)


@router.post("/sso/begin")
async def begin_sso(cortex: Cortex) -> Departure:
    return await _oidc(cortex).begin()


@router.post("/sso/finish")
async def finish_sso(answer: Return, cortex: Cortex) -> Session:
    identity = await _oidc(cortex).finish(answer)
    return cortex.sessions.begin(await cortex.accounts.admission.account_for(identity))


@router.post("/sso/link")
async def link_sso(answer: Return, caller: InPerson, cortex: Cortex) -> User:
    """Finish a sign-in at the provider by connecting it to the caller's account."""
    identity = await _oidc(cortex).finish(answer)
    return (await cortex.accounts.admission.link(caller, identity)).user


@router.get("/me")
async def me(caller: Caller) -> User:
    return caller


@router.patch("/me")
async def update_me(preferences: Preferences, caller: InPerson, cortex: Cortex) -> User:
    return await cortex.accounts.update(caller, preferences)


@router.post("/password")
async def change_password(
    change: PasswordChange, caller: InPerson, address: Address, cortex: Cortex
) -> RenewedSession:
    """Every session ends, so use the token that comes back."""
    old, new = change.current_password.get_secret_value(), change.new_password.get_secret_value()
    session = await cortex.accounts.change_password(caller, old, new, address)
    return await _with_keys(cortex, session)


@router.post("/logout", status_code=204)
async def sign_out(_: InPerson, authorization: Authorization, cortex: Cortex) -> None:
    """End the session that makes this request, with its sockets."""
    assert authorization is not None
    await cortex.sessions.end(authorization.credentials)


@router.post("/logout-all", status_code=204)
async def sign_out_everywhere(caller: InPerson, cortex: Cortex) -> None:
    """API keys keep working."""
    await cortex.sessions.end_all(caller.id)


@router.post("/delete-account", status_code=204)
async def delete_account(
    farewell: Farewell, caller: InPerson, address: Address, cortex: Cortex
) -> None:
    if farewell.email != caller.email:
        raise InvalidRequest("That is not this account's email address.")
    if caller.has_password:
        await cortex.accounts.confirm(caller, farewell.password.get_secret_value(), address)
    await removal.delete_account(cortex, caller)


async def _with_keys(cortex: Services, session: Session) -> RenewedSession:
    return RenewedSession(**dict(session), api_keys=await cortex.api_keys.list(session.user))


def _oidc(cortex: Services) -> Oidc:
    if cortex.oidc is None:
        raise NotFound("way to sign in")
    return cortex.oidc
