"""What an org or a person keeps for the HTTP tools: secrets, and calls that need no approval."""

from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator, Field

from cortex_core.address_guard import AddressRefused, read_url
from cortex_core.db.connection import Database
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.keys import Keys
from cortex_core.schema import Schema
from cortex_engine.tools.tool import NeedsSetup
from cortex_tools.http.headers import HeaderName, SecretValue

MOST_KEPT = 200
OWNER = "coalesce(org_id, user_id)"


def _origin(text: str) -> str:
    try:
        return str(read_url(text if "://" in text else f"https://{text.strip()}").origin())
    except AddressRefused:
        raise ValueError("write it like https://api.example.com") from None


Origin = Annotated[str, Field(max_length=300), AfterValidator(_origin)]
AnyCase = BeforeValidator(lambda method: method.upper() if isinstance(method, str) else method)
Method = Annotated[Literal["POST", "PUT", "PATCH", "DELETE"], AnyCase]


class SecretUse(Schema):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    origin: Origin  # It is sent nowhere else.
    header: HeaderName = "Authorization"


class NewSecret(SecretUse):
    value: SecretValue  # The whole of the header's, such as "Bearer abc".


class Secret(SecretUse):
    id: UUID


class NewPreapproval(Schema):
    method: Annotated[Literal["GET", "POST", "PUT", "PATCH", "DELETE"], AnyCase]
    origin: Origin


class Preapproval(NewPreapproval):
    id: UUID


class HttpSettings(Schema):
    secrets: list[Secret]
    preapprovals: list[Preapproval]


@dataclass(frozen=True)
class HttpStore:
    db: Database
    keys: Keys

    async def of(self, owner_id: UUID) -> HttpSettings:
        query = f"SELECT * FROM cortex.http_{{}} WHERE {OWNER} = $1 ORDER BY origin, id"
        secrets = await self.db.fetch(query.format("secrets"), owner_id)
        preapprovals = await self.db.fetch(query.format("preapprovals"), owner_id)
        return HttpSettings(
            secrets=[Secret(**row) for row in secrets],
            preapprovals=[Preapproval(**row) for row in preapprovals],
        )

    async def put_secret(self, user_id: UUID, org_id: UUID | None, new: NewSecret) -> None:
        """It takes the place of one with the same name."""
        await self._require_room(org_id or user_id)
        await self.db.execute(
            f"""
            INSERT INTO cortex.http_secrets (user_id, org_id, name, origin, header, sealed_value)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT ({OWNER}, name) DO UPDATE SET origin = $4, header = $5, sealed_value = $6
            """,
            None if org_id else user_id,
            org_id,
            new.name,
            new.origin,
            new.header,
            self.keys.seal(new.value.get_secret_value()),
        )

    async def preapprove(self, user_id: UUID, org_id: UUID | None, new: NewPreapproval) -> None:
        await self._require_room(org_id or user_id)
        await self.db.execute(
            """
            INSERT INTO cortex.http_preapprovals (user_id, org_id, method, origin)
            VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING
            """,
            None if org_id else user_id,
            org_id,
            new.method,
            new.origin,
        )

    async def delete(
        self, owner_id: UUID, kind: Literal["secret", "preapproval"], thing_id: UUID
    ) -> str:
        """Returns its origin."""
        query = f"DELETE FROM cortex.http_{kind}s WHERE {OWNER} = $1 AND id = $2 RETURNING origin"
        if origin := await self.db.fetchval(query, owner_id, thing_id):
            return str(origin)
        raise NotFound(kind)

    async def forget(self, user_id: UUID) -> None:
        for table in ("http_secrets", "http_preapprovals"):
            await self.db.execute(f"DELETE FROM cortex.{table} WHERE user_id = $1", user_id)

    async def header_for(self, owner_id: UUID, name: str, origin: str) -> dict[str, str]:
        query = f"SELECT * FROM cortex.http_secrets WHERE {OWNER} = $1 AND name = $2"
        row = await self.db.fetchrow(query, owner_id, name)
        value = row and self.keys.unseal(row["sealed_value"])
        if not (row and value):
            raise NeedsSetup(
                f"There is no secret “{name}” where this canvas is. Add it in Settings."
            )
        if row["origin"] != origin:
            raise NeedsSetup(f"The secret “{name}” is for {row['origin']}, so it was not sent.")
        return {row["header"]: value}

    async def is_preapproved(self, owner_id: UUID, method: str, origin: str) -> bool:
        """An origin that may be written to may be read from."""
        query = f"""
            SELECT true FROM cortex.http_preapprovals
            WHERE {OWNER} = $1 AND $2 IN (method, 'GET') AND origin = $3 LIMIT 1
        """
        return bool(await self.db.fetchval(query, owner_id, method, origin))

    async def _require_room(self, owner_id: UUID) -> None:
        kept = await self.of(owner_id)
        if len(kept.secrets) + len(kept.preapprovals) >= MOST_KEPT:
            raise InvalidRequest(
                f"There can be {MOST_KEPT} secrets and pre-approvals. Delete some."
            )
