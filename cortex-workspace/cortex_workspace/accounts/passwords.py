"""Password hashing, kept off the event loop."""

import asyncio
import hmac
import unicodedata
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import bcrypt

from cortex_workspace.accounts.errors import ShortPassword

MIN_LENGTH = 8

# A pool of its own, so that a burst of sign-ins cannot hold up other blocking work.
_threads = ThreadPoolExecutor(max_workers=2, thread_name_prefix="bcrypt")


def check_strength(password: str) -> None:
    if len(password) < MIN_LENGTH:
        raise ShortPassword(MIN_LENGTH)


async def hash_password(password: str) -> str:
    return (await _bcrypt(password, bcrypt.gensalt())).decode()


async def matches(password: str, stored: str | None) -> bool:
    """Take as long without a stored hash as with one, so that timing reveals no account."""
    expected = stored.encode() if stored else bcrypt.gensalt()
    return hmac.compare_digest(await _bcrypt(password, expected), expected)


async def _bcrypt(password: str, salt: bytes) -> bytes:
    # bcrypt takes 72 bytes at most, and keyboards differ in how they compose accents.
    text = unicodedata.normalize("NFKC", password).encode()
    digest = b64encode(hmac.digest(b"cortex password", text, "sha256"))
    return await asyncio.get_running_loop().run_in_executor(_threads, bcrypt.hashpw, digest, salt)
