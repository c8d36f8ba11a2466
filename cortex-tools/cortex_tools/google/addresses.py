"""Mail addresses as people and models write them, and who may be written to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field

from cortex_core.settings import Settings
from cortex_core.text import listed
from cortex_engine.tools.tool import BadArguments
from cortex_tools.google.fields import single_line

ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


MOST = 100
MAX_NAME = 200
ENTRY = re.compile(r'(?:"(?:[^"\\]|\\.)*"?|[^,;])+')
NAMED = re.compile(r'(?:"((?:[^"\\]|\\.)*)"\s*|([^<>"@]*))<([^<>]*)>')
# No quoted local parts, "%" or "!": with those, the domain need not be where the mail ends up.
LOCAL = re.compile(r"[\w#$&'*+/=^`{|}~-]+(\.[\w#$&'*+/=^`{|}~-]+)*", re.ASCII)
DOMAIN = re.compile(r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]*[a-z0-9]")


@dataclass(frozen=True)
class Mailbox:
    name: str
    address: str

    @classmethod
    def read(cls, text: str) -> Self:
        text = single_line(text)
        name, address = "", text
        if named := NAMED.fullmatch(text):
            name, address = re.sub(r"\\(.)", r"\1", named[1] or "") or named[2] or "", named[3]
        local, _, domain = address.strip().rpartition("@")
        domain = _in_ascii(domain)
        if len(address) > 254 or not (LOCAL.fullmatch(local) and DOMAIN.fullmatch(domain)):
            raise ValueError(f"“{text[:80]}” is no mail address; write it like dana@example.com")
        # An encoded word would be shown as one name and arrive as another.
        plain = "=?" not in name and len(name) <= MAX_NAME
        return cls(" ".join(name.split()) if plain else "", f"{local}@{domain}")

    def __str__(self) -> str:
        if not self.name or not self.address:
            return self.address or self.name
        if re.search(r'[,;<>"@\\]', self.name):
            return '"{}" <{}>'.format(re.sub(r'["\\]', r"\\\g<0>", self.name), self.address)
        return f"{self.name} <{self.address}>"


def _in_ascii(domain: str) -> str:
    try:
        return domain.lower().encode("idna").decode()
    except UnicodeError:
        return ""


def _as_list(given: object) -> object:
    return [given] if isinstance(given, str) else [] if given is None else given


def _each_once(given: list[str]) -> list[str]:
    if sum(map(len, given)) > MOST * 500:
        raise ValueError("is too long")
    found: dict[str, Mailbox] = {}
    for entry in (entry for text in given for entry in ENTRY.findall(text) if entry.strip()):
        mailbox = Mailbox.read(entry)
        found.setdefault(mailbox.address.lower(), mailbox)
    if len(found) > MOST:
        raise ValueError(f"takes {MOST} addresses at most")
    return [str(mailbox) for mailbox in found.values()]


Addresses = Annotated[
    list[str],
    BeforeValidator(_as_list),
    AfterValidator(_each_once),
    Field(description="Each like dana@example.com or Dana Reyes <dana@example.com>."),
]


def check_allowed(settings: Settings, recipients: Iterable[str]) -> None:
    """A domain on the list does not let in its subdomains."""
    allowed = [name.lstrip("@") for name in settings.recipient_domains.replace(",", " ").split()]
    domains = {_in_ascii(name) for name in allowed}
    addresses = [Mailbox.read(recipient).address for recipient in recipients]
    barred = [address for address in addresses if address.rpartition("@")[2] not in domains]
    if allowed and barred:
        raise BadArguments(
            f"This Cortex may write only to addresses at {listed(allowed)}, so not to "
            f"{listed(barred)}. An admin can change GMAIL_ALLOWED_RECIPIENT_DOMAINS."
        )
