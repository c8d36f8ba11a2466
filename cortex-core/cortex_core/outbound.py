"""What every HTTP request to an outside service needs."""

import os
import socket
from functools import lru_cache
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

from cortex_core.text import is_loopback


async def start_of(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    """Reading stops once there are that many bytes."""
    body = bytearray()
    while len(body) < most_bytes and (data := await response.content.readany()):
        body += data
    return bytes(body)


@lru_cache(maxsize=16)
def proxy_for(url: str) -> str | None:
    """aiohttp's `trust_env` would look this up in a thread on every request."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    return None if is_loopback(host) or proxy_bypass(host) else getproxies().get(parts.scheme)


def cause_of(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it timed out"
    if isinstance(error, aiohttp.ClientSSLError):
        return "its TLS certificate or handshake failed"
    if isinstance(error, aiohttp.ClientConnectorError):
        if isinstance(error.os_error, socket.gaierror) or not error.errno:
            return "its host name or address could not be reached"
        return os.strerror(error.errno).lower()
    return "the connection was lost"


def may_have_arrived(error: Exception) -> bool:
    """Only a request that never had a connection is sure to have done nothing."""
    return not isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
