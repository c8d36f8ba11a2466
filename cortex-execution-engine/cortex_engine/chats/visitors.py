"""Who a chat's visitor is. They can never choose: either Cortex made their id, or the site did."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid5

import jwt

from cortex_core.errors import CortexError
from cortex_core.keys import Keys
from cortex_core.text import storable
from cortex_engine.chats.models import Chat
from cortex_engine.executions.starter import outsiders_subject
from cortex_memory.models import ANONYMOUS, MAX_SUBJECT_CHARS

KEPT = timedelta(days=365)


class UnknownVisitor(CortexError):
    status = 401
    code = "unknown_visitor"

    def __init__(self) -> None:
        super().__init__("This chat does not know who you are. Sign in to the site, or reload it.")


@dataclass(frozen=True)
class Visitor:
    chat: Chat
    subject: str

    @property
    def id(self) -> UUID:
        return visitor_id(self.chat.id, self.subject)


def visitor_id(chat_id: UUID, subject: str) -> UUID:
    return uuid5(chat_id, subject)


def new_token(keys: Keys, chat: Chat) -> str:
    if chat.config.signed_users_only:
        raise UnknownVisitor
    claims = {"sub": outsiders_subject(None), "aud": str(chat.id), "exp": datetime.now(UTC) + KEPT}
    return jwt.encode(claims, keys.visitors, "HS256")


def visitor_with(keys: Keys, chat: Chat, token: str) -> Visitor:
    if subject := _subject(token, keys.visitors, str(chat.id)):
        if not chat.config.signed_users_only:
            return Visitor(chat, subject)
    elif secret := keys.unseal(chat.sealed_secret or ""):
        subject = _subject(token, secret.encode(), None)
        if subject and not subject.startswith(ANONYMOUS):
            return Visitor(chat, subject)
    raise UnknownVisitor


def _subject(token: str, key: bytes, audience: str | None) -> str | None:
    try:
        claims = jwt.decode(
            token,
            key,
            ["HS256"],
            {"require": ["exp", "sub"], "verify_sub": False},  # A site's ids may be numbers.
            audience=audience,
            leeway=60,
        )
    except jwt.InvalidTokenError:
        return None
    subject = storable(str(claims["sub"])).strip() if type(claims["sub"]) in (str, int) else ""
    return subject if 0 < len(subject) <= MAX_SUBJECT_CHARS else None
