from fastapi import APIRouter

from cortex_api.access import Caller
from cortex_api.services import Cortex
from cortex_workspace.accounts.models import (
    Credentials,
    Preferences,
    Registration,
    Session,
    Signup,
    User,
)

router = APIRouter(prefix="/auth", tags=["accounts"])


@router.get("/signup")
async def get_signup(cortex: Cortex) -> Signup:
    return await cortex.accounts.signup()


@router.post("/register")
async def register(registration: Registration, cortex: Cortex) -> Session:
    return await cortex.accounts.register(registration)


@router.post("/login")
async def login(credentials: Credentials, cortex: Cortex) -> Session:
    return await cortex.accounts.sign_in(credentials)


@router.get("/me")
async def me(caller: Caller) -> User:
    return caller


@router.patch("/me")
async def update_me(preferences: Preferences, caller: Caller, cortex: Cortex) -> User:
    return await cortex.accounts.update(caller, preferences)
