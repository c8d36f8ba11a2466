"""Roles. The views in the migrations say who has which; this says what a role is enough for."""

from typing import Literal, Protocol, TypeVar, get_args

from cortex_core.db.connection import Queries
from cortex_core.errors import Forbidden, NotFound

Role = Literal["viewer", "editor", "admin", "owner"]
ROLES: tuple[Role, ...] = get_args(Role)
CHANGED = "access"  # Whatever holds a socket open looks again when this is announced.
WHO = {"editor": "an editor", "admin": "an admin", "owner": "an owner"}


class Held(Protocol):
    @property
    def role(self) -> Role:
        """The role of the person for whom it was looked up."""


Thing = TypeVar("Thing", bound=Held)


def suffices(role: Role, need: Role) -> bool:
    return ROLES.index(role) >= ROLES.index(need)


def granted(found: Thing | None, need: Role, thing: str) -> Thing:
    """What may not be seen is 404, and what may be seen but not changed is 403."""
    if found is None:
        raise NotFound(thing)
    if not suffices(found.role, need):
        raise Forbidden(f"Only {WHO[need]} can do that with this {thing}. Ask one.")
    return found


async def announce_change(db: Queries) -> None:
    await db.execute("SELECT pg_notify('cortex', $1)", CHANGED)
