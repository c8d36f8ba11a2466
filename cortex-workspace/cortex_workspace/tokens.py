"""Secrets that are shown once and stored hashed. They are random, so a fast hash is enough."""

import secrets
from hashlib import sha256

from cortex_core.errors import CortexError


class DeadLink(CortexError):
    status = 404
    code = "dead_link"

    def __init__(self) -> None:
        super().__init__("This link has expired, been used or been revoked. Ask for a new one.")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hashed(token: str) -> bytes:
    return sha256(token.encode()).digest()
