"""The page on which a person lets a program use MCP in their name calls these."""

from datetime import UTC, datetime, timedelta
from typing import Any

from fastapi import APIRouter
from pydantic import Field
from yarl import URL

from cortex_api.access import InPerson
from cortex_api.services import Cortex, Services
from cortex_core.schema import Schema
from cortex_workspace.tokens import DeadLink, hashed, new_token

PAGE = "authorize"
TIME_TO_DECIDE = timedelta(minutes=30)
CODE_KEPT = timedelta(minutes=5)

router = APIRouter(prefix="/oauth", tags=["accounts"])


class Asked(Schema):
    """What a program has asked for. It travels sealed, in the page's address."""

    client_name: str
    redirect_uri: str
    state: str | None
    code: dict[str, Any]  # What the code will be bound to.
    until: datetime


class SealedRequest(Schema):
    request: str = Field(max_length=20_000)


class AskingProgram(Schema):
    client_name: str  # As the program gives it, so it proves nothing.
    returns_to: str  # The host or the app that will get the access.


class ConsentAnswer(SealedRequest):
    allow: bool


class ConsentRedirect(Schema):
    url: str


def page_for(cortex: Services, **asked: Any) -> str:
    sealed = cortex.keys.seal(
        Asked(**asked, until=datetime.now(UTC) + TIME_TO_DECIDE).model_dump_json()
    )
    return str(URL(f"{cortex.page_url}/{PAGE}").with_query(request=sealed))


@router.post("/request")
async def read_oauth_request(given: SealedRequest, _: InPerson, cortex: Cortex) -> AskingProgram:
    asked = _unsealed(cortex, given)
    url = URL(asked.redirect_uri)
    place = url.host if url.scheme in ("http", "https") else f"{url.scheme}:"
    return AskingProgram(client_name=asked.client_name, returns_to=place or "")


@router.post("/consent")
async def answer_oauth_request(
    answer: ConsentAnswer, caller: InPerson, cortex: Cortex
) -> ConsentRedirect:
    asked, told = _unsealed(cortex, answer), {"error": "access_denied"}
    if answer.allow:
        told = {"code": new_token()}
        await cortex.db.execute(
            """
            WITH expired AS (DELETE FROM cortex.oauth_codes WHERE expires_at < now())
            INSERT INTO cortex.oauth_codes VALUES ($1, $2, now() + $3)
            """,
            *(hashed(told["code"]), asked.code | {"subject": str(caller.id)}, CODE_KEPT),
        )
    told |= {"state": asked.state} if asked.state else {}
    return ConsentRedirect(url=str(URL(asked.redirect_uri).extend_query(told)))


def _unsealed(cortex: Services, given: SealedRequest) -> Asked:
    try:
        asked = Asked.model_validate_json(cortex.keys.unseal(given.request) or "")
    except ValueError:
        raise DeadLink from None
    if asked.until < datetime.now(UTC):
        raise DeadLink
    return asked
