"""Which addresses a user may have Cortex call, and calling them.

Private and loopback addresses are refused unless the operator allows them. The check is made on
the addresses that a name resolves to, and the connection goes to those very addresses.
"""

import asyncio
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from cortex_core.errors import CortexError, InvalidRequest
from cortex_core.outbound import cause_of, may_have_arrived, proxy_for, start_of

MAX_URL_CHARS = 8_000
NAT64 = ip_network("64:ff9b::/96")


class AddressRefused(InvalidRequest):
    code = "address_refused"


class Unreached(CortexError):
    status = 502
    code = "unreachable"

    def __init__(self, host: str, cause: str, may_have_arrived: bool = False) -> None:
        super().__init__(f"{host} did not answer: {cause}.")
        self.may_have_arrived = may_have_arrived


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes  # Its start, if it is longer than was asked for.


def read_url(text: str) -> URL:
    with suppress(ValueError, UnicodeError):
        url = URL(text.strip())
        plain = url.user is None and url.password is None and len(text) <= MAX_URL_CHARS
        if url.scheme in ("http", "https") and url.raw_host and url.port and plain:
            return url
    raise AddressRefused("Write the address like https://example.com/path, with no password in it.")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):  # It may only wrap an IPv4 address.
        wrapped = IPv4Address(address.packed[-4:]) if address in NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or wrapped:
            return is_public(inner)
        if address.is_site_local or address.is_reserved:
            return False
    return address.is_global and not address.is_multicast


@dataclass(frozen=True)
class AddressGuard:
    allowed: str  # Host names, addresses and networks, each with an optional port: "api:8080".

    async def addresses(self, url: URL) -> list[str]:
        """Where to connect. Raises `AddressRefused` or `Unreached`."""
        host, port = url.raw_host or "", url.port
        try:
            found = await asyncio.get_running_loop().getaddrinfo(
                host, port, type=socket.SOCK_STREAM
            )
        except (OSError, UnicodeError):
            raise Unreached(host, "its name could not be resolved") from None
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        usable = [address for address in addresses if self._permits(host, address, port)]
        # A proxy picks among them itself.
        if usable == addresses or (usable and not proxy_for(str(url.origin()))):
            return usable
        raise AddressRefused(
            f"{host} is a private address. Cortex's operator can allow it with "
            "CORTEX_ALLOWED_ADDRESSES."
        )

    async def permit(self, url: URL) -> None:
        """For a client that looks the name up again itself. Were the name to change its address
        meanwhile, a private server would have no certificate for it."""
        addresses, host = await self.addresses(url), url.raw_host or ""
        if not (url.scheme == "https" or host in addresses or self._names(host, url.port)):
            raise AddressRefused(f"Use https to reach {host}.")

    async def request(
        self,
        method: str,
        url: URL,
        headers: Mapping[str, str],
        body: bytes | None,
        seconds: float,
        most_bytes: int,
    ) -> Response:
        """One request. To follow a redirect, call this again."""
        connector = aiohttp.TCPConnector(resolver=_Pinned(url, await self.addresses(url)))
        timeout = aiohttp.ClientTimeout(total=seconds, sock_connect=seconds / 2)
        try:
            async with (
                aiohttp.ClientSession(connector=connector, timeout=timeout) as session,
                session.request(
                    method,
                    url,
                    headers=headers,
                    data=body,
                    proxy=proxy_for(str(url.origin())),
                    allow_redirects=False,
                ) as answer,
            ):
                return Response(answer.status, answer.headers, await start_of(answer, most_bytes))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # The error could quote the request's headers.
            raise Unreached(url.host or "", cause_of(error), may_have_arrived(error)) from None

    def _permits(self, host: str, text: str, port: int | None) -> bool:
        address = ip_address(text.partition("%")[0])
        for place in self._places(port):
            with suppress(ValueError):
                if address in ip_network(place, strict=False):
                    return True
        return self._names(host, port) or is_public(address)

    def _names(self, host: str, port: int | None) -> bool:
        return host.lower().rstrip(".") in self._places(port)

    def _places(self, port: int | None) -> list[str]:
        entries = self.allowed.lower().replace(",", " ").split()
        return [entry.removesuffix(f":{port}").strip("[]") for entry in entries]


class _Pinned(AbstractResolver):
    """A second look-up could give other addresses than those that were checked."""

    def __init__(self, url: URL, addresses: list[str]) -> None:
        self._host = url.raw_host
        self._addresses = addresses

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        if host.rstrip(".") != (self._host or "").rstrip("."):  # The operator's proxy.
            return await aiohttp.ThreadedResolver().resolve(host, port, family)
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in self._addresses
        ]

    async def close(self) -> None:
        """It holds nothing."""
